#include "details.h"

#include "pack/pack.h"
#include "pack/unpack.h"

#define MOST_ITEMS (1 << 20)

/* Texts go as bytes, since a game's message need not be UTF-8. */
static void put_text(struct map map, const char *key, const char *text)
{
    if (text)
        map_bytes(map, key, text, strlen(text));
}

static char *text_of(const msgpack_object *object)
{
    bool is_bytes = object && object->type == MSGPACK_OBJECT_BIN;
    return is_bytes ? copy_span(object->via.bin.ptr, object->via.bin.size) : NULL;
}

static uint64_t get_natural(const msgpack_object *map, const char *key)
{
    uint64_t number = 0;
    member_natural(map, key, &number);
    return number;
}

static double get_real(const msgpack_object *map, const char *key)
{
    double number = 0;
    member_real(map, key, &number);
    return number;
}

static msgpack_object_array get_array(const msgpack_object *map, const char *key)
{
    const msgpack_object *array = member_of_type(map, key, MSGPACK_OBJECT_ARRAY);
    return array ? array->via.array : (msgpack_object_array){0};
}

static void put_texts(struct map map, const char *key, const struct texts *texts)
{
    map_array(map, key, texts->count);
    msgpack_packer packer = packer_into(map.out);
    for (size_t i = 0; i < texts->count; i++)
        msgpack_pack_bin_with_body(&packer, texts->items[i], strlen(texts->items[i]));
}

static void get_texts(struct texts *texts, const msgpack_object *map, const char *key)
{
    msgpack_object_array items = get_array(map, key);
    for (uint32_t i = 0; i < items.size; i++) {
        char *text = text_of(&items.ptr[i]);
        texts_add(texts, "%s", text ? text : "");
        free(text);
    }
}

static void pack_value(struct map map, const struct value *value)
{
    map_natural(map, "kind", value->kind);
    if (value->kind >= VALUE_TEXT)
        map_bytes(map, "data", value->data, value->size);
    else
        map_natural(map, "bits", value->natural);
    put_text(map, "label", value->label);
}

static struct value unpack_value(const msgpack_object *map)
{
    uint64_t kind = get_natural(map, "kind");
    const msgpack_object *data = member_of_type(map, "data", MSGPACK_OBJECT_BIN);
    struct value value = {.label = text_of(member(map, "label"))};
    if (kind < VALUE_TEXT) {
        value.kind = (enum value_kind)kind;
        value.natural = get_natural(map, "bits");
    } else if (data) {
        value.kind = kind == VALUE_TEXT ? VALUE_TEXT : VALUE_BYTES;
        value.data = text_of(data);
        value.size = data->via.bin.size;
    }
    return value;
}

static void pack_difference(struct map parent, const char *key, const struct difference *difference)
{
    if (!difference->found)
        return;

    struct map map = map_map(parent, key);
    map_natural(map, "frame", difference->frame);
    map_natural(map, "last_frame", difference->last_frame);
    put_text(map, "field", difference->field);
    put_text(map, "row_name", difference->row_name);
    put_text(map, "message", difference->message);
    if (difference->has_angle)
        map_real(map, "degrees", difference->angle);
    if (difference->has_values) {
        pack_value(map_map(map, "expected"), &difference->expected);
        pack_value(map_map(map, "actual"), &difference->actual);
    }
}

static bool unpack_difference(struct difference *difference, const msgpack_object *map)
{
    if (!map)
        return true;

    *difference = (struct difference){
        .found = true,
        .frame = get_natural(map, "frame"),
        .last_frame = get_natural(map, "last_frame"),
        .has_values = member(map, "expected") != NULL,
        .field = text_of(member(map, "field")),
        .row_name = text_of(member(map, "row_name")),
        .expected = unpack_value(member(map, "expected")),
        .actual = unpack_value(member(map, "actual")),
        .message = text_of(member(map, "message")),
        .has_angle = member(map, "degrees") != NULL,
        .angle = get_real(map, "degrees"),
    };
    return difference->field || difference->message;
}

