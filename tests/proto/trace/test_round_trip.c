#include <retick/random.h>

#include "sample.h"
#include "test.h"

#define LAST 1300

TEST(frames_come_back_as_written_in_any_order)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct sample sample;
        struct error error;
        sample_write(&sample, seed, 2 + 4 * (uint32_t)seed, LAST);
        struct trace *trace = trace_open(sample.path, &error);
        ck_assert(trace && trace->whole && trace->end == END_FINISHED && trace->last_frame == LAST);

        struct cursor *cursor = cursor_open(trace);
        rtk_random random = rtk_random_seed(seed, 1);
        for (uint64_t i = 0; i <= LAST + 40; i++) {
            uint64_t frame = i <= LAST ? i : rtk_random_below(&random, LAST + 1);
            EXPECT(sample_matches(&sample, cursor, frame, &error), "frame %d: %s", (int)frame,
                   error.message);
        }
        ck_assert(!sample_matches(&sample, cursor, LAST + 1, &error));

        cursor_close(cursor);
        trace_close(trace);
        sample_free(&sample);
    }
}

TEST(held_rows_that_are_published_every_frame_are_stored_when_they_change)
{
    struct sample sample;
    struct error error;
    sample_write(&sample, 0, 1, LAST);
    struct trace *trace = trace_open(sample.path, &error);
    struct cursor *cursor = cursor_open(trace);

    uint64_t entries = 0;
    for (size_t i = 0; i < trace->index.chunks.count; i++) {
        ck_assert(cursor_seek(cursor, trace->index.chunks.items[i].number, &error));
        entries += cursor_part(cursor, &trace->header.schema.channels[SAMPLE_WALL])->entries;
    }
    ck_assert_uint_eq(entries, 4); /* frames 0, 400, 800 and 1200 */

    cursor_close(cursor);
    trace_close(trace);
    sample_free(&sample);
}
