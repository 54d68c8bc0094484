#include "play.h"

#include <inttypes.h>
#include <unistd.h>

#include "controls.h"
#include "os/clock.h"

#define IDLE_SECONDS 0.25 /* between two looks at the recorder, while no frames are made */
#define MOST_LATENESS 0.1 /* in seconds. A game that is slower than that does not catch up */
#define TRACE_ENDING ".rtk"

/* The take that is being played. It must stay where it is. */
struct recording {
    struct live_session live;
    struct source game;
    struct controls controls;
    char *path;
    uint64_t first_frame;
    bool has_ended; /* and its trace is complete */

    struct trace *trace; /* as far as it had got when an earlier frame was last shown; or NULL */
    struct source past;  /* at the frame that is shown, unless that is the game's */
};

struct play {
    const struct play_request *request;
    struct play_result *result;
    struct screen *screen;
    struct recording *take;

    struct status status;
    struct error notice; /* for the status */
    double due;          /* when the next frame is */
    bool is_over;
};

static bool is_stopped(const struct play *play)
{
    return play->is_over || *play->request->screen.stop;
}

static void give_up(struct play *play, const struct error *error)
{
    outcome_fail(&play->result->outcome, error);
    play->is_over = true;
}

static bool feed_keys(void *context, uint64_t frame, const struct rows **given, struct error *error)
{
    (void)frame;
    struct play *play = context;
    struct inputs *inputs = play->take->live.inputs;
    if (!controls_apply(&play->take->controls, play->status.pilot_drives, inputs, error))
        return false;
    *given = inputs_take(inputs);
    return true;
}

static bool keeps_waiting(void *context, const struct session *session, bool new_frame)
{
    (void)session;
    return new_frame || !is_stopped(context);
}

static void close_take(struct recording *take)
{
    if (!take)
        return;

    source_close(&take->past);
    trace_close(take->trace);
    live_session_close(&take->live);
    free(take->path);
    free(take);
}

static bool start_session(struct live_session *live, const struct live_session_options *options,
                          const struct origin *origin, struct outcome *outcome)
{
    if (origin)
        return live_session_resume(live, options, origin, outcome);

    struct error error;
    if (!live_session_start(live, options, &error)) {
        outcome_fail(outcome, &error);
        return false;
    }
    outcome_pass(outcome);
    return true;
}

/* NULL if it cannot begin, as the outcome then says. */
static struct recording *open_take(struct play *play, const struct live_session_options *options,
                                   const struct origin *origin, struct outcome *outcome)
{
    struct recording *take = allocate(1, sizeof *take);
    if (!start_session(&take->live, options, origin, outcome)) {
        close_take(take);
        return NULL;
    }

    struct error error;
    const struct schema *schema = &take->live.session->header.schema;
    if (!controls_init(&take->controls, schema, &error) ||
        !recorder_go_live(&take->live.recorder, &error)) {
        outcome_fail(outcome, &error);
        close_take(take);
        return NULL;
    }

    struct feed feed = {feed_keys, play, schema->pilot, MAX_FRAME};
    struct source_options pace = {.pause_every = 1, .watch = keeps_waiting, .context = play};
    take->game = live_session_source(&take->live, feed, pace);
    take->path = copy_text(options->destination.path);
    take->first_frame = origin ? origin->frame + 1 : 0;
    return take;
}

static void end_take(struct play *play)
{
    struct recording *take = play->take;
    const struct session *session = take->live.session;
    struct error error;
    if (take->has_ended)
        return;

    take->has_ended = true;
    if (!live_session_end(&take->live, &error)) {
        give_up(play, &error);
        return;
    }
    *APPEND(play->result->takes, play->result->take_count) = (struct take){
        .path = copy_text(take->path),
        .first_frame = take->first_frame,
        .last_frame = session->frame.number,
        .end = session->end == END_NONE ? END_STOPPED : session->end,
        .fault = end_is_fault(session->end) ? copy_text(session->fault.message) : NULL,
    };
}

static void quit_game(struct play *play)
{
    struct error error;
    end_take(play);
    if (!session_quit(play->take->live.session, &error))
        texts_add(&play->result->outcome.notes, "after the last frame, %s", error.message);
    close_take(play->take);
    play->take = NULL;
}

static struct source *shown_source(struct recording *take)
{
    return take->past.trace ? &take->past : &take->game;
}

static void show(struct play *play)
{
    const struct session *session = play->take->live.session;
    struct source *source = shown_source(play->take);
    struct status *status = &play->status;
    status->trace = play->take->path;
    status->last_frame = session->frame.number;
    status->end = session->end == END_NONE ? NULL : end_name(session->end);
    status->message = play->notice.message[0]      ? play->notice.message
                      : end_is_fault(session->end) ? session->fault.message
                                                   : NULL;

    struct frame frame;
    struct error error;
    if (!source_frame(source, &frame, &error)) {
        give_up(play, &error);
        frame = (struct frame){0};
    }
    screen_show(play->screen, frame, source_frame_is_complete(source), status);
}

static void adopt_take(struct play *play, struct recording *take)
{
    const struct header *header = &take->live.session->header;
    play->take = take;
    play->status.pilot_drives &= header->schema.pilot;
    screen_introduce(play->screen, header->game, &header->schema, &take->controls.bindings);
    if (take->live.session->end != END_NONE)
        end_take(play);
}

/* Gets the take's trace to hold that frame. */
static bool read_back(struct recording *take, uint64_t frame, struct error *error)
{
    struct writer *writer = take->live.recorder.writer;
    if (take->trace && frame <= take->trace->last_frame)
        return true;
    if (!take->has_ended && !writer_flush(writer, error))
        return false;

    if (take->trace)
        trace_refresh(take->trace);
    else
        take->trace = trace_open_descriptor(writer_descriptor(writer), take->path, error);
    return take->trace &&
           (frame <= take->trace->last_frame || fail(error, "%s cannot be read back", take->path));
}

