/* A line is a row, as dump writes it: {"frame": 5, "channel": "controls", "steer": 0.5}. Without a
 * channel its keys are paths: {"frame": 5, "controls.steer": 0.5}. null releases a value. */
#include <inttypes.h>

#include "json_lines.h"
#include "script_line.h"
#include "session/parse_value.h"

struct reader {
    struct json_lines lines; /* whose column is that of the key at hand */
    const char *name;
    const struct schema *schema;
    struct buffer bytes;
};

static void *open_reader(FILE *file, const char *name, const struct schema *schema,
                         struct error *error)
{
    (void)error;
    struct reader *reader = allocate(1, sizeof *reader);
    reader->name = name;
    reader->schema = schema;
    json_lines_open(&reader->lines, file, false);
    return reader;
}

static void close_reader(void *context)
{
    struct reader *reader = context;
    json_lines_close(&reader->lines);
    buffer_free(&reader->bytes);
    free(reader);
}

static void point_at_key(struct reader *reader, const char *key)
{
    const char *text = buffer_text(&reader->lines.text);
    size_t length = strlen(key);
    for (const char *at = text; length && (at = strstr(at, key)); at++) {
        if (at > text && at[-1] == '"' && at[length] == '"') {
            reader->lines.column = (size_t)(at - text);
            return;
        }
    }
}

static bool convert(struct reader *reader, struct value *value, const struct field *field,
                    const json_t *json, struct error *error)
{
    if (json_is_boolean(json))
        *value = (struct value){.kind = VALUE_BOOL, .natural = json_is_true(json)};
    else if (json_is_integer(json))
        *value = (struct value){.kind = VALUE_SIGNED, .integer = json_integer_value(json)};
    else if (json_is_real(json))
        *value = (struct value){.kind = VALUE_F64, .real = json_real_value(json)};
    else if (json_is_string(json))
        return parse_value(value, field, json_string_value(json), NULL, &reader->bytes, error);
    else
        return fail(error, "%s takes one value here", field->name);
    return true;
}

static bool add_value(struct reader *reader, struct script_line *line, struct edit edit,
                      const json_t *json, struct error *error)
{
    /* In a new row, what is not set is released already. */
    if (json_is_null(json) && edit.kind == EDIT_SET_IN_ROW)
        return true;

    if (json_is_null(json))
        edit.kind = EDIT_RELEASE;
    else if (!edit.path.field)
        return fail(error, "%s needs a field, or null", edit.path.channel->name);
    else if (!convert(reader, &edit.value, edit.path.field, json, error))
        return false;
    script_line_add(line, &edit, reader->lines.column);
    return true;
}

static bool add_values(struct reader *reader, struct script_line *line, struct edit edit,
                       const json_t *json, struct error *error)
{
    const struct field *field = edit.path.field;
    if (json_is_null(json) || !field || path_is_one_value(&edit.path))
        return add_value(reader, line, edit, json, error);
    if (json_array_size(json) != field->count)
        return fail(error, "%s takes a list of %u values", field->name, field->count);

    for (edit.path.index = 0; edit.path.index < field->count; edit.path.index++) {
        if (!add_value(reader, line, edit, json_array_get(json, edit.path.index), error))
            return false;
    }
    return true;
}

/* The channel is NULL if the keys are paths. */
static bool read_members(struct reader *reader, struct script_line *line,
                         const struct channel *channel, json_t *object, struct error *error)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        bool is_input = channel ? channel_field(channel, key) != NULL
                                : schema_channel(reader->schema, key) != NULL;
        if (strcmp(key, "frame") == 0 || strcmp(key, "channel") == 0 ||
            (!is_input && script_is_remark(key)))
            continue;

        point_at_key(reader, key);
        struct edit edit = {EDIT_SET_IN_ROW, {.channel = channel, .index = NO_INDEX}, {0}};
        if (!channel)
            edit.kind = EDIT_SET;
        if (channel ? !(edit.path.field = channel_require(channel, key, error))
                    : !inputs_resolve(&edit.path, reader->schema, key, error))
            return false;
        if (!add_values(reader, line, edit, json_object_iter_value(at), error))
            return false;
    }
    return true;
}

static bool read_object(struct reader *reader, struct script_line *line, json_t *object,
                        struct error *error)
{
    const json_t *frame = json_object_get(object, "frame");
    double number = json_number_value(frame);
    bool is_number =
        json_is_number(frame) ||
        (json_is_string(frame) && !rtk_parse_double(json_string_value(frame), NULL, &number));
    if (!is_number || number < 0 || number > (double)MAX_FRAME ||
        number != (double)(uint64_t)number)
        return fail(error, "each line must be an object with a \"frame\": a whole number from 0");
    line->frame = (uint64_t)number;

    const json_t *name = json_object_get(object, "channel");
    if (!name)
        return read_members(reader, line, NULL, object, error);

    /* A whole dump can be fed back: what came out of the game is passed over. */
    const char *text = json_is_string(name) ? json_string_value(name) : "";
    if (strncmp(text, "pilot.", strlen("pilot.")) == 0)
        return true;

    point_at_key(reader, "channel");
    const struct channel *channel = schema_require(reader->schema, text, error);
    if (!channel || channel->kind != CHANNEL_INPUT)
        return channel != NULL;

    bool empty = json_is_true(json_object_get(object, "$empty"));
    struct edit edit = {.kind = empty ? EDIT_EMPTY : EDIT_NEW_ROW, .path = {.channel = channel}};
    script_line_add(line, &edit, reader->lines.column);
    return empty || read_members(reader, line, channel, object, error);
}

static enum reading next_line(void *context, struct script_line *line, struct error *error)
{
    struct reader *reader = context;
    json_t *object;
    bool good = json_lines_next(&reader->lines, &object, error);
    if (good && !object)
        return READ_END;

    line->number = reader->lines.number;
    good = good && read_object(reader, line, object, error);
    json_decref(object);
    if (!good)
        error_locate(error, "%s:%" PRIu64 ":%zu", reader->name, line->number, reader->lines.column);
    return good ? READ_LINE : READ_ERROR;
}

const struct script_format script_json_lines = {open_reader, next_line, close_reader};
