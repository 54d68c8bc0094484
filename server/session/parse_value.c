#include "parse_value.h"

#include <math.h>
#include <strings.h>

#include "core/types.h"
#include "parse/table.h"

/* on, off, true, false, yes, no, 1 or 0, in any case. */
static bool parse_bool(const char *text, bool *truth)
{
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *truth = i % 2;
            return true;
        }
    }
    return false;
}

static int hex_digit(char character)
{
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = character ? strchr(digits, character) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

static const char *parse_hex(struct value *value, const char *text, struct buffer *bytes)
{
    bytes->size = 0;
    for (; *text; text += 2) {
        if (hex_digit(text[0]) < 0 || hex_digit(text[1]) < 0)
            return "is not hex, two digits a byte";
        buffer_add_char(bytes, (char)(hex_digit(text[0]) * 16 + hex_digit(text[1])));
    }
    *value = (struct value){.kind = VALUE_BYTES, .data = buffer_text(bytes), .size = bytes->size};
    return NULL;
}

static bool parse_label(struct value *value, const struct field *field, const char *text)
{
    int64_t number = labels_find(&field->labels, text, strlen(text));
    for (size_t i = 0; number < 0 && i < field->labels.count; i++) {
        if (field->labels.items[i][0] && strcasecmp(field->labels.items[i], text) == 0)
            number = (int64_t)i;
    }
    if (number >= 0)
        *value = (struct value){
            .kind = VALUE_SIGNED, .integer = number, .label = field->labels.items[number]};
    return number >= 0;
}

static const char *parse_real(struct value *value, bool single, const char *text,
                              rtk_notation *notation)
{
    *value = (struct value){.kind = single ? VALUE_F32 : VALUE_F64};
    if (strcasecmp(text, "nan") == 0) {
        value->real = NAN;
        return NULL;
    }
    if (strcasecmp(text + (text[0] == '-'), "inf") == 0) {
        value->real = text[0] == '-' ? -INFINITY : INFINITY;
        return NULL;
    }
    if (!single)
        return rtk_parse_double(text, notation, &value->real);

    float number = 0;
    const char *problem = rtk_parse_float(text, notation, &number);
    value->real = number;
    return problem;
}

static const char *parse_whole(struct value *value, const char *text, rtk_notation *notation)
{
    *value = (struct value){.kind = VALUE_SIGNED};
    if (!rtk_parse_int64(text, notation, &value->integer))
        return NULL;

    *value = (struct value){.kind = VALUE_UNSIGNED};
    if (!rtk_parse_uint64(text, notation, &value->natural))
        return NULL;

    /* A fraction is still something to compare with. */
    return parse_real(value, false, text, notation);
}

bool parse_value(struct value *value, const struct field *field, const char *text,
                 rtk_notation *notation, struct buffer *bytes, struct error *error)
{
    const char *problem = NULL;
    bool truth;
    if (field->type == RTK_TEXT)
        *value = value_of_text(text);
    else if (field->type == RTK_BYTES)
        problem = parse_hex(value, text, bytes);
    else if (type_is_float(field->type))
        problem = parse_real(value, field->type == RTK_F32, text, notation);
    else if (parse_label(value, field, text))
        return true;
    else if (field->type == RTK_BOOL && parse_bool(text, &truth))
        *value = (struct value){.kind = VALUE_BOOL, .natural = truth};
    else
        problem = parse_whole(value, text, notation);

    if (!problem)
        return true;
    if (field->labels.count == 0 && field->type != RTK_BOOL)
        return fail(error, "%s is \"%.100s\", which %s", field->name, text, problem);

    /* That says which words it does take. */
    *value = value_of_text(text);
    return value_admit(field, value, error);
}
