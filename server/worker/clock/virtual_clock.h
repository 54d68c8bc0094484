/* The time and the entropy that a game meets. They are the machine's until one of two things starts
 * the virtual clock: the probe, for any game; or RTK_VIRTUAL_CLOCK, which then has the last word.
 *
 * Time depends on the frame, and on how often it is read within the callback. Only the thread of
 * the callbacks moves it, so that a game's other threads cannot disturb what that one reads. */
#ifndef CLOCK_VIRTUAL_CLOCK_H
#define CLOCK_VIRTUAL_CLOCK_H

#include <time.h>

#include "worker/stand_in.h"

#define NANOSECONDS UINT64_C(1000000000)

struct clock_pace {
    uint64_t date;  /* of frame 0, in seconds. It is in the past, so no deadline is waited for */
    uint64_t start; /* of the other clocks. From here on, in nanoseconds */
    uint64_t per_frame;
    uint64_t per_look;     /* so that a game that waits for the clock gets on */
    uint64_t entropy_mask; /* the bits of entropy that are flipped */
};

/* For the probe. Sleeps stay real. Set the frame before each callback. */
void virtual_clock_start(const struct clock_pace *pace);
void virtual_clock_set_frame(uint64_t frame);

/* Before loading a module that is known to have RTK_VIRTUAL_CLOCK, for its constructors. */
void virtual_clock_start_for_game(void);

/* If the game has that flag, replaces its callbacks with ones that keep the clock, and that save it
 * in snapshots. */
void virtual_clock_adopt(rtk_game *game);

/* Whether anything was asked for before the game's own clock was started. */
bool virtual_clock_was_missed(void);

/* While it is set, this thread meets the machine's own clocks, unobserved. */
void virtual_clock_bypass(bool bypass);

/* The rest is for the stand-ins, which give their names. After false they call the real one. */
bool virtual_clock_read(const char *function, clockid_t clock, struct timespec *time);
bool virtual_clock_sleep(const char *function, struct timespec span);
bool virtual_clock_entropy(const char *function, void *data, size_t size);

/* Turns a deadline on a virtual clock into the span until then. False if the clock is real. */
bool virtual_clock_span_until(clockid_t clock, struct timespec *deadline);

/* Whether a read of /dev/urandom would be answered or observed, and so is worth looking for. */
bool virtual_clock_wants_entropy(void);

#endif
