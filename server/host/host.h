/* Runs one game in this process: it gives the game its services, and turns what the game publishes
 * into packed rows. It does no input or output. A frame goes:
 *
 *     host_begin_frame, host_set_rows for each input that is given, host_settle_inputs,
 *     host_pilot (in a session with the pilot on), host_step
 */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "core/rows.h"
#include "description.h"
#include "layout.h"

/* The value of a setting, already checked. */
struct host_setting {
    char *text;
    double number;
    bool has_file;
    struct buffer file;
};

/* The host borrows all of these. */
struct host_setup {
    const rtk_game *game;
    const struct description *description;
    const struct host_setting *settings; /* one for each of the description's */
    uint64_t seed;
    bool pilot;
};

/* Indexes of channels of one kind. With these, a frame costs nothing for unchanged channels. */
struct channel_list {
    uint32_t count;
    uint16_t items[MAX_CHANNELS];
};

/* What callers may read. */
struct host_state {
    void *game;           /* NULL for a game that has run() */
    void *resumes_at;     /* in such a game, the code after the yield() that it waits in */
    struct schema schema; /* with no channels if the game declared none that are sound */
    struct frame frame;
    struct channel_list fresh[CHANNEL_KINDS]; /* those whose rows in the frame are */
    struct texts depends;                     /* "name version" */

    enum end end;         /* END_NONE, END_FINISHED or END_FAILED */
    struct error failure; /* VERDICT_FAILED, or VERDICT_ERROR for a bad declaration */
};

struct host;

/* Creates the game, which makes frame 0. Never NULL: see how it ended. */
struct host *host_open(const struct host_setup *setup);
void host_close(struct host *host);

/* The host that a game's callback was given. */
static inline struct host *host_of(rtk_host *services)
{
    return (struct host *)services;
}

const struct host_state *host_state(const struct host *host);

/* The layout of a declared channel in the game's own structs. */
const struct layout *host_layout(const struct host *host, uint32_t channel);

void host_begin_frame(struct host *host);

/* Gives this frame's rows of an input or an override. The table gets some other memory in return.
 */
void host_set_rows(struct host *host, uint32_t channel, struct table *table);

/* Makes what was given part of the frame. Unless the pilot drives, those are its inputs. */
void host_settle_inputs(struct host *host);

/* If it drives, the inputs become what it proposed, with the overrides applied. */
void host_pilot(struct host *host, bool drives);

/* Completes the frame. If the pilot has failed, step() is not called. */
void host_step(struct host *host);

/* Replaces what is in the buffer with a snapshot; with nothing, if the game gives none here. */
void host_save(struct host *host, struct buffer *snapshot);

/* Goes to the state after a frame. The rows that were held then are given first, with
 * host_set_rows(), for every held channel. After false, the game is of no further use. */
bool host_load(struct host *host, uint64_t frame, const void *snapshot, size_t size);

#endif
