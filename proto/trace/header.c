#include "header.h"

#include <assert.h>
#include <inttypes.h>

#include "core/field_properties.h"
#include "core/types.h"
#include "format.h"
#include "pack/pack.h"
#include "pack/unpack.h"
#include "text/schema_writer.h"

enum {
    /* With more in each frame, a chunk is full before it has all of its frames. */
    LARGE_ROWS_BYTES = CHUNK_FULL_BYTES / CHUNK_FRAMES,

    /* Held rows may never change, and most games stay far below what they declare. */
    LARGE_HELD_BYTES = 256 << 10,
    LARGE_DECLARED_BYTES = 1 << 20,
};

static double declared_bytes(const struct channel *channel)
{
    double row_size = channel->row_size;
    for (uint32_t i = 0; channel->has_bytes && i < channel->field_count; i++)
        row_size += channel->fields[i].type == RTK_BYTES ? channel->fields[i].max : 0;
    return row_size * channel->max_rows;
}

bool frames_are_large(const struct schema *schema, const struct frame *first)
{
    double declared = 0;
    size_t passing = 0;
    size_t held = 0;
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        const struct rows *rows = first ? &first->channels[i] : &(struct rows){0};
        *(channel->held ? &held : &passing) += rows_size(channel, rows) + rows->blob_size;
        declared += channel->held ? 0 : declared_bytes(channel);
    }
    return passing > LARGE_ROWS_BYTES || held > LARGE_HELD_BYTES || declared > LARGE_DECLARED_BYTES;
}

int header_format(const struct header *header)
{
    return header->chained ? CHAINED_FORMAT : PLAIN_FORMAT;
}

static void pack_setting(struct buffer *out, const struct recorded_setting *setting)
{
    struct map map = map_begin(out);
    map_text(map, "name", setting->name);
    map_text(map, "value", setting->text);
    map_bool(map, "given", setting->given);
    if (setting->is_file) {
        map_natural(map, "size", setting->size);
        map_natural(map, "digest", setting->digest);
        map_bool(map, "embedded", setting->embedded);
    }
}

void header_pack(struct buffer *out, const struct header *header)
{
    assert(header->game && header->platform && header->schema.declared_count > 0);
    struct map map = map_begin(out);
    map_text(map, "record", "header");
    map_natural(map, "format", header_format(header));
    map_text(map, "game", header->game);
    map_natural(map, "build", header->build);
    map_text(map, "platform", header->platform);
    map_natural(map, "seed", header->seed);
    map_bool(map, "pilot", header->schema.pilot);
    map_bool(map, "lean", header->lean);
    if (header->embedding)
        map_text(map, "embedded", header->embedding == EMBEDDED_MODULE ? "module" : "program");
    map_natural(map, "keyframes", header->keyframe_interval);
    if (header->digest_interval)
        map_natural(map, "digests", header->digest_interval);
    map_real(map, "frames_per_second", header->schema.frames_per_second);

    map_array(map, "settings", header->setting_count);
    for (size_t i = 0; i < header->setting_count; i++)
        pack_setting(out, &header->settings[i]);

    map_array(map, "channels", header->schema.declared_count);
    for (uint32_t i = 0; i < header->schema.declared_count; i++)
        pack_channel(out, &header->schema.channels[i], SCHEMA_STORED);
}

/* The items of an array, or none if it has more than the limit. */
static msgpack_object_array items_of(const msgpack_object *map, const char *key, uint32_t limit)
{
    const msgpack_object *array = member_of_type(map, key, MSGPACK_OBJECT_ARRAY);
    return array && array->via.array.size <= limit ? array->via.array : (msgpack_object_array){0};
}

static const char *kept_text(struct declaration *declaration, const msgpack_object *map,
                             const char *key)
{
    return declaration_keep(declaration, member_text(map, key));
}

static void unpack_field(struct declaration *declaration, const msgpack_object *map)
{
    const char *type = kept_text(declaration, map, "type");
    const char *role = kept_text(declaration, map, "role");
    rtk_field field = {.type = type ? type_named(type) : 0, .role = role ? role_named(role) : 0};
    field.name = kept_text(declaration, map, "name");
    field.labels = kept_text(declaration, map, "labels");
    member_real(map, "min", &field.min);
    member_real(map, "max", &field.max);
    for (const struct field_property *property = field_properties; property->key; property++) {
        if (property->is_text)
            DECLARED_PROPERTY(const char *, &field, property) =
                kept_text(declaration, map, property->key);
        else
            member_real(map, property->key, &DECLARED_PROPERTY(double, &field, property));
    }

    uint64_t length = 1;
    member_natural(map, "length", &length);
    declaration_add_field(declaration, field, length);
}

