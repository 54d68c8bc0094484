/* The ways that a search has gone, as a tree. A step stands for the game's state after a frame, and
 * says how to get there from its parent: by its start's own inputs, or by playing in some manner.
 * So a step takes a few words, however far it goes. */
#ifndef GUIDED_STEPS_H
#define GUIDED_STEPS_H

#include "inputs/random_inputs.h"
#include "starts.h"

struct step {
    struct step *parent; /* NULL for frame 0 of the start */
    struct start *start;
    uint64_t frame;
    bool is_recorded; /* then so are all before it */
    struct manner manner;

    uint32_t users;                /* see tree.h for these two */
    struct checkpoint *checkpoint; /* or NULL */
};

/* Plays a session that stands at one of the steps before this one, or at this one, until it is
 * there, has ended, or is stopped by the watch. `inputs` is for the level's schema, and is
 * overwritten. The options are as for source_of_game(), and the outcome, which may be NULL, as for
 * run_alone(). */
bool step_play(const struct step *step, struct session *session, struct inputs *inputs,
               struct source_options options, struct outcome *outcome, struct error *error);

#endif
