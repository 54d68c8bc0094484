#include "sender.h"

#include <dlfcn.h>
#include <link.h>

#include "crash_handler.h"
#include "session/build_id.h"
#include "stream.h"
#include "writer_process.h"

/* The file that holds the game's code. If that is its module, retick can use the keyframes. */
static const char *file_of(const rtk_game *game)
{
    Dl_info info;
    struct link_map *object = NULL;
    dladdr1((void *)game->step, &info, (void **)&object, RTLD_DL_LINKMAP);
    return object && object->l_name[0] ? object->l_name : "/proc/self/exe";
}

static void describe(struct header *header, const rtk_game *game, const struct settings *settings,
                     const struct host_state *state)
{
    header->game = copy_text(settings->description->name);
    header->platform = copy_text(PLATFORM);
    header->build = build_id_add_file(0, file_of(game));
    for (size_t i = 0; i < state->depends.count; i++)
        header->build = build_id_add_text(header->build, state->depends.items[i]);
    settings_record(settings, header);
    schema_copy(&header->schema, &state->schema, false);
}

bool dictation_open(struct dictation *dictation, const rtk_session_options *options,
                    const rtk_game *game, const struct settings *settings, const struct host *host,
                    struct error *error)
{
    const struct host_state *state = host_state(host);
    struct header header = {.seed = options->seed};
    describe(&header, game, settings, state);

    struct commission commission = {
        .destination = {options->trace, options->replace, options->lean, options->keyframes},
        .header = &header,
        .settings = settings,
        .first_frame = &state->frame,
        .end = state->end,
    };
    int socket = scribe_start(&commission, error);
    header_free(&header);
    if (socket < 0)
        return false;

    last_words_watch(socket);
    *dictation = (struct dictation){true, socket,
                                    .keyframe_interval = options->lean ? 0 : options->keyframes};
    return true;
}

static void add_message(struct dictation *dictation, enum message_kind kind, uint32_t count,
                        const void *data, size_t size)
{
    struct message message = {.kind = kind, .count = count, .size = size};
    buffer_add(&dictation->outbox, &message, sizeof message);
    buffer_add(&dictation->outbox, data, size);
}

static void add_fresh_rows(struct dictation *dictation, const struct host_state *state,
                           enum channel_kind kind)
{
    for (uint32_t i = 0; i < state->schema.count; i++) {
        const struct channel *channel = &state->schema.channels[i];
        const struct rows *rows = &state->frame.channels[i];
        if (channel->kind != kind || !rows->fresh)
            continue;

        struct message message = rows_message(channel, rows);
        buffer_add(&dictation->outbox, &message, sizeof message);
        buffer_add(&dictation->outbox, rows->data, rows_size(channel, rows));
        buffer_add(&dictation->outbox, rows->blob, rows->blob_size);
    }
}

static bool send_outbox(struct dictation *dictation)
{
    bool sent = stream_send(dictation->socket, dictation->outbox.data, dictation->outbox.size);
    dictation->outbox.size = 0;
    return sent;
}

static void hang_up(struct dictation *dictation)
{
    last_words_forget(dictation->socket);
    dictation->failed = !scribe_finish(dictation->socket, &dictation->failure);
    dictation->open = false;
}

void dictation_begin_frame(struct dictation *dictation, const struct host *host)
{
    if (!dictation->open)
        return;

    add_fresh_rows(dictation, host_state(host), CHANNEL_INPUT);
    add_message(dictation, MESSAGE_STEP, 0, NULL, 0);
    send_outbox(dictation); /* if this fails, so does the next */
}

static void add_keyframe(struct dictation *dictation, struct host *host)
{
    const struct host_state *state = host_state(host);
    uint64_t interval = dictation->keyframe_interval;
    if (!interval || state->frame.number % interval != 0 || state->end != END_NONE)
        return;

    host_save(host, &dictation->snapshot);
    add_message(dictation, MESSAGE_SNAPSHOT, 0, dictation->snapshot.data, dictation->snapshot.size);
}

bool dictation_end_frame(struct dictation *dictation, struct host *host, struct error *error)
{
    if (!dictation->open)
        return true;

    const struct host_state *state = host_state(host);
    const char *failure = state->end == END_FAILED ? state->failure.message : "";
    add_fresh_rows(dictation, state, CHANNEL_OUTPUT);
    add_keyframe(dictation, host);
    add_message(dictation, MESSAGE_FRAME, state->end, failure, strlen(failure));

    if (!send_outbox(dictation) || state->end != END_NONE)
        hang_up(dictation);
    if (dictation->failed)
        *error = dictation->failure;
    return !dictation->failed;
}

bool dictation_close(struct dictation *dictation, struct error *error)
{
    if (dictation->open)
        hang_up(dictation);
    buffer_free(&dictation->outbox);
    buffer_free(&dictation->snapshot);
    *error = dictation->failure;
    return !dictation->failed;
}
