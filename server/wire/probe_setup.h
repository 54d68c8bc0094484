/* What retick-probe lets a game meet. Zeroed holds everything still: fresh memory is zero,
 * addresses and the process id are the same in every run, and the clock and entropy follow the
 * frame. The rest is as this machine has it. */
#ifndef WIRE_PROBE_SETUP_H
#define WIRE_PROBE_SETUP_H

#include <stdint.h>

enum addresses {
    ADDRESSES_FIXED,
    ADDRESSES_REVERSED, /* later allocations lie lower. With both, code and stack lie at random */
    ADDRESSES_SHIFTED,
};

/* Most things can be varied in two ways, so that one of them is unlike any machine's own. */
enum variant {
    VARIANT_NONE,
    VARIANT_ONE,
    VARIANT_TWO,
    VARIANTS,
};

/* A session that the process runs before the one that counts. */
enum earlier_session {
    EARLIER_NONE,
    EARLIER_SAME_SEED,
    EARLIER_OTHER_SEED,
};

#define LONGEST_ROLLBACK 40 /* frames */

/* How the game is saved, and loaded into a new one, in the course of a session. */
enum reload {
    RELOAD_NEVER,
    RELOAD_IN_TURN, /* the old game is destroyed before the new one is created */
    RELOAD_BESIDE,  /* it is destroyed afterwards */
    RELOAD_DECOY,   /* the same calls are made, but it is the new one that is destroyed */
    RELOAD_SAVE_ONLY,
    RELOAD_ROLLBACK, /* the game runs on for some frames, and then loads the snapshot itself */
};

enum pilot_mode {
    PILOT_AS_USUAL,
    PILOT_MUTED, /* it runs, and what it publishes is dropped */
    PILOT_OFF,
};

struct probe_setup {
    uint8_t heap_fill; /* of memory that is new, or freed */
    uint8_t edge_fill; /* of the bytes just before and after a block */
    uint8_t stack_fill;
    uint8_t addresses;

    /* Each of these is an enum variant. */
    uint8_t process_id;
    uint8_t date; /* and where the other clocks start */
    uint8_t pace; /* of the clocks */
    uint8_t entropy;
    uint8_t time_zone;
    uint8_t cores;
    uint8_t folder_order;

    uint8_t earlier;
    uint8_t reload;
    uint8_t pilot;
    uint8_t keeps_fp_mode; /* if not, the default mode is restored after every callback */
    uint8_t lists_blocks;  /* in its inventory */
    uint64_t reload_interval;
    uint64_t last_reload; /* none comes after a later frame than this */
};

/* The first time that the game left the floating-point mode changed. */
struct fp_change {
    uint64_t frame;
    uint32_t activity; /* an enum activity; 0 if it never has */
    uint32_t rounding; /* whether that is what changed */
};

/* What a game can take from the machine. The first four go by their own names, and the others by
 * the function that was called. */
enum use_kind {
    USE_FILE,
    USE_MISSING_FILE,
    USE_FOLDER,
    USE_VARIABLE,
    USE_CLOCK,
    USE_ENTROPY,
    USE_LIBM,
    USE_THREADS,
    USE_CORES,
    USE_LOCALE,
    USE_TIME_ZONE,
    USE_PROCESS_ID,
    USE_KINDS,
};

#define MOST_USES 64 /* of each kind */
#define USE_NAME_BYTES 176

/* In the order of their first use. */
struct use_list {
    uint32_t count;
    uint32_t has_more;
    struct use {
        uint64_t frame;
        uint32_t activity;
        uint32_t is_cut; /* the name has lost its beginning */
        char name[USE_NAME_BYTES];
    } items[MOST_USES];
};

/* What the probe has seen the game do. */
struct observations {
    struct fp_change fp_change;
    double create_seconds;     /* of the processor's time */
    uint64_t allocating_frame; /* the first in which step() or pilot() allocated, or 0 */
    uint64_t inventory;        /* its address: see inventory.h */
    uint64_t landmark;         /* the same in two processes only if their addresses are */
    uint64_t ran_past_end;     /* run() returned while it ran ahead, so the rest is not its fault */
    struct use_list uses[USE_KINDS];
};

#endif
