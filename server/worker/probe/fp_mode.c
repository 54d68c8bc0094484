#include "fp_mode.h"

#include <fenv.h>
#include <float.h>
#include <fpu_control.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

uint64_t fp_mode(void)
{
    fpu_control_t control;
    _FPU_GETCW(control);
#if defined(__x86_64__)
    /* That was the x87 unit's. Floats and doubles go by another. */
    return (uint64_t)(_mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK) << 32 | control;
#else
    return control;
#endif
}

bool fp_mode_rounds_as_usual(void)
{
    /* By trial, since on x86-64 fegetround() asks only the x87 unit. */
    volatile double one = 1;
    return one + DBL_EPSILON * 0.75 > one && one + DBL_EPSILON * 0.25 == one;
}

void fp_mode_reset(void)
{
    fesetenv(FE_DFL_ENV);
}
