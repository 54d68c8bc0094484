/* Keeps track of the place in a set that is being read or linked, so that a refusal can name it. */
#ifndef KIT_ANIMATION_LINKER_H
#define KIT_ANIMATION_LINKER_H

#include "animation/link.h"

typedef struct rtk_linker {
    const rtk_animation_source *source;
    const rtk_vocabulary *vocabulary; /* NULL: any behavior or input may be the game's */
    rtk_arena *arena;
    rtk_refusal *refusal;
    char path[256];
} rtk_linker;

/* An array of structs whose first member is their name. */
typedef struct rtk_names {
    const void *items;
    uint32_t count;
    size_t item_size;
} rtk_names;

#define RTK_NAMES(array, item_count) ((rtk_names){(array), (item_count), sizeof((array)[0])})

const char *rtk_names_at(rtk_names names, uint32_t index);

/* The index of a name, or RTK_ABSENT. */
uint32_t rtk_names_find(rtk_names names, const char *name);

/* Go down into a member or an element. Both return a mark, with which to come back up. */
size_t rtk_linker_enter(rtk_linker *linker, const char *member);
size_t rtk_linker_enter_item(rtk_linker *linker, const char *member, size_t index);

/* Always true, to be returned. */
bool rtk_linker_leave(rtk_linker *linker, size_t mark);

/* Always false, to be returned. */
__attribute__((format(printf, 2, 3))) bool rtk_linker_refuse(rtk_linker *linker, const char *format,
                                                             ...);

/* Adds to a refusal a name that could have been meant, while there is room. */
void rtk_linker_offer(rtk_linker *linker, const char *name, bool first);

/* The rest refuse where they return false or NULL. `what` is a noun: "state". */
bool rtk_linker_find(rtk_linker *linker, rtk_names names, const char *what, const char *name,
                     uint32_t *index);
bool rtk_linker_count(rtk_linker *linker, const char *plural, size_t count, size_t least,
                      size_t most);
bool rtk_linker_range(rtk_linker *linker, const char *what, float number, float least, float most);
void *rtk_linker_take(rtk_linker *linker, size_t count, size_t size);

/* The steps of linking, in their order. */
bool rtk_check_names(rtk_linker *linker);
bool rtk_check_skeleton_and_clips(rtk_linker *linker);
bool rtk_link_trees(rtk_linker *linker, rtk_animation *animation);
bool rtk_link_states(rtk_linker *linker, rtk_animation *animation);

/* Parts of the last step. */
bool rtk_link_action(rtk_linker *linker, const rtk_action_source *source, rtk_action *action);
bool rtk_link_condition(rtk_linker *linker, const char *text, rtk_condition *condition);
bool rtk_link_value(rtk_linker *linker, const char *name, uint32_t *value);

#endif
