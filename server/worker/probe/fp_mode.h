/* The floating-point mode: rounding, flushing of tiny numbers, traps and precision. */
#ifndef PROBE_FP_MODE_H
#define PROBE_FP_MODE_H

#include <stdbool.h>
#include <stdint.h>

/* Equal for equal modes. The flags that arithmetic raises are no part of it. */
uint64_t fp_mode(void);

/* Whether the mode rounds to the nearest. */
bool fp_mode_rounds_as_usual(void);

void fp_mode_reset(void);

#endif
