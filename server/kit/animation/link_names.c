/* Checks how many things a set has, and what they are called. Names end up in traces: those of
 * joints, clips and states as labels, and those of parameters and attributes as fields. */
#include <string.h>

#include "animation/linker.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

static const rtk_name reserved_words[] = {"state",    "phase", "time",  "finished",
                                          "mirrored", "not",   "frame", "channel"};

static bool is_label(const char *name)
{
    for (const char *letter = name; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == '|')
            return false;
    }
    return *name && strlen(name) <= RTK_MAX_NAME_LENGTH;
}

static bool check_list(rtk_linker *linker, const char *list, rtk_names names, uint32_t least,
                       uint32_t most)
{
    size_t mark = rtk_linker_enter(linker, list);
    if (!rtk_linker_count(linker, list, names.count, least, most))
        return false;

    for (uint32_t i = 0; i < names.count; i++) {
        const char *name = rtk_names_at(names, i);
        if (!is_label(name))
            return rtk_linker_refuse(
                linker, "a name has 1 to %d bytes and no | or control character, unlike \"%s\"",
                RTK_MAX_NAME_LENGTH, name);
        if (rtk_names_find(names, name) != i)
            return rtk_linker_refuse(linker, "two are named \"%s\"", name);
    }
    return rtk_linker_leave(linker, mark);
}

static bool is_taken(const rtk_linker *linker, const char *name)
{
    const rtk_vocabulary *game = linker->vocabulary;
    rtk_names reserved = RTK_NAMES(reserved_words, sizeof reserved_words / sizeof(rtk_name));
    return rtk_names_find(reserved, name) != RTK_ABSENT ||
           (game &&
            rtk_names_find(RTK_NAMES(game->inputs, game->input_count - game->late_input_count),
                           name) != RTK_ABSENT);
}

static bool check_field_names(rtk_linker *linker, const char *list, rtk_names names,
                              rtk_names others)
{
    for (uint32_t i = 0; i < names.count; i++) {
        const char *name = rtk_names_at(names, i);
        size_t mark = rtk_linker_enter_item(linker, list, i);
        if (!strchr(LETTERS, name[0]) || name[strspn(name, LETTERS DIGITS)])
            return rtk_linker_refuse(
                linker, "\"%s\" must be made of letters, digits and _, with no digit first", name);
        if (is_taken(linker, name) || rtk_names_find(others, name) != RTK_ABSENT)
            return rtk_linker_refuse(linker, "\"%s\" already names something else", name);
        rtk_linker_leave(linker, mark);
    }
    return true;
}

bool rtk_check_names(rtk_linker *linker)
{
    const rtk_animation_source *set = linker->source;
    rtk_names joints = RTK_NAMES(set->skeleton.joints, set->skeleton.count);
    rtk_names attributes = RTK_NAMES(set->attributes, set->attribute_count);
    rtk_names parameters = RTK_NAMES(set->parameters, set->parameter_count);

    return check_list(linker, "joints", joints, 1, RTK_MAX_JOINTS) &&
           check_list(linker, "attributes", attributes, 0, RTK_MAX_ATTRIBUTES) &&
           check_list(linker, "parameters", parameters, 0, RTK_MAX_PARAMETERS) &&
           check_list(linker, "clips", RTK_NAMES(set->clips, set->clip_count), 1, RTK_MAX_CLIPS) &&
           check_list(linker, "trees", RTK_NAMES(set->trees, set->tree_count), 0, RTK_MAX_TREES) &&
           check_list(linker, "states", RTK_NAMES(set->states, set->state_count), 1,
                      RTK_MAX_STATES) &&
           check_field_names(linker, "parameters", parameters, attributes) &&
           check_field_names(linker, "attributes", attributes, parameters);
}
