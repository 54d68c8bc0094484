#include "simulation.h"

#include <assert.h>
#include <math.h>

#include "memory_guard.h"
#include "methods.h"
#include "os/clock.h"
#include "os/descriptors.h"
#include "task.h"
#include "trace_names.h"

/* What an interrupted query has left, in seconds. */
#define QUERY_GRACE 0.25

#define FEW_FRAMES 8
#define LONGEST_TIMER 3600.0
#define MILLISECONDS 1000

static void attend(void *simulation)
{
    simulation_attend(simulation);
}

static void on_wake(uv_idle_t *waker)
{
    uv_idle_stop(waker);
    simulation_attend(waker->data);
}

void simulation_wake(struct simulation *simulation)
{
    uv_idle_start(&simulation->waker, on_wake);
}

static void on_due(uv_timer_t *pacer)
{
    simulation_attend(pacer->data);
}

static bool session_is_lent(const struct simulation *simulation)
{
    const struct request *first = queue_first(&simulation->queue);
    return simulation->cloning || (first && first->holds_session);
}

static void on_doorbell(uv_poll_t *doorbell, int status, int events);

static void update_listening(struct simulation *simulation)
{
    const struct link *link = &simulation->live.session->link;
    bool wanted = !simulation->closing && !session_is_lent(simulation) && !link->hung_up &&
                  link->fate == FATE_ALIVE;
    if (!wanted)
        uv_poll_stop(&simulation->doorbell);
    else if (!uv_is_active((uv_handle_t *)&simulation->doorbell))
        uv_poll_start(&simulation->doorbell, UV_READABLE, on_doorbell);
}

static void look_at_worker(struct simulation *simulation)
{
    if (!simulation->closing && !session_is_lent(simulation))
        link_attend(&simulation->live.session->link);
    simulation_attend(simulation);
}

static void on_doorbell(uv_poll_t *doorbell, int status, int events)
{
    (void)status;
    (void)events;
    look_at_worker(doorbell->data);
}

static bool awaits_frames(const struct simulation *simulation)
{
    return !simulation_has_ended(simulation) && frames_in_flight(simulation->live.session) > 0;
}

/* It ticks only while there is a worker to watch or a frame to write: an idle daemon sleeps. */
static void on_tick(uv_timer_t *ticker)
{
    struct simulation *simulation = ticker->data;
    bool has_unwritten_frames = journal_tick(simulation->journal);
    if (awaits_frames(simulation))
        look_at_worker(simulation);
    else if (!has_unwritten_frames)
        uv_timer_stop(ticker);
}

static void keep_ticking(struct simulation *simulation)
{
    uint64_t tick = (uint64_t)(LINK_TICK * MILLISECONDS);
    if (!uv_is_active((uv_handle_t *)&simulation->ticker))
        uv_timer_start(&simulation->ticker, on_tick, tick, tick);
}

struct simulation *simulation_open(struct daemon *daemon, uint64_t id, struct live_session *live,
                                   char *path)
{
    struct simulation *simulation = allocate(1, sizeof *simulation);
    simulation->daemon = daemon;
    simulation->id = id;
    simulation->name = trace_name_of(path);
    simulation->path = path;
    simulation->live = *live;
    *live = (struct live_session){0};

    struct session *session = simulation->live.session;
    simulation->trial_inputs = inputs_open(&session->header.schema);
    simulation->journal = journal_open(&daemon->loop, &simulation->live, attend, simulation);
    clones_init(&simulation->clones, session->header.lean ? 0 : daemon->options.clones);
    if (!session->description.has_snapshots)
        clones_start(&simulation->clones, session->frame.number);
    queue_init(&simulation->queue);
    TAILQ_INSERT_TAIL(&daemon->simulations, simulation, link);
    daemon->session_count++;

    uv_poll_init(&daemon->loop, &simulation->doorbell, session->link.process.doorbell);
    uv_timer_init(&daemon->loop, &simulation->pacer);
    uv_timer_init(&daemon->loop, &simulation->ticker);
    uv_idle_init(&daemon->loop, &simulation->waker);
    simulation->doorbell.data = simulation->waker.data = simulation;
    simulation->pacer.data = simulation->ticker.data = simulation;
    update_listening(simulation);

    if (session->end != END_NONE)
        journal_end(simulation->journal);
    return simulation;
}

static void dismiss_worker(void *context)
{
    struct simulation *simulation = context;
    struct error ignored; /* the trace is complete, and nobody is left to tell */
    if (!simulation->out_of_memory)
        session_quit(simulation->live.session, &ignored);
    clones_free(&simulation->clones);
    inputs_close(simulation->trial_inputs);
    live_session_close(&simulation->live);
    simulation_forget_reader(simulation);
}

static void free_simulation(void *context)
{
    struct simulation *simulation = context;
    journal_close(simulation->journal);
    paths_free(&simulation->step_paths);
    paths_free(&simulation->get_paths);
    texts_free(&simulation->unrecorded_settings);
    free(simulation->name);
    free(simulation->path);
    free(simulation);
}

