/* Tells, 32 bytes at a time, whether packed rows may hold a NaN, or a bool other than 0 and 1.
 * Nearly all hold neither, and then need not be looked at value by value. */
#ifndef HOST_NAN_SCAN_H
#define HOST_NAN_SCAN_H

#include "core/schema.h"

#define SCREEN_STEP 32

/* A byte is suspect if, once masked, it or its sum with its bias reaches 128. Both cover a whole
 * number of rows. */
struct screen {
    uint8_t *masks;
    uint8_t *biases;
    size_t period; /* 0 if no field can be suspect */
};

void screen_init(struct screen *screen, const struct channel *channel);
void screen_free(struct screen *screen);

/* SCREEN_STEP zeros must follow the rows. */
bool screen_finds_anything(const struct screen *screen, const uint8_t *rows, size_t size);

#endif
