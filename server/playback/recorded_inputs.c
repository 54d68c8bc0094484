#include "recorded_inputs.h"

#include <inttypes.h>

#include "compare/converter.h"
#include "compare/selection.h"
#include "core/value.h"
#include "trace/cursor.h"

struct source {
    const struct channel *recorded;
    const struct channel *actual;
    struct converter converter;
    struct selection selection;
    struct table taken; /* the rows that the build is given, where some values are not */
    bool must_check;    /* the build may not take every recorded value */

    /* The trace has nothing new for it from the one frame up to the other. */
    uint64_t idle_from;
    uint64_t idle_until;
};

struct recorded_inputs {
    const struct trace *trace;
    struct cursor *cursor;
    struct schema recorded; /* with the renames applied */
    struct source *sources;
    size_t source_count;
    struct rows *given;
    struct table trial;
    input_source *replacement; /* or NULL */
    void *replacement_context;
};

static bool refuse_lost(const char *channel, const char *field, struct error *error)
{
    return fail_as(
        error, VERDICT_INCOMPATIBLE,
        "the game no longer takes the input %s%s%s; ignore it, or rename it in retick.json",
        channel, field ? "." : "", field ? field : "");
}

static bool is_wanted(const struct source *source, const struct field *field)
{
    return selection_of_field(&source->selection, field) != EXTENT_NONE;
}

static bool check_fields(struct source *source, struct error *error)
{
    source->must_check = !source->converter.identical;
    for (uint32_t i = 0, place = 0; i < source->recorded->field_count; i++) {
        const struct field *field = &source->recorded->fields[i];
        const struct field *now = channel_next_field(source->actual, field->name, &place);
        if (is_wanted(source, field) && (!now || now->count < field->count))
            return refuse_lost(source->recorded->name, field->name, error);
        source->must_check |= now && (now->min != field->min || now->max != field->max ||
                                      now->labels.count != field->labels.count);
    }
    return true;
}

static bool add_source(struct recorded_inputs *inputs, const struct channel *recorded,
                       const struct schema *schema, const struct rules *rules, struct error *error)
{
    struct source *source = APPEND(inputs->sources, inputs->source_count);
    const struct channel *actual = schema_channel(schema, recorded->name);
    source->recorded = recorded;

    /* --only is about what is compared; every input is still needed. */
    selection_init(&source->selection, rules, recorded);
    source->selection.by_only = false;

    bool is_input = recorded->kind == CHANNEL_INPUT;
    if (!actual || actual->kind != recorded->kind)
        return !is_input || !selection_has_channel(&source->selection) ||
               refuse_lost(recorded->name, NULL, error);

    source->actual = actual;
    converter_init(&source->converter, recorded, actual);
    return !is_input || check_fields(source, error);
}

struct recorded_inputs *recorded_inputs_open(const struct trace *trace, const struct schema *actual,
                                             const struct rules *rules, struct error *error)
{
    struct recorded_inputs *inputs = allocate(1, sizeof *inputs);
    inputs->trace = trace;
    inputs->cursor = cursor_open(trace);
    inputs->given = allocate(actual->count, sizeof *inputs->given);
    rules_rename_schema(rules, &inputs->recorded, &trace->header.schema, actual);

    for (uint32_t i = 0; i < inputs->recorded.count; i++) {
        const struct channel *channel = &inputs->recorded.channels[i];
        bool is_given = channel->kind == CHANNEL_INPUT || channel->kind == CHANNEL_OVERRIDE;
        if (is_given && !add_source(inputs, channel, actual, rules, error)) {
            recorded_inputs_close(inputs);
            return NULL;
        }
    }
    return inputs;
}

void recorded_inputs_close(struct recorded_inputs *inputs)
{
    if (!inputs)
        return;

    for (size_t i = 0; i < inputs->source_count; i++) {
        converter_free(&inputs->sources[i].converter);
        selection_free(&inputs->sources[i].selection);
        table_free(&inputs->sources[i].taken);
    }
    free(inputs->sources);
    free(inputs->given);
    table_free(&inputs->trial);
    schema_free(&inputs->recorded);
    cursor_close(inputs->cursor);
    free(inputs);
}

