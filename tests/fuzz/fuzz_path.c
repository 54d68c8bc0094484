/* One text, read as a field path, as a pattern and as a condition. */
#include "example.h"
#include "fuzz.h"
#include "inputs/condition.h"

#define FULL_FRAME 3

void fuzz_make_seeds(const char *folder)
{
    static const char *const texts[] = {
        "pad.jump",
        "body[1,head].stick[1]",
        "pilot.pad.gear",
        "wall[2].level",
        "*.st*[*]",
        "body[*,foot]",
        "body[0,1].gear == high",
        "pad.time >= -1.5e3",
        "packet[0].data != 00ff",
    };
    fuzz_add_text_seeds(folder, texts, COUNT_OF(texts));
}

static void read_path(const struct schema *schema, const char *text, const struct rows *rows)
{
    struct path path;
    struct error error;
    if (!path_resolve(&path, schema, text, &error) || !path_is_one_row(&path))
        return;

    rows += path.channel->index;
    int64_t row = path_find_row(&path, rows);
    if (row < 0)
        return;

    struct buffer printed = {0};
    struct path again;
    path_print(&printed, path.channel, rows, (uint32_t)row, path.field, path.index);
    fuzz_require(path_resolve(&again, schema, buffer_text(&printed), &error) &&
                     again.field == path.field && path_find_row(&again, rows) == row,
                 "a printed path names the same place");
    buffer_free(&printed);
}

static void match(const struct pattern *pattern, const struct channel *channel,
                  const struct rows *rows)
{
    struct pattern_rest rest;
    if (!pattern_takes_channel(pattern, channel, &rest))
        return;

    pattern_takes_index(&rest, 1);
    for (uint32_t i = 0; i < channel->field_count; i++)
        pattern_takes_field(&rest, &channel->fields[i]);
    for (uint32_t row = 0; row < rows->count; row++)
        pattern_takes_row(&rest, channel, rows, row);
}

static void read_text(const struct schema *schema, const char *text, const struct rows *rows)
{
    read_path(schema, text, rows);

    struct error error;
    struct pattern pattern;
    if (pattern_parse(&pattern, text, &error)) {
        for (uint32_t i = 0; i < schema->count; i++)
            match(&pattern, &schema->channels[i], &rows[i]);
        pattern_explain(&pattern, schema, &error);
        pattern_free(&pattern);
    }

    struct condition condition;
    if (condition_parse(&condition, schema, text, &error)) {
        condition_holds(&condition, &(struct frame){FULL_FRAME, rows});
        condition_free(&condition);
    }
}

void fuzz_one(const uint8_t *data, size_t size)
{
    struct schema schema;
    example_schema(&schema, true);
    struct table *tables = allocate(schema.count, sizeof *tables);
    struct rows *rows = allocate(schema.count, sizeof *rows);
    for (uint32_t i = 0; i < schema.count; i++) {
        example_rows(&tables[i], &schema.channels[i], FULL_FRAME);
        rows[i] = table_rows(&tables[i]);
    }

    char *text = copy_span((const char *)data, size);
    read_text(&schema, text, rows);

    free(text);
    free(rows);
    tables_free(tables, schema.count);
    schema_free(&schema);
}
