/* The two things that take lateral grip from a car: dirt under it, and damage to it. */
#ifndef RACE_GRIP_H
#define RACE_GRIP_H

#include <stdbool.h>
#include <stdint.h>

#define DIRT_GRIP 0.72f
#define LEAST_IMPACT_GRIP 0.856f
#define GRIP_LOST_PER_SPEED 0.012f
#define FIRST_GRIP_LOST_PER_SPEED 0.004f /* in the first revision */

enum {
    FRAMES_TO_CONFIRM_DIRT = 6,
    FRAMES_TO_CONFIRM_PAVEMENT = 12,
    FRAMES_BETWEEN_IMPACTS = 15,
};

typedef struct surface_state {
    float grip;
    uint16_t frames_in_doubt; /* samples in a row that disagreed with on_dirt */
    bool on_dirt;
} surface_state;

typedef struct damage_state {
    float grip;
    uint32_t frames_immune;
} damage_state;

/* Takes one frame's sample of the ground. */
void surface_sample(surface_state *surface, bool dirt);

/* Takes one frame's hardest contact, as its closing speed or 0. True if it was accepted: a touch is
 * not, nor is the rest of a crash that has already been counted. */
bool damage_sample(damage_state *damage, float closing_speed, float grip_lost_per_speed);

static inline float surface_grip_on(bool dirt)
{
    return dirt ? DIRT_GRIP : 1;
}

#endif
