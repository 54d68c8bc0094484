#include "row_matcher.h"

#include <assert.h>
#include <math.h>

#include "core/value.h"

/* Rows of one side in the recorded layout, in the order of `places`. */
struct side {
    const struct row_matcher *matcher;
    const struct rows *rows;
    uint32_t *places;
    uint32_t count;
};

static void add_field(struct row_matcher *matcher, const struct field *field)
{
    const struct converter *converter = matcher->converter;
    for (uint32_t i = 0; i < matcher->field_count; i++) {
        if (matcher->fields[i] == field)
            return;
    }
    if (field && converter->fields[field - converter->to->fields].source)
        matcher->fields[matcher->field_count++] = field;
}

/* True if both sides have all of that channel's key. */
static bool add_key(struct row_matcher *matcher, const struct channel *keyed)
{
    for (uint32_t i = 0; i < keyed->key_count; i++)
        add_field(matcher,
                  channel_field(matcher->converter->to, keyed->fields[keyed->keys[i]].name));
    return keyed->key_count > 0 && matcher->field_count == keyed->key_count;
}

void row_matcher_init(struct row_matcher *matcher, const struct converter *converter,
                      const struct selection *selection)
{
    const struct channel *recorded = converter->to;
    *matcher = (struct row_matcher){
        .converter = converter,
        .in_order = converter_keeps_keys(converter),
    };
    if (matcher->in_order)
        return;

    matcher->fields = allocate(recorded->field_count, sizeof(const struct field *));
    if (!add_key(matcher, recorded))
        add_key(matcher, converter->from);
    matcher->key_end = matcher->field_count;

    for (uint32_t i = 0; i < recorded->field_count; i++) {
        const struct field *field = &recorded->fields[i];
        const struct field *now = converter->fields[i].source;
        if (now && now->count >= field->count && selection_is_exact(selection, field))
            add_field(matcher, field);
    }
    matcher->exact_end = matcher->field_count;

    for (uint32_t i = 0; i < recorded->field_count; i++) {
        if (selection_of_field(selection, &recorded->fields[i]) != EXTENT_NONE)
            add_field(matcher, &recorded->fields[i]);
    }
}

void row_matcher_free(struct row_matcher *matcher)
{
    free(matcher->fields);
    buffer_free(&matcher->matches);
    buffer_free(&matcher->places[0]);
    buffer_free(&matcher->places[1]);
}

bool row_matcher_goes_by(const struct row_matcher *matcher, const struct field *field)
{
    for (uint32_t i = 0; i < matcher->key_end; i++) {
        if (matcher->fields[i] == field)
            return true;
    }
    return matcher->in_order && channel_is_sorted(matcher->converter->to) && field_is_key(field);
}

static void add_match(struct row_matcher *matcher, struct row_match match)
{
    buffer_add(&matcher->matches, &match, sizeof match);
}

static void match_in_order(struct row_matcher *matcher, const struct rows *recorded,
                           const struct rows *converted)
{
    const struct channel *channel = matcher->converter->to;
    for (uint32_t row = 0, twin = 0; row < recorded->count || twin < converted->count;) {
        int order = (row == recorded->count) - (twin == converted->count);
        if (order == 0 && channel_is_sorted(channel))
            order = row_order(channel, rows_at(channel, recorded, row),
                              rows_at(channel, converted, twin));
        add_match(matcher, (struct row_match){.recorded = order <= 0 ? row++ : NO_ROW,
                                              .converted = order >= 0 ? twin++ : NO_ROW});
    }
}

/* A total order on the values of one field: -0 comes before 0, and NaN last. */
static int value_order(const struct value *a, const struct value *b)
{
    if (!value_is_number(a))
        return a->size != b->size ? (a->size > b->size) - (a->size < b->size)
                                  : memcmp(a->data, b->data, a->size);

    long double left = value_number(a);
    long double right = value_number(b);
    if (isnan(left) || isnan(right))
        return !isnan(right) - !isnan(left);
    return left != right ? (left > right) - (left < right) : !signbit(left) - !signbit(right);
}

/* By the matcher's fields up to `end`. */
static int content_order(const struct side *a, uint32_t a_row, const struct side *b, uint32_t b_row,
                         uint32_t end)
{
    const struct channel *channel = a->matcher->converter->to;
    for (uint32_t i = 0; i < end; i++) {
        const struct field *field = a->matcher->fields[i];
        for (uint32_t index = 0; index < field->count; index++) {
            struct value left = value_get(channel, a->rows, a_row, field, index);
            struct value right = value_get(channel, b->rows, b_row, field, index);
            int order = value_order(&left, &right);
            if (order != 0)
                return order;
        }
    }
    return 0;
}

static int by_content(const void *left, const void *right, void *context)
{
    const struct side *side = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = content_order(side, a, side, b, side->matcher->field_count);
    return order ? order : (a > b) - (a < b);
}

