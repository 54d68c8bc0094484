#include "session.h"

#include <assert.h>

#include "build_id.h"
#include "os/processes.h"
#include "pack/unpack.h"
#include "replies.h"
#include "text/schema_writer.h"
#include "trace/format.h"

/* How far ahead of the game its inputs are sent. */
enum {
    FRAMES_AHEAD = 1024,
    BACKLOG_BYTES = 1 << 20,
};

/* Waits for a message other than rows. A refusal is a failure, with the worker's reason. */
static bool await(struct session *session, struct message *message, struct error *error)
{
    enum reply reply;
    link_expect(&session->link, session->timeout * SETUP_PATIENCE);
    while ((reply = replies_poll(session, message, error)) == REPLY_NONE)
        link_wait(&session->link);
    link_expect(&session->link, 0);

    if (reply == REPLY_BROKEN || message->kind != MESSAGE_REFUSAL)
        return reply == REPLY_MESSAGE;
    error_set(error, message->count == VERDICT_FAILED ? VERDICT_FAILED : VERDICT_ERROR, "%s",
              buffer_text(&session->payload));
    output_explain(session->link.process.output, error);
    return false;
}

static bool require_kind(struct session *session, const struct message *message,
                         enum message_kind kind, struct error *error)
{
    if (message->kind != kind)
        replies_reject(session, error);
    return message->kind == kind;
}

static struct payload payload_of(const struct session *session)
{
    return (struct payload){session->payload.data, session->payload.size, false};
}

static bool greet(struct session *session, struct error *error)
{
    struct message message;
    if (!await(session, &message, error) || !require_kind(session, &message, MESSAGE_HELLO, error))
        return false;

    struct payload payload = payload_of(session);
    session->header.platform = wire_get_text(&payload);
    if (!session->header.platform)
        session->header.platform = copy_text("unknown");
    return wire_get_description(&payload, &session->description, error);
}

struct session *session_open(const struct launch *launch, struct error *error)
{
    struct session *session = allocate(1, sizeof *session);
    session->timeout = launch->timeout;
    if (!link_open(&session->link, launch, error)) {
        free(session);
        return NULL;
    }
    session->link.process.wire->rounding = launch->rounding;
    if (greet(session, error))
        return session;

    if (atomic_load(&session->link.process.wire->activity) != ACTIVITY_STARTING) {
        error->verdict = VERDICT_ERROR;
        error->no_module = true;
    }
    session_close(session);
    return NULL;
}

static void send_whole(struct session *session, enum message_kind kind, uint32_t count,
                       const void *data, size_t size)
{
    link_send(&session->link, (struct message){.kind = kind, .count = count, .size = size});
    link_send_bytes(&session->link, data, size);
}

static void send_settings(struct session *session, const struct settings *settings)
{
    struct buffer payload = {0};
    for (uint32_t i = 0; i < session->description.setting_count; i++) {
        const struct host_setting *value = &settings->values[i];
        payload.size = 0;
        wire_put_real(&payload, value->number);
        wire_put_text(&payload, value->text);
        send_whole(session, MESSAGE_SETTING, 0, payload.data, payload.size);
        if (value->has_file)
            send_whole(session, MESSAGE_FILE, 0, value->file.data, value->file.size);
    }
    buffer_free(&payload);
}

static bool read_schema(struct schema *schema, const struct buffer *payload, bool pilot,
                        struct error *error)
{
    size_t length;
    msgpack_object map;
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    struct unpack_limits limits = {MAX_RECORD_BYTES, MAX_RECORD_ITEMS};
    bool unpacked =
        zone && unpack_measure(payload->data, payload->size, limits, &length) == MEASURE_WHOLE &&
        unpack_measured(payload->data, length, zone, &map);
    bool read = unpacked ? schema_unpack(schema, &map, pilot, error)
                         : fail(error, "the game's schema is garbled, or too large for a trace");
    msgpack_zone_free(zone);
    return read;
}

