#include <fcntl.h>
#include <unistd.h>

#include "sample.h"
#include "test.h"

#define LAST 20
#define FIRST_CHUNK_LAST 7

/* Reads all that there is of a trace, as verify does. A frame that is read must be right. */
static enum verdict judge(struct sample *sample, uint64_t *last_frame)
{
    struct error error = {0};
    struct trace *trace = trace_open(sample->path, &error);
    if (!trace)
        return error.verdict;

    struct cursor *cursor = cursor_open(trace);
    bool sound = trace_check_keyframes(trace, &error);
    for (uint64_t frame = 0; sound && frame <= trace->last_frame; frame++)
        sound = sample_matches(sample, cursor, frame, &error);
    if (sound)
        error.verdict = trace->whole ? VERDICT_MATCH : trace->flaw.verdict;

    *last_frame = trace->last_frame;
    cursor_close(cursor);
    trace_close(trace);
    return error.verdict;
}

TEST(a_trace_cut_at_any_byte_is_truncated_and_keeps_its_whole_chunks)
{
    struct sample sample;
    sample_write(&sample, 1, 1, LAST);
    int file = open(sample.path, O_RDWR);

    bool saw_last = false;
    bool saw_first_chunk = false;
    for (off_t size = lseek(file, 0, SEEK_END) - 1; size >= 0; size--) {
        uint64_t last = 0;
        EXPECT(ftruncate(file, size) == 0, "cannot cut");
        EXPECT(judge(&sample, &last) == VERDICT_TRUNCATED, "cut to %d bytes", (int)size);
        EXPECT(last == LAST || last == FIRST_CHUNK_LAST || last == 0, "last frame %d", (int)last);
        saw_last |= last == LAST;
        saw_first_chunk |= last == FIRST_CHUNK_LAST;
    }
    ck_assert(saw_last && saw_first_chunk);
    close(file);
    sample_free(&sample);
}

TEST(any_flipped_byte_is_damage_or_is_harmless)
{
    static const uint8_t flips[] = {0x01, 0xff};
    struct sample sample;
    sample_write(&sample, 2, 1, LAST);
    int file = open(sample.path, O_RDWR);
    off_t size = lseek(file, 0, SEEK_END);

    int damaged = 0;
    for (off_t at = 0; at < size; at++) {
        uint8_t original;
        EXPECT(pread(file, &original, 1, at) == 1, "cannot read");
        for (size_t i = 0; i < COUNT(flips); i++) {
            uint64_t last = 0;
            EXPECT(pwrite(file, &(uint8_t){original ^ flips[i]}, 1, at) == 1, "cannot write");
            enum verdict verdict = judge(&sample, &last);
            EXPECT(verdict == VERDICT_DAMAGED || (verdict == VERDICT_MATCH && last == LAST),
                   "byte %d of %d: %s", (int)at, (int)size, verdict_name(verdict));
            damaged += verdict == VERDICT_DAMAGED;
        }
        EXPECT(pwrite(file, &original, 1, at) == 1, "cannot write");
    }
    ck_assert_int_gt(damaged, size);
    close(file);
    sample_free(&sample);
}
