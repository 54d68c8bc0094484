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

typedef uint8_t lanes __attribute__((vector_size(NAN_SCAN_STEP), aligned(1), may_alias));
typedef uint64_t words __attribute__((vector_size(NAN_SCAN_STEP)));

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

void nan_scan_init(struct nan_scan *nan_scan, const struct channel *channel)
{
    size_t period = (SHORTEST_PERIOD / channel->row_size + 1) * channel->row_size;
    *nan_scan = (struct nan_scan){allocate(period + NAN_SCAN_STEP, 1),
                                  allocate(period + NAN_SCAN_STEP, 1), 0};
    for (size_t at = 0; at < period; at += channel->row_size) {
        if (mark_row(nan_scan->masks + at, nan_scan->biases + at, channel))
            nan_scan->period = period;
    }
}

void nan_scan_free(struct nan_scan *nan_scan)
{
    free(nan_scan->masks);
    free(nan_scan->biases);
}

ALSO_FOR_AVX2 static bool finds_anything(const struct nan_scan *nan_scan, const uint8_t *rows,
                                         size_t size)
{
    lanes found = {0};
    for (size_t start = 0; start < size; start += nan_scan->period) {
        size_t length = size - start < nan_scan->period ? size - start : nan_scan->period;
#pragma GCC unroll 2
        for (size_t at = 0; at < length; at += NAN_SCAN_STEP) {
            lanes masked =
                *(const lanes *)(rows + start + at) & *(const lanes *)(nan_scan->masks + at);
            found |= masked | (masked + *(const lanes *)(nan_scan->biases + at));
        }
    }

    words suspect = (words)(found & SUSPECT);
    return (suspect[0] | suspect[1] | suspect[2] | suspect[3]) != 0;
}

bool nan_scan_finds(const struct nan_scan *nan_scan, const uint8_t *rows, size_t size)
{
    return nan_scan->period > 0 && finds_anything(nan_scan, rows, size);
}
