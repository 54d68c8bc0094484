#include "stage.h"

#include "os/clock.h"

/* Each write stops the game, so a value that is written all the time is given up on. */
#define MOST_HITS 4096

/* A frame that is known to hang is stopped after this long. */
#define HANG_SECONDS 1.0

static bool replay_to_stage(struct stage *stage, enum side side, struct run *run,
                            struct error *error)
{
    if (!run_at(run, &stage->builds[side], stage->frame - 1, error))
        return false;
    if (side == BEFORE)
        transplant_apply(&stage->transplant, run);
    return true;
}

bool stage_start(struct stage *stage, enum side side, struct run *run, struct error *error)
{
    *run = (struct run){0};
    if (stage->frame == 0)
        return run_load(run, &stage->builds[side], error);
    if (stage->builds[side].past.count == 0)
        return replay_to_stage(stage, side, run, error);

    struct run *start = &stage->starts[side];
    if (!start->session && !replay_to_stage(stage, side, start, error)) {
        run_close(start);
        return false;
    }
    return run_clone(run, start) || replay_to_stage(stage, side, run, error);
}

bool stage_step(const struct stage *stage, struct run *run, struct error *error)
{
    return stage->frame == 0 ? run_create(run, error) : run_to(run, stage->frame, error);
}

void stage_close(struct stage *stage)
{
    transplant_free(&stage->transplant);
    run_close(&stage->starts[BEFORE]);
    run_close(&stage->starts[AFTER]);
}

struct tracing {
    struct run *run;
    const struct watch *watch;
    struct watch_log *log;
    struct tracee tracee;
    bool is_attached;
    uint64_t counts[WATCHPOINTS];
    double patience; /* 0 for no limit */
    double last_stop;
};

static uint64_t read_value(const struct tracing *tracing, int place)
{
    const struct watched *value = &tracing->watch->values[place];
    const struct placement *own = &tracing->run->placement, *usual = tracing->watch->placement;
    uint64_t word = 0;
    run_read(tracing->run, placement_move(usual, own, value->address), &word, value->size);
    return placement_move(own, usual, word);
}

/* A return address lies after its call, as a trap does after the write that set it off. */
static void take_stack(struct tracing *tracing, bool after_write)
{
    struct watch_log *log = tracing->log;
    log->depth = debuginfo_unwind(tracing->run->session->link.process.id, tracing->tracee.stopped,
                                  log->stack, DEEPEST_STACK);
    for (size_t i = 0; i < log->depth; i++)
        log->stack[i] = placement_move(&tracing->run->placement, tracing->watch->placement,
                                       log->stack[i] - (i > 0 || after_write));
}

/* False once there is nothing more to watch for. */
static bool note_write(struct tracing *tracing, struct tracee_stop stop)
{
    const struct watch *watch = tracing->watch;
    uint64_t code =
        placement_move(&tracing->run->placement, watch->placement, stop.next_instruction - 1);
    for (int i = 0; i < WATCHPOINTS; i++) {
        if (!(stop.watchpoints & 1u << i) || !watch->values[i].size)
            continue;
        *APPEND(tracing->log->hits, tracing->log->hit_count) =
            (struct hit){i, read_value(tracing, i), code};
        if (++tracing->counts[i] == MOST_HITS)
            tracee_unwatch(&tracing->tracee, i);
    }

    if (!watch->stop_at || tracing->counts[0] != watch->stop_at)
        return true;
    if (watch->takes_stack)
        take_stack(tracing, true);
    if (watch->transplant)
        transplant_apply(watch->transplant, tracing->run);
    return false;
}

static void let_go(struct tracing *tracing)
{
    if (tracing->is_attached)
        tracee_detach(&tracing->tracee);
    tracing->is_attached = false;
    tracing->run->session->link.tracer = NULL;
}

static bool attend(void *context, bool may_sleep)
{
    struct tracing *tracing = context;
    struct process *process = &tracing->run->session->link.process;
    struct tracee_stop stop = tracee_continue(&tracing->tracee, may_sleep ? process->doorbell : -1);
    if (stop.event == TRACEE_WROTE)
        tracing->last_stop = clock_seconds();

    bool hangs = stop.event == TRACEE_RUNS && tracing->patience > 0 &&
                 clock_seconds() - tracing->last_stop > tracing->patience;
    if ((stop.event == TRACEE_RUNS && !hangs) ||
        (stop.event == TRACEE_WROTE && note_write(tracing, stop)))
        return true;

    if (hangs)
        tracee_interrupt(&tracing->tracee);
    if (!tracing->watch->values[0].size && tracing->tracee.stopped)
        take_stack(tracing, false);
    let_go(tracing);
    if (hangs)
        process_kill(process);
    return false;
}

bool stage_watch(const struct stage *stage, struct run *run, const struct watch *watch,
                 struct watch_log *log, struct error *error)
{
    struct tracing tracing = {run, watch, log, .last_stop = clock_seconds()};
    tracing.patience = run->build->options.launch.timeout * (stage->frame ? 1 : SETUP_PATIENCE);
    if (!watch->values[0].size && run->build->first.session &&
        run->build->first.session->end == END_HUNG)
        tracing.patience = HANG_SECONDS;

    struct watchpoint points[WATCHPOINTS];
    for (int i = 0; i < WATCHPOINTS; i++) {
        points[i] = watch->values[i].point;
        points[i].address = placement_move(watch->placement, &run->placement, points[i].address);
        log->starts[i] = read_value(&tracing, i);
    }

    struct link *link = &run->session->link;
    if (!tracee_attach(&tracing.tracee, link->process.id, points, error))
        return false;
    tracing.is_attached = true;
    link->tracer = attend;
    link->tracer_context = &tracing;
    stage_step(stage, run, &(struct error){0});
    let_go(&tracing);
    return true;
}
