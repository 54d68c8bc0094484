#include "yardstick.h"

#include <assert.h>
#include <math.h>

/* A float that moves by this share of the field's largest value has not been rounded: a threshold
 * has tipped. That is counted, as any flip of a label or a row is. Were it measured, one such frame
 * would hide every change in the field. */
#define FLIP_SHARE 1e-3

enum {
    MOST_KEPT_FLIPS = 64,
};

/* Counts frames, however many values differ in each. */
struct frame_count {
    uint64_t count;
    uint64_t last; /* if there is any */
};

struct field_gauge {
    double largest_value;
    double largest_error;     /* by rounding */
    uint64_t most_flips;      /* in any one run that was learned from */
    struct frame_count flips; /* in the present run */

    /* The first frames in which rounding flipped it. A change is not reported in one of those. */
    uint64_t flip_frames[MOST_KEPT_FLIPS];
    size_t flip_frame_count;
    bool flips_elsewhere; /* the run that was examined flipped it in some other frame */
};

void yardstick_init(struct yardstick *yardstick, const struct schema *schema)
{
    *yardstick = (struct yardstick){
        .channels = allocate(schema->count, sizeof(struct field_gauge *)),
        .field_counts = allocate(schema->count, sizeof(uint32_t)),
        .channel_count = schema->count,
    };
    for (uint32_t i = 0; i < schema->count; i++) {
        yardstick->field_counts[i] = schema->channels[i].field_count;
        yardstick->channels[i] =
            allocate(yardstick->field_counts[i] + 1, sizeof(struct field_gauge));
    }
}

void yardstick_free(struct yardstick *yardstick)
{
    for (uint32_t i = 0; i < yardstick->channel_count; i++)
        free(yardstick->channels[i]);
    free(yardstick->channels);
    free(yardstick->field_counts);
}

static struct field_gauge *gauge_of(const struct yardstick *yardstick,
                                    const struct discrepancy *found)
{
    const struct channel *channel = found->channel;
    assert(channel->field_count == yardstick->field_counts[channel->index]);
    return &yardstick->channels[channel->index][found->field ? found->field - channel->fields
                                                             : channel->field_count];
}

static bool is_known_flip(const struct field_gauge *gauge, uint64_t frame)
{
    for (size_t i = 0; i < gauge->flip_frame_count; i++) {
        if (gauge->flip_frames[i] == frame)
            return true;
    }
    return false;
}

static void count_flip(struct field_gauge *gauge, uint64_t frame)
{
    gauge->flips.count += gauge->flips.count == 0 || gauge->flips.last != frame;
    gauge->flips.last = frame;
}

static bool learn(void *context, const struct discrepancy *found)
{
    struct field_gauge *gauge = gauge_of(context, found);
    if (isfinite(found->apart))
        gauge->largest_value = fmax(gauge->largest_value, found->size);

    if (found->apart <= FLIP_SHARE * fmax(gauge->largest_value, 1)) {
        gauge->largest_error = fmax(gauge->largest_error, found->apart);
        return true;
    }

    count_flip(gauge, found->frame);
    if (gauge->flip_frame_count < MOST_KEPT_FLIPS && !is_known_flip(gauge, found->frame))
        gauge->flip_frames[gauge->flip_frame_count++] = found->frame;
    return true;
}

void yardstick_end_run(struct yardstick *yardstick)
{
    for (uint32_t i = 0; i < yardstick->channel_count; i++) {
        for (uint32_t j = 0; j <= yardstick->field_counts[i]; j++) {
            struct field_gauge *gauge = &yardstick->channels[i][j];
            if (gauge->flips.count > gauge->most_flips)
                gauge->most_flips = gauge->flips.count;
            gauge->flips = (struct frame_count){0};
        }
    }
}

/* The last digit is always allowed: what was exact in the old build need not be in the new. */
static bool is_rounding(void *context, const struct discrepancy *found)
{
    const struct field_gauge *gauge = gauge_of(context, found);
    return found->apart <= YARDSTICK_MARGIN * fmax(gauge->largest_error, found->last_digit);
}

static bool examine(void *context, const struct discrepancy *found)
{
    struct field_gauge *gauge = gauge_of(context, found);
    if (!is_rounding(context, found)) {
        count_flip(gauge, found->frame);
        gauge->flips_elsewhere |= !is_known_flip(gauge, found->frame);
    }
    return true;
}

static bool has_changed(const struct field_gauge *gauge)
{
    return gauge->flips.count > YARDSTICK_MARGIN * gauge->most_flips;
}

bool yardstick_finds_change(const struct yardstick *yardstick)
{
    for (uint32_t i = 0; i < yardstick->channel_count; i++) {
        for (uint32_t j = 0; j <= yardstick->field_counts[i]; j++) {
            if (has_changed(&yardstick->channels[i][j]))
                return true;
        }
    }
    return false;
}

static bool is_no_change(void *context, const struct discrepancy *found)
{
    const struct field_gauge *gauge = gauge_of(context, found);
    return !has_changed(gauge) || is_rounding(context, found) ||
           (gauge->flips_elsewhere && is_known_flip(gauge, found->frame));
}

struct excuser yardstick_learner(struct yardstick *yardstick)
{
    return (struct excuser){learn, yardstick};
}

struct excuser yardstick_examiner(struct yardstick *yardstick)
{
    return (struct excuser){examine, yardstick};
}

struct excuser yardstick_filter(struct yardstick *yardstick)
{
    return (struct excuser){is_no_change, yardstick};
}

struct excuser yardstick_float_filter(struct yardstick *yardstick)
{
    return (struct excuser){is_rounding, yardstick};
}