static void seek(struct play *play, uint64_t frame)
{
    struct recording *take = play->take;
    struct error error;
    play->status.playing = false;
    source_close(&take->past);
    if (frame >= take->game.number)
        return;

    if (!read_back(take, frame, &error)) {
        give_up(play, &error);
        return;
    }
    take->past = source_of_trace(take->trace, (struct source_options){.first_frame = frame});
    source_next(&take->past, &error);
}

/* The first of run-2.rtk, run-3.rtk and so on that is not there. */
static char *name_take(const char *first)
{
    size_t length = strlen(first);
    size_t ending = strlen(TRACE_ENDING);
    if (length >= ending && strcmp(first + length - ending, TRACE_ENDING) == 0)
        length -= ending;

    for (unsigned number = 2;; number++) {
        char *path = format_text("%.*s-%u%s", (int)length, first, number, first + length);
        if (access(path, F_OK) != 0)
            return path;
        free(path);
    }
}

static void explain_refusal(struct play *play, const struct outcome *outcome)
{
    if (outcome->message)
        error_set(&play->notice, outcome->verdict, "no new take: %s", outcome->message);
    else
        error_set(&play->notice, outcome->verdict,
                  "no new take: the game did not repeat frame %" PRIu64
                  " of this one; retick check finds the cause",
                  outcome->first.frame);
}

/* From the frame that is shown. If that fails, the present take stays. */
static bool begin_new_take(struct play *play)
{
    struct live_session_options options = play->request->options;
    char *path = name_take(options.destination.path);
    options.destination.path = path;
    options.destination.replace = false;

    struct origin origin = {.trace = play->take->trace, .frame = play->take->past.number};
    struct outcome outcome = {0};
    struct recording *take = open_take(play, &options, &origin, &outcome);
    if (take) {
        memcpy(take->controls.down, play->take->controls.down, sizeof take->controls.down);
        quit_game(play);
        adopt_take(play, take);
    } else {
        explain_refusal(play, &outcome);
    }
    outcome_free(&outcome);
    free(path);
    return take != NULL;
}

static void make_frame(struct play *play)
{
    struct recording *take = play->take;
    struct error error;
    if (!take->has_ended && source_next(&take->game, &error) == PROGRESS_ERROR)
        give_up(play, &error);
    if (take->live.session->end != END_NONE) {
        play->status.playing = false;
        end_take(play);
    }
}

static void run(struct play *play)
{
    if (play->status.playing || (play->take->past.trace && !begin_new_take(play)))
        return;
    play->status.playing = !play->take->has_ended;
    play->due = clock_seconds();
}

/* Through what has been recorded, and from its end on through new frames. */
static void step(struct play *play)
{
    play->status.playing = false;
    if (play->take->past.trace)
        seek(play, play->take->past.number + 1);
    else
        make_frame(play);
}

static bool hear(void *context, struct request request)
{
    struct play *play = context;
    if (play->is_over)
        return true;
    if (request.verb == VERB_KEY)
        return controls_press(&play->take->controls, request.number, request.amount);

    play->notice.message[0] = '\0';
    if (request.verb == VERB_SEEK)
        seek(play, request.number);
    else if (request.verb == VERB_SPEED)
        play->status.speed = request.amount;
    else if (request.verb == VERB_PILOT)
        play->status.pilot_drives = request.number && play->take->game.header->schema.pilot;
    else if (request.verb == VERB_RUN)
        run(play);
    else if (request.verb == VERB_PAUSE)
        play->status.playing = false;
    else if (request.verb == VERB_STEP)
        step(play);
    else if (request.verb == VERB_FINISH)
        play->is_over = true;
    show(play);
    return true;
}

/* Nobody would let go of its keys. */
static void lose_tab(void *context)
{
    struct play *play = context;
    if (play->take)
        controls_release_all(&play->take->controls);
}

static void keep_time(struct play *play)
{
    double now = clock_seconds();
    struct error error;
    if (play->status.playing && now >= play->due) {
        double rate = play->take->game.header->schema.frames_per_second * play->status.speed;
        play->due = (now - play->due > MOST_LATENESS ? now : play->due) + 1 / rate;
        make_frame(play);
        show(play);
    } else if (!play->take->has_ended && !recorder_tick(&play->take->live.recorder, &error)) {
        give_up(play, &error);
    }

    double wait = play->due - clock_seconds();
    if (!is_stopped(play))
        screen_wait(play->screen,
                    play->status.playing && wait < IDLE_SECONDS ? wait : IDLE_SECONDS);
}

void play_session(const struct play_request *request, struct play_result *result)
{
    struct play play = {
        .request = request,
        .result = result,
        .status = {.speed = 1, .pilot_drives = request->options.pilot},
    };
    struct error error;
    *result = (struct play_result){0};
    play.screen =
        screen_open(&request->screen, (struct screen_listener){&play, hear, lose_tab}, &error);
    if (!play.screen) {
        outcome_fail(&result->outcome, &error);
        return;
    }

    struct recording *take = open_take(&play, &request->options, request->origin, &result->outcome);
    if (take) {
        adopt_take(&play, take);
        show(&play);
        while (!is_stopped(&play))
            keep_time(&play);
        end_take(&play);
    }
    screen_close(play.screen);
    if (play.take)
        quit_game(&play);
}

void play_result_free(struct play_result *result)
{
    for (size_t i = 0; i < result->take_count; i++) {
        free(result->takes[i].path);
        free(result->takes[i].fault);
    }
    free(result->takes);
    outcome_free(&result->outcome);
}
