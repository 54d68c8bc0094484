/* Reads numbers as people and spreadsheets write them, correctly rounded and in any locale:
 *
 *     -1.5    +2e-3    .5    1,5    1 234,5    1,234.5    1'234    and a Unicode minus
 *
 * Spaces around a number are ignored. NaN, infinities and hexadecimal are not numbers here.
 * Each function returns NULL, or a constant phrase to put after the text: "is not a number". */
#ifndef PARSE_NUMBER_H
#define PARSE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* What a file has shown of its way of writing numbers, which settles whether "1,234" and "1.234"
 * are fractions. They are refused in a file that uses the other decimal mark too. Zero one for
 * each file, and set comma_expected if its delimiter is not a comma. */
typedef struct rtk_notation {
    bool comma_expected;
    uint8_t marks_seen, marks_assumed; /* private */
} rtk_notation;

/* With NULL for a notation, a number has a decimal point and no digit groups. */
const char *rtk_parse_double(const char *text, rtk_notation *notation, double *value);
const char *rtk_parse_float(const char *text, rtk_notation *notation, float *value);

/* These also take whole numbers written as "12.0" or "1E+03", exactly. */
const char *rtk_parse_int64(const char *text, rtk_notation *notation, int64_t *value);
const char *rtk_parse_uint64(const char *text, rtk_notation *notation, uint64_t *value);

#endif
