#include "journal.h"

#include <assert.h>

#include "memory_guard.h"
#include "os/clock.h"
#include "task.h"
#include "wire/frame_codec.h"

enum {
    BATCH_BYTES = 1 << 20,
    FULL_BYTES = 4 << 20,
};

/* As in recorder.c, less a little for the hand-over to another thread: a frame is written within a
 * second. */
#define LONGEST_WAIT 0.6

/* The task's, while there is one. */
struct batch {
    struct buffer entries;
    uint64_t last_frame;
    bool flushes;
    bool ends;

    struct frame_reader reader;
    uint64_t recorded; /* the last frame that has been */
    bool good;
    struct error error;
};

struct journal {
    uv_loop_t *loop;
    struct live_session *live;
    void (*on_progress)(void *context);
    void *context;

    struct buffer entries;
    size_t whole_size; /* of the entries, less one that memory ran out in */
    uint64_t added;    /* the last frame that it was given */
    uint64_t flushed;  /* the last that is, or is about to be, in the file */
    uint64_t written;  /* the last that is */
    double waiting;    /* since when there has been one after `flushed` */
    bool must_flush;
    bool must_end;

    bool busy;
    bool complete;
    bool failed;
    struct batch batch;
};

struct journal *journal_open(uv_loop_t *loop, struct live_session *live,
                             void (*on_progress)(void *context), void *context)
{
    const struct session *session = live->session;
    struct journal *journal = allocate(1, sizeof *journal);
    journal->loop = loop;
    journal->live = live;
    journal->on_progress = on_progress;
    journal->context = context;
    journal->added = journal->flushed = journal->written = session->frame.number;
    journal->batch.recorded = session->frame.number;
    frame_reader_open(&journal->batch.reader, &session->header.schema);
    return journal;
}

void journal_close(struct journal *journal)
{
    assert(!journal->busy);
    buffer_free(&journal->entries);
    buffer_free(&journal->batch.entries);
    frame_reader_close(&journal->batch.reader);
    free(journal);
}

static bool write_entry(struct journal *journal, struct payload *entries)
{
    struct batch *batch = &journal->batch;
    struct frame_reader *reader = &batch->reader;
    enum frame_reading reading = frame_read(reader, entries);
    assert(reading == FRAME_WHOLE);
    return recorder_add(&journal->live->recorder, &(struct frame){++batch->recorded, reader->rows},
                        &reader->snapshot, reader->end, &batch->error);
}

static void write_batch(void *context)
{
    struct journal *journal = context;
    struct batch *batch = &journal->batch;
    struct payload entries = {batch->entries.data, batch->entries.size, false};

    batch->good = true;
    while (batch->good && entries.left > 0)
        batch->good = write_entry(journal, &entries);

    if (batch->good && batch->ends)
        batch->good = live_session_end(journal->live, &batch->error);
    else if (batch->good && batch->flushes)
        batch->good = writer_flush(journal->live->recorder.writer, &batch->error);
}

static void write_batch_guarded(void *context)
{
    struct journal *journal = context;
    if (!memory_guarded(write_batch, journal))
        journal->batch.good =
            fail(&journal->batch.error, "the daemon had too little memory to write the trace");
}

static void hand_over(struct journal *journal);

static void on_written(void *context)
{
    struct journal *journal = context;
    struct batch *batch = &journal->batch;
    journal->busy = false;
    journal->failed = !batch->good;
    journal->complete = batch->good && batch->ends;
    if (batch->good && batch->flushes)
        journal->written = batch->last_frame;
    batch->entries.size = 0;

    /* A session that has come to rest need not keep the room that it took when flat out. */
    if (batch->flushes && journal->entries.size == 0 && batch->entries.capacity >= BATCH_BYTES) {
        buffer_free(&batch->entries);
        buffer_free(&journal->entries);
    }

    hand_over(journal);
    journal->on_progress(journal->context);
}

static void hand_over(struct journal *journal)
{
    bool flushes = journal->must_flush || journal->must_end;
    if (journal->busy || journal_is_over(journal) ||
        (!flushes && journal->entries.size < BATCH_BYTES))
        return;

    struct batch *batch = &journal->batch;
    struct buffer spare = batch->entries;
    batch->entries = journal->entries;
    batch->entries.size = journal->whole_size;
    journal->entries = spare;
    journal->whole_size = 0;
    batch->last_frame = journal->added;
    batch->flushes = flushes;
    batch->ends = journal->must_end;

    if (flushes)
        journal->flushed = journal->added;
    journal->must_flush = false;
    journal->busy = true;
    task_start(journal->loop, write_batch_guarded, on_written, journal);
}

void journal_add(struct journal *journal)
{
    const struct session *session = journal->live->session;
    const struct schema *schema = &session->header.schema;
    struct buffer *entries = &journal->entries;

    assert(!journal->must_end && session->frame.number == journal->added + 1);
    frame_add_rows(entries, schema, &session->frame, ALL_CHANNEL_KINDS);
    frame_add_end(entries, &session->snapshot, session->end, "");

    if (journal->added == journal->flushed)
        journal->waiting = clock_seconds();
    journal->added = session->frame.number;
    journal->whole_size = entries->size;
    journal->must_end = session->end != END_NONE;
    hand_over(journal);
}

bool journal_is_full(const struct journal *journal)
{
    return journal->entries.size >= FULL_BYTES;
}

bool journal_reach(struct journal *journal, uint64_t frame)
{
    if (frame > journal->flushed) {
        journal->must_flush = true;
        hand_over(journal);
    }
    return frame <= journal->written;
}

bool journal_tick(struct journal *journal)
{
    if (journal->added == journal->flushed || journal_is_over(journal))
        return false;
    if (clock_seconds() - journal->waiting >= LONGEST_WAIT)
        journal_reach(journal, journal->added);
    return true;
}

void journal_end(struct journal *journal)
{
    journal->must_end = true;
    hand_over(journal);
}

bool journal_is_over(const struct journal *journal)
{
    return journal->complete || journal->failed;
}

const struct error *journal_failure(const struct journal *journal)
{
    return journal->failed ? &journal->batch.error : NULL;
}
