#include "yardstick.h"

#include <assert.h>
#include <limits.h>
#include <math.h>

/* A float that moves by this share of the field's largest value has not been rounded: a threshold
 * has tipped. That is counted, as any flip of a label or a row is. Were it measured, one such frame
 * would hide every change in the field. */
#define FLIP_SHARE 1e-3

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

    /* A bit for each frame in which rounding flipped it. Such a frame is on a threshold, so another
     * build may well flip it there too, and seldom elsewhere. */
    struct buffer flip_frames;
    struct frame_count flips_elsewhere;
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
    for (uint32_t i = 0; i < yardstick->channel_count; i++) {
        for (uint32_t j = 0; j <= yardstick->field_counts[i]; j++)
            buffer_free(&yardstick->channels[i][j].flip_frames);
        free(yardstick->channels[i]);
    }
    buffer_free(&yardstick->flip_frames);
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

static bool has_frame(const struct buffer *bits, uint64_t frame)
{
    return frame / CHAR_BIT < bits->size && bits->data[frame / CHAR_BIT] >> frame % CHAR_BIT & 1;
}

static void add_frame(struct buffer *bits, uint64_t frame)
{
    while (bits->size <= frame / CHAR_BIT)
        buffer_add_char(bits, 0);
    bits->data[frame / CHAR_BIT] |= 1u << frame % CHAR_BIT;
}

static void count_frame(struct frame_count *frames, uint64_t frame)
{
    frames->count += frames->count == 0 || frames->last != frame;
    frames->last = frame;
}

bool yardstick_flipped_in(const struct yardstick *yardstick, uint64_t frame)
{
    return has_frame(&yardstick->flip_frames, frame);
}

static bool learn(void *context, const struct discrepancy *found)
{
    struct yardstick *yardstick = context;
    struct field_gauge *gauge = gauge_of(yardstick, found);
    if (isfinite(found->apart))
        gauge->largest_value = fmax(gauge->largest_value, found->size);

    if (found->apart <= FLIP_SHARE * fmax(gauge->largest_value, 1)) {
        gauge->largest_error = fmax(gauge->largest_error, found->apart);
        return true;
    }

    count_frame(&gauge->flips, found->frame);
    add_frame(&gauge->flip_frames, found->frame);
    add_frame(&yardstick->flip_frames, found->frame);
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
    if (is_rounding(context, found))
        return true;

    count_frame(&gauge->flips, found->frame);
    if (!has_frame(&gauge->flip_frames, found->frame))
        count_frame(&gauge->flips_elsewhere, found->frame);
    return true;
}

static bool has_changed(const struct field_gauge *gauge)
{
    return gauge->flips.count > YARDSTICK_MARGIN * gauge->most_flips ||
           gauge->flips_elsewhere.count > gauge->most_flips;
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
           (gauge->flips_elsewhere.count > 0 && has_frame(&gauge->flip_frames, found->frame));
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
