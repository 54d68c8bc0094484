#include "value.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "float_text.h"
#include "key.h"
#include "nearest.h"

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

struct value value_of_text(const char *text)
{
    return (struct value){.kind = VALUE_TEXT, .data = text, .size = strlen(text)};
}

static bool is_whole(const struct value *value)
{
    return value->kind == VALUE_SIGNED || value->kind == VALUE_UNSIGNED;
}

static struct value without_scale(const struct value *value)
{
    if (value->fixed.scale == 0)
        return *value;
    return (struct value){.kind = value->fixed.is_signed ? VALUE_SIGNED : VALUE_UNSIGNED,
                          .natural = value->fixed.bits};
}

static struct value with_scale(const struct field *field, const struct value *whole)
{
    return (struct value){.kind = VALUE_F64,
                          .real = field_in_unit(field, (double)value_number(whole)),
                          .fixed = {field->scale, whole->natural, whole->kind == VALUE_SIGNED}};
}

struct value value_as_stored_in(const struct field *field, struct value value)
{
    if (field->scale != 0)
        return is_whole(&value) ? with_scale(field, &value) : value;
    return type_is_integer(field->type) ? without_scale(&value) : value;
}

static struct value get_integer(const struct field *field, const uint8_t *at)
{
    struct value value = {.natural = load_integer(field->type, at)};
    if (field->type == RTK_BOOL)
        value.kind = VALUE_BOOL;
    else
        value.kind = type_is_signed(field->type) ? VALUE_SIGNED : VALUE_UNSIGNED;

    if (field->scale != 0)
        return with_scale(field, &value);
    if (value.natural < field->labels.count && field->labels.items[value.natural][0])
        value.label = field->labels.items[value.natural];
    return value;
}

struct value value_get(const struct channel *channel, const struct rows *rows, uint32_t row,
                       const struct field *field, uint32_t index)
{
    const uint8_t *at = rows_at(channel, rows, row) + field->offset + (size_t)index * field->width;
    float single;
    double real;
    struct blob_slot slot;

    switch (field->type) {
    case RTK_F32:
        memcpy(&single, at, sizeof single);
        return (struct value){.kind = VALUE_F32, .real = single};
    case RTK_F64:
        memcpy(&real, at, sizeof real);
        return (struct value){.kind = VALUE_F64, .real = real};
    case RTK_TEXT:
        return (struct value){.kind = VALUE_TEXT,
                              .data = (const char *)at,
                              .size = strnlen((const char *)at, field->width)};
    case RTK_BYTES:
        memcpy(&slot, at, sizeof slot);
        return (struct value){.kind = VALUE_BYTES,
                              .data = slot.size ? (const char *)rows->blob + slot.offset : "",
                              .size = slot.size};
    default:
        return get_integer(field, at);
    }
}

struct value value_of_key(const struct channel *channel, const struct rows *rows, uint32_t row,
                          uint32_t part)
{
    if (channel->key_count == 0)
        return (struct value){.kind = VALUE_UNSIGNED, .natural = row};
    return value_get(channel, rows, row, &channel->fields[channel->keys[part]], 0);
}

bool value_is_number(const struct value *value)
{
    return value->kind >= VALUE_BOOL && value->kind <= VALUE_F64;
}

static bool is_span(const struct value *value)
{
    return value->kind == VALUE_TEXT || value->kind == VALUE_BYTES;
}

long double value_number(const struct value *value)
{
    if (value->kind == VALUE_F32 || value->kind == VALUE_F64)
        return value->real;
    if (value->kind == VALUE_SIGNED)
        return value->integer;
    return value->natural;
}

static long double highest_integer(enum rtk_type type)
{
    if (type == RTK_BOOL)
        return 1;
    return UINT64_MAX >> (64 - 8 * type_width(type) + type_is_signed(type));
}

static long double lowest_integer(enum rtk_type type)
{
    return type_is_signed(type) ? -highest_integer(type) - 1 : 0;
}

static bool put_integer(uint8_t *at, const struct field *field, long double number)
{
    if (!(number >= lowest_integer(field->type) && number <= highest_integer(field->type)))
        return false;

    uint64_t bits = number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
    memcpy(at, &bits, field->width);
    return number == (number < 0 ? (long double)(int64_t)bits : (long double)bits);
}

static bool put_number(uint8_t *at, const struct field *field, long double number)
{
    if (field->type == RTK_F32) {
        float single = isnan(number) ? NAN : (float)number;
        memcpy(at, &single, sizeof single);
        return single == number || isnan(number);
    }
    if (field->type == RTK_F64) {
        double real = isnan(number) ? NAN : (double)number;
        memcpy(at, &real, sizeof real);
        return real == number || isnan(number);
    }
    return put_integer(at, field, number) && !(number == 0 && signbit(number));
}

