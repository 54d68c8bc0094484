#include "sample.h"

#include <retick/random.h>
#include <unistd.h>

#include "core/declaration.h"
#include "core/value.h"
#include "test.h"
#include "trace/writer.h"

#define WALLS_LAST 400

static void declare(struct header *header)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};
    struct declaration all = {0};
    declaration_add_channel(&all, (rtk_channel){.name = "body", .max_rows = 1000});
    declaration_add_field(&all, (rtk_field){.name = "id", .type = RTK_I32, .role = RTK_KEY}, 1);
    for (uint32_t type = RTK_BOOL; type <= RTK_TEXT; type++)
        declaration_add_field(&all, (rtk_field){.name = names[type - 1], .type = type},
                              1 + type % 2);

    declaration_add_channel(&all, (rtk_channel){.name = "event", .max_rows = 3});
    declaration_add_field(&all, (rtk_field){.name = "packet", .type = RTK_BYTES}, 1);
    declaration_add_channel(&all, (rtk_channel){.name = "wall", .max_rows = 3, .flags = RTK_HELD});
    declaration_add_field(&all, (rtk_field){.name = "height", .type = RTK_U64}, 1);

    struct error error;
    *header = (struct header){.game = copy_text("sample"), .platform = copy_text("any")};
    ck_assert(schema_build(&header->schema, 60, all.channels, all.count, false, &error));
    declaration_free(&all);
}

/* Some bytes stand still, some count up, and some are noise. */
static void make_bodies(struct sample *sample, rtk_random *random, uint64_t frame)
{
    const struct channel *channel = &sample->header.schema.channels[SAMPLE_BODY];
    for (int32_t id = -2; id < (int32_t)sample->bodies - 2; id++) {
        if (rtk_random_below(random, 8) == 0)
            continue;

        uint8_t *row = table_add_zeroed(&sample->tables[SAMPLE_BODY], channel);
        for (uint32_t at = 0; at < channel->row_size; at++) {
            uint64_t kinds[] = {at, frame * at + (uint64_t)id, frame * frame,
                                rtk_random_bits(random)};
            row[at] = (uint8_t)kinds[(at / 3 + sample->seed) % (sample->bodies > 1 ? 4 : 3)];
        }
        memcpy(row, &id, sizeof id);
    }
}

static void make_frame(struct sample *sample, uint64_t frame)
{
    const struct channel *channels = sample->header.schema.channels;
    rtk_random random = rtk_random_seed(sample->seed, frame);
    for (int i = 0; i < SAMPLE_CHANNELS; i++)
        table_clear(&sample->tables[i]);
    make_bodies(sample, &random, frame);

    struct table *events = &sample->tables[SAMPLE_EVENT];
    for (uint32_t left = frame % 5 ? 0 : rtk_random_below(&random, 4); left > 0; left--)
        table_put_bytes(events, channels[SAMPLE_EVENT].fields,
                        table_add_zeroed(events, &channels[SAMPLE_EVENT]), "packet",
                        rtk_random_below(&random, 7));

    for (uint64_t era = frame / WALLS_LAST, left = (era + 2) % 3; left > 0; left--)
        memcpy(table_add_zeroed(&sample->tables[SAMPLE_WALL], &channels[SAMPLE_WALL]), &era,
               sizeof era);

    for (int i = 0; i < SAMPLE_CHANNELS; i++) {
        sample->rows[i] = table_rows(&sample->tables[i]);
        sample->rows[i].fresh = true;
    }
}

void sample_write(struct sample *sample, uint64_t seed, uint32_t bodies, uint64_t last)
{
    *sample = (struct sample){.seed = seed, .bodies = bodies, .path = "/tmp/retick-test-XXXXXX"};
    close(mkstemp(sample->path));
    declare(&sample->header);

    struct error error;
    struct writer *writer = writer_open(sample->path, true, &sample->header, &error);
    ck_assert(writer && writer_publish(writer, &error));
    for (uint64_t frame = 0; frame <= last; frame++) {
        make_frame(sample, frame);
        bool written = writer_add_frame(writer, &(struct frame){frame, sample->rows}, &error);
        if (frame % 333 == 7)
            written = written && writer_flush(writer, &error) &&
                      writer_add_keyframe(writer, frame, "state", 5, &error);
        EXPECT(written, "%s", error.message);
    }
    ck_assert(writer_end(writer, END_FINISHED, NULL, &error));
    writer_close(writer);
}

bool sample_matches(struct sample *sample, struct cursor *cursor, uint64_t frame,
                    struct error *error)
{
    struct frame read;
    if (!cursor_frame(cursor, frame, &read, error))
        return false;

    make_frame(sample, frame);
    for (int i = 0; i < SAMPLE_CHANNELS; i++) {
        const struct channel *channel = &sample->header.schema.channels[i];
        if (!rows_equal(channel, &read.channels[i], &sample->rows[i]))
            return fail_as(error, VERDICT_DIVERGED, "%s differs", channel->name);
    }
    return true;
}

void sample_free(struct sample *sample)
{
    unlink(sample->path);
    header_free(&sample->header);
    for (int i = 0; i < SAMPLE_CHANNELS; i++)
        table_free(&sample->tables[i]);
}