static void pack_channel(struct buffer *out, const struct channel_outcome *channel)
{
    struct map map = map_begin(out);
    put_text(map, "name", channel->name);
    map_natural(map, "kind", channel->kind);
    map_natural(map, "last_frame", channel->last_frame);
    map_natural(map, "frames", channel->frames);
    pack_difference(map, "first", &channel->first);

    map_array(map, "gaps", GAP_KINDS);
    for (const struct gap *gap = channel->gaps; gap < channel->gaps + GAP_KINDS; gap++) {
        struct map item = map_begin(out);
        put_text(item, "field", gap->field);
        put_text(item, "row_name", gap->row_name);
        put_text(item, "unit", gap->unit);
        map_natural(item, "frame", gap->frame);
        map_real(item, "size", gap->size);
    }
}

static bool is_in_channel(const struct channel_outcome *channel, const char *path)
{
    return path && strncmp(path, channel->name, strlen(channel->name)) == 0;
}

static bool unpack_channel(struct channel_outcome *channel, const msgpack_object *map)
{
    channel->name = text_of(member(map, "name"));
    channel->kind = (enum channel_kind)get_natural(map, "kind");
    channel->last_frame = get_natural(map, "last_frame");
    channel->frames = get_natural(map, "frames");
    bool sound = channel->name && unpack_difference(&channel->first, member(map, "first")) &&
                 is_in_channel(channel, channel->first.field);

    msgpack_object_array gaps = get_array(map, "gaps");
    for (uint32_t i = 0; sound && i < gaps.size && i < GAP_KINDS; i++) {
        const msgpack_object *item = &gaps.ptr[i];
        channel->gaps[i] = (struct gap){
            .field = text_of(member(item, "field")),
            .row_name = text_of(member(item, "row_name")),
            .frame = get_natural(item, "frame"),
            .size = get_real(item, "size"),
            .unit = text_of(member(item, "unit")),
        };
        sound = !channel->gaps[i].field || is_in_channel(channel, channel->gaps[i].field);
    }
    return sound;
}

static void pack_rules(struct map map, const struct outcome *outcome)
{
    map_array(map, "expectations", outcome->expectation_count);
    for (size_t i = 0; i < outcome->expectation_count; i++) {
        struct map item = map_begin(map.out);
        put_text(item, "rule", outcome->expectations[i].rule);
        put_text(item, "sql", outcome->expectations[i].sql);
        map_bool(item, "held", outcome->expectations[i].held);
    }

    map_array(map, "violations", outcome->violation_count);
    for (size_t i = 0; i < outcome->violation_count; i++) {
        const struct violation *violation = &outcome->violations[i];
        struct map item = map_begin(map.out);
        put_text(item, "rule", violation->rule);
        if (violation->has_frame)
            map_natural(item, "frame", violation->frame);
        map_natural(item, "rows", violation->rows);
        put_texts(item, "columns", &violation->columns);
        map_array(item, "values", violation->columns.count);
        for (size_t j = 0; j < violation->columns.count; j++)
            pack_value(map_begin(map.out), &violation->values[j]);
    }
}

static bool unpack_violation(struct violation *violation, const msgpack_object *map)
{
    violation->rule = text_of(member(map, "rule"));
    violation->has_frame = member_natural(map, "frame", &violation->frame);
    violation->rows = get_natural(map, "rows");
    get_texts(&violation->columns, map, "columns");

    msgpack_object_array values = get_array(map, "values");
    violation->values = allocate(violation->columns.count, sizeof *violation->values);
    for (uint32_t i = 0; i < values.size && i < violation->columns.count; i++)
        violation->values[i] = unpack_value(&values.ptr[i]);
    return violation->rule != NULL;
}

