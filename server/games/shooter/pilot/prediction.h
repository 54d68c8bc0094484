/* Where everything will be, or may be, in the next frames, whatever the ship does.
 *
 * `ahead` 0 is the frame that follows the observation. Nothing random is guessed: where a draw or
 * the ship's own moves matter, a track holds every outcome. */
#ifndef SHOOTER_PREDICTION_H
#define SHOOTER_PREDICTION_H

#include "chain.h"
#include "observation.h"

enum {
    MAX_HORIZON = 56,
    MAX_TRACKS = 2 * MAX_BODIES,
    RESERVE = 2, /* pixels around every hull */
    NO_TRACK = -1,
};

typedef enum predictor {
    PREDICTOR_MODEL,
    PREDICTOR_LINEAR, /* only extends each body's last velocity */
} predictor;

#define PREDICTOR_LABELS "model|linear"

/* The future of one body, or of a round that is still to be fired. */
typedef struct track {
    uint32_t id;
    kind kind;
    int32_t first, end; /* the frames ahead in which it may exist */
    bool modeled;       /* if not, it is taken to keep its hull */
    bool follows_camera;
    bool turns;
    uint64_t solid; /* bit N: it may have a hull N frames ahead */

    int32_t source;           /* the track that will fire it, or NO_TRACK if it exists */
    int32_t last_birth;       /* it is fired between `first` and this */
    const round_rules *round; /* or NULL */

    box spread[MAX_HORIZON]; /* holds its position, right and bottom edges included */
    point half[MAX_HORIZON]; /* of the largest hull that it may have, if it turns */
    box bounds[MAX_HORIZON]; /* holds its hull all the way from the frame before, with a reserve */
} track;

/* Where the links of the primary chain may be after it has aimed anew, from its root. */
typedef struct swing_envelope {
    box links[SWING_PHASES][SWING_LINKS + 1];
    uint16_t headings[SWING_PHASES][SWING_LINKS + 1]; /* bit N: nearest to N sixteenths of a turn */
    box whole;
} swing_envelope;

typedef struct prediction {
    swing_envelope swing;

    int32_t least_scroll[MAX_HORIZON], most_scroll[MAX_HORIZON];
    box camera_step[MAX_HORIZON]; /* holds the step of that one frame */
    box reach[MAX_HORIZON];       /* holds the ship's position */

    bool complete; /* false if something that can hurt may be missing, or wrongly held still */
    int32_t track_count;
    track tracks[MAX_TRACKS]; /* one for each body observed, in their order; then the unborn */
} prediction;

/* Once, before the first predict(). */
void prediction_init(prediction *future);

void predict(prediction *future, const observation *seen, predictor method);

/* Changes with any part of any track. */
uint32_t prediction_digest(const prediction *future);

static inline bool track_is_solid(const track *it, int32_t ahead)
{
    return it->solid >> ahead & 1;
}

static inline point track_half(const track *it, int32_t ahead)
{
    return it->turns ? it->half[ahead] : kinds[it->kind].half;
}

static inline bool spread_is_point(box spread)
{
    return spread.left == spread.right && spread.top == spread.bottom;
}

static inline bool track_is_exact(const track *it, int32_t ahead)
{
    return it->modeled && spread_is_point(it->spread[ahead]);
}

/* The middle of its spread, in the nearest frame that it has. The track must not be empty. */
static inline point track_position(const track *it, int32_t ahead)
{
    return box_center(it->spread[clamp(ahead, it->first, it->end - 1)]);
}

/* What is left of a track's spread or bounds once the camera of that frame is known. */
static inline box track_narrowed(const prediction *future, const track *it, box wide, int32_t ahead,
                                 int32_t scroll)
{
    if (it->follows_camera) {
        wide.top += scroll - future->least_scroll[ahead];
        wide.bottom += scroll - future->most_scroll[ahead];
    }
    return wide;
}

#endif