static void on_handle_closed(uv_handle_t *handle)
{
    struct simulation *simulation = handle->data;
    struct daemon *daemon = simulation->daemon;
    if (--simulation->open_handles > 0)
        return;

    task_start(&daemon->loop, dismiss_worker, free_simulation, simulation);
    daemon_attend(daemon);
}

static void retire(struct simulation *simulation)
{
    assert(!queue_first(&simulation->queue) && journal_is_over(simulation->journal));
    TAILQ_REMOVE(&simulation->daemon->simulations, simulation, link);
    simulation->daemon->session_count--;

    void *handles[] = {&simulation->doorbell, &simulation->pacer, &simulation->ticker,
                       &simulation->waker};
    simulation->open_handles = COUNT_OF(handles);
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        uv_close(handles[i], on_handle_closed);
}

/* False if there is none that can be answered now. */
static bool serve_request(struct simulation *simulation)
{
    struct request *request = queue_choose(&simulation->queue);
    if (!request || !request_proceed(request))
        return false;

    queue_remove_first(&simulation->queue);
    request_conclude(request);
    return true;
}

/* Whether a step has few frames to go, or goes one by one, so that each wait counts. */
static bool is_in_lockstep(const struct simulation *simulation)
{
    const struct driver *driver = &simulation->driver;
    uint64_t frame = simulation->live.session->frame.number;
    return !driver->running && driver->goal > frame &&
           (driver->one_by_one || driver->sequence || driver->goal - frame <= FEW_FRAMES);
}

/* The last frame that may be asked for. Only a session at rest can be cloned. */
static uint64_t frame_limit(const struct simulation *simulation)
{
    const struct request *first = queue_first(&simulation->queue);
    if (first && first->wants_rest)
        return simulation->live.session->frame.number;
    return simulation->clones.due;
}

static void ask_for_frames(struct simulation *simulation)
{
    struct session *session = simulation->live.session;
    bool starts_round = frames_in_flight(session) == 0 && is_in_lockstep(simulation);
    bool hurried = busy_poll_is_hurried(&simulation->daemon->busy_poll);
    if (starts_round)
        link_hurry(&session->link, hurried);

    driver_submit(&simulation->driver, &simulation->live, frame_limit(simulation));
    if (starts_round && hurried)
        spin_start(&simulation->spin);
}

/* save() may decline, or need more room than a keyframe has. */
static bool keyframe_is_missing(const struct session *session)
{
    uint64_t interval = session->header.keyframe_interval;
    return interval && session->frame.number % interval == 0 && session->snapshot.size == 0;
}

static void receive_frame(void *context)
{
    struct simulation *simulation = context;
    struct session *session = simulation->live.session;
    bool in_lockstep = is_in_lockstep(simulation);
    ask_for_frames(simulation);
    if (!session_poll(session))
        return;

    if (in_lockstep)
        busy_poll_note_event(&simulation->daemon->busy_poll);
    journal_add(simulation->journal);
    if (keyframe_is_missing(session))
        clones_start(&simulation->clones, session->frame.number);
    keep_ticking(simulation);
    if (!end_is_fault(session->end))
        subscriptions_send_frame(simulation);
}

static bool can_take_frame(const struct simulation *simulation)
{
    return !simulation_has_ended(simulation) && !journal_is_full(simulation->journal) &&
           !session_is_lent(simulation);
}

/* True if anything has changed. */
static bool take_frame(struct simulation *simulation)
{
    if (!can_take_frame(simulation))
        return false;

    const struct session *session = simulation->live.session;
    uint64_t before = session->frame.number;
    if (memory_guarded(receive_frame, simulation))
        return session->frame.number != before;

    simulation->out_of_memory = true;
    journal_end(simulation->journal);
    return true;
}

/* Arranges to hear of the next frame. While it must wait for a task, the end of that is the news.
 */
static void await_frame(struct simulation *simulation)
{
    struct session *session = simulation->live.session;
    double delay = driver_delay(&simulation->driver, session);
    if (!can_take_frame(simulation))
        return;

    if (delay > 0)
        uv_timer_start(&simulation->pacer, on_due,
                       (uint64_t)ceil(fmin(delay, LONGEST_TIMER) * MILLISECONDS), 0);
    if (awaits_frames(simulation)) {
        keep_ticking(simulation);
        bool stays_awake = is_in_lockstep(simulation) && spin_on(&simulation->spin);
        if (stays_awake || !link_prepare_to_sleep(&session->link))
            simulation_wake(simulation);
    }
}

static void offer_clone(void *context)
{
    struct simulation *simulation = context;
    if (memory_has_room(simulation->daemon->session_count + 1))
        clones_offer(&simulation->clones, simulation->live.session);
    else
        simulation->clones.due *= 2;
}

static void on_cloned(void *context)
{
    struct simulation *simulation = context;
    simulation->cloning = false;
    simulation_attend(simulation);
}