static bool unpack_rules(struct outcome *outcome, const msgpack_object *map)
{
    bool sound = true;
    msgpack_object_array items = get_array(map, "expectations");
    for (uint32_t i = 0; sound && i < items.size; i++) {
        struct expectation *each = APPEND(outcome->expectations, outcome->expectation_count);
        *each = (struct expectation){text_of(member(&items.ptr[i], "rule")),
                                     text_of(member(&items.ptr[i], "sql")),
                                     member_is_true(&items.ptr[i], "held")};
        sound = each->rule && each->sql;
    }

    items = get_array(map, "violations");
    for (uint32_t i = 0; sound && i < items.size; i++)
        sound =
            unpack_violation(APPEND(outcome->violations, outcome->violation_count), &items.ptr[i]);
    return sound && (outcome->verdict != VERDICT_VIOLATED || outcome->violation_count > 0);
}

void details_pack(struct buffer *out, const struct outcome *outcome)
{
    struct map map = map_begin(out);
    put_text(map, "game", outcome->game);
    put_text(map, "message", outcome->message);
    map_real(map, "rate", outcome->frames_per_second);
    if (outcome->against_baseline)
        map_bool(map, "baseline", true);
    if (outcome->resync != RESYNC_NONE)
        map_natural(map, "resync", outcome->resync);
    if (outcome->what_if)
        map_bool(map, "what_if", true);
    if (outcome->is_part)
        map_bool(map, "part", true);

    put_texts(map, "notes", &outcome->notes);
    map_natural(map, "compared", outcome->reached);
    map_natural(map, "compared_first", outcome->compared.first);
    map_natural(map, "compared_count", outcome->compared.count);
    put_texts(map, "compared_channels", &outcome->compared.channels);
    pack_rules(map, outcome);

    /* Most verdicts are matches, and reports say no more about those. */
    if (outcome->verdict == VERDICT_MATCH)
        return;

    map_bool(map, "no_module", outcome->no_module);
    map_bool(map, "inputs_differ", outcome->inputs_differ);
    map_natural(map, "matching", outcome->matching_channels);
    pack_difference(map, "first", &outcome->first);
    pack_difference(map, "fault", &outcome->fault);
    map_array(map, "channels", outcome->channel_count);
    for (size_t i = 0; i < outcome->channel_count; i++)
        pack_channel(out, &outcome->channels[i]);
}

static bool unpack_outcome(struct outcome *outcome, const msgpack_object *map)
{
    outcome->game = text_of(member(map, "game"));
    outcome->message = text_of(member(map, "message"));
    outcome->frames_per_second = get_real(map, "rate");
    outcome->against_baseline = member_is_true(map, "baseline");
    outcome->no_module = member_is_true(map, "no_module");
    outcome->inputs_differ = member_is_true(map, "inputs_differ");
    uint64_t resync = get_natural(map, "resync");
    outcome->resync = resync <= RESYNC_UNAVAILABLE ? (enum resync)resync : RESYNC_NONE;
    outcome->what_if = member_is_true(map, "what_if");
    outcome->is_part = member_is_true(map, "part");
    outcome->reached = get_natural(map, "compared");
    outcome->compared.first = get_natural(map, "compared_first");
    outcome->compared.count = get_natural(map, "compared_count");
    get_texts(&outcome->compared.channels, map, "compared_channels");
    outcome->matching_channels = get_natural(map, "matching");
    get_texts(&outcome->notes, map, "notes");

    bool sound = unpack_rules(outcome, map) &&
                 unpack_difference(&outcome->first, member(map, "first")) &&
                 unpack_difference(&outcome->fault, member(map, "fault"));
    msgpack_object_array channels = get_array(map, "channels");
    for (uint32_t i = 0; sound && i < channels.size; i++)
        sound = unpack_channel(APPEND(outcome->channels, outcome->channel_count), &channels.ptr[i]);
    return sound;
}

bool details_unpack(struct outcome *outcome, const void *data, size_t size)
{
    size_t length;
    if (!data || unpack_measure(data, size, (struct unpack_limits){size, MOST_ITEMS}, &length) !=
                     MEASURE_WHOLE)
        return false;

    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object map;
    bool sound = zone && unpack_measured(data, length, zone, &map) &&
                 map.type == MSGPACK_OBJECT_MAP && unpack_outcome(outcome, &map);
    msgpack_zone_free(zone);
    return sound;
}
