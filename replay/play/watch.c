#include "watch.h"

#include <inttypes.h>
#include <math.h>

#include "os/clock.h"
#include "pack/pack.h"
#include "playback/source.h"
#include "rpc/connection.h"

#define LOOK_SECONDS 0.1     /* between two looks at the file */
#define PICTURE_SECONDS 0.01 /* the least between two pictures */

/* Frames reach the file a second's worth at a time. More than this behind, the pace picks up. */
#define CATCH_UP_SECONDS 1.25

struct watch {
    struct screen *screen;
    struct trace *trace;
    struct source source; /* at the frame that is shown */
    struct status status;

    bool follows;    /* the session, and is not playing from a frame that the viewer chose */
    double position; /* in frames */
    double looked;   /* when the file was last looked at */
    double moved;    /* when the position was */
    bool is_over;
    struct error *error;
    bool failed;
};

static bool is_session(const msgpack_object *listed, const char *wanted)
{
    uint64_t id = 0;
    char text[sizeof "18446744073709551615"];
    member_natural(listed, "session", &id);
    snprintf(text, sizeof text, "%" PRIu64, id);
    return strcmp(text, wanted) == 0 || object_is_text(member(listed, "name"), wanted);
}

static char *trace_among(const msgpack_object *result, const char *session, struct error *error)
{
    const msgpack_object *list = member_of_type(result, "sessions", MSGPACK_OBJECT_ARRAY);
    char *path = NULL;
    for (uint32_t i = 0; list && !path && i < list->via.array.size; i++) {
        if (is_session(&list->via.array.ptr[i], session))
            path = member_text(&list->via.array.ptr[i], "trace");
    }
    if (!path)
        error_set(error, VERDICT_ERROR,
                  "the daemon has no session %.200s; retick call sessions lists them", session);
    return path;
}

/* The caller frees the path. */
static char *find_trace(const char *session, const char *socket, struct error *error)
{
    struct buffer request = {0};
    rpc_begin_request(&request, 1, "sessions");
    map_begin(&request);

    struct rpc_message answer;
    struct connection *connection = connection_open(socket, error);
    bool answered = connection && connection_send(connection, &request, error) &&
                    connection_receive(connection, &answer, error);
    char *path = answered ? trace_among(answer.result, session, error) : NULL;
    connection_close(connection);
    buffer_free(&request);
    return path;
}

static void show(struct watch *watch)
{
    const struct trace *trace = watch->trace;
    uint64_t number = (uint64_t)watch->position;
    watch->status.last_frame = trace->last_frame;
    watch->status.end = trace->whole           ? end_name(trace->end)
                        : trace->being_written ? NULL
                                               : "cut off";
    watch->status.message = trace->end_message;

    /* A source goes forward quickest. One that has got to its end knows of no later frames. */
    struct source *source = &watch->source;
    if (!source->trace || number < source->number || number > source->last) {
        source_close(source);
        *source = source_of_trace(trace, (struct source_options){.first_frame = number});
    }
    while (source->next <= number)
        source_next(source, watch->error);

    struct frame frame;
    if (!source_frame(source, &frame, watch->error)) {
        watch->is_over = watch->failed = true;
        frame = (struct frame){0};
    }
    screen_show(watch->screen, frame, source_frame_is_complete(source), &watch->status);
}

static void go_to(struct watch *watch, uint64_t frame)
{
    watch->status.playing = false;
    watch->follows = frame >= watch->trace->last_frame;
    watch->position = (double)(watch->follows ? watch->trace->last_frame : frame);
}

static bool hear(void *context, struct request request)
{
    struct watch *watch = context;
    if (request.verb == VERB_KEY || request.verb == VERB_PILOT)
        return false;

    if (request.verb == VERB_SEEK)
        go_to(watch, request.number);
    else if (request.verb == VERB_STEP)
        go_to(watch, (uint64_t)watch->position + 1);
    else if (request.verb == VERB_SPEED)
        watch->status.speed = request.amount;
    else if (request.verb == VERB_FINISH)
        watch->is_over = true;
    else
        watch->status.playing = request.verb == VERB_RUN;

    if (request.verb == VERB_PAUSE || watch->status.speed < 1)
        watch->follows = false;
    if (!watch->failed)
        show(watch);
    return !watch->failed;
}

/* Returns whether the trace has changed. */
static bool look(struct watch *watch, double now)
{
    struct trace *trace = watch->trace;
    if (now - watch->looked < LOOK_SECONDS || !trace->being_written)
        return false;

    watch->looked = now;
    trace_refresh(trace);
    return trace->last_frame != watch->status.last_frame || !trace->being_written;
}

static void move_on(struct watch *watch, double now)
{
    double last = (double)watch->trace->last_frame;
    double rate = watch->trace->header.schema.frames_per_second * watch->status.speed;
    if (watch->follows)
        rate = fmax(rate, (last - watch->position) / CATCH_UP_SECONDS);
    if (watch->status.playing)
        watch->position = fmin(watch->position + rate * (now - watch->moved), last);
    watch->follows |= watch->position == last;
    watch->moved = now;
}

static void follow(struct watch *watch, const volatile sig_atomic_t *stop)
{
    const struct header *header = &watch->trace->header;
    watch->position = (double)watch->trace->last_frame;
    watch->moved = clock_seconds();
    screen_introduce(watch->screen, header->game, &header->schema, NULL);
    show(watch);

    while (!watch->is_over && !*stop) {
        bool moves = watch->status.playing && watch->source.number < watch->trace->last_frame;
        screen_wait(watch->screen, moves ? PICTURE_SECONDS : LOOK_SECONDS);

        double now = clock_seconds();
        move_on(watch, now);
        bool has_grown = look(watch, now);
        if (!watch->failed && (has_grown || (uint64_t)watch->position != watch->source.number))
            show(watch);
    }
}

bool watch_session(const char *session, const char *socket, const struct screen_options *options,
                   struct error *error)
{
    char *path = find_trace(session, socket, error);
    if (!path)
        return false;

    struct watch watch = {
        .trace = trace_open(path, error),
        .status = {.trace = path, .playing = true, .speed = 1},
        .follows = true,
        .error = error,
    };
    if (!watch.trace)
        error_locate(error, "%s", path);
    else if (watch.trace->header.lean)
        error_set(error, VERDICT_ERROR,
                  "session %s is lean, so it keeps nothing to draw; fork it with \"lean\": false",
                  session);
    else
        watch.screen = screen_open(options, (struct screen_listener){&watch, hear, NULL}, error);

    bool began = watch.screen != NULL;
    if (began)
        follow(&watch, options->stop);
    screen_close(watch.screen);
    source_close(&watch.source);
    trace_close(watch.trace);
    free(path);
    return began && !watch.failed;
}