static struct side take_front(struct side *side, uint32_t count)
{
    struct side front = *side;
    front.count = count;
    side->places += count;
    side->count -= count;
    return front;
}

/* Moves the lowest rows of the two sides, which are alike up to that field, into a group each. */
static void take_groups(struct side sides[2], struct side groups[2], uint32_t end)
{
    int order = (sides[0].count == 0) - (sides[1].count == 0);
    if (order == 0)
        order = content_order(&sides[0], sides[0].places[0], &sides[1], sides[1].places[0], end);

    for (int i = 0; i < 2; i++) {
        struct side *side = &sides[i];
        uint32_t count = i == 0 ? order <= 0 : order >= 0;
        while (count > 0 && count < side->count &&
               content_order(side, side->places[0], side, side->places[count], end) == 0)
            count++;
        groups[i] = take_front(side, count);
    }
}

static uint32_t take_row(struct side *side)
{
    return side->count > 0 ? take_front(side, 1).places[0] : NO_ROW;
}

/* These all have one key. Equal rows are matched first, and then the rest with each other. */
static void match_group(struct row_matcher *matcher, struct side sides[2])
{
    struct side rest[2] = {take_front(&sides[0], 0), take_front(&sides[1], 0)};
    while (sides[0].count > 0 || sides[1].count > 0) {
        struct side equals[2];
        take_groups(sides, equals, matcher->exact_end);
        bool guessed = matcher->field_count > matcher->exact_end && equals[0].count > 1 &&
                       equals[0].count == equals[1].count;
        while (equals[0].count > 0 && equals[1].count > 0)
            add_match(matcher, (struct row_match){.recorded = take_row(&equals[0]),
                                                  .converted = take_row(&equals[1]),
                                                  .guessed = guessed});

        /* The rest gathers in the part of `places` that has been read. */
        for (int i = 0; i < 2; i++) {
            while (equals[i].count > 0)
                rest[i].places[rest[i].count++] = take_row(&equals[i]);
        }
    }

    while (rest[0].count > 0 || rest[1].count > 0)
        add_match(matcher, (struct row_match){.recorded = take_row(&rest[0]),
                                              .converted = take_row(&rest[1])});
}

static bool is_foreign(const struct row_matcher *matcher, const struct rows *actual,
                       const struct rows *converted, uint32_t row)
{
    const struct converter *converter = matcher->converter;
    for (uint32_t i = 0; i < matcher->key_end; i++) {
        const struct field *field = matcher->fields[i];
        const struct field *source = converter->fields[field - converter->to->fields].source;
        struct value kept = value_get(converter->to, converted, row, field, 0);
        struct value given =
            value_get(converter->from, actual, converter_origin(converter, row), source, 0);
        if (!values_agree(field, &kept, source, &given))
            return true;
    }
    return false;
}

static struct side open_side(struct row_matcher *matcher, int which, const struct rows *rows)
{
    matcher->places[which].size = 0;
    uint8_t *places = buffer_extend(&matcher->places[which], rows->count * sizeof(uint32_t));
    return (struct side){matcher, rows, (uint32_t *)places, 0};
}

static void match_by_content(struct row_matcher *matcher, const struct rows *recorded,
                             const struct rows *actual, const struct rows *converted)
{
    struct side sides[2] = {open_side(matcher, 0, recorded), open_side(matcher, 1, converted)};
    for (uint32_t row = 0; row < recorded->count; row++)
        sides[0].places[sides[0].count++] = row;
    for (uint32_t row = 0; row < converted->count; row++) {
        if (!is_foreign(matcher, actual, converted, row))
            sides[1].places[sides[1].count++] = row;
    }
    for (int i = 0; i < 2; i++)
        qsort_r(sides[i].places, sides[i].count, sizeof(uint32_t), by_content, &sides[i]);

    while (sides[0].count > 0 || sides[1].count > 0) {
        struct side groups[2];
        take_groups(sides, groups, matcher->key_end);
        match_group(matcher, groups);
    }
    for (uint32_t row = 0; row < converted->count; row++) {
        if (is_foreign(matcher, actual, converted, row))
            add_match(matcher, (struct row_match){NO_ROW, row, .foreign = true});
    }
}

const struct row_match *row_matcher_run(struct row_matcher *matcher, const struct rows *recorded,
                                        const struct rows *actual, const struct rows *converted,
                                        size_t *count)
{
    matcher->matches.size = 0;
    if (matcher->in_order)
        match_in_order(matcher, recorded, converted);
    else
        match_by_content(matcher, recorded, actual, converted);

    *count = matcher->matches.size / sizeof(struct row_match);
    assert(*count >= recorded->count && *count >= actual->count);
    return (const struct row_match *)matcher->matches.data;
}
