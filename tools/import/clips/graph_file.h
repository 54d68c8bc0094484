/* Makes an animation set from a motion library and a graph written as JSON (docs/animation.md). */
#ifndef IMPORT_CLIPS_GRAPH_FILE_H
#define IMPORT_CLIPS_GRAPH_FILE_H

#include "reading.h"

/* With no path, the graph plays the first motion. The set has passed every check that does not need
 * the game. It lives in the pool and the motion library. */
bool make_set(const char *graph_path, struct motion_library *library, struct pool *pool,
              rtk_animation_source *set, struct error *error);

/* The parts of a graph. Each reads into the struct of animation/source.h that it is named for. */
value_reader read_clip;
value_reader read_tree;
value_reader read_state;
value_reader read_transition;

/* A clip for each motion, as it is. */
bool use_whole_motions(struct reading *reading);

#endif
