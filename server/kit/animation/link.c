#include "animation/linker.h"

static const rtk_animation *link_all(rtk_linker *linker)
{
    rtk_animation *animation = rtk_linker_take(linker, 1, sizeof *animation);
    if (!animation)
        return NULL;

    animation->source = linker->source;
    bool linked = rtk_check_names(linker) && rtk_check_skeleton_and_clips(linker) &&
                  rtk_link_trees(linker, animation) && rtk_link_states(linker, animation);
    return linked ? animation : NULL;
}

const rtk_animation *rtk_animation_link(const rtk_animation_source *source,
                                        const rtk_vocabulary *vocabulary, rtk_arena *arena,
                                        rtk_refusal *refusal)
{
    rtk_linker linker = {
        .source = source, .vocabulary = vocabulary, .arena = arena, .refusal = refusal};
    return link_all(&linker);
}

bool rtk_animation_check(const rtk_animation_source *source, rtk_refusal *refusal)
{
    rtk_arena arena = {0};
    rtk_linker linker = {.source = source, .arena = &arena, .refusal = refusal};
    bool sound = link_all(&linker) != NULL;
    rtk_arena_free(&arena);
    return sound;
}

uint32_t rtk_find_tree(const rtk_animation_source *source, const char *name)
{
    uint32_t tree = rtk_names_find(RTK_NAMES(source->trees, source->tree_count), name);
    if (tree != RTK_ABSENT)
        return tree;

    uint32_t clip = rtk_names_find(RTK_NAMES(source->clips, source->clip_count), name);
    return clip == RTK_ABSENT ? RTK_ABSENT : source->tree_count + clip;
}

uint32_t rtk_find_attribute(const rtk_animation_source *source, const char *name)
{
    return rtk_names_find(RTK_NAMES(source->attributes, source->attribute_count), name);
}
