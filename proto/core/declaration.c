#include "declaration.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "name_set.h"
#include "nearest.h"
#include "schema.h"
#include "types.h"

/* Within these, no integer overflows or vanishes in its unit. */
#define SMALLEST_SCALE 1e-100
#define LARGEST_SCALE 1e100

static bool check_name(const char *what, uint32_t place, const char *name, struct error *error)
{
    if (!name)
        return fail(error, "%s %u has no name", what, place);
    if (!is_identifier(name))
        return fail(error, "%s \"%.80s\" must be named like a C identifier, in at most %d letters",
                    what, name, MAX_NAME_LENGTH);
    return true;
}

static bool check_labels(const rtk_field *field, struct error *error)
{
    if (!field->labels || !field->labels[0])
        return true;
    if (!type_is_integer(field->type) && field->type != RTK_BOOL)
        return fail(error, "has labels, but is no integer");
    if (strlen(field->labels) > MAX_TEXT_LENGTH)
        return fail(error, "has more than %d bytes of labels", MAX_TEXT_LENGTH);

    struct texts labels = {0};
    labels_split(&labels, field->labels);
    bool good = labels.count <= MAX_LABELS || fail(error, "has more than %d labels", MAX_LABELS);
    struct name_set seen = name_set_open(labels.count);
    for (size_t i = 0; good && i < labels.count; i++) {
        const char *label = labels.items[i];
        if (label[0] && !name_set_add(&seen, label))
            good = fail(error, "has the label %s twice", label);
    }
    name_set_close(&seen);
    texts_free(&labels);
    return good;
}

const char *shape_wanted(const rtk_field *field)
{
    uint32_t count = type_width(field->type) ? field->size / type_width(field->type) : 0;
    bool numbers = type_is_number(field->type);
    bool integer = type_is_integer(field->type) && count == 1;

    switch (field->role) {
    case RTK_KEY:
    case RTK_PARENT:
    case RTK_AHEAD:
        return integer ? NULL : "one integer";
    case RTK_POSITION:
    case RTK_BOX_MIN:
    case RTK_BOX_MAX:
        return numbers && (count == 2 || count == 3) ? NULL : "2 or 3 numbers";
    case RTK_ROTATION:
        return numbers && (count == 1 || count == 4) ? NULL : "an angle or a quaternion";
    case RTK_VERTICES:
        return numbers && (count == 6 || count == 9) ? NULL : "6 or 9 numbers";
    case RTK_EXACT:
        return integer || (field->type == RTK_BOOL && count == 1) ? NULL : "one bool";
    default:
        return NULL;
    }
}

static bool check_scale(const rtk_field *field, struct error *error)
{
    if (field->scale == 0)
        return true;
    if (!(field->scale >= SMALLEST_SCALE && field->scale <= LARGEST_SCALE))
        return fail(error, "has a scale that is not between 1e-100 and 1e100");
    if (!type_is_integer(field->type))
        return fail(error, "has a scale, but is no integer");

    uint32_t role = field->role;
    if (role == RTK_KEY || role == RTK_PARENT || role == RTK_AHEAD || role == RTK_EXACT)
        return fail(error, "has the role %s, so it cannot have a scale", role_name(role));
    return !field->labels || !field->labels[0] || fail(error, "has both labels and a scale");
}

static bool check_field(const rtk_channel *channel, const rtk_field *field, struct error *error)
{
    uint32_t width = type_width(field->type);
    if (!type_name(field->type) || field->type == RTK_FILE)
        return fail(error, "has type %u, which is no type for a field", field->type);
    if (strcmp(field->name, "frame") == 0 || strcmp(field->name, "channel") == 0)
        return fail(error, "has a name that is reserved");
    if ((uint64_t)field->offset + field->size > channel->row_size)
        return fail(error, "lies outside its row of %u bytes, with %u bytes at offset %u",
                    channel->row_size, field->size, field->offset);
    if (field->size == 0 || (width && field->size % width != 0) ||
        (field->type == RTK_BYTES && field->size != sizeof(rtk_bytes)))
        return fail(error, "has %u bytes, which does not fit its type %s", field->size,
                    type_name(field->type));
    if (field->role && !role_name(field->role))
        return fail(error, "has role %u, which is none", field->role);
    if (shape_wanted(field))
        return fail(error, "has the role %s, so it must be %s", role_name(field->role),
                    shape_wanted(field));
    if (!(field->min <= field->max))
        return fail(error, "has a min above its max");
    if (field->keys && strlen(field->keys) > MAX_TEXT_LENGTH)
        return fail(error, "has keys of more than %d bytes", MAX_TEXT_LENGTH);
    if (field->weights && strlen(field->weights) > MAX_TEXT_LENGTH)
        return fail(error, "has weights of more than %d bytes", MAX_TEXT_LENGTH);
    if (field->unit && strlen(field->unit) > MAX_NAME_LENGTH)
        return fail(error, "has a unit of more than %d bytes", MAX_NAME_LENGTH);
    return check_scale(field, error) && check_labels(field, error);
}

