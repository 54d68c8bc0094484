#include "parse/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parse/decode.h"

enum {
    MOST_DIGITS = 400,
    MOST_EXPONENT = 99999,
    GROUP_SIZE = 3,
    SPELLING_SIZE = MOST_DIGITS + 16,
};

enum mark {
    POINT = 1 << 0,
    COMMA = 1 << 1,
    GAP = 1 << 2, /* a space or an apostrophe, which only ever separates groups */
};

static const char NOT_A_NUMBER[] = "is not a number";
static const char OUT_OF_RANGE[] = "is out of range";
static const char AMBIGUOUS[] = "is ambiguous, as a comma or point may separate thousands; write "
                                "all numbers with a decimal point and no other separator";

/* The value is digits * 10^exponent. */
typedef struct decimal {
    bool negative;
    char digits[MOST_DIGITS + 1];
    int digit_count;
    int exponent;
    bool could_be_thousands; /* as in 1.234 */
} decimal;

/* The separators among the digits. A place counts the digits that come before. */
typedef struct separators {
    int count;
    enum mark first, last;
    int first_place, last_place;
    bool irregular; /* they differ before the last one, or are not three digits apart */
} separators;

static bool is_digit(const char *text)
{
    return *text >= '0' && *text <= '9';
}

static bool take(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0)
        return false;
    *text += length;
    return true;
}

static void skip_spaces(const char **text)
{
    for (size_t size; (size = rtk_utf8_space(*text)) > 0;)
        *text += size;
}

/* True for a minus. */
static bool take_sign(const char **text)
{
    return !take(text, "+") && (take(text, "-") || take(text, "\u2212") || take(text, "\u2013"));
}

static enum mark take_mark(const char **text)
{
    if (take(text, "."))
        return POINT;
    if (take(text, ","))
        return COMMA;

    const char *after = *text + rtk_utf8_space(*text);
    bool gap = after > *text || take(&after, "'") || take(&after, "\u2019");
    if (!gap || !is_digit(after))
        return 0;
    *text = after;
    return GAP;
}

static void add_separator(separators *found, enum mark mark, int place)
{
    if (found->count++ == 0) {
        found->first = mark;
        found->first_place = place;
    } else if (found->last != found->first || place - found->last_place != GROUP_SIZE) {
        found->irregular = true;
    }
    found->last = mark;
    found->last_place = place;
}

static bool take_digits(const char **text, decimal *number, separators *found)
{
    while (number->digit_count < MOST_DIGITS && !found->irregular) {
        if (is_digit(*text)) {
            number->digits[number->digit_count++] = *(*text)++;
            continue;
        }
        enum mark mark = take_mark(text);
        if (!mark)
            break;
        add_separator(found, mark, number->digit_count);
    }
    number->digits[number->digit_count] = '\0';
    return number->digit_count > 0 && !found->irregular;
}

static bool take_exponent(const char **text, int *exponent)
{
    bool negative = take_sign(text);
    if (!is_digit(*text))
        return false;

    for (; is_digit(*text); (*text)++) {
        if (*exponent < MOST_EXPONENT)
            *exponent = *exponent * 10 + (**text - '0');
    }
    if (negative)
        *exponent = -*exponent;
    return true;
}

/* Notes the decimal mark of one number. False if that leaves this or an earlier one in doubt. */
static bool agrees_with_file(rtk_notation *notation, enum mark mark, bool assumed)
{
    bool comma_known = notation->comma_expected || (notation->marks_seen & COMMA);
    if (assumed && mark == COMMA && !comma_known)
        return false;

    notation->marks_seen |= mark;
    if (assumed)
        notation->marks_assumed |= mark;
    return !notation->marks_assumed || notation->marks_seen != (POINT | COMMA);
}

