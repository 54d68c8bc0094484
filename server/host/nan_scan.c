#include "nan_scan.h"

#include <string.h>

#include "core/types.h"
#include "core/vectors.h"

/* The pattern is repeated to about this length, so that short rows do not mean short loops. */
#define SHORTEST_PERIOD 1024

/* The highest byte of a NaN, of either width, has all its bits set but perhaps the sign. */
enum {
    EXPONENT_BITS = 0x7f,
    SUSPECT = 0x80,
    LEAST_BAD_BOOL = 2,
};

typedef uint8_t lanes __attribute__((vector_size(SCREEN_STEP), aligned(1), may_alias));
typedef uint64_t words __attribute__((vector_size(SCREEN_STEP)));

static bool mark_row(uint8_t *masks, uint8_t *biases, const struct channel *channel)
{
    bool any = false;
    for (const struct field *field = channel->fields;
         field < channel->fields + channel->field_count; field++) {
        bool is_float = type_is_float(field->type);
        for (uint32_t i = 0; (is_float || field->type == RTK_BOOL) && i < field->count; i++) {
            size_t highest = field->offset + (size_t)(i + 1) * field->width - 1;
            masks[highest] = is_float ? EXPONENT_BITS : UINT8_MAX;
            biases[highest] = SUSPECT - (is_float ? EXPONENT_BITS : LEAST_BAD_BOOL);
            any = true;
        }
    }
    return any;
}

void screen_init(struct screen *screen, const struct channel *channel)
{
    size_t period = (SHORTEST_PERIOD / channel->row_size + 1) * channel->row_size;
    *screen =
        (struct screen){allocate(period + SCREEN_STEP, 1), allocate(period + SCREEN_STEP, 1), 0};
    for (size_t at = 0; at < period; at += channel->row_size) {
        if (mark_row(screen->masks + at, screen->biases + at, channel))
            screen->period = period;
    }
}

void screen_free(struct screen *screen)
{
    free(screen->masks);
    free(screen->biases);
}

ALSO_FOR_AVX2 static bool finds_anything(const struct screen *screen, const uint8_t *rows,
                                         size_t size)
{
    lanes found = {0};
    for (size_t start = 0; start < size; start += screen->period) {
        size_t length = size - start < screen->period ? size - start : screen->period;
#pragma GCC unroll 2
        for (size_t at = 0; at < length; at += SCREEN_STEP) {
            lanes masked =
                *(const lanes *)(rows + start + at) & *(const lanes *)(screen->masks + at);
            found |= masked | (masked + *(const lanes *)(screen->biases + at));
        }
    }

    words suspect = (words)(found & SUSPECT);
    return (suspect[0] | suspect[1] | suspect[2] | suspect[3]) != 0;
}

bool screen_finds_anything(const struct screen *screen, const uint8_t *rows, size_t size)
{
    return screen->period > 0 && finds_anything(screen, rows, size);
}
