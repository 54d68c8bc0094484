#include "animation/built_in.h"

#include <string.h>

#include "animation/clips.h"

static bool add_clips(rtk_animation_source *set, const skate_bump_space *bumps, rtk_arena *arena)
{
    enum {
        GROUPS = 3
    };
    const skate_sketches groups[GROUPS] = {
        skate_board_sketches, skate_foot_sketches, {bumps->sketches, SKATE_BUMP_CLIPS}};
    for (int group = 0; group < GROUPS; group++)
        set->clip_count += groups[group].count;

    rtk_clip *clip = rtk_arena_take(arena, set->clip_count, sizeof *clip);
    if (!clip)
        return false;
    set->clips = clip;

    for (int group = 0; group < GROUPS; group++) {
        for (uint32_t i = 0; i < groups[group].count; i++) {
            if (!skate_sketch_fill_in(&groups[group].items[i], arena, clip++))
                return false;
        }
    }
    return true;
}

static bool add_tree(rtk_animation_source *set, const rtk_tree_source *tree, rtk_arena *arena)
{
    rtk_tree_source *trees = rtk_arena_take(arena, set->tree_count + 1, sizeof *trees);
    if (!trees)
        return false;

    memcpy(trees, set->trees, set->tree_count * sizeof *trees);
    trees[set->tree_count++] = *tree;
    set->trees = trees;
    return true;
}

const rtk_animation_source *skate_built_in_animation(rtk_arena *arena)
{
    rtk_animation_source *set = rtk_arena_take(arena, 1, sizeof *set);
    skate_bump_space *bumps = rtk_arena_take(arena, 1, sizeof *bumps);
    if (!set || !bumps)
        return NULL;

    *set = skate_motion_graph;
    set->skeleton = skate_skeleton;
    set->attributes = skate_attributes;
    set->attribute_count = SKATE_ATTRIBUTES;
    skate_bump_space_lay_out(bumps);
    return add_clips(set, bumps, arena) && add_tree(set, &bumps->tree, arena) ? set : NULL;
}
