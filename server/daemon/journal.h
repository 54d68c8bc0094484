/* Carries a session's frames from the loop to its trace. The loop only copies them: a task
 * compresses and writes one batch while the next fills. */
#ifndef DAEMON_JOURNAL_H
#define DAEMON_JOURNAL_H

#include <uv.h>

#include "playback/live_session.h"

struct journal;

/* It borrows the recording, whose recorder it alone uses from now on. The present frame must be in
 * the file already. `on_progress` is called after each batch. */
struct journal *journal_open(uv_loop_t *loop, struct live_session *live,
                             void (*on_progress)(void *context), void *context);

/* Only once it is over. */
void journal_close(struct journal *journal);

/* Takes the session's present frame. While it is full, the game must wait for the disk. */
void journal_add(struct journal *journal);
bool journal_is_full(const struct journal *journal);

/* Whether that frame is in the file. If not, it soon will be, unless writing fails. */
bool journal_reach(struct journal *journal, uint64_t frame);

/* Gets each frame into the file within a second. Call it several times a second, for as long as it
 * returns true. */
bool journal_tick(struct journal *journal);

/* Has the trace completed, with the session's end. No frame may follow. */
void journal_end(struct journal *journal);

/* Whether the trace is complete, or has failed. */
bool journal_is_over(const struct journal *journal);

/* Why the trace could not be written, or NULL. */
const struct error *journal_failure(const struct journal *journal);

#endif
