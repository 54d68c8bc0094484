/* What retick-probe lets a game meet. Zeroed holds everything still: fresh memory is zero,
 * addresses and the process id are the same in every run, and the clock follows the frame. */
#ifndef WIRE_PROBE_SETUP_H
#define WIRE_PROBE_SETUP_H

#include <stdint.h>

enum addresses {
    ADDRESSES_FIXED,
    ADDRESSES_REVERSED, /* later allocations lie lower. With both, code and stack lie at random */
    ADDRESSES_SHIFTED,
};

/* A session that the process runs before the one that counts. */
enum earlier_session {
    EARLIER_NONE,
    EARLIER_SAME_SEED,
    EARLIER_OTHER_SEED,
};

/* How the game is saved, and loaded into a new one, in the course of a session. */
enum reload {
    RELOAD_NEVER,
    RELOAD_IN_TURN, /* the old game is destroyed before the new one is created */
    RELOAD_BESIDE,  /* it is destroyed afterwards */
    RELOAD_DECOY,   /* the same calls are made, but it is the new one that is destroyed */
};

enum pilot_mode {
    PILOT_AS_USUAL,
    PILOT_MUTED, /* it runs, and what it publishes is dropped */
    PILOT_OFF,
};

struct probe_setup {
    uint8_t heap_fill; /* of memory that is new, or freed */
    uint8_t stack_fill;
    uint8_t addresses;
    uint8_t other_clock; /* and process id */
    uint8_t earlier;
    uint8_t reload;
    uint8_t pilot;
    uint8_t keeps_fp_mode; /* if not, the default mode is restored after every callback */
    uint8_t lists_blocks;  /* in its inventory */
    uint64_t reload_interval;
};

/* The first time that the game left the floating-point mode changed. */
struct fp_change {
    uint64_t frame;
    uint32_t activity; /* an enum activity; 0 if it never has */
    uint32_t rounding; /* whether that is what changed */
};

/* What the probe has seen the game do. */
struct observations {
    struct fp_change fp_change;
    double create_seconds;     /* of the processor's time */
    uint64_t allocating_frame; /* the first in which step() or pilot() allocated, or 0 */
    uint64_t inventory;        /* its address: see inventory.h */
};

#endif
