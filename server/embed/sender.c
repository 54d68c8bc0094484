#include "sender.h"

#include <assert.h>

#include "crash_handler.h"
#include "session/build_id.h"
#include "stream.h"
#include "wire/frame_codec.h"
#include "writer_process.h"

static void add_to_build(void *context, const void *block, size_t size)
{
    struct sender *sender = context;
    sender->code_id = build_id_add_block(sender->code_id, block, size);
}

void sender_read_code(struct sender *sender, const rtk_game *game)
{
    sender->code = (struct loaded_code){.take = add_to_build, .context = sender};
    sender->is_in_program =
        loaded_code_read_around(&sender->code, game->run ? (void *)game->run : (void *)game->step);
    sender->stepping = game->run ? ACTIVITY_RUN : ACTIVITY_STEP;
}

/* If the game's code is its module, the id is what a worker finds, and retick can use the
 * keyframes.
 */
static void describe(struct header *header, struct sender *sender, const struct settings *settings,
                     const struct host_state *state)
{
    loaded_code_read_new(&sender->code, -1);
    header->game = copy_text(settings->description->name);
    header->platform = copy_text(PLATFORM);
    header->build = sender->code_id;
    header->embedding = sender->is_in_program ? EMBEDDED_PROGRAM : EMBEDDED_MODULE;
    for (size_t i = 0; i < state->depends.count; i++)
        header->build = build_id_add_text(header->build, state->depends.items[i]);
    settings_record(settings, header);
    schema_copy(&header->schema, &state->schema, false);
    header->chained = frames_are_large(&state->schema, &state->frame);
}

bool sender_open(struct sender *sender, const rtk_session_options *options,
                 const struct settings *settings, const struct host *host, struct error *error)
{
    assert(!sender->open && sender->code.take);
    const struct host_state *state = host_state(host);
    struct header header = {.seed = options->seed};
    describe(&header, sender, settings, state);

    struct writer_setup setup = {
        .destination = {options->trace, options->replace, options->lean, options->keyframes,
                        options->digests},
        .header = &header,
        .settings = settings,
        .first_frame = &state->frame,
        .end = state->end,
    };
    int socket = writer_process_start(&setup, error);
    header_free(&header);
    if (socket < 0)
        return false;

    crash_handler_watch(socket);
    sender->open = true;
    sender->socket = socket;
    sender->keyframe_interval = options->lean ? 0 : options->keyframes;
    return true;
}

static bool send_outbox(struct sender *sender)
{
    bool sent = stream_send(sender->socket, sender->outbox.data, sender->outbox.size);
    sender->outbox.size = 0;
    return sent;
}

static void hang_up(struct sender *sender)
{
    crash_handler_forget(sender->socket);
    sender->failed = !writer_process_finish(sender->socket, &sender->failure);
    sender->open = false;
}

/* If this fails, so does the send at the end of the frame. */
static void announce(struct sender *sender, enum activity activity)
{
    message_add(&sender->outbox, MESSAGE_ACTIVITY, activity, NULL, 0);
    send_outbox(sender);
}

void sender_begin_frame(struct sender *sender, const struct host *host)
{
    if (!sender->open)
        return;

    const struct host_state *state = host_state(host);
    frame_add_rows(&sender->outbox, &state->schema, &state->frame, 1U << CHANNEL_INPUT);
    announce(sender, sender->stepping);
}

bool sender_end_frame(struct sender *sender, struct host *host, struct error *error)
{
    if (!sender->open)
        return true;

    const struct host_state *state = host_state(host);
    uint64_t interval = sender->keyframe_interval;
    sender->snapshot.size = 0;
    if (interval && state->frame.number % interval == 0 && state->end == END_NONE) {
        announce(sender, ACTIVITY_SAVE);
        host_save(host, &sender->snapshot);
    }

    frame_add_rows(&sender->outbox, &state->schema, &state->frame, 1U << CHANNEL_OUTPUT);
    frame_add_end(&sender->outbox, &sender->snapshot, state->end,
                  state->end == END_FAILED ? state->failure.message : "");
    if (!send_outbox(sender) || state->end != END_NONE)
        hang_up(sender);
    if (sender->failed)
        *error = sender->failure;
    return !sender->failed;
}

bool sender_close(struct sender *sender, struct error *error)
{
    if (sender->open)
        hang_up(sender);
    loaded_code_free(&sender->code);
    buffer_free(&sender->outbox);
    buffer_free(&sender->snapshot);
    *error = sender->failure;
    return !sender->failed;
}
