#include "base64.h"

#include <limits.h>

enum {
    GROUP_BYTES = 3,
    GROUP_DIGITS = 4,
    DIGIT_BITS = 6,
    DIGIT_MASK = (1 << DIGIT_BITS) - 1,
};

void base64_add(struct buffer *out, const uint8_t *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += GROUP_BYTES) {
        size_t left = size - at;
        uint32_t group = 0;
        for (size_t i = 0; i < GROUP_BYTES; i++)
            group = group << CHAR_BIT | (i < left ? data[at + i] : 0);

        uint8_t *text = buffer_extend(out, GROUP_DIGITS);
        for (size_t i = 0; i < GROUP_DIGITS; i++) {
            size_t shift = (GROUP_DIGITS - 1 - i) * DIGIT_BITS;
            text[i] = i <= left ? digits[group >> shift & DIGIT_MASK] : '=';
        }
    }
}

size_t base64_length(size_t size)
{
    return (size + GROUP_BYTES - 1) / GROUP_BYTES * GROUP_DIGITS;
}
