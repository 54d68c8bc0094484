#include "drift.h"

#include <inttypes.h>
#include <math.h>

/* Below this a difference is in the last digits. To jump is to grow so many times in a frame. */
#define SLIGHT 1e-4
#define JUMP_GROWTH 1000

static bool watch(void *context, const struct discrepancy *found)
{
    struct drift *drift = context;
    if (drift->widest == 0)
        drift->first_frame = found->frame;
    if (found->frame != drift->frame)
        drift->widest_before = drift->widest;
    drift->frame = found->frame;

    double share = isfinite(found->apart) ? found->apart / fmax(found->size, 1) : 1;
    drift->widest = fmax(drift->widest, share);
    if (!drift->jump && share > SLIGHT && share > JUMP_GROWTH * drift->widest_before) {
        drift->jump = format_text("%s%s%s", found->channel->name, found->field ? "." : "",
                                  found->field ? found->field->name : "");
        drift->jump_frame = found->frame;
    }
    return false;
}

struct excuser drift_watcher(struct drift *drift)
{
    return (struct excuser){watch, drift};
}

void drift_hint(const struct drift *drift, struct texts *notes)
{
    if (drift->jump)
        texts_add(notes,
                  "hint: the runs part with a jump in %s at frame %" PRIu64
                  ", as a real change would make them",
                  drift->jump, drift->jump_frame);
    else if (drift->widest > 0)
        texts_add(notes,
                  "hint: the runs drift apart gradually, from the last digits at frame %" PRIu64
                  ", as rounding would make them",
                  drift->first_frame);
}

void drift_free(struct drift *drift)
{
    free(drift->jump);
}
