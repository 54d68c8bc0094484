/* Collisions of cars with each other and with the barriers of their own stretch. */
#ifndef RACE_CONTACT_H
#define RACE_CONTACT_H

#include "field.h"

/* The most that a car is moved in a frame to undo its overlaps with other cars. */
#define MOST_SEPARATION 0.02f

enum {
    BARRIER = -1
};

typedef struct impact {
    float closing_speed; /* 0 if nothing was hit */
    int other;           /* a car's id, or BARRIER */
} impact;

/* Bounces the cars, and gives the hardest impact of each. The field must be located and sorted. */
void contacts_resolve(field *all, const circuit *track, impact hardest[MOST_CARS]);

#endif