/* For a number in the unit of a field that has a scale. It may be out of the field's range. */
static long double nearest_step(const struct field *field, const struct value *value)
{
    if (value->fixed.scale == field->scale) {
        struct value whole = without_scale(value);
        return value_number(&whole);
    }

    long double steps = value_number(value) / field->scale;
    long double size = steps < 0 ? -steps : steps;
    if (!(size < 0x1p63L))
        return steps; /* it has no fraction */
    int64_t rounded = (int64_t)(size < 0x1p62L ? size + 0.5L : size);
    return steps < 0 ? -rounded : rounded;
}

static bool put_fixed(uint8_t *at, const struct field *field, const struct value *value)
{
    if (!value_is_number(value) || !put_integer(at, field, nearest_step(field, value)))
        return false;
    struct value kept = get_integer(field, at);
    return value_equal(&kept, value);
}

bool value_put(struct table *table, uint8_t *row, const struct field *field, uint32_t index,
               struct value value)
{
    uint8_t *at = row + field->offset + (size_t)index * field->width;
    memset(at, 0, field->width);

    if (field->type == RTK_BYTES) {
        if (is_span(&value))
            table_put_bytes(table, field, row, value.data, (uint32_t)value.size);
        return is_span(&value);
    }
    if (field->type == RTK_TEXT) {
        bool fits =
            is_span(&value) && value.size <= field->width && !memchr(value.data, 0, value.size);
        if (fits)
            memcpy(at, value.data, value.size);
        return fits;
    }
    if (field->scale != 0 || value.fixed.scale != 0)
        value = value_as_stored_in(field, value);
    if (field->scale != 0)
        return put_fixed(at, field, &value);
    if (value.label && field->labels.count > 0) {
        int64_t number = labels_find(&field->labels, value.label, strlen(value.label));
        if (number >= 0)
            return put_number(at, field, number);

        /* A label for a value that had none is no change; one in place of another is. */
        if (value.natural < field->labels.count && field->labels.items[value.natural][0])
            return false;
    }
    return value_is_number(&value) && put_number(at, field, value_number(&value));
}

/* Begins the message "steer is 1.5". */
static void refuse(const struct field *field, const struct value *value, struct error *error)
{
    struct buffer text = {0};
    value_print(&text, value);
    const char *quote = value->kind == VALUE_TEXT ? "\"" : "";
    error_set(error, VERDICT_ERROR, "%s is %s%.100s%s, but must be ", field->name, quote,
              buffer_text(&text), quote);
    buffer_free(&text);
}

static bool refuse_label(const struct field *field, const struct value *value, struct error *error)
{
    refuse(field, value, error);
    error_append(error, "one of");
    for (size_t i = 0; i < field->labels.count; i++)
        error_append(error, "%s %s", i ? "," : "", field->labels.items[i]);
    return false;
}

static bool admit_span(const struct field *field, const struct value *value, struct error *error)
{
    size_t limit = field->width;
    if (field->type == RTK_BYTES)
        limit = field->max > 0 && field->max < MAX_FRAME_BYTES ? field->max : MAX_FRAME_BYTES;

    if (!is_span(value))
        return fail(error, "%s must be %s", field->name, type_name(field->type));
    if (value->size > limit)
        return fail(error, "%s has %zu bytes, but can hold %zu", field->name, value->size, limit);
    if (field->type == RTK_TEXT && memchr(value->data, 0, value->size))
        return fail(error, "%s cannot hold a NUL", field->name);
    return true;
}

static bool admit_float(const struct field *field, struct value *value, struct error *error)
{
    bool single = field->type == RTK_F32;
    long double given = value_number(value);
    double number = single ? (float)given : (double)given;

    /* A float that was rounded from a legal value may lie just outside the range. */
    double min = single ? (float)field->min : field->min;
    double max = single ? (float)field->max : field->max;
    bool ranged = min != 0 || max != 0;
    if (ranged ? !(number >= min && number <= max) : isinf(number) && !isinf(given)) {
        refuse(field, value, error);
        if (ranged)
            error_append(error, "between %s and %s", float_text(min, single).text,
                         float_text(max, single).text);
        else
            error_append(error, "within the range of a 32-bit float");
        return false;
    }
    *value = (struct value){.kind = single ? VALUE_F32 : VALUE_F64, .real = number};
    return true;
}

