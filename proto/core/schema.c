#include "schema.h"

#include <assert.h>

#include "buffer.h"
#include "declaration.h"
#include "field_properties.h"
#include "nearest.h"
#include "override.h"
#include "types.h"

bool is_identifier(const char *name)
{
    size_t length = 0;
    for (; name[length]; length++) {
        char lower = (char)(name[length] | ('a' - 'A'));
        bool is_digit = name[length] >= '0' && name[length] <= '9';
        if (!(lower >= 'a' && lower <= 'z') && name[length] != '_' && !(is_digit && length > 0))
            return false;
    }
    return length > 0 && length <= MAX_NAME_LENGTH;
}

void labels_split(struct texts *labels, const char *text)
{
    if (!text || !text[0])
        return;

    do {
        size_t length = strcspn(text, "|");
        texts_add(labels, "%.*s", (int)length, text);
        text += length;
    } while (*text++);
}

int64_t labels_find(const struct texts *labels, const char *label, size_t length)
{
    for (size_t i = 0; length > 0 && i < labels->count; i++) {
        if (strlen(labels->items[i]) == length && memcmp(labels->items[i], label, length) == 0)
            return (int64_t)i;
    }
    return -1;
}

double field_in_unit(const struct field *field, double steps)
{
    if (field->scale == 0)
        return steps;

    /* 7 / 100.0 is 0.07, and 7 * 0.01 is not. */
    double per_unit = 1 / field->scale;
    bool divides = per_unit < 0x1p53 && per_unit == (double)(int64_t)per_unit;
    return divides ? steps / per_unit : steps * field->scale;
}

char *field_labels_text(const struct field *field)
{
    if (field->labels.count == 0)
        return NULL;

    struct buffer text = {0};
    for (size_t i = 0; i < field->labels.count; i++)
        buffer_print(&text, "%s%s", i ? "|" : "", field->labels.items[i]);
    return buffer_text(&text);
}

/* Copies what the field points to, and puts it at the end of the packed row. */
static struct field *add_field(struct channel *channel, const struct field *model)
{
    struct field *field = APPEND(channel->fields, channel->field_count);
    *field = *model;
    field->name = copy_text(model->name);
    field_properties_keep(field);
    field->labels = (struct texts){0};
    for (size_t i = 0; i < model->labels.count; i++)
        texts_add(&field->labels, "%s", model->labels.items[i]);

    field->offset = channel->row_size;
    channel->row_size += field_size(field);
    channel->has_bytes |= field->type == RTK_BYTES;
    return field;
}

static void add_declared_field(struct channel *channel, const rtk_field *declared)
{
    uint32_t width = type_width(declared->type);
    struct field model = {
        .name = (char *)declared->name,
        .type = (enum rtk_type)declared->type,
        .role = declared->role,
        .min = declared->min,
        .max = declared->max,
        .count = width ? declared->size / width : 1,
        .width = width ? width : declared->size,
    };
    field_properties_adopt(&model, declared);
    if (declared->type == RTK_BYTES)
        model.width = sizeof(struct blob_slot);
    labels_split(&add_field(channel, &model)->labels, declared->labels);
}

static void add_keys(struct channel *channel, enum rtk_role role)
{
    for (uint32_t i = 0; i < channel->field_count; i++) {
        if (channel->fields[i].role != role)
            continue;
        assert(channel->key_count < MAX_KEYS);
        channel->keys[channel->key_count++] = i;
    }
}

static _Atomic uint32_t *one_sharer(void)
{
    _Atomic uint32_t *sharers = allocate(1, sizeof *sharers);
    *sharers = 1;
    return sharers;
}

static void leave_fields(const struct channel *channel)
{
    if (--*channel->sharers > 0)
        return;

    for (uint32_t i = 0; i < channel->field_count; i++) {
        free(channel->fields[i].name);
        field_properties_free(&channel->fields[i]);
        texts_free(&channel->fields[i].labels);
    }
    free(channel->fields);
    free((void *)channel->sharers);
}

void channel_own_fields(struct channel *channel)
{
    struct channel shared = *channel;
    channel->fields = NULL;
    channel->sharers = one_sharer();
    channel->field_count = channel->row_size = 0;
    for (uint32_t i = 0; i < shared.field_count; i++)
        add_field(channel, &shared.fields[i]);
    leave_fields(&shared);
}

static struct channel *add_copy(struct schema *schema, const struct channel *model,
                                enum channel_kind kind, const char *prefix)
{
    struct channel *channel = &schema->channels[schema->count];
    *channel = *model;
    ++*channel->sharers;
    channel->name = format_text("%s%s", prefix, model->name);
    channel->kind = kind;
    channel->forecasts = kind == model->kind ? copy_text(model->forecasts) : NULL;
    channel->index = schema->count++;
    channel->input = model->index;
    channel->proposal = channel->override = 0;
    return channel;
}

static void add_flags(struct channel *channel, const char *name, const char *suffix,
                      enum rtk_type type, uint32_t count)
{
    struct field model = {.type = type, .count = count, .width = type_width(type)};
    model.name = format_text("%s%s", name, suffix);
    add_field(channel, &model);
    free(model.name);
}

/* The layout that override.h describes. */
static uint32_t add_override(struct schema *schema, const struct channel *input)
{
    struct channel *channel = add_copy(schema, input, CHANNEL_OVERRIDE, "override.");
    channel_own_fields(channel);
    channel->max_rows = 2 * input->max_rows + 1;
    for (uint32_t i = 0; i < input->field_count; i++)
        add_flags(channel, input->fields[i].name, "$set", RTK_BOOL, input->fields[i].count);
    add_flags(channel, "", "$place", RTK_U32, 1);
    add_flags(channel, "", "$kind", RTK_U8, 1);
    labels_split(&channel->fields[channel->field_count - 1].labels, OVERRIDE_KIND_LABELS);
    return channel->index;
}