static bool declares(const struct buffer *payload, const struct schema *schema)
{
    struct buffer packed = {0};
    buffer_reserve(&packed, payload->size);
    pack_declaration(&packed, schema);
    bool same =
        packed.size == payload->size && memcmp(packed.data, payload->data, packed.size) == 0;
    buffer_free(&packed);
    return same;
}

static bool receive_schema(struct session *session, bool pilot, struct error *error)
{
    struct header *header = &session->header;
    struct message message;
    header->build = session->code_id;
    for (;;) {
        if (!await(session, &message, error))
            return false;
        if (message.kind == MESSAGE_CODE)
            header->build = session->code_id =
                build_id_add_block(session->code_id, session->payload.data, session->payload.size);
        else if (message.kind == MESSAGE_DEPENDS)
            header->build = build_id_add_text(header->build, buffer_text(&session->payload));
        else
            break;
    }

    if (!require_kind(session, &message, MESSAGE_SCHEMA, error))
        return false;
    if (session->likely_schema && declares(&session->payload, session->likely_schema))
        schema_copy(&header->schema, session->likely_schema, pilot);
    else if (!read_schema(&header->schema, &session->payload, pilot, error))
        return false;

    replies_open(session);
    return true;
}

bool session_create(struct session *session, uint64_t seed, struct settings *settings, bool pilot,
                    struct error *error)
{
    assert(!session->inboxes && settings->description == &session->description);
    if (pilot && !session->description.has_pilot)
        return fail(error, "%s has no pilot", session->description.name);
    if (!settings_complete(settings, error))
        return false;

    session->header.game = copy_text(session->description.name);
    session->header.seed = seed;
    settings_record(settings, &session->header);
    send_settings(session, settings);
    send_whole(session, MESSAGE_CREATE, pilot, &seed, sizeof seed);

    struct message message;
    if (!receive_schema(session, pilot, error) || !await(session, &message, error) ||
        !require_kind(session, &message, MESSAGE_FRAME, error))
        return false;

    replies_commit_frame(session);
    session->header.chained = frames_are_large(&session->header.schema, &session->frame);
    session->end = message.count == END_FINISHED ? END_FINISHED : END_NONE;
    return true;
}

static void send_rows(struct session *session, const struct channel *channel,
                      const struct rows *rows)
{
    link_send(&session->link, rows_message(channel, rows));
    link_send_bytes(&session->link, rows->data, rows_size(channel, rows));
    link_send_bytes(&session->link, rows->blob, rows->blob_size);
}

void session_reload(struct session *session, const struct buffer *snapshot)
{
    assert(frames_in_flight(session) == 0);
    link_send(&session->link,
              (struct message){.kind = MESSAGE_LOAD, .size = snapshot->size + sizeof(uint64_t)});
    link_send_bytes(&session->link, snapshot->data, snapshot->size);
    link_send_bytes(&session->link, &session->frame.number, sizeof(uint64_t));
}

bool session_can_rewind(const struct session *session)
{
    return (session->description.flags & RTK_REWINDS) && !end_is_fault(session->end) &&
           frames_in_flight(session) == 0;
}

/* Frames that were asked for past the game's end left their tickets unclaimed. */
static void forget_end(struct session *session)
{
    atomic_store(&session->link.process.wire->ticket, session->ticket);
    session->last_given = 0;
    session->end = END_NONE;
}

bool session_restore(struct session *session, const struct frame *frame,
                     const struct buffer *snapshot)
{
    assert(session->inboxes);
    const struct schema *schema = &session->header.schema;
    for (uint32_t i = 0; i < schema->count; i++) {
        /* Outputs may be large. Inputs may have been sent for frames that never came. */
        const struct channel *channel = &schema->channels[i];
        if (channel->held && (channel->kind != CHANNEL_OUTPUT ||
                              !rows_equal(channel, &session->rows[i], &frame->channels[i])))
            send_rows(session, channel, &frame->channels[i]);
    }
    replies_set_frame(session, frame);
    session->submitted = session->frame.number = frame->number;
    forget_end(session);

    session_reload(session, snapshot);

    struct message message;
    return await(session, &message, &session->fault) && message.kind == MESSAGE_LOADED &&
           message.count;
}