static void unpack_channel(struct declaration *declaration, const msgpack_object *map)
{
    uint64_t max_rows = 1;
    member_natural(map, "max_rows", &max_rows);

    rtk_channel channel = {.max_rows = max_rows > MAX_ROWS ? MAX_ROWS + 1 : (uint32_t)max_rows};
    channel.name = kept_text(declaration, map, "name");
    channel.forecasts = kept_text(declaration, map, "forecasts");
    channel.flags |= member_is_true(map, "input") ? RTK_INPUT : 0;
    channel.flags |= member_is_true(map, "held") ? RTK_HELD : 0;
    declaration_add_channel(declaration, channel);

    msgpack_object_array fields = items_of(map, "fields", MAX_FIELDS);
    for (uint32_t i = 0; i < fields.size; i++)
        unpack_field(declaration, &fields.ptr[i]);
}

void declaration_unpack(struct declaration *declaration, const msgpack_object *map)
{
    msgpack_object_array channels = items_of(map, "channels", MAX_CHANNELS);
    for (uint32_t i = 0; i < channels.size; i++)
        unpack_channel(declaration, &channels.ptr[i]);
}

bool schema_unpack(struct schema *schema, const msgpack_object *record, bool pilot,
                   struct error *error)
{
    struct declaration declaration = {0};
    declaration_unpack(&declaration, record);

    double frames_per_second = 0;
    member_real(record, "frames_per_second", &frames_per_second);
    bool built = schema_build(schema, frames_per_second, declaration.channels, declaration.count,
                              pilot, error);
    declaration_free(&declaration);
    return built;
}

static bool unpack_settings(struct header *header, const msgpack_object *record)
{
    const msgpack_object *list = member_of_type(record, "settings", MSGPACK_OBJECT_ARRAY);
    if (!list || list->via.array.size > MAX_SETTINGS)
        return false;

    for (uint32_t i = 0; i < list->via.array.size; i++) {
        const msgpack_object *map = &list->via.array.ptr[i];
        struct recorded_setting *setting = APPEND(header->settings, header->setting_count);
        setting->name = member_text(map, "name");
        setting->text = member_text(map, "value");
        setting->given = member_is_true(map, "given");
        setting->is_file = member_natural(map, "digest", &setting->digest);
        setting->embedded = member_is_true(map, "embedded");
        member_natural(map, "size", &setting->size);
        if (!setting->name || !setting->text)
            return false;
    }
    return true;
}

bool header_unpack(struct header *header, const msgpack_object *record, struct error *error)
{
    uint64_t format;
    if (!object_is_text(member(record, "record"), "header") ||
        !member_natural(record, "format", &format))
        return fail_as(error, VERDICT_DAMAGED, "is zstd data, but not a trace");
    if (format != PLAIN_FORMAT && format != CHAINED_FORMAT)
        return fail_as(error, VERDICT_INCOMPATIBLE,
                       "has format version %" PRIu64
                       ", but retick %s reads version %d and version %d; upgrade it",
                       format, RTK_VERSION, PLAIN_FORMAT, CHAINED_FORMAT);

    header->chained = format == CHAINED_FORMAT;
    header->game = member_text(record, "game");
    header->platform = member_text(record, "platform");
    header->lean = member_is_true(record, "lean");
    if (object_is_text(member(record, "embedded"), "module"))
        header->embedding = EMBEDDED_MODULE;
    if (object_is_text(member(record, "embedded"), "program"))
        header->embedding = EMBEDDED_PROGRAM;
    member_natural(record, "keyframes", &header->keyframe_interval);
    member_natural(record, "digests", &header->digest_interval);
    if (!header->game || !header->platform || !member_natural(record, "seed", &header->seed) ||
        !member_natural(record, "build", &header->build) || !unpack_settings(header, record))
        return fail_as(error, VERDICT_DAMAGED, "its header is damaged: a part is missing");
    return schema_unpack(&header->schema, record, member_is_true(record, "pilot"), error) ||
           fail_as(error, VERDICT_DAMAGED, "its header is damaged: %s", error->message);
}

void header_copy(struct header *copy, const struct header *header)
{
    *copy = *header;
    copy->game = copy_text(header->game);
    copy->platform = copy_text(header->platform);
    copy->settings = allocate(header->setting_count, sizeof *copy->settings);
    for (size_t i = 0; i < header->setting_count; i++) {
        copy->settings[i] = header->settings[i];
        copy->settings[i].name = copy_text(header->settings[i].name);
        copy->settings[i].text = copy_text(header->settings[i].text);
    }
    schema_copy(&copy->schema, &header->schema, header->schema.pilot);
}

void header_free(struct header *header)
{
    for (size_t i = 0; i < header->setting_count; i++) {
        free(header->settings[i].name);
        free(header->settings[i].text);
    }
    free(header->settings);
    free(header->game);
    free(header->platform);
    schema_free(&header->schema);
    *header = (struct header){0};
}

const struct recorded_setting *header_setting(const struct header *header, const char *name)
{
    for (size_t i = 0; i < header->setting_count; i++) {
        if (strcmp(header->settings[i].name, name) == 0)
            return &header->settings[i];
    }
    return NULL;
}

bool recorded_settings_equal(const struct recorded_setting *a, const struct recorded_setting *b)
{
    if (a->is_file || b->is_file)
        return a->is_file == b->is_file && a->digest == b->digest;
    return strcmp(a->text, b->text) == 0;
}