static void begin(struct schema *schema, double frames_per_second, uint32_t count, bool pilot)
{
    *schema = (struct schema){
        .frames_per_second = frames_per_second,
        .pilot = pilot,
        .channels = allocate(pilot ? 3 * count : count, sizeof(struct channel)),
        .declared_count = count,
    };
}

static void add_pilot_channels(struct schema *schema)
{
    struct channel *end = schema->channels + schema->declared_count;
    for (struct channel *input = schema->channels; input < end; input++) {
        if (input->kind == CHANNEL_INPUT)
            input->proposal = add_copy(schema, input, CHANNEL_PROPOSAL, "pilot.")->index;
    }
    for (struct channel *input = schema->channels; input < end; input++) {
        if (input->kind == CHANNEL_INPUT)
            input->override = add_override(schema, input);
    }
}

bool schema_build(struct schema *schema, double frames_per_second, const rtk_channel *channels,
                  uint32_t count, bool pilot, struct error *error)
{
    if (!declaration_check(frames_per_second, channels, count, error))
        return false;

    begin(schema, frames_per_second, count, pilot);
    for (const rtk_channel *declared = channels; declared < channels + count; declared++) {
        struct channel *channel = &schema->channels[schema->count];
        channel->index = schema->count++;
        channel->sharers = one_sharer();
        channel->name = copy_text(declared->name);
        channel->kind = declared->flags & RTK_INPUT ? CHANNEL_INPUT : CHANNEL_OUTPUT;
        channel->held = declared->flags & RTK_HELD;
        channel->max_rows = declared->max_rows;
        channel->forecasts = copy_text(declared->forecasts);
        for (uint32_t i = 0; i < declared->field_count; i++)
            add_declared_field(channel, &declared->fields[i]);
        add_keys(channel, RTK_KEY);
        add_keys(channel, RTK_AHEAD);
    }
    if (pilot)
        add_pilot_channels(schema);
    return true;
}

void schema_copy(struct schema *copy, const struct schema *schema, bool pilot)
{
    assert(schema->declared_count > 0);
    begin(copy, schema->frames_per_second, schema->declared_count, pilot);
    for (uint32_t i = 0; i < schema->declared_count; i++)
        add_copy(copy, &schema->channels[i], schema->channels[i].kind, "");
    if (pilot)
        add_pilot_channels(copy);
}

void schema_free(struct schema *schema)
{
    for (uint32_t i = 0; i < schema->count; i++) {
        struct channel *channel = &schema->channels[i];
        leave_fields(channel);
        free(channel->name);
        free(channel->forecasts);
    }
    free(schema->channels);
    *schema = (struct schema){0};
}

static bool same_field(const struct field *a, const struct field *b)
{
    bool same = same_text(a->name, b->name) && a->type == b->type && a->role == b->role &&
                field_properties_equal(a, b) && a->min == b->min && a->max == b->max &&
                a->count == b->count && a->width == b->width && a->labels.count == b->labels.count;
    for (size_t i = 0; same && i < a->labels.count; i++)
        same = same_text(a->labels.items[i], b->labels.items[i]);
    return same;
}

static bool same_channel(const struct channel *a, const struct channel *b)
{
    bool same = same_text(a->name, b->name) && a->kind == b->kind && a->held == b->held &&
                a->max_rows == b->max_rows && same_text(a->forecasts, b->forecasts) &&
                a->field_count == b->field_count;
    for (uint32_t i = 0; same && a->fields != b->fields && i < a->field_count; i++)
        same = same_field(&a->fields[i], &b->fields[i]);
    return same;
}

bool schema_equal(const struct schema *a, const struct schema *b)
{
    bool same = a->frames_per_second == b->frames_per_second && a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = same_channel(&a->channels[i], &b->channels[i]);
    return same;
}

const struct channel *schema_channel(const struct schema *schema, const char *name)
{
    for (uint32_t i = 0; i < schema->count; i++) {
        if (strcmp(schema->channels[i].name, name) == 0)
            return &schema->channels[i];
    }
    return NULL;
}

const struct field *channel_field(const struct channel *channel, const char *name)
{
    return channel_next_field(channel, name, &(uint32_t){0});
}

const struct field *channel_next_field(const struct channel *channel, const char *name,
                                       uint32_t *place)
{
    for (uint32_t left = channel->field_count, i = *place; left > 0; left--, i++) {
        i = i < channel->field_count ? i : 0;
        if (strcmp(channel->fields[i].name, name) == 0) {
            *place = i + 1;
            return &channel->fields[i];
        }
    }
    return NULL;
}

const struct field *channel_role(const struct channel *channel, enum rtk_role role)
{
    for (uint32_t i = 0; i < channel->field_count; i++) {
        if (channel->fields[i].role == role)
            return &channel->fields[i];
    }
    return NULL;
}

const struct channel *schema_require(const struct schema *schema, const char *name,
                                     struct error *error)
{
    const struct channel *channel = schema_channel(schema, name);
    if (channel)
        return channel;

    struct nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < schema->count; i++)
        nearest_offer(&nearest, schema->channels[i].name);
    error_set(error, VERDICT_ERROR, "there is no channel %.100s", name);
    nearest_append(&nearest, error);
    return NULL;
}

const struct field *channel_require(const struct channel *channel, const char *name,
                                    struct error *error)
{
    const struct field *field = channel_field(channel, name);
    if (field)
        return field;

    struct nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < channel->field_count; i++)
        nearest_offer(&nearest, channel->fields[i].name);
    error_set(error, VERDICT_ERROR, "%s has no field %.100s", channel->name, name);
    nearest_append(&nearest, error);
    return NULL;
}
