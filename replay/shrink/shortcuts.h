/* Runs one list of changes after another without going back to frame 0. Each begins from a clone of
 * the game, at a frame up to which it has the same changes as the list before it. */
#ifndef SHRINK_SHORTCUTS_H
#define SHRINK_SHORTCUTS_H

#include "changes.h"
#include "replay/suite/job.h"
#include "session/clone_set.h"

/* It must stay where it is. Zeroed is closed. */
struct shortcuts {
    struct shortcut_build {
        struct shortcuts *all;
        struct playback playback; /* it stays at frame 0, and feeds the clones */
        struct player player;
        struct clone_set clones;
        struct session *running;
    } builds[2]; /* the game's, and then any baseline */
    size_t count;

    struct job *job;
    bool minds_nans;
    struct changes previous;
    uint64_t shared_until; /* the last frame that the present list has in common with that */
    struct outcome *outcome;
};

/* `baseline` may be NULL. It fails, and stays closed, if a game cannot be cloned. */
bool shortcuts_open(struct shortcuts *shortcuts, struct job *job, const struct modules *baseline,
                    bool minds_nans, struct error *error);
void shortcuts_close(struct shortcuts *shortcuts);

/* Adds to the outcome. False if there is no clone to begin from, and so nothing was run. */
bool shortcuts_run(struct shortcuts *shortcuts, const struct changes *changes,
                   struct outcome *outcome);

#endif