void session_submit(struct session *session, const struct rows *given, bool pilot_drives)
{
    if (session->submitted++ == session->frame.number)
        link_expect(&session->link, session->timeout);

    link_send(&session->link, (struct message){.kind = MESSAGE_BEGIN, .count = session->ticket++});
    const struct schema *schema = &session->header.schema;
    for (uint32_t i = 0, count = given ? schema->count : 0; i < count; i++) {
        if (!given[i].fresh)
            continue;

        enum channel_kind kind = schema->channels[i].kind;
        if (kind == CHANNEL_OVERRIDE || (kind == CHANNEL_INPUT && !pilot_drives)) {
            send_rows(session, &schema->channels[i], &given[i]);
            session->last_given = session->submitted;
        }
    }

    uint64_t interval = session->header.keyframe_interval;
    uint32_t flags = pilot_drives ? STEP_PILOT_DRIVES : 0;
    if (interval && session->description.has_snapshots && session->submitted % interval == 0)
        flags |= STEP_SAVE;
    link_send(&session->link, (struct message){.kind = MESSAGE_STEP, .count = flags});
}

void session_withdraw(struct session *session)
{
    if (session->frame.number < session->last_given)
        return;

    uint32_t unclaimed = atomic_exchange(&session->link.process.wire->ticket, session->ticket);
    uint32_t withdrawn = session->ticket - unclaimed;
    if (withdrawn <= session->submitted - session->frame.number)
        session->submitted -= withdrawn;
    if (session->submitted == session->frame.number)
        session->link.patience = 0;
}

static enum end end_of_frame(struct session *session, const struct message *message)
{
    if (message->kind == MESSAGE_LOADED) {
        session->reload_refused = true;
        error_set(&session->fault, VERDICT_FAILED, "load() refused a snapshot");
        return END_FAILED;
    }

    bool sound = message->kind == MESSAGE_FRAME &&
                 (message->count == END_NONE || message->count == END_FINISHED ||
                  message->count == END_FAILED);
    if (!sound) {
        replies_reject(session, &session->fault);
        return END_CRASHED;
    }

    if (message->count == END_FAILED) {
        error_set(&session->fault, VERDICT_FAILED, "%s", buffer_text(&session->payload));
        output_explain(session->link.process.output, &session->fault);
    }
    return (enum end)message->count;
}

bool session_poll(struct session *session)
{
    if (session->end != END_NONE || session->submitted == session->frame.number)
        return false;

    struct message message;
    enum reply reply = replies_poll(session, &message, &session->fault);
    if (reply == REPLY_MESSAGE && message.kind == MESSAGE_LOADED && message.count)
        reply = replies_poll(session, &message, &session->fault);
    if (reply == REPLY_NONE)
        return false;

    if (reply == REPLY_MESSAGE)
        session->end = end_of_frame(session, &message);
    else
        session->end = session->fault.verdict == VERDICT_HUNG ? END_HUNG : END_CRASHED;

    replies_commit_frame(session);
    if (++session->frame.number == session->submitted || session->end != END_NONE)
        session->link.patience = 0;
    return true;
}

bool session_send_ahead(struct session *session, const struct feed *feed, struct error *error)
{
    while (session->submitted < feed->last_frame &&
           session->submitted - session->frame.number < FRAMES_AHEAD &&
           link_backlog(&session->link) < BACKLOG_BYTES) {
        const struct rows *given = NULL;
        if (!feed->inputs(feed->context, session->submitted + 1, &given, error))
            return false;
        session_submit(session, given, feed->pilot_drives);
    }
    link_flush(&session->link);
    return true;
}

