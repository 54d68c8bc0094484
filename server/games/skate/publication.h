/* The physical publication: what the physics says of a frame once it is finished. The checkpoint
 * manager and the animation read this and nothing else of the physics.
 *
 * The skater's frame has +Z the way the skater is going, +Y up from the deck or the ground, and +X
 * to the left. Unmirrored, the rider has the left foot in front and faces -X. Mirrored, the body is
 * turned half round on the board, and so is `root`: poses are placed in `root`, and a clip that has
 * a front (pushing, walking) is reflected along Z. Rolling back down a ramp turns the skater's
 * frame around and changes `mirrored` and `reversed` at once, so that `root` does not move. */
#ifndef SKATE_PUBLICATION_H
#define SKATE_PUBLICATION_H

#include <stdbool.h>
#include <stdint.h>

#include "figure.h"
#include "math/rotation.h"

#define SKATE_FRAME_RATE 60
#define SKATE_FRAME_TIME (1.0f / SKATE_FRAME_RATE)

/* The deck, in meters. The board's frame is at the middle of its top, with +Z toward the nose. */
#define SKATE_DECK_LENGTH 0.80f
#define SKATE_DECK_WIDTH 0.21f
#define SKATE_DECK_HEIGHT 0.10f /* above the ground */

/* The phases of a push between which the foot is on the ground. */
#define SKATE_FOOT_DOWN 0.32f
#define SKATE_FOOT_UP 0.58f

enum skate_state {
    SKATE_RIDING,
    SKATE_AIR,
    SKATE_GRIND,
    SKATE_ON_FOOT,
    SKATE_BAIL,
    SKATE_TELEPORT,
    SKATE_STATES
};
#define SKATE_STATE_LABELS "riding|air|grind|on_foot|bail|teleport"

enum skate_stance {
    SKATE_REGULAR,
    SKATE_GOOFY
};
#define SKATE_STANCE_LABELS "regular|goofy"

/* A teleport is two frames in the state SKATE_TELEPORT, in which no body moves. The frame after
 * them has the skater at the new place, with a state_age of 0: riding, on foot, or in the air if
 * the place has no ground. */
enum skate_teleport_phase {
    SKATE_NO_TELEPORT,
    SKATE_TELEPORT_REQUEST,
    SKATE_TELEPORT_REPLY
};

enum skate_request {
    SKATE_AFTER_BAIL,
    SKATE_TO_MARKER,
    SKATE_TO_DESTINATION
};

/* Where and how the skater comes back. */
typedef struct skate_reply {
    rtk_vec3 position;
    float heading;
    uint8_t stance; /* the one saved with the checkpoint; the skater will not be riding switch */
    bool on_foot;
} skate_reply;

typedef struct skate_publication {
    uint8_t state;
    uint32_t state_age; /* 0 in the frame in which the state began */

    rtk_transform root;  /* at the soles; on the board, that is the middle of the deck's top */
    rtk_transform board; /* carried at the skater's side when on foot */
    rtk_vec3 com;        /* the center of mass */
    rtk_vec3 velocity;
    float speed;
    float heading;        /* of the skater's frame */
    float riding_heading; /* the last heading while riding */

    uint8_t stance;
    bool riding_switch; /* the other foot leads */
    bool mirrored;      /* goofy or riding switch, but not both */
    bool reversed;      /* the board's tail leads */

    float crouch; /* 0 standing to 1 */
    float lean;   /* -1 to 1, toward +X of the skater's frame */
    bool pushing;
    float stroke; /* the phase of a push, between 0 and 1, or else 0 */
    bool braking;
    bool ollie;   /* the board was popped in this frame */
    bool pitched; /* by an ollie, so that the board is not level in `root` */

    rtk_vec3 acceleration; /* smoothed, in the skater's frame, without gravity; m/s^2 */
    bool bump;             /* an impact that the skater rides out was felt in this frame */
    bool running_out;      /* on foot, and still carried along by a landing that failed */

    uint8_t category;           /* of the surface under the board, or the last one touched */
    uint8_t foot_categories[2]; /* on foot: under the left foot and the right */
    bool edge_contact;          /* a truck or the deck touched an edge, and no grind was accepted */
    bool contact_correction;    /* on foot: being pushed out of something, or without footing */

    uint8_t teleport;     /* a skate_teleport_phase */
    uint8_t request;      /* a skate_request */
    uint16_t destination; /* 0 for the start, or a location counted from 1 */
    skate_reply reply;    /* from SKATE_TELEPORT_REPLY until the next one */

    bool ragdoll; /* the limbs are out: in a bail, and in the teleport that ends it */
    rtk_transform limbs[SKATE_LIMBS];
} skate_publication;

/* The skater's frame: the root as it would be if not mirrored. */
static inline rtk_transform skate_unmirrored_root(const skate_publication *physical)
{
    rtk_transform root = physical->root;
    if (physical->mirrored)
        root.rotation = rtk_quat_turn_around(root.rotation);
    return root;
}

#endif
