#include "path.h"

#include <errno.h>
#include <inttypes.h>

#include "value.h"

void path_print(struct buffer *out, const struct channel *channel, const struct rows *rows,
                uint32_t row, const struct field *field, uint32_t index)
{
    buffer_add_text(out, channel->name);
    if (channel->max_rows > 1 || row > 0) {
        for (uint32_t i = 0; i < channel_key_parts(channel); i++) {
            struct value part = value_of_key(channel, rows, row, i);
            buffer_add_char(out, i ? ',' : '[');
            value_print(out, &part);
        }
        buffer_add_char(out, ']');
    }

    if (field)
        buffer_print(out, ".%s", field->name);
    if (field && field->count > 1 && index != NO_INDEX)
        buffer_print(out, "[%" PRIu32 "]", index);
}

/* A whole number that fills the span. */
static bool parse_integer(const char *text, size_t length, bool is_signed, uint64_t *number)
{
    if (length == 0 || !strchr(is_signed ? "-0123456789" : "0123456789", text[0]))
        return false;

    char *end;
    errno = 0;
    *number = is_signed ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, 10);
    return errno == 0 && end == text + length;
}

static bool parse_key_part(const struct field *field, const char *text, size_t length,
                           uint64_t *part)
{
    int64_t labeled = labels_find(&field->labels, text, length);
    *part = (uint64_t)labeled;
    if (labeled < 0 && !parse_integer(text, length, type_is_signed(field->type), part))
        return false;
    return load_integer(field->type, (const uint8_t *)part) == *part;
}

static bool resolve_key(struct path *path, const char *text, struct error *error)
{
    const struct channel *channel = path->channel;
    path->has_key = true;
    if (channel->key_count == 0) {
        if (parse_integer(text, strlen(text), false, path->key.parts) &&
            path->key.parts[0] < channel->max_rows)
            return true;
        return fail(error, "%s has no row %s: its rows go by place, from 0 to %u", channel->name,
                    text, channel->max_rows - 1);
    }

    for (uint32_t i = 0; i < channel->key_count; i++) {
        const struct field *field = &channel->fields[channel->keys[i]];
        size_t length = strcspn(text, ",");
        if ((text[length] == ',') != (i + 1 < channel->key_count))
            return fail(error, "a key of %s has %u part%s", channel->name, channel->key_count,
                        channel->key_count == 1 ? "" : "s");
        if (!parse_key_part(field, text, length, &path->key.parts[i]))
            return fail(error, "%.*s is no %s of %s", (int)length, text, field->name,
                        channel->name);
        text += length + 1;
    }
    return true;
}

static bool resolve_field(struct path *path, const struct pattern_part *part, struct error *error)
{
    path->field = channel_require(path->channel, part->name, error);
    if (!path->field || !part->subscript)
        return path->field != NULL;

    uint64_t index;
    if (!parse_integer(part->subscript, strlen(part->subscript), false, &index) ||
        index >= path->field->count)
        return fail(error, "%s.%s has no index %s: it has %u value%s, from 0", path->channel->name,
                    part->name, part->subscript, path->field->count,
                    path->field->count == 1 ? "" : "s");
    path->index = (uint32_t)index;
    return true;
}

/* Sets `names` to the number of parts that the channel took. */
static const struct channel *resolve_channel(const struct pattern *pattern,
                                             const struct schema *schema, uint32_t *names,
                                             struct error *error)
{
    const char *first = pattern->parts[0].name;
    *names = 1;
    if (pattern->count == 1 || pattern->parts[0].subscript)
        return schema_require(schema, first, error);

    char *both = format_text("%s.%s", first, pattern->parts[1].name);
    bool derived = strcmp(first, "pilot") == 0 || strcmp(first, "override") == 0;
    if (schema_channel(schema, both) || (derived && !schema_channel(schema, first)))
        *names = 2;

    const struct channel *channel = schema_require(schema, *names == 2 ? both : first, error);
    free(both);
    return channel;
}

static bool resolve(struct path *path, const struct pattern *pattern, const struct schema *schema,
                    struct error *error)
{
    uint32_t names;
    *path = (struct path){.index = NO_INDEX};
    path->channel = resolve_channel(pattern, schema, &names, error);
    if (!path->channel)
        return false;
    if (pattern->count > names + 1)
        return fail(error, "%s goes on past its field", pattern->text);
    if (pattern->count > names && !resolve_field(path, &pattern->parts[names], error))
        return false;

    const char *key = pattern->parts[names - 1].subscript;
    return !key || strcmp(key, "*") == 0 || resolve_key(path, key, error);
}

bool path_resolve(struct path *path, const struct schema *schema, const char *text,
                  struct error *error)
{
    struct pattern pattern;
    if (!pattern_parse(&pattern, text, error))
        return false;

    bool resolved = resolve(path, &pattern, schema, error);
    pattern_free(&pattern);
    return resolved;
}

void pattern_explain(const struct pattern *pattern, const struct schema *schema,
                     struct error *error)
{
    struct path path;
    if (resolve(&path, pattern, schema, error))
        error_set(error, VERDICT_ERROR, "%s never has such a row", path.channel->name);
}

bool path_is_one_row(const struct path *path)
{
    return path->has_key || path->channel->max_rows == 1;
}

bool path_is_one_value(const struct path *path)
{
    return path->field && (path->index != NO_INDEX || path->field->count == 1);
}

int64_t path_find_row(const struct path *path, const struct rows *rows)
{
    if (path->has_key)
        return rows_find(path->channel, rows, &path->key);
    return rows->count > 0 ? 0 : -1;
}
