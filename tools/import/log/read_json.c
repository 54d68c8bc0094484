/* A log in JSON Lines: {"frame": 5, "channel": "car", "id": 2, "position": [1.5, 0]}. */
#include <inttypes.h>

#include "inputs/json_lines.h"
#include "line.h"

/* The members of a vector, as engines write one. */
static const char *const axes[] = {"x", "y", "z", "w"};

static bool is_vector(const json_t *object)
{
    size_t count = json_object_size(object);
    bool fits = count >= 2 && count <= COUNT_OF(axes);
    for (size_t i = 0; fits && i < count; i++)
        fits = json_lines_number(json_object_get(object, axes[i])) != NULL;
    return fits;
}

/* The values of nested lists follow each other in one array. */
static bool add_values(struct log_reading *reading, struct log_name *name, const json_t *json,
                       struct error *error)
{
    bool is_list = json_is_array(json);
    if (is_list || is_vector(json)) {
        bool good = true;
        for (size_t i = 0; good && i < (is_list ? json_array_size(json) : json_object_size(json));
             i++)
            good = add_values(reading, name,
                              is_list ? json_array_get(json, i) : json_object_get(json, axes[i]),
                              error);
        return good;
    }
    if (json_is_object(json))
        return fail(error, "%s is a list of objects; write each as a line of its own", name->field);

    if (json_is_boolean(json))
        log_line_add(reading, name, CELL_BOOL, json_is_true(json) ? "true" : "false");
    else if (json_lines_number(json))
        log_line_add(reading, name, CELL_NUMBER, json_lines_number(json));
    else if (json_is_string(json) && strlen(json_string_value(json)) < json_string_length(json))
        return fail(error, "%s has a NUL in it", name->field);
    else if (json_is_string(json))
        log_line_add(reading, name, CELL_STRING, json_string_value(json));
    name->index++;
    return true;
}

/* {"car": {"speed": 1}} is as {"car.speed": 1}. The path has the keys that lead to the object. */
static bool add_members(struct log_reading *reading, struct buffer *path, json_t *object,
                        struct error *error)
{
    size_t start = path->size;
    bool good = true;
    for (void *at = json_object_iter(object); good && at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        json_t *json = json_object_iter_value(at);
        if (start == 0 && (strcasecmp(key, "frame") == 0 || strcasecmp(key, "channel") == 0 ||
                           strcmp(key, "$empty") == 0))
            continue;

        struct log_name name;
        path->size = start;
        buffer_add_text(path, key);
        if (json_is_object(json) && !is_vector(json)) {
            buffer_add_char(path, '.');
            good = add_members(reading, path, json, error);
        } else {
            good = log_name_parse(&name, buffer_text(path), error) &&
                   add_values(reading, &name, json, error);
        }
    }
    return good;
}

static const json_t *member_in_any_case(json_t *object, const char *key)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (strcasecmp(json_object_iter_key(at), key) == 0)
            return json_object_iter_value(at);
    }
    return NULL;
}

static const char *text_of(const json_t *json)
{
    return json_lines_number(json) ? json_lines_number(json) : json_string_value(json);
}

static enum line_result read_line(struct log_reading *reading, json_t *object, struct error *error)
{
    const json_t *channel = member_in_any_case(object, "channel");
    struct log_line line = {
        .frame = text_of(member_in_any_case(object, "frame")),
        .channel = text_of(channel),
        .empty = json_is_true(json_object_get(object, "$empty")),
    };
    struct buffer path = {0};
    bool good = (line.frame || fail(error, "each line must be an object with a \"frame\"")) &&
                (line.channel || !channel || fail(error, "the \"channel\" must be a name")) &&
                add_members(reading, &path, object, error);
    buffer_free(&path);
    return good ? log_line_end(reading, &line, error) : LINE_REFUSED;
}

bool log_read_json(struct log_reading *reading, const struct log_source *source,
                   struct error *error)
{
    struct json_lines lines;
    json_lines_open(&lines, source->file, true);

    enum line_result result = LINE_TAKEN;
    json_t *object = NULL;
    bool read = true;
    while (result == LINE_TAKEN && (read = json_lines_next(&lines, &object, error)) && object) {
        result = read_line(reading, object, error);
        json_decref(object);
    }

    if (!read)
        error_locate(error, "%s:%" PRIu64 ":%zu", source->name, lines.number, lines.column);
    else if (result == LINE_REFUSED)
        error_locate(error, "%s:%" PRIu64, source->name, lines.number);
    json_lines_close(&lines);
    return read && result != LINE_REFUSED;
}
