/* Checks an animation set as it loads, and resolves its names. A set that links can be played
 * without further checks. A refusal begins with the place:
 *
 *     graph.json:14: trees.bump.simplices[3]: the simplex is flat
 */
#ifndef KIT_ANIMATION_LINK_H
#define KIT_ANIMATION_LINK_H

#include "animation/arena.h"
#include "animation/graph.h"
#include "bytes/envelope.h"

/* The result lives in the arena, and points into the source and the vocabulary. NULL if refused. */
const rtk_animation *rtk_animation_link(const rtk_animation_source *source,
                                        const rtk_vocabulary *vocabulary, rtk_arena *arena,
                                        rtk_refusal *refusal);

/* Checks all that can be checked without knowing the game: all but its behaviors and inputs. */
bool rtk_animation_check(const rtk_animation_source *source, rtk_refusal *refusal);

/* The number of the tree, or else of the clip's tree, with that name; or RTK_ABSENT. */
uint32_t rtk_find_tree(const rtk_animation_source *source, const char *name);

/* The number of the attribute with that name, or RTK_ABSENT. */
uint32_t rtk_find_attribute(const rtk_animation_source *source, const char *name);

#endif
