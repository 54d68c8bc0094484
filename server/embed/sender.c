#include "sender.h"

#include <dlfcn.h>
#include <link.h>

#include "crash_handler.h"
#include "session/build_id.h"
#include "stream.h"
#include "writer_process.h"

#define OWN_PROGRAM "/proc/self/exe"

/* The file that holds the game's code. If that is its module, retick can use the keyframes. */
static const char *file_of(const rtk_game *game)
{
    Dl_info info;
    struct link_map *object = NULL;
    dladdr1(game->run ? (void *)game->run : (void *)game->step, &info, (void **)&object,
            RTLD_DL_LINKMAP);
    return object && object->l_name[0] ? object->l_name : OWN_PROGRAM;
}

static void describe(struct header *header, const rtk_game *game, const struct settings *settings,
                     const struct host_state *state)
{
    header->game = copy_text(settings->description->name);
    header->platform = copy_text(PLATFORM);
    header->build = build_id_add_file(0, file_of(game));
    header->embedding =
        strcmp(file_of(game), OWN_PROGRAM) == 0 ? EMBEDDED_PROGRAM : EMBEDDED_MODULE;
    for (size_t i = 0; i < state->depends.count; i++)
        header->build = build_id_add_text(header->build, state->depends.items[i]);
    settings_record(settings, header);
    schema_copy(&header->schema, &state->schema, false);
}

bool sender_open(struct sender *sender, const rtk_session_options *options, const rtk_game *game,
                 const struct settings *settings, const struct host *host, struct error *error)
{
    const struct host_state *state = host_state(host);
    struct header header = {.seed = options->seed};
    describe(&header, game, settings, state);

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
    *sender =
        (struct sender){true, socket, .keyframe_interval = options->lean ? 0 : options->keyframes};
    return true;
}

static void add_message(struct sender *sender, enum message_kind kind, uint32_t count,
                        const void *data, size_t size)
{
    struct message message = {.kind = kind, .count = count, .size = size};
    buffer_add(&sender->outbox, &message, sizeof message);
    buffer_add(&sender->outbox, data, size);
}

static void add_fresh_rows(struct sender *sender, const struct host_state *state,
                           enum channel_kind kind)
{
    for (uint32_t i = 0; i < state->schema.count; i++) {
        const struct channel *channel = &state->schema.channels[i];
        const struct rows *rows = &state->frame.channels[i];
        if (channel->kind != kind || !rows->fresh)
            continue;

        struct message message = rows_message(channel, rows);
        buffer_add(&sender->outbox, &message, sizeof message);
        buffer_add(&sender->outbox, rows->data, rows_size(channel, rows));
        buffer_add(&sender->outbox, rows->blob, rows->blob_size);
    }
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

void sender_begin_frame(struct sender *sender, const struct host *host)
{
    if (!sender->open)
        return;

    add_fresh_rows(sender, host_state(host), CHANNEL_INPUT);
    add_message(sender, MESSAGE_STEP, 0, NULL, 0);
    send_outbox(sender); /* if this fails, so does the next */
}

static void add_keyframe(struct sender *sender, struct host *host)
{
    const struct host_state *state = host_state(host);
    uint64_t interval = sender->keyframe_interval;
    if (!interval || state->frame.number % interval != 0 || state->end != END_NONE)
        return;

    host_save(host, &sender->snapshot);
    add_message(sender, MESSAGE_SNAPSHOT, 0, sender->snapshot.data, sender->snapshot.size);
}

bool sender_end_frame(struct sender *sender, struct host *host, struct error *error)
{
    if (!sender->open)
        return true;

    const struct host_state *state = host_state(host);
    const char *failure = state->end == END_FAILED ? state->failure.message : "";
    add_fresh_rows(sender, state, CHANNEL_OUTPUT);
    add_keyframe(sender, host);
    add_message(sender, MESSAGE_FRAME, state->end, failure, strlen(failure));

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
    buffer_free(&sender->outbox);
    buffer_free(&sender->snapshot);
    *error = sender->failure;
    return !sender->failed;
}
