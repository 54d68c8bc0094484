/* A column for each input value. An empty cell changes nothing, and "pilot" releases the value. */
#include <strings.h>

#include "core/nearest.h"
#include "parse/table.h"
#include "script_line.h"
#include "session/parse_value.h"
#include "spelling.h"

#define RELEASE_WORD "pilot"

struct reader {
    rtk_table *table;
    const struct schema *schema;
    int frame_column;
    int channel_column; /* which a dump has, or RTK_NO_COLUMN */
    int column_count;
    struct path *paths; /* for each column; without a channel for those that are no input */
    struct buffer bytes;
};

static bool refuse_heading(const struct schema *schema, const struct pattern *heading,
                           struct error *error)
{
    struct texts names = {0};
    struct nearest nearest = {.typed = heading->text};
    for (const struct channel *channel = schema->channels;
         channel < schema->channels + schema->declared_count; channel++) {
        for (uint32_t i = 0; channel->kind == CHANNEL_INPUT && i < channel->field_count; i++) {
            bool full = heading->count > 1;
            texts_add(&names, "%s%s%s", full ? channel->name : "", full ? "." : "",
                      channel->fields[i].name);
            nearest_offer(&nearest, names.items[names.count - 1]);
        }
    }

    error_set(error, VERDICT_ERROR, "the column %s is no input of this game", heading->text);
    nearest_append(&nearest, error);
    texts_free(&names);
    return false;
}

/* The heading as an exact path: with its channel, and in the schema's own spelling. */
static bool spell_out(struct buffer *out, const struct schema *schema,
                      const struct pattern *heading, struct error *error)
{
    const struct pattern_part *named = heading->count == 2 ? &heading->parts[0] : NULL;
    const struct pattern_part *last = &heading->parts[heading->count - 1];
    for (uint32_t i = 0; heading->count <= 2 && i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        const struct field *field = field_like(channel, last->name);
        if (channel->kind != CHANNEL_INPUT || !field ||
            (named && !rtk_same_name(channel->name, named->name)))
            continue;
        if (out->size)
            return fail(error, "the column %s could be %s or %s.%s; say which", heading->text,
                        buffer_text(out), channel->name, field->name);

        buffer_add_text(out, channel->name);
        if (named && named->subscript)
            buffer_print(out, "[%s]", named->subscript);
        buffer_print(out, ".%s", field->name);
        if (last->subscript)
            buffer_print(out, "[%s]", last->subscript);
    }
    return out->size > 0 || refuse_heading(schema, heading, error);
}

static bool resolve_heading(struct path *path, const struct schema *schema, const char *text,
                            struct error *error)
{
    /* "Step Off" is step_off. */
    struct buffer typed = {0};
    for (; *text; text++) {
        if (*text != ' ')
            buffer_add_char(&typed, *text);
    }

    struct pattern heading;
    struct buffer exact = {0};
    bool good = pattern_parse(&heading, buffer_text(&typed), error) &&
                spell_out(&exact, schema, &heading, error) &&
                inputs_resolve(path, schema, buffer_text(&exact), error);
    if (good && !path_is_one_value(path))
        good = fail(error, "%s has %u values; give each its own column, from %s[0] on",
                    buffer_text(&exact), path->field->count, path->field->name);

    pattern_free(&heading);
    buffer_free(&typed);
    buffer_free(&exact);
    return good;
}

static bool same_path(const struct path *a, const struct path *b)
{
    return a->field == b->field && a->index == b->index && a->has_key == b->has_key &&
           memcmp(&a->key, &b->key, sizeof a->key) == 0;
}

static bool read_header(struct reader *reader)
{
    rtk_table *table = reader->table;
    if (!rtk_table_find_header(table, "frame"))
        return false;

    reader->frame_column = rtk_table_column(table, "frame");
    reader->channel_column = rtk_table_column(table, "channel");
    reader->column_count = rtk_table_column_count(table);
    reader->paths = allocate((size_t)reader->column_count, sizeof *reader->paths);
    for (int column = 0; column < reader->column_count; column++) {
        const char *heading = rtk_table_heading(table, column);
        if (column == reader->frame_column || !heading[0] || column == reader->channel_column)
            continue;

        struct error error;
        bool is_input = resolve_heading(&reader->paths[column], reader->schema, heading, &error);
        if (!is_input && (reader->paths[column].channel || !script_is_remark(heading)))
            return rtk_table_fail(table, column, "%s", error.message);
        for (int earlier = 0; is_input && earlier < column; earlier++) {
            if (same_path(&reader->paths[earlier], &reader->paths[column]))
                return rtk_table_fail(table, column, "the column %s is there twice", heading);
        }
    }
    return !rtk_table_error(table);
}

static void close_reader(void *context)
{
    struct reader *reader = context;
    rtk_table_close(reader->table);
    free(reader->paths);
    buffer_free(&reader->bytes);
    free(reader);
}

static void *open_reader(FILE *file, const char *name, const struct schema *schema,
                         struct error *error)
{
    struct reader *reader = allocate(1, sizeof *reader);
    reader->schema = schema;
    reader->table = rtk_table_from_file(file, name);
    if (reader->table && read_header(reader))
        return reader;