enum progress session_next(struct session *session, const struct feed *feed, struct error *error)
{
    if (session->end != END_NONE || session->frame.number >= feed->last_frame)
        return PROGRESS_DONE;

    bool running_low = session->submitted < feed->last_frame &&
                       session->submitted - session->frame.number <= FRAMES_AHEAD * 3 / 4;
    if (running_low && !session_send_ahead(session, feed, error))
        return PROGRESS_ERROR;

    if (session_poll(session))
        return PROGRESS_FRAME;
    link_wait(&session->link);
    return session_poll(session) ? PROGRESS_FRAME : PROGRESS_WAITING;
}

static bool fork_worker(struct session *session, struct session *clone, struct error *error)
{
    struct message message;
    orphans_begin_adopting();
    link_send(&session->link, (struct message){.kind = MESSAGE_CLONE});
    bool forked =
        await(session, &message, error) && require_kind(session, &message, MESSAGE_CLONED, error);
    orphans_end_adopting();

    return forked && (process_adopt(&clone->link.process, session->link.process.wire->clone_id) ||
                      fail(error, "the runner keeps the new process from us"));
}

static void copy_state(struct session *clone, const struct session *session)
{
    description_copy(&clone->description, &session->description);
    header_copy(&clone->header, &session->header);
    replies_open(clone);
    replies_set_frame(clone, &session->frame);
    for (uint32_t i = 0; i < session->header.schema.count; i++)
        clone->rows[i].fresh = session->rows[i].fresh;
    buffer_add(&clone->snapshot, session->snapshot.data, session->snapshot.size);

    clone->submitted = clone->frame.number = session->frame.number;
    clone->last_given = session->last_given;
    clone->end = session->end;
    clone->fault = session->fault;
    clone->code_id = session->code_id;
    clone->timeout = session->timeout;
}

struct session *session_clone(struct session *session, struct error *error)
{
    assert(session->inboxes && frames_in_flight(session) == 0);
    struct session *clone = allocate(1, sizeof *clone);

    link_attend(&session->link);
    bool prepared = session_is_alive(session)
                        ? link_prepare_clone(&clone->link, &session->link, error)
                        : fail(error, "its worker has ended");
    if (prepared && fork_worker(session, clone, error)) {
        copy_state(clone, session);
        return clone;
    }

    if (prepared)
        link_close(&clone->link);
    free(clone);
    error_set(error, VERDICT_ERROR, "%s cannot be cloned: %s", session->description.name,
              error->message);
    return NULL;
}

static void forget_game(struct session *session)
{
    replies_close(session);
    header_free(&session->header);
}

void session_reset(struct session *session)
{
    assert(!(session->description.flags & RTK_ONE_SESSION));
    char *platform = copy_text(session->header.platform);

    forget_end(session);
    link_send(&session->link, (struct message){.kind = MESSAGE_RESET});
    forget_game(session);

    session->header = (struct header){.platform = platform};
    session->frame = (struct frame){0};
    session->submitted = 0;
}

bool session_quit(struct session *session, struct error *error)
{
    if (frames_in_flight(session) > 0 || !session_is_alive(session))
        return true;
    return link_quit(&session->link, session->timeout * SETUP_PATIENCE, error);
}

void session_break(struct session *session)
{
    link_send(&session->link, (struct message){.kind = MESSAGE_BREAK});
}

void session_dismiss(struct session *session)
{
    link_quit(&session->link, 0, &(struct error){0});
}

void session_close(struct session *session)
{
    if (!session)
        return;

    link_close(&session->link);
    forget_game(session);
    description_free(&session->description);
    buffer_free(&session->snapshot);
    buffer_free(&session->partial_head);
    buffer_free(&session->payload);
    buffer_free(&session->incoming_snapshot);
    free(session);
}
