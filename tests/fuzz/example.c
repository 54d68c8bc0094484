#include "example.h"

#include "core/declaration.h"
#include "fuzz.h"
#include "text/json_writer.h"

enum {
    FRAME_RATE = 60,
    MOST_ROWS = 4,
};

/* Here a field's size is its length: the values of an array, or the bytes of a text. */
static const rtk_field fields[] = {
    {"id", RTK_I32, .size = 1, .role = RTK_KEY},
    {"part", RTK_U8, .size = 1, .role = RTK_KEY, .labels = "head|foot"},
    {"jump", RTK_BOOL, .size = 1},
    {"gear", RTK_I8, .size = 1, .labels = "low|high"},
    {"stick", RTK_F32, .size = 2, .min = -1, .max = 1},
    {"level", RTK_U16, .size = 1},
    {"score", RTK_I64, .size = 1},
    {"mask", RTK_U64, .size = 1},
    {"time", RTK_F64, .size = 1},
    {"name", RTK_TEXT, .size = 6},
    {"data", RTK_BYTES, .size = 1, .max = 16},
};

static const struct {
    rtk_channel channel;
    size_t first_field;
    size_t end_field;
} channels[] = {
    {{"pad", .max_rows = 1, .flags = RTK_INPUT | RTK_HELD}, 2, 10},
    {{"order", .max_rows = MOST_ROWS, .flags = RTK_INPUT | RTK_HELD}, 0, 5},
    {{"packet", .max_rows = MOST_ROWS, .flags = RTK_INPUT}, 8, 11},
    {{"body", .max_rows = MOST_ROWS}, 0, 11},
    {{"wall", .max_rows = MOST_ROWS, .flags = RTK_HELD}, 4, 6},
};

void example_schema(struct schema *schema, bool pilot)
{
    struct declaration all = {0};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        declaration_add_channel(&all, channels[i].channel);
        for (size_t field = channels[i].first_field; field < channels[i].end_field; field++)
            declaration_add_field(&all, fields[field], fields[field].size);
    }

    struct error error = {0};
    bool built = schema_build(schema, FRAME_RATE, all.channels, all.count, pilot, &error);
    fuzz_require(built, error.message);
    declaration_free(&all);
}

void example_rows(struct table *table, const struct channel *channel, uint64_t frame)
{
    table_clear(table);
    for (uint64_t place = 0; place <= frame % channel->max_rows; place++) {
        uint8_t *row = table_add_zeroed(table, channel);
        for (uint32_t i = 0; i < channel->field_count; i++) {
            const struct field *field = &channel->fields[i];
            struct value value = {VALUE_UNSIGNED, .natural = place + frame * i};
            if (field->type == RTK_BYTES)
                table_put_bytes(table, field, row, "packet", (uint32_t)place % sizeof "packet");
            else
                value_put(table, row, field, 0, value);
        }
    }
}

void print_rows(const struct channel *channel, const struct rows *rows)
{
    struct buffer text = {0};
    for (uint32_t row = 0; row < rows->count; row++) {
        struct json_writer json = {.out = &text};
        text.size = 0;
        write_object(&json, NULL);
        write_fields(&json, channel, rows, row);
        write_end(&json);
    }
    buffer_free(&text);
}