static void clone_if_due(struct simulation *simulation)
{
    const struct session *session = simulation->live.session;
    if (session_is_lent(simulation) || session->frame.number < simulation->clones.due ||
        frames_in_flight(session) > 0 || simulation_has_ended(simulation))
        return;

    simulation->cloning = true;
    task_start(&simulation->daemon->loop, offer_clone, on_cloned, simulation);
}

/* False if its turn was over first. */
static bool take_turn(struct simulation *simulation)
{
    double end_of_turn = clock_seconds() + daemon_turn(simulation->daemon);
    while (!simulation->cloning) {
        bool served = serve_request(simulation);
        clone_if_due(simulation);
        bool advanced = take_frame(simulation);
        if (!advanced && (!served || !queue_first(&simulation->queue)))
            return true;
        if (clock_seconds() > end_of_turn)
            return false;
    }
    return true;
}

void simulation_attend(struct simulation *simulation)
{
    bool done = take_turn(simulation);
    update_listening(simulation);
    if (simulation->cloning)
        return;

    if (!done) {
        simulation_wake(simulation);
    } else if (!simulation_has_ended(simulation)) {
        await_frame(simulation);
    } else if (journal_is_over(simulation->journal)) {
        subscriptions_send_end(simulation);
        if (simulation->closing && !queue_first(&simulation->queue))
            retire(simulation);
    }
}

void simulation_interrupt(struct simulation *simulation)
{
    simulation->driver = (struct driver){0};
    if (awaits_frames(simulation))
        session_withdraw(simulation->live.session);

    double deadline = clock_seconds() + QUERY_GRACE;
    struct request *request;
    TAILQ_FOREACH(request, &simulation->queue.requests, link)
    {
        request->interrupted = true;
        request->deadline = fmin(request->deadline, deadline);
    }
}

void simulation_begin_closing(struct simulation *simulation)
{
    simulation_interrupt(simulation);
    simulation->closing = true;
    journal_end(simulation->journal);
    simulation_wake(simulation);
}

bool simulation_has_ended(const struct simulation *simulation)
{
    return simulation->closing || simulation->out_of_memory ||
           simulation->live.session->end != END_NONE || journal_failure(simulation->journal);
}

void describe_game_end(const struct session *session, struct map map)
{
    if (session->end != END_NONE)
        map_text(map, "end", end_name(session->end));
    if (end_is_fault(session->end))
        map_text(map, "message", session->fault.message);
}

void simulation_describe_end(const struct simulation *simulation, struct map map)
{
    const struct session *session = simulation->live.session;
    const struct error *failure = journal_failure(simulation->journal);
    if (failure) {
        map_text(map, "end", rpc_code_name(RPC_DISK, failure));
        map_text(map, "message", failure->message);
    } else if (simulation->out_of_memory) {
        map_text(map, "end", rpc_code_name(RPC_OUT_OF_MEMORY, NULL));
        map_text(map, "message", "the daemon had too little memory for the next frame");
    } else if (session->end != END_NONE) {
        describe_game_end(session, map);
    } else if (simulation->closing) {
        map_text(map, "end", end_name(END_STOPPED));
    }
}

struct simulation *simulation_find(const struct daemon *daemon, const msgpack_object *object)
{
    if (!object)
        return NULL;

    uint64_t id;
    bool by_id = object_natural(object, &id);
    struct simulation *simulation;
    TAILQ_FOREACH_REVERSE(simulation, &daemon->simulations, simulation_list, link)
    {
        if (by_id ? simulation->id == id : object_is_text(object, simulation->name))
            break;
    }
    return simulation;
}

bool simulation_has_written(const struct simulation *simulation, uint64_t frame,
                            struct request *request)
{
    const struct error *failure = journal_failure(simulation->journal);
    if (journal_reach(simulation->journal, frame))
        return true;
    if (!failure)
        return journal_is_over(simulation->journal);

    request->error = *failure;
    return request_refuse(request, RPC_DISK);
}

static int trace_descriptor(const struct simulation *simulation)
{
    return writer_descriptor(simulation->live.recorder.writer);
}

char *simulation_locate_trace(const struct simulation *simulation)
{
    return descriptor_path(trace_descriptor(simulation), simulation->path);
}

const struct trace *simulation_read(struct simulation *simulation, struct error *error)
{
    if (simulation->reader)
        trace_refresh(simulation->reader);
    else if ((simulation->reader =
                  trace_open_descriptor(trace_descriptor(simulation), simulation->path, error)))
        simulation->cursor = cursor_open(simulation->reader);
    else
        error_locate(error, "%s", simulation->path);
    return simulation->reader;
}

struct session *simulation_clone(struct simulation *simulation, struct error *error)
{
    assert(session_is_lent(simulation));
    struct session *session = simulation->live.session;
    if (session->end == END_NONE && frames_in_flight(session) == 0)
        return session_clone(session, error);
    error_set(error, VERDICT_ERROR, "the session has ended");
    return NULL;
}

void simulation_forget_reader(struct simulation *simulation)
{
    cursor_close(simulation->cursor);
    trace_close(simulation->reader);
    simulation->cursor = NULL;
    simulation->reader = NULL;
}
