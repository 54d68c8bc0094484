/* Which line a driver takes among other cars: the racing line, or a half of the road in which to
 * attack, to defend, or to run side by side. */
#ifndef RACE_TACTICS_H
#define RACE_TACTICS_H

#include "traffic.h"

enum tactic {
    TACTIC_LINE,
    TACTIC_ATTACK,
    TACTIC_DEFEND,
    TACTIC_ALONGSIDE,
    TACTIC_LUNGE,   /* down the inside, braking later than planned: it may not make the bend */
    TACTIC_CAREFUL, /* away from the lines: astray, at a crawl, or getting round a stopped car */
    TACTIC_COUNT,
};
#define TACTICS "line|attack|defend|alongside|lunge|careful"

/* Starts zeroed. */
typedef struct intention {
    uint8_t tactic;
    int8_t side;    /* the lane of line.h that it wants */
    uint8_t frames; /* for which it sticks to that, unless a car comes alongside */
    uint8_t late;   /* meters, by which a lunge passes the braking point */
} intention;

/* All that a choice rests on. */
typedef struct situation {
    const circuit *track;
    const car *self;
    const traffic *seen;
    uint64_t whim; /* a seed, from which the driver's mood at each bend of each lap follows */
    float lunges;  /* the share of its chances that it takes */
} situation;

/* Once a frame. */
intention tactics_choose(intention before, const situation *now);

/* The lane after another frame on the way to the one wanted. */
float tactics_change_lane(float lane, intention wish, const car *self);

#endif