static bool admit_integer(const struct field *field, struct value *value, struct error *error)
{
    long double min = lowest_integer(field->type);
    long double max = highest_integer(field->type);
    if (field->min != 0 || field->max != 0) {
        min = field->min > min ? field->min : min;
        max = field->max < max ? field->max : max;
    } else if (field->labels.count > 0) {
        min = 0;
        max = field->labels.count - 1;
    }

    uint8_t bits[sizeof(uint64_t)];
    long double number = field->scale != 0 ? nearest_step(field, value) : value_number(value);
    if (number >= min && number <= max && put_integer(bits, field, number)) {
        if (field->scale != 0)
            *value = get_integer(field, bits);
        return true;
    }
    if (field->labels.count > 0)
        return refuse_label(field, value, error);

    refuse(field, value, error);
    if (field->type == RTK_BOOL)
        error_append(error, "true or false");
    else if (field->scale != 0)
        error_append(error, "between %s and %s",
                     float_text(field_in_unit(field, (double)min), false).text,
                     float_text(field_in_unit(field, (double)max), false).text);
    else
        error_append(error, "a whole number between %.0Lf and %.0Lf", min, max);
    return false;
}

bool value_admit(const struct field *field, struct value *value, struct error *error)
{
    if (field->type == RTK_TEXT || field->type == RTK_BYTES)
        return admit_span(field, value, error);

    if (value->label && field->labels.count > 0)
        *value = value_of_text(value->label);
    if (value->kind == VALUE_TEXT && field->labels.count > 0) {
        int64_t number = labels_find(&field->labels, value->data, value->size);
        if (number < 0)
            return refuse_label(field, value, error);
        *value = (struct value){.kind = VALUE_SIGNED, .integer = number};
    }
    if (!value_is_number(value)) {
        refuse(field, value, error);
        error_append(error, field->type == RTK_BOOL ? "true or false" : "a number");
        return false;
    }
    if (type_is_float(field->type))
        return admit_float(field, value, error);
    if (value_number(value) == 0)
        *value = (struct value){.kind = VALUE_UNSIGNED};
    return admit_integer(field, value, error);
}

bool value_fit(const struct field *field, struct value *value, struct error *error)
{
    struct field any = *field;
    any.min = any.max = 0;
    if (value_is_number(value))
        any.labels.count = 0;
    return value_admit(&any, value, error);
}

bool value_equal(const struct value *a, const struct value *b)
{
    if (a->label && b->label)
        return strcmp(a->label, b->label) == 0;
    if (is_span(a) && is_span(b))
        return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
    if (!value_is_number(a) || !value_is_number(b))
        return a->kind == b->kind;

    struct value a_stored = without_scale(a), b_stored = without_scale(b);
    bool rescaled = a->fixed.scale != 0 && b->fixed.scale != 0 && a->fixed.scale != b->fixed.scale;
    if (!rescaled && is_whole(&a_stored) && is_whole(&b_stored))
        return value_number(&a_stored) == value_number(&b_stored);

    long double left = value_number(a);
    long double right = value_number(b);
    if (isnan(left) || isnan(right))
        return isnan(left) && isnan(right);
    return left == right && !signbit(left) == !signbit(right);
}

static void print_hex(struct buffer *out, const struct value *value)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < value->size; i++) {
        buffer_add_char(out, digits[(uint8_t)value->data[i] >> 4]);
        buffer_add_char(out, digits[(uint8_t)value->data[i] & 15]);
    }
}

void value_print(struct buffer *out, const struct value *value)
{
    if (value->label) {
        buffer_add_text(out, value->label);
        return;
    }

    switch (value->kind) {
    case VALUE_NONE:
        break;
    case VALUE_BOOL:
        buffer_add_text(out, value->natural ? "true" : "false");
        break;
    case VALUE_SIGNED:
        buffer_print(out, "%" PRId64, value->integer);
        break;
    case VALUE_UNSIGNED:
        buffer_print(out, "%" PRIu64, value->natural);
        break;
    case VALUE_F32:
    case VALUE_F64:
        buffer_add_text(out, float_text(value->real, value->kind == VALUE_F32).text);
        break;
    case VALUE_TEXT:
        buffer_add(out, value->data, value->size);
        break;
    case VALUE_BYTES:
        print_hex(out, value);
        break;
    }
}

struct value value_copy(const struct value *value)
{
    struct value copy = *value;
    copy.label = copy_text(value->label);
    if (is_span(value))
        copy.data = copy_span(value->data, value->size);
    return copy;
}

void value_free(struct value *copy)
{
    free((void *)copy->label);
    if (is_span(copy))
        free((void *)copy->data);
    *copy = (struct value){0};
}
