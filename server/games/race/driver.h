/* The driver of the rivals, and of car 0 under the pilot. Each frame it reads what was measured in
 * the previous one, and passes one command through six stages. */
#ifndef RACE_DRIVER_H
#define RACE_DRIVER_H

#include "field.h"
#include "pace.h"
#include "tactics.h"

enum revision {
    REVISION_FIRST = 1, /* drivers are always careful, and differ more */
    REVISION_NEWEST,
};

enum stage {
    STAGE_GATES,
    STAGE_ROUTE,
    STAGE_GRIP,
    STAGE_PACE,
    STAGE_TRAFFIC,
    STAGE_HOLD,
    STAGES,
};

typedef struct driver {
    float boldness; /* its speed as a share of the planned one */
    float favorite_lane;

    float pace_hold;    /* seconds left */
    float traffic_hold; /* seconds left */
    float held_brake;
    float lane; /* of line.h */

    double milestone; /* the progress at which it last got somewhere */
    uint32_t frames_since_milestone;
    uint32_t frames_standing;
    uint32_t frames_to_back;
    intention wish;
} driver;

_Static_assert(sizeof(driver) == 48, "the snapshots of every revision load");

/* All that a driver can see. */
typedef struct outlook {
    const circuit *track;
    const field *all;
    uint32_t clock; /* of the frame being decided */
    bool racing;
    const pace_rules *pace; /* NULL for no stage 4 */
    enum revision revision;
    uint64_t seed;
    float lunges; /* see tactics.h */
} outlook;

typedef struct decision {
    controls command;
    float throttle[STAGES], brake[STAGES]; /* after each stage */
    float pace_target;
    uint8_t pace_reason;
    bool wants_recovery;
} decision;

/* Each seed and id make another driver. */
void driver_hire(driver *mind, uint64_t seed, int id, const car *self, enum revision revision);

void driver_decide(driver *mind, const outlook *view, int id, decision *made);

void driver_clear_holds(driver *mind);

/* After a recovery, successful or not: clears the holds and gives the car time to get going. */
void driver_start_afresh(driver *mind, const car *self);

/* False if it is certain not to ask for a recovery in its next so many decisions. */
bool driver_may_give_up(const driver *mind, int frames);

#endif
