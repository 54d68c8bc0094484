/* Tells, 32 bytes at a time, whether packed rows may hold a NaN, or a bool other than 0 and 1.
 * Nearly all hold neither, and then need not be looked at value by value. */
#ifndef HOST_NAN_SCAN_H
#define HOST_NAN_SCAN_H

#include "core/schema.h"

#define NAN_SCAN_STEP 32

/* A byte is suspect if, once masked, it or its sum with its bias reaches 128. Both cover a whole
 * number of rows. */
struct nan_scan {
    uint8_t *masks;
    uint8_t *biases;
    size_t period; /* 0 if no field can be suspect */
};

void nan_scan_init(struct nan_scan *nan_scan, const struct channel *channel);
void nan_scan_free(struct nan_scan *nan_scan);

/* NAN_SCAN_STEP zeros must follow the rows. */
bool nan_scan_finds(const struct nan_scan *nan_scan, const uint8_t *rows, size_t size);

#endif
