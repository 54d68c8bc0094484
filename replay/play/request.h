/* What the live page asks for. A request is a JSON array of a verb and its numbers:
 *
 *     ["key", CONTROL, AMOUNT]   ["seek", FRAME]   ["speed", FACTOR]   ["pilot", 0 or 1]
 *     ["run"]   ["pause"]   ["step"]   ["finish"]   ["drawn"] */
#ifndef PLAY_REQUEST_H
#define PLAY_REQUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SLOWEST_SPEED 0.01
#define FASTEST_SPEED 16.0

enum verb {
    VERB_KEY,
    VERB_SEEK,
    VERB_SPEED,
    VERB_PILOT,
    VERB_RUN,
    VERB_PAUSE,
    VERB_STEP,
    VERB_FINISH,
    VERB_DRAWN, /* the page is done with a picture */
};

struct request {
    enum verb verb;
    uint64_t number; /* a control's place, a frame, or whether the pilot drives */
    double amount;   /* of a key, from 0 to 1; or the speed */
};

/* False unless it is well formed, and its amount within range. */
bool request_parse(struct request *request, const char *text, size_t size);

#endif
