/* Stand-ins that note which of libm's functions the game calls, of those that are not exact: their
 * last bit depends on the library and on the processor. */
#include "side.h"
#include "uses.h"

/* A game may call these in its innermost loop, so each is noted only once. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments come in their own. */
#define NOTED(type, name, parameters, arguments) \
    STAND_IN_AS(type, name, parameters)          \
    {                                            \
        static _Atomic bool noted;               \
        if (!noted && !in_host) {                \
            noted = true;                        \
            note_use(USE_LIBM, #name);           \
        }                                        \
        return REAL_AS(name) arguments;          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#define OF_ONE(name) NOTED(double, name, (double x), (x)) NOTED(float, name##f, (float x), (x))
#define OF_TWO(name)                                  \
    NOTED(double, name, (double x, double y), (x, y)) \
    NOTED(float, name##f, (float x, float y), (x, y))

/* clang-format off */
OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan) OF_TWO(atan2)
OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh) OF_ONE(atanh)
OF_ONE(exp) OF_ONE(exp2) OF_ONE(exp10) OF_ONE(expm1) OF_TWO(pow) OF_ONE(cbrt) OF_TWO(hypot)
OF_ONE(log) OF_ONE(log2) OF_ONE(log10) OF_ONE(log1p)
OF_ONE(erf) OF_ONE(erfc) OF_ONE(lgamma) OF_ONE(tgamma)
NOTED(void, sincos, (double x, double *sine, double *cosine), (x, sine, cosine))
NOTED(void, sincosf, (float x, float *sine, float *cosine), (x, sine, cosine))
