#include <inttypes.h>

#include "core/buffer.h"
#include "inputs/text_file.h"
#include "line.h"
#include "names.h"

#define USUAL_CHANNEL "state"

/* Each frame is written, so a time stamp in place of a frame would take very long. */
#define LONGEST_GAP 10000000

struct named_value {
    struct log_name name;
    enum cell_kind kind;
    const char *text;
    const char *channel; /* NULL once it has gone into a row */
};

struct log_reading {
    const struct log_source *source;
    log_visitor *visit;
    void *context;
    uint64_t frame;
    struct buffer values; /* of the line: struct named_value */
    struct buffer cells;  /* of the row: struct log_cell */
};

/* What ends in [N] is one value of an array. Returns the length of the rest. */
static size_t parse_index(const char *text, uint32_t *index)
{
    const char *bracket = strrchr(text, '[');
    size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    if (digits == 0 || strcmp(bracket + 1 + digits, "]") != 0)
        return strlen(text);

    unsigned long number = strtoul(bracket + 1, NULL, 10);
    *index = number < MAX_ROW_BYTES ? (uint32_t)number : MAX_ROW_BYTES;
    return (size_t)(bracket - text);
}

bool log_name_parse(struct log_name *name, const char *text, struct error *error)
{
    *name = (struct log_name){0};
    size_t length = parse_index(text, &name->index);
    const char *dot = memrchr(text, '.', length);
    const char *field = dot ? dot + 1 : text;
    return (!dot || identifier_from(name->channel, text, (size_t)(dot - text), error)) &&
           identifier_from(name->field, field, length - (size_t)(field - text), error);
}

void log_line_add(struct log_reading *reading, const struct log_name *name, enum cell_kind kind,
                  const char *text)
{
    struct named_value value = {*name, kind, text, NULL};
    buffer_add(&reading->values, &value, sizeof value);
}

static bool is_ignored(const struct log_source *source, const char *channel, const char *field)
{
    for (size_t i = 0; i < source->ignored->count; i++) {
        const char *name = source->ignored->items[i];
        if (strcmp(name, channel) == 0 ||
            (field && (strcmp(name, field) == 0 || names_field(name, channel, field))))
            return true;
    }
    return false;
}

/* Of a value that names no channel, on a line that names none. */
static bool find_owner(const struct log_source *source, struct named_value *value,
                       struct error *error)
{
    const char *field = value->name.field;
    if (source->channel || !source->like || is_ignored(source, field, NULL)) {
        value->channel = source->channel ? source->channel : USUAL_CHANNEL;
        return true;
    }

    for (uint32_t i = 0; i < source->like->declared_count; i++) {
        const struct channel *channel = &source->like->channels[i];
        if (!field_like(channel, field))
            continue;
        if (value->channel)
            return fail(error, "%s could be of %s or of %s; say which with --channel", field,
                        value->channel, channel->name);
        value->channel = channel->name;
    }
    return value->channel ||
           fail(error, "no channel has a field %s (to leave it out: --ignore %s)", field, field);
}

/* Makes a row of the line's values that belong to its channel. */
static bool visit_row(struct log_reading *reading, struct log_row row, bool even_without_cells,
                      struct error *error)
{
    struct named_value *values = (struct named_value *)reading->values.data;
    reading->cells.size = 0;
    for (size_t i = 0; i < reading->values.size / sizeof *values; i++) {
        struct named_value *value = &values[i];
        if (!value->channel || strcmp(value->channel, row.channel) != 0)
            continue;

        struct log_cell cell = {value->name.field, value->name.index, value->kind, value->text};
        if (!is_ignored(reading->source, row.channel, cell.field))
            buffer_add(&reading->cells, &cell, sizeof cell);
        value->channel = NULL;
    }

    row.cells = (const struct log_cell *)reading->cells.data;
    row.cell_count = reading->cells.size / sizeof *row.cells;
    return is_ignored(reading->source, row.channel, NULL) ||
           (row.cell_count == 0 && !even_without_cells) ||
           reading->visit(reading->context, &row, error);
}

/* On a line that names its channel, "velocity.x" is the field velocity_x. */
static bool claim_value(struct named_value *value, const char *channel, struct error *error)
{
    struct log_name *name = &value->name;
    value->channel = channel;
    if (!name->channel[0] || strcmp(name->channel, channel) == 0)
        return true;

    char joined[2 * sizeof name->field];
    int length = snprintf(joined, sizeof joined, "%s_%s", name->channel, name->field);
    return identifier_from(name->field, joined, (size_t)length, error);
}

static bool visit_rows(struct log_reading *reading, const struct log_line *line,
                       struct error *error)
{
    struct named_value *values = (struct named_value *)reading->values.data;
    size_t count = reading->values.size / sizeof *values;
    struct log_row row = {.frame = reading->frame, .notation = line->notation};

    if (line->channel) {
        char channel[MAX_NAME_LENGTH + 1];
        bool good = identifier_from(channel, line->channel, strlen(line->channel), error);
        for (size_t i = 0; good && i < count; i++)
            good = claim_value(&values[i], channel, error);
        row.channel = channel;
        row.empty = line->empty;
        return good && visit_row(reading, row, true, error);
    }

    for (size_t i = 0; i < count; i++) {
        if (values[i].name.channel[0])
            values[i].channel = values[i].name.channel;
        else if (!find_owner(reading->source, &values[i], error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        row.channel = values[i].channel;
        if (row.channel && !visit_row(reading, row, false, error))
            return false;
    }
    return true;
}

static bool parse_frame(const struct log_line *line, uint64_t *frame, struct error *error)
{
    return (!rtk_parse_uint64(line->frame, line->notation, frame) && *frame <= MAX_FRAME) ||
           fail(error, "each line needs a frame: a whole number from 0, not \"%.40s\"",
                line->frame);
}

static bool move_to(struct log_reading *reading, uint64_t frame, struct error *error)
{
    if (frame < reading->frame)
        return fail(error, "frame %" PRIu64 " comes after %" PRIu64 "; sort the log by frame",
                    frame, reading->frame);
    if (frame - reading->frame > LONGEST_GAP + 1)
        return fail(error,
                    "frame %" PRIu64 " comes after %" PRIu64 ", but at most %d can be left out; "
                    "frames count steps from 0",
                    frame, reading->frame, LONGEST_GAP);
    reading->frame = frame;
    return true;
}

enum line_result log_line_end(struct log_reading *reading, const struct log_line *line,
                              struct error *error)
{
    uint64_t frame;
    if (!parse_frame(line, &frame, error))
        return LINE_REFUSED;
    if (frame > reading->source->last_frame)
        return LINE_PAST_END;

    bool good = move_to(reading, frame, error) && visit_rows(reading, line, error);
    reading->values.size = 0;
    return good ? LINE_TAKEN : LINE_REFUSED;
}

bool log_read(const struct log_source *source, log_visitor *visit, void *context,
              struct texts *columns, struct error *error)
{
    struct log_reading reading = {.source = source, .visit = visit, .context = context};
    bool is_json = text_file_is_json(source->file);
    bool good = is_json ? log_read_json(&reading, source, error)
                        : log_read_csv(&reading, source, columns, error);
    buffer_free(&reading.values);
    buffer_free(&reading.cells);
    return good;
}
