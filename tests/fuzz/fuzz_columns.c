/* The columns of a chunk, without the digest that would refuse nearly every change to them. The
 * first byte of the input picks the channel and whether there is a base, and the second is the
 * number of entries less one. */
#include "example.h"
#include "fuzz.h"
#include "trace/columns.h"

enum {
    PREFIX_SIZE = 2,
    SEED_FRAMES = 20,
    MOST_BYTES = 1 << 20,
};

static void add_seed(const char *folder, const struct channel *channel)
{
    struct series series = {0};
    struct table table = {0};
    for (uint64_t frame = 1; frame <= SEED_FRAMES; frame++) {
        example_rows(&table, channel, frame);
        struct rows rows = table_rows(&table);
        series_add(&series, channel, frame, &rows);
    }

    struct columns_scratch scratch = {0};
    struct buffer seed = {0};
    uint8_t prefix[PREFIX_SIZE] = {(uint8_t)channel->index, (uint8_t)(series_length(&series) - 1)};
    buffer_add(&seed, prefix, sizeof prefix);
    columns_encode(&seed, &series, channel, NULL, &scratch);
    fuzz_add_seed(folder, seed.data, seed.size);

    buffer_free(&seed);
    columns_scratch_free(&scratch);
    table_free(&table);
    series_free(&series);
}

void fuzz_make_seeds(const char *folder)
{
    struct schema schema;
    example_schema(&schema, false);
    for (uint32_t i = 0; i < schema.count; i++)
        add_seed(folder, &schema.channels[i]);
    schema_free(&schema);
}

static void require_round_trip(const struct series *series, const struct channel *channel,
                               const struct rows *base, struct columns_scratch *scratch)
{
    struct buffer columns = {0};
    struct series again = {0};
    columns_encode(&columns, series, channel, base, scratch);
    bool decoded = columns_decode(&again, channel, base, series_length(series), columns.data,
                                  columns.size, MOST_BYTES, scratch);
    fuzz_require(decoded && series_digest(&again) == series_digest(series),
                 "what was decoded survives being encoded and decoded again");
    series_free(&again);
    buffer_free(&columns);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    if (size <= PREFIX_SIZE)
        return;

    struct schema schema;
    example_schema(&schema, false);
    const struct channel *channel = &schema.channels[data[0] % schema.count];
    struct series series = {0};
    struct columns_scratch scratch = {0};
    struct table table = {0};
    example_rows(&table, channel, 1);
    struct rows rows_before = table_rows(&table);
    const struct rows *base = data[0] > INT8_MAX && table.count > 0 ? &rows_before : NULL;
    if (columns_decode(&series, channel, base, data[1] + 1U, data + PREFIX_SIZE, size - PREFIX_SIZE,
                       MOST_BYTES, &scratch)) {
        for (size_t i = 0; i < series_length(&series); i++) {
            struct rows rows = series_rows(&series, channel, series_entries(&series)[i].frame);
            print_rows(channel, &rows);
        }
        require_round_trip(&series, channel, base, &scratch);
    }

    table_free(&table);
    columns_scratch_free(&scratch);
    series_free(&series);
    schema_free(&schema);
}
