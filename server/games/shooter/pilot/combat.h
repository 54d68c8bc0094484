/* What the ship's own fire will do along one path, with the trigger held.
 *
 * It errs on the side of the enemy. A bolt earns a wound only when all that it may meet in that
 * frame is at a known place and has one owner. Otherwise it is taken to be lost. */
#ifndef SHOOTER_COMBAT_H
#define SHOOTER_COMBAT_H

#include "prediction.h"

/* The tracks that may stop a bolt in one frame. */
typedef struct blockers {
    box all; /* holds the bounds of each */
    int32_t count;
    int16_t tracks[MAX_TRACKS];
} blockers;

/* What all paths share. */
typedef struct battlefield {
    const observation *seen;
    const prediction *future;
    int32_t most_wounds; /* that the ship could deal within the horizon */
    blockers blockers[MAX_HORIZON];
    int32_t wounded[MAX_TRACKS]; /* the track whose health a hit takes from, or NO_TRACK */
    int32_t owner[MAX_TRACKS];   /* the track with which it dies, or NO_TRACK */
    int32_t health[MAX_TRACKS];
} battlefield;

typedef struct combat {
    const battlefield *field;
    arsenal arsenal;
    int32_t frames; /* fought so far */
    int32_t wounds, kills;
    int32_t health[MAX_TRACKS];
    int32_t death[MAX_TRACKS]; /* the frame ahead, or MAX_HORIZON */
} combat;

void battlefield_survey(battlefield *field, const observation *seen, const prediction *future,
                        int32_t horizon);

void combat_begin(combat *fight, const battlefield *field);

/* Goes on until the first `frames` frames of a path have been fought. */
void combat_fight(combat *fight, const flight *path, int32_t frames);

/* Whether the frames before `ahead`, which must have been fought, remove a track: by killing it or
 * its owner, or its source before it is fired. A shot that has been fired outlives its source. */
bool combat_removes(const combat *fight, int32_t index, int32_t ahead);

/* Whether any fight could, which is far cheaper to tell. */
bool battlefield_may_remove(const battlefield *field, int32_t index);

#endif