    error_set(error, VERDICT_ERROR, "%s",
              reader->table ? rtk_table_error(reader->table) : "out of memory");
    close_reader(reader);
    return NULL;
}

static bool read_value(struct reader *reader, int column, struct value *value)
{
    struct error error;
    return parse_value(value, reader->paths[column].field, rtk_table_cell(reader->table, column),
                       rtk_table_notation(reader->table), &reader->bytes, &error) ||
           rtk_table_fail(reader->table, column, "%s", error.message);
}

/* In a held channel of many rows, the line's key columns say which row it is about. */
static bool read_key(struct reader *reader, struct path *path, int needed_by)
{
    const struct channel *channel = path->channel;
    for (uint32_t part = 0; part < channel->key_count; part++) {
        const struct field *field = &channel->fields[channel->keys[part]];
        int column = 0;
        while (column < reader->column_count &&
               (reader->paths[column].field != field || reader->paths[column].has_key))
            column++;
        if (column == reader->column_count || !rtk_table_cell(reader->table, column)[0])
            return rtk_table_fail(reader->table, needed_by, "%s has many rows, so %s needs its %s",
                                  channel->name, path->field->name, field->name);

        struct value value;
        struct error error;
        if (!read_value(reader, column, &value))
            return false;
        if (!value_admit(field, &value, &error))
            return rtk_table_fail(reader->table, column, "%s", error.message);
        path->key.parts[part] =
            value.kind == VALUE_F64 ? (uint64_t)(int64_t)value.real : value.natural;
        path->has_key = true;
    }
    return true;
}

static bool has_new_row(const struct script_line *line, const struct channel *channel)
{
    for (size_t i = 0; i < line->count; i++) {
        if (line->edits[i].edit.kind == EDIT_NEW_ROW && line->edits[i].edit.path.channel == channel)
            return true;
    }
    return false;
}

static bool is_release(const struct field *field, const char *cell)
{
    return strcasecmp(cell, RELEASE_WORD) == 0 && field->type != RTK_TEXT &&
           labels_find(&field->labels, cell, strlen(cell)) < 0;
}

static bool read_cell(struct reader *reader, int column, struct script_line *line)
{
    struct edit edit = {.kind = EDIT_SET, .path = reader->paths[column]};
    const struct channel *channel = edit.path.channel;
    const char *cell = rtk_table_cell(reader->table, column);
    size_t place = (size_t)column + 1;
    if (!cell[0] || column == reader->frame_column)
        return true;
    if (!channel)
        return rtk_table_heading(reader->table, column)[0] ||
               rtk_table_fail(reader->table, column, "this cell is in a column without a name");

    if (channel->held && !path_is_one_row(&edit.path) && !read_key(reader, &edit.path, column))
        return false;
    if (is_release(edit.path.field, cell))
        edit.kind = EDIT_RELEASE;
    else if (!read_value(reader, column, &edit.value))
        return false;

    /* Each line is an event of its own, so two lines of one frame are two events. */
    if (!channel->held && !edit.path.has_key) {
        if (edit.kind == EDIT_RELEASE)
            return true;
        if (!has_new_row(line, channel))
            script_line_add(line, &(struct edit){.kind = EDIT_NEW_ROW, .path = edit.path}, place);
        edit.kind = EDIT_SET_IN_ROW;
    }
    script_line_add(line, &edit, place);
    return true;
}

/* CSV can neither take a row away nor give back the text that a dump made safe for spreadsheets. */
static bool check_dumped(struct reader *reader)
{
    const struct channel *channel =
        schema_channel(reader->schema, rtk_table_cell(reader->table, reader->channel_column));
    bool lossy = channel && channel->held && channel->max_rows > 1;
    for (uint32_t i = 0; channel && i < channel->field_count; i++)
        lossy |= channel->fields[i].type == RTK_TEXT;
    return !lossy ||
           rtk_table_fail(reader->table, reader->channel_column,
                          "%s does not come back whole from CSV; dump it with --format jsonl",
                          channel->name);
}

static bool read_line(struct reader *reader, struct script_line *line)
{
    int64_t frame;
    line->number = rtk_table_line(reader->table);
    if (!rtk_table_int64(reader->table, reader->frame_column, &frame))
        return false;
    if (frame < 0 || (uint64_t)frame > MAX_FRAME)
        return rtk_table_fail(reader->table, reader->frame_column,
                              "frame is %lld, but must be between 0 and 2^53", (long long)frame);

    line->frame = (uint64_t)frame;
    if (reader->channel_column != RTK_NO_COLUMN && !check_dumped(reader))
        return false;
    for (int column = 0; column < reader->column_count; column++) {
        if (!read_cell(reader, column, line))
            return false;
    }
    return true;
}

static enum reading next_line(void *context, struct script_line *line, struct error *error)
{
    struct reader *reader = context;
    if (rtk_table_next(reader->table) && read_line(reader, line))
        return READ_LINE;
    if (!rtk_table_error(reader->table))
        return READ_END;

    error_set(error, VERDICT_ERROR, "%s", rtk_table_error(reader->table));
    return READ_ERROR;
}

const struct script_format script_csv = {open_reader, next_line, close_reader};