void recorded_inputs_replace(struct recorded_inputs *inputs, input_source *source, void *context)
{
    inputs->replacement = source;
    inputs->replacement_context = context;
}

static bool check_value(struct recorded_inputs *inputs, const struct source *source,
                        const struct field *field, struct value value, struct error *error)
{
    /* Zero is what a held input reads as until it is set, whatever its range. */
    struct value admitted = value_as_stored_in(field, value);
    bool unset = value_is_number(&value) && !value.label && value_number(&value) == 0;
    if (!unset && !value_admit(field, &admitted, error))
        return false;

    table_clear(&inputs->trial);
    uint8_t *row = table_add_zeroed(&inputs->trial, source->actual);
    return value_put(&inputs->trial, row, field, 0, value) ||
           fail(error, "%s is now of type %s, which cannot hold its value exactly", field->name,
                type_name(field->type));
}

/* A value that the build does not take is an error; or, if it is ignored, becomes zero. */
static bool check_field(struct recorded_inputs *inputs, struct source *source, uint32_t place,
                        const struct rows *rows, struct error *error)
{
    const struct field *recorded = source->converter.fields[place].source;
    const struct field *field = &source->actual->fields[place];
    for (uint32_t row = 0; recorded && row < rows->count; row++) {
        for (uint32_t index = 0; index < recorded->count && index < field->count; index++) {
            struct value value = value_get(source->recorded, rows, row, recorded, index);
            if (check_value(inputs, source, field, value, error))
                continue;
            if (is_wanted(source, recorded))
                return false;
            value_put(&source->taken,
                      source->taken.data.data + (size_t)row * source->actual->row_size, field,
                      index, (struct value){0});
        }
    }
    return true;
}

static bool convert_rows(struct recorded_inputs *inputs, struct source *source, struct rows rows,
                         struct rows *converted, struct error *error)
{
    bool too_many = rows.count > source->actual->max_rows;
    if (too_many && selection_has_channel(&source->selection))
        return fail(error, "it has %u rows, but now takes %u", rows.count,
                    source->actual->max_rows);

    if (too_many)
        rows.count = source->actual->max_rows;
    *converted = converter_run(&source->converter, &rows);
    if (!source->must_check && !too_many)
        return true;

    table_set(&source->taken, source->actual, converted);
    for (uint32_t i = 0; i < source->actual->field_count; i++) {
        if (!check_field(inputs, source, i, &rows, error))
            return false;
    }
    table_tidy(&source->taken, source->actual);
    *converted = table_rows(&source->taken);
    converted->fresh = true;
    return true;
}

static bool feed_source(struct recorded_inputs *inputs, struct source *source, uint64_t frame,
                        const struct rows *replaced, struct error *error)
{
    struct rows rows;
    if (replaced)
        rows = replaced[source->recorded->index];
    else if (!cursor_rows(inputs->cursor, frame, source->recorded, &rows, error))
        return false;

    struct rows *converted = &inputs->given[source->actual->index];
    converted->fresh = rows.fresh || source->recorded->held != source->actual->held;
    source->idle_from = frame;
    source->idle_until =
        converted->fresh || replaced ? frame : cursor_idle_until(inputs->cursor, source->recorded);
    return !converted->fresh || convert_rows(inputs, source, rows, converted, error) ||
           fail_as(error, VERDICT_INCOMPATIBLE,
                   "the game no longer takes the input %s of frame %" PRIu64 ": %s",
                   source->recorded->name, frame, error->message);
}

bool recorded_inputs_feed(void *context, uint64_t frame, const struct rows **given,
                          struct error *error)
{
    struct recorded_inputs *inputs = context;
    *given = frame <= inputs->trace->last_frame ? inputs->given : NULL;
    const struct rows *replaced =
        inputs->replacement ? inputs->replacement(inputs->replacement_context, frame) : NULL;

    for (size_t i = 0, count = *given ? inputs->source_count : 0; i < count; i++) {
        struct source *source = &inputs->sources[i];
        bool is_idle = frame < source->idle_until && frame >= source->idle_from && !replaced;
        if (!is_idle && source->actual && !feed_source(inputs, source, frame, replaced, error))
            return false;
    }
    return true;
}
