#include "pattern.h"

#include <inttypes.h>
#include <stdio.h>

#include "value.h"

static bool glob(const char *pattern, size_t length, const char *text)
{
    const char *end = pattern + length;
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (pattern < end && *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    while (pattern < end && *pattern == '*')
        pattern++;
    return pattern == end;
}

static bool matches(const char *pattern, const char *text)
{
    return glob(pattern, strlen(pattern), text);
}

/* A copy without spaces, so that body[17, 8] is body[17,8]. */
static char *copy_subscript(const char *text, size_t length)
{
    char *copy = allocate(length + 1, 1);
    for (size_t i = 0, kept = 0; i < length; i++) {
        if (text[i] != ' ')
            copy[kept++] = text[i];
    }
    return copy;
}

/* Returns where the part ends, or NULL. */
static const char *parse_part(struct pattern_part *part, const char *text)
{
    size_t length = strcspn(text, ".[] ");
    part->name = copy_span(text, length);
    text += length;
    if (length == 0 || *text != '[')
        return length ? text : NULL;

    length = strcspn(++text, "[]");
    part->subscript = copy_subscript(text, length);
    return part->subscript[0] && text[length] == ']' ? text + length + 1 : NULL;
}

bool pattern_parse(struct pattern *pattern, const char *text, struct error *error)
{
    *pattern = (struct pattern){0};
    if (strlen(text) > MAX_PATH_LENGTH)
        return fail(error, "a field path may have at most %d bytes", MAX_PATH_LENGTH);

    pattern->text = copy_text(text);
    const char *at = text;
    while (at && pattern->count < COUNT_OF(pattern->parts)) {
        at = parse_part(&pattern->parts[pattern->count++], at);
        if (at && *at == '\0')
            return true;
        at = at && *at == '.' ? at + 1 : NULL;
    }

    pattern_free(pattern);
    return fail(error, "\"%.100s\" is no field path; one looks like channel[key].field[index]",
                text);
}

void pattern_free(struct pattern *pattern)
{
    for (uint32_t i = 0; i < pattern->count; i++) {
        free(pattern->parts[i].name);
        free(pattern->parts[i].subscript);
    }
    free(pattern->text);
    *pattern = (struct pattern){0};
}

static const char *unless_star(const char *text)
{
    return text && strcmp(text, "*") != 0 ? text : NULL;
}

/* Reads the pattern with its first `names` parts as the channel. */
static bool takes_rest(const struct pattern *pattern, uint32_t names, const struct channel *channel,
                       struct pattern_rest *rest)
{
    if (pattern->count > names + 1)
        return false;

    *rest = (struct pattern_rest){.key = unless_star(pattern->parts[names - 1].subscript)};
    if (pattern->count > names) {
        rest->field = pattern->parts[names].name;
        rest->index = unless_star(pattern->parts[names].subscript);
    }
    for (uint32_t i = 0; i < channel->field_count; i++) {
        if (pattern_takes_field(rest, &channel->fields[i]))
            return true;
    }
    return false;
}

bool pattern_takes_channel(const struct pattern *pattern, const struct channel *channel,
                           struct pattern_rest *rest)
{
    const struct pattern_part *first = &pattern->parts[0];
    if (matches(first->name, channel->name) && takes_rest(pattern, 1, channel, rest))
        return true;

    const char *dot = strchr(channel->name, '.');
    if (!dot || first->subscript)
        return false;

    char prefix[MAX_NAME_LENGTH + 1];
    snprintf(prefix, sizeof prefix, "%.*s", (int)(dot - channel->name), channel->name);
    if (!matches(first->name, prefix))
        return false;
    if (pattern->count == 1)
        return takes_rest(pattern, 1, channel, rest);
    return matches(pattern->parts[1].name, dot + 1) && takes_rest(pattern, 2, channel, rest);
}

bool pattern_takes_index(const struct pattern_rest *rest, uint32_t index)
{
    if (!rest->index)
        return true;

    char text[16];
    snprintf(text, sizeof text, "%" PRIu32, index);
    return matches(rest->index, text);
}

bool pattern_takes_field(const struct pattern_rest *rest, const struct field *field)
{
    if (rest->field && !matches(rest->field, field->name))
        return false;
    for (uint32_t index = 0; index < field->count; index++) {
        if (pattern_takes_index(rest, index))
            return true;
    }
    return false;
}

/* By its label or by its number. */
static bool matches_key_part(const char *pattern, size_t length, const struct value *part)
{
    char number[24];
    if (part->kind == VALUE_SIGNED)
        snprintf(number, sizeof number, "%" PRId64, part->integer);
    else
        snprintf(number, sizeof number, "%" PRIu64, part->natural);
    return glob(pattern, length, number) || (part->label && glob(pattern, length, part->label));
}

bool pattern_takes_row(const struct pattern_rest *rest, const struct channel *channel,
                       const struct rows *rows, uint32_t row)
{
    const char *at = rest->key;
    for (uint32_t i = 0; at && i < channel_key_parts(channel); i++) {
        size_t length = strcspn(at, ",");
        struct value part = value_of_key(channel, rows, row, i);
        if (!matches_key_part(at, length, &part))
            return false;
        at = at[length] ? at + length + 1 : NULL;
    }
    return at == NULL;
}
