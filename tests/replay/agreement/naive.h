/* Compares two dumps by the manual's rules, in the slowest way, and with none of retick's code. */
#ifndef AGREEMENT_NAIVE_H
#define AGREEMENT_NAIVE_H

#include "plan.h"

#define NO_FRAME UINT64_MAX

struct naive_verdict {
    uint64_t frame;     /* the first in which a value or a row differs, or NO_FRAME */
    bool selects_a_row; /* or else the rules may have left nothing to compare */
};

/* Each dump is JSON Lines. They are compared up to that frame. */
struct naive_verdict naive_compare(const struct plan *plan, char *const dumps[2],
                                   uint64_t last_frame);

#endif