static const char *place_fraction(decimal *number, const separators *found, bool has_exponent,
                                  rtk_notation *notation)
{
    bool has_fraction = found->last != GAP && (found->count == 1 || found->last != found->first);
    bool has_groups = found->count > 1 || !has_fraction;
    int tail = number->digit_count - found->last_place;
    bool starts_as_group =
        found->first_place > 0 && found->first_place <= GROUP_SIZE && number->digits[0] != '0';

    if (has_groups && !starts_as_group)
        return NOT_A_NUMBER;
    if (!has_fraction && (tail != GROUP_SIZE || found->last != found->first))
        return NOT_A_NUMBER;
    if (has_fraction)
        number->exponent -= tail;
    if (!notation)
        return has_groups || found->last != POINT ? NOT_A_NUMBER : NULL;
    if (!has_fraction && found->last == GAP)
        return NULL;

    enum mark mark = has_fraction ? found->last : found->last ^ (POINT | COMMA);
    number->could_be_thousands =
        !has_groups && !has_exponent && starts_as_group && tail == GROUP_SIZE;
    return agrees_with_file(notation, mark, number->could_be_thousands) ? NULL : AMBIGUOUS;
}

static const char *scan(const char *text, rtk_notation *notation, decimal *number)
{
    separators found = {0};
    skip_spaces(&text);
    *number = (decimal){.negative = take_sign(&text)};
    if (!take_digits(&text, number, &found))
        return NOT_A_NUMBER;
    if (is_digit(text))
        return "has more than 400 digits";

    bool has_exponent = take(&text, "e") || take(&text, "E");
    if (has_exponent && !take_exponent(&text, &number->exponent))
        return NOT_A_NUMBER;
    skip_spaces(&text);
    if (*text)
        return NOT_A_NUMBER;
    return found.count ? place_fraction(number, &found, has_exponent, notation) : NULL;
}

/* Respells a number without a decimal mark, the one thing in strtod that depends on the locale. */
static const char *respell(const char *text, rtk_notation *notation, char spelling[SPELLING_SIZE])
{
    decimal number;
    const char *problem = scan(text, notation, &number);
    snprintf(spelling, SPELLING_SIZE, "%s%se%d", number.negative ? "-" : "", number.digits,
             number.exponent);
    return problem;
}

const char *rtk_parse_double(const char *text, rtk_notation *notation, double *value)
{
    char spelling[SPELLING_SIZE];
    const char *problem = respell(text, notation, spelling);
    if (problem)
        return problem;
    *value = strtod(spelling, NULL);
    return isinf(*value) ? OUT_OF_RANGE : NULL;
}

const char *rtk_parse_float(const char *text, rtk_notation *notation, float *value)
{
    char spelling[SPELLING_SIZE];
    const char *problem = respell(text, notation, spelling);
    if (problem)
        return problem;
    *value = strtof(spelling, NULL);
    return isinf(*value) ? OUT_OF_RANGE : NULL;
}

static const char *scan_whole(const char *text, rtk_notation *notation, bool *negative,
                              uint64_t *magnitude)
{
    decimal number;
    const char *problem = scan(text, notation, &number);
    if (problem)
        return problem;
    if (number.could_be_thousands && notation->comma_expected)
        return AMBIGUOUS;

    int whole_digits = number.digit_count + number.exponent;
    *negative = number.negative;
    *magnitude = 0;
    for (int i = 0; i < number.digit_count || (i < whole_digits && *magnitude); i++) {
        unsigned digit = i < number.digit_count ? (unsigned)(number.digits[i] - '0') : 0;
        if (i >= whole_digits && digit)
            return "is not a whole number";
        if (i >= whole_digits)
            continue;
        if (*magnitude > (UINT64_MAX - digit) / 10)
            return OUT_OF_RANGE;
        *magnitude = *magnitude * 10 + digit;
    }
    return NULL;
}

const char *rtk_parse_int64(const char *text, rtk_notation *notation, int64_t *value)
{
    bool negative;
    uint64_t magnitude;
    const char *problem = scan_whole(text, notation, &negative, &magnitude);
    if (problem)
        return problem;
    if (magnitude > (uint64_t)INT64_MAX + negative)
        return OUT_OF_RANGE;
    *value = negative && magnitude ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return NULL;
}

const char *rtk_parse_uint64(const char *text, rtk_notation *notation, uint64_t *value)
{
    bool negative;
    const char *problem = scan_whole(text, notation, &negative, value);
    if (problem)
        return problem;
    return negative && *value ? OUT_OF_RANGE : NULL;
}