static bool check_fields(const rtk_channel *channel, struct name_set *seen, struct error *error)
{
    uint64_t packed_size = 0;
    uint32_t keys = 0;
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const rtk_field *field = &channel->fields[i];
        if (!check_name("field", i, field->name, error))
            return fail_in(error, "channel %s", channel->name);
        if (!check_field(channel, field, error))
            return fail(error, "field %s.%s %s", channel->name, field->name, error->message);
        if (!name_set_add(seen, field->name))
            return fail(error, "field %s.%s is declared twice", channel->name, field->name);

        packed_size += field->size;
        keys += field->role == RTK_KEY || field->role == RTK_AHEAD;
    }

    if (packed_size > MAX_ROW_BYTES || channel->row_size > MAX_ROW_BYTES)
        return fail(error, "channel %s has rows of more than %d MiB", channel->name,
                    MAX_ROW_BYTES >> 20);
    if (keys > MAX_KEYS)
        return fail(error, "channel %s has %u key fields; the limit is %d", channel->name, keys,
                    MAX_KEYS);
    return true;
}

static bool check_channel(const rtk_channel *channels, uint32_t place, struct error *error)
{
    const rtk_channel *channel = &channels[place];
    if (!check_name("channel", place, channel->name, error))
        return false;
    for (uint32_t earlier = 0; earlier < place; earlier++) {
        if (strcmp(channels[earlier].name, channel->name) == 0)
            return fail(error, "channel %s is declared twice", channel->name);
    }

    if (!channel->fields || channel->field_count < 1 || channel->field_count > MAX_FIELDS)
        return fail(error, "channel %s must have 1 to %d fields", channel->name, MAX_FIELDS);
    if (channel->max_rows < 1 || channel->max_rows > MAX_ROWS)
        return fail(error, "channel %s has max_rows %u, but it must be 1 to %d", channel->name,
                    channel->max_rows, MAX_ROWS);
    if (channel->flags & ~(uint32_t)(RTK_INPUT | RTK_HELD))
        return fail(error, "channel %s has unknown flags", channel->name);

    struct name_set seen = name_set_open(channel->field_count);
    bool good = check_fields(channel, &seen, error);
    name_set_close(&seen);
    return good;
}

static bool check_forecast(const rtk_channel *channel, const rtk_channel *channels, uint32_t count,
                           struct error *error)
{
    uint32_t horizons = 0;
    for (uint32_t i = 0; i < channel->field_count; i++)
        horizons += channel->fields[i].role == RTK_AHEAD;
    if (horizons != 1)
        return fail(error, "channel %s is a forecast, so one of its fields must be RTK_AHEAD",
                    channel->name);

    struct nearest nearest = {.typed = channel->forecasts};
    for (uint32_t i = 0; i < count; i++) {
        if (&channels[i] == channel)
            continue;
        if (strcmp(channels[i].name, channel->forecasts) == 0)
            return true;
        nearest_offer(&nearest, channels[i].name);
    }
    error_set(error, VERDICT_ERROR, "channel %s forecasts %.80s, which is no other channel",
              channel->name, channel->forecasts);
    return nearest_suggest(&nearest, error);
}

bool declaration_check(double frames_per_second, const rtk_channel *channels, uint32_t count,
                       struct error *error)
{
    if (!(frames_per_second > 0) || !isfinite(frames_per_second))
        return fail(error, "frames_per_second must be above 0");
    if (!channels || count < 1 || count > MAX_CHANNELS)
        return fail(error, "there must be 1 to %d channels, not %u", MAX_CHANNELS, count);

    for (uint32_t i = 0; i < count; i++) {
        if (!check_channel(channels, i, error))
            return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (channels[i].forecasts && !check_forecast(&channels[i], channels, count, error))
            return false;
    }
    return true;
}

const char *declaration_keep(struct declaration *declaration, char *text)
{
    if (text)
        *APPEND(declaration->texts.items, declaration->texts.count) = text;
    return text;
}

void declaration_add_channel(struct declaration *declaration, rtk_channel channel)
{
    *APPEND(declaration->channels, declaration->count) = channel;
}

/* A size past the limit stays just past it, for the check to find. */
static uint32_t saturate(uint64_t size)
{
    return size > MAX_ROW_BYTES ? MAX_ROW_BYTES + sizeof(uint64_t) : (uint32_t)size;
}

void declaration_add_field(struct declaration *declaration, rtk_field field, uint64_t length)
{
    assert(declaration->count > 0);
    rtk_channel *channel = &declaration->channels[declaration->count - 1];
    uint64_t width = type_width(field.type) ? type_width(field.type) : 1;
    field.size = field.type == RTK_BYTES ? sizeof(rtk_bytes) : saturate(saturate(length) * width);
    field.offset = 0;

    rtk_field *fields = (rtk_field *)channel->fields;
    *APPEND(fields, channel->field_count) = field;
    channel->fields = fields;
    channel->row_size = saturate((uint64_t)channel->row_size + field.size);
}

void declaration_free(struct declaration *declaration)
{
    for (uint32_t i = 0; i < declaration->count; i++)
        free((void *)declaration->channels[i].fields);
    free(declaration->channels);
    texts_free(&declaration->texts);
    *declaration = (struct declaration){0};
}
