#include "core/path.h"
#include "test.h"

typedef struct row {
    int16_t id;
    uint8_t ahead;
    float position[2];
} row;

static const rtk_field fields[] = {
    {RTK_FIELD(row, ahead, RTK_U8), .role = RTK_AHEAD},
    {RTK_FIELD(row, id, RTK_I16), .role = RTK_KEY, .labels = "hero|boss"},
    {RTK_FIELD(row, position, RTK_F32)},
};
static const rtk_field plain_fields[] = {{RTK_FIELD(row, position, RTK_F32)}};

static const rtk_channel channels[] = {
    {RTK_CHANNEL("controls", row, plain_fields, 1), .flags = RTK_INPUT | RTK_HELD},
    {RTK_CHANNEL("body", row, plain_fields, 4)},
    {RTK_CHANNEL("body_forecast", row, fields, 8), .forecasts = "body"},
};

static struct schema sample(void)
{
    struct schema schema;
    struct error error;
    ck_assert(schema_build(&schema, 60, channels, COUNT(channels), true, &error));
    return schema;
}

TEST(ahead_is_the_last_part_of_a_key_wherever_it_is_declared)
{
    struct schema schema = sample();
    struct path path;
    struct error error;
    ck_assert(path_resolve(&path, &schema, "body_forecast[-17, 8].position[1]", &error));
    ck_assert_int_eq((int64_t)path.key.parts[0], -17);
    ck_assert_uint_eq(path.key.parts[1], 8);
    ck_assert_uint_eq(path.index, 1);

    ck_assert(path_resolve(&path, &schema, "body_forecast[boss,0]", &error));
    ck_assert_uint_eq(path.key.parts[0], 1);
    ck_assert(path_resolve(&path, &schema, "pilot.controls.position", &error));
    ck_assert_str_eq(path.channel->name, "pilot.controls");
    schema_free(&schema);
}

TEST(a_bad_path_is_explained)
{
    static const char *const cases[][2] = {
        {"bdoy.position", "there is no channel bdoy; did you mean body?"},
        {"body.postion", "body has no field postion; did you mean position?"},
        {"body[4]", "body has no row 4: its rows go by place, from 0 to 3"},
        {"body[0].position[2]", "body.position has no index 2: it has 2 values, from 0"},
        {"body_forecast[1]", "a key of body_forecast has 2 parts"},
        {"body_forecast[40000,1]", "40000 is no id of body_forecast"},
        {"body[1", "\"body[1\" is no field path; one looks like channel[key].field[index]"},
    };
    struct schema schema = sample();
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct path path;
        struct error error;
        ck_assert(!path_resolve(&path, &schema, cases[i][0], &error));
        ck_assert_str_eq(error.message, cases[i][1]);
    }
    schema_free(&schema);
}

TEST(a_pattern_takes_the_channels_that_it_names)
{
    static const char *const cases[][2] = {
        {"body", "body "},
        {"body*", "body body_forecast "},
        {"*.id", "body_forecast "},
        {"pilot", "pilot.controls "},
        {"pilot.*", "pilot.controls "},
        {"controls", "controls "},
        {"pilot.controls.position[1]", "pilot.controls "},
        {"body.position[2]", ""},
    };
    struct schema schema = sample();
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct pattern pattern;
        struct error error;
        struct buffer taken = {0};
        ck_assert(pattern_parse(&pattern, cases[i][0], &error));
        for (uint32_t j = 0; j < schema.count; j++) {
            if (pattern_takes_channel(&pattern, &schema.channels[j], &(struct pattern_rest){0}))
                buffer_print(&taken, "%s ", schema.channels[j].name);
        }
        ck_assert_str_eq(buffer_text(&taken), cases[i][1]);
        buffer_free(&taken);
        pattern_free(&pattern);
    }
    schema_free(&schema);
}
