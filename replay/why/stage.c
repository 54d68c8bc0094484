#include "stage.h"

#include "os/clock.h"

/* A frame that is known to hang is stopped after this long. */
#define HANG_SECONDS 1.0

#define MOST_CALLS 1024
#define TRAPPED_AT_ONCE 4096 /* bytes of code */

/* The watchpoints that follow a function. */
enum {
    AT_ENTRY = 1,
    AT_RETURN = 2,
};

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
    bool is_only_observed;
    uint64_t counts[WATCHPOINTS];
    double patience; /* 0 for no limit */
    double last_stop;
    uint64_t call_stack_pointer; /* as the function was entered; 0 outside it */
    uint64_t argument;
    uint8_t *covered; /* the byte of each place that its trap stands for */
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

static bool has_only_reals(const struct data_type *type, uint64_t offset, uint64_t word)
{
    if (offset / sizeof word > word || (offset + type->size - 1) / sizeof word < word)
        return true;

    bool only = type->kind == DATA_FLOAT || type->kind == DATA_ARRAY || type->members;
    for (uint64_t i = 0; i < type->count; i++)
        only &= has_only_reals(type->element, offset + i * type->element->size, word);
    for (size_t i = 0; i < type->member_count; i++)
        only &= has_only_reals(type->members[i].type, offset + type->members[i].offset, word);
    return only;
}

/* By the System V ABI: a large result lies where the first integer register points, and each word
 * of a small one is in the next register of its kind. */
static void exchange_result(struct tracing *tracing, uint8_t *own, const uint8_t *other)
{
    const struct data_type *type = tracing->watch->output.type;
    struct result_registers registers = tracee_result(&tracing->tracee);
    bool is_parameter = tracing->watch->output.parameter != NULL;
    if (is_parameter || type->size > sizeof registers.integers) {
        uint64_t address = is_parameter ? tracing->argument : registers.integers[0];
        run_read(tracing->run, address, own, type->size);
        if (other)
            run_write(tracing->run, address, other, type->size);
        return;
    }

    uint64_t *integer = registers.integers, *real = registers.reals;
    for (size_t at = 0; at < type->size; at += sizeof *real) {
        uint64_t *holder = has_only_reals(type, 0, at / sizeof *real) ? real++ : integer++;
        memcpy(own + at, holder, sizeof *holder);
        if (other)
            memcpy(holder, other + at, sizeof *holder);
    }
    if (other)
        tracee_set_result(&tracing->tracee, registers);
}

/* Of calls within calls, only the outermost is noted. */
static void note_call(struct tracing *tracing, struct tracee_stop stop)
{
    const struct watch_log *others = tracing->watch->other_results;
    struct watch_log *log = tracing->log;
    uint64_t top = tracee_register(&tracing->tracee, STACK_POINTER), caller = 0;
    if (stop.watchpoints & 1u << AT_ENTRY && !tracing->call_stack_pointer) {
        tracing->call_stack_pointer = top;
        tracing->argument = tracee_register(&tracing->tracee, tracing->watch->output.holder);
        run_read(tracing->run, top, &caller, sizeof caller);
        tracee_watch(&tracing->tracee, AT_RETURN, (struct watchpoint){caller, 1, true});
    } else if (stop.watchpoints & 1u << AT_RETURN && tracing->call_stack_pointer &&
               top > tracing->call_stack_pointer) {
        size_t place = log->result_count;
        struct call_result *result = APPEND(log->results, log->result_count);
        result->bytes = allocate(tracing->watch->output.type->size + sizeof top, 1);
        result->caller = placement_move(&tracing->run->placement, tracing->watch->placement,
                                        stop.next_instruction - 1);
        exchange_result(tracing, result->bytes,
                        others && place < others->result_count ? others->results[place].bytes
                                                               : NULL);
        tracing->call_stack_pointer = 0;
        if (log->result_count == MOST_CALLS) {
            tracee_watch(&tracing->tracee, AT_ENTRY, (struct watchpoint){0});
            tracee_watch(&tracing->tracee, AT_RETURN, (struct watchpoint){0});
        }
    }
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
        if (++tracing->counts[i] == watch->most_hits)
            tracee_watch(&tracing->tracee, i, (struct watchpoint){0});
    }

    if (watch->function)
        note_call(tracing, stop);
    if (!watch->stop_at || tracing->counts[0] != watch->stop_at)
        return true;
    if (watch->takes_stack)
        take_stack(tracing, !watch->values[0].point.is_code);
    if (watch->transplant)
        transplant_apply(watch->transplant, tracing->run);
    return false;
}

static uint64_t own_address(const struct tracing *tracing, uint64_t address)
{
    return placement_move(tracing->watch->placement, &tracing->run->placement, address);
}

/* Each access to another process's memory is slow, so it takes those of a page at once. */
static void set_traps(struct tracing *tracing)
{
    const uint64_t *places = tracing->watch->places;
    size_t count = tracing->watch->place_count;
    tracing->covered = allocate(count, 1);
    tracing->tracee.has_traps = count > 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint8_t code[TRAPPED_AT_ONCE];
        while (end < count && places[end] - places[first] < sizeof code)
            end++;

        uint64_t start = own_address(tracing, places[first]);
        size_t size = places[end - 1] - places[first] + 1;
        if (!run_read(tracing->run, start, code, size))
            continue;
        for (size_t i = first; i < end; i++) {
            tracing->covered[i] = code[places[i] - places[first]];
            code[places[i] - places[first]] = TRAP_INSTRUCTION;
        }
        run_write(tracing->run, start, code, size);
    }
}

/* False if the trap is the game's own. */
static bool note_place(struct tracing *tracing, struct tracee_stop stop)
{
    const struct watch *watch = tracing->watch;
    uint64_t address =
        placement_move(&tracing->run->placement, watch->placement, stop.next_instruction);
    const uint64_t *found = last_up_to(watch->places, watch->place_count, sizeof address, address);
    if (!found || *found != address)
        return false;

    size_t place = (size_t)(found - watch->places);
    *APPEND(tracing->log->reached, tracing->log->reached_count) = place;
    return tracing->covered[place] != TRAP_INSTRUCTION &&
           run_write(tracing->run, stop.next_instruction, &tracing->covered[place], 1);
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
    if (stop.event == TRACEE_WROTE || stop.event == TRACEE_TRAPPED)
        tracing->last_stop = clock_seconds();

    bool hangs = stop.event == TRACEE_RUNS && tracing->patience > 0 &&
                 clock_seconds() - tracing->last_stop > tracing->patience;
    if ((stop.event == TRACEE_RUNS && !hangs) ||
        (stop.event == TRACEE_WROTE && note_write(tracing, stop)) ||
        (stop.event == TRACEE_TRAPPED && note_place(tracing, stop)))
        return true;

    if (hangs)
        tracee_interrupt(&tracing->tracee);
    if (tracing->watch->takes_stack && !tracing->watch->values[0].size && tracing->tracee.stopped)
        take_stack(tracing, false);
    let_go(tracing);
    if (hangs || tracing->is_only_observed)
        process_kill(process);
    return false;
}

void watch_log_free(struct watch_log *log)
{
    free(log->hits);
    for (size_t i = 0; i < log->result_count; i++)
        free(log->results[i].bytes);
    free(log->results);
    free(log->reached);
}

static bool trace_frame(const struct stage *stage, struct tracing tracing, struct error *error)
{
    struct run *run = tracing.run;
    const struct watch *watch = tracing.watch;
    tracing.last_stop = clock_seconds();
    tracing.patience = run->session->timeout * (stage->frame ? 1 : SETUP_PATIENCE);
    if (!watch->values[0].size && run->build->first.session &&
        run->build->first.session->end == END_HUNG)
        tracing.patience = HANG_SECONDS;

    struct watchpoint points[WATCHPOINTS];
    for (int i = 0; i < WATCHPOINTS; i++) {
        points[i] = watch->values[i].point;
        points[i].address = placement_move(watch->placement, &run->placement, points[i].address);
        tracing.log->starts[i] = read_value(&tracing, i);
    }
    if (watch->function)
        points[AT_ENTRY] = (struct watchpoint){
            placement_move(watch->placement, &run->placement, watch->function), 1, true};

    struct link *link = &run->session->link;
    if (!tracee_attach(&tracing.tracee, link->process.id, points, error))
        return false;
    tracing.is_attached = true;
    set_traps(&tracing);
    link->tracer = attend;
    link->tracer_context = &tracing;
    stage_step(stage, run, &(struct error){0});
    let_go(&tracing);
    free(tracing.covered);
    return true;
}

bool stage_watch(const struct stage *stage, struct run *run, const struct watch *watch,
                 struct watch_log *log, struct error *error)
{
    return trace_frame(stage, (struct tracing){.run = run, .watch = watch, .log = log}, error);
}

bool stage_observe(struct stage *stage, enum side side, const struct watch *watch,
                   struct watch_log *log, struct error *error)
{
    struct run run;
    struct tracing tracing = {&run, watch, log, .is_only_observed = true};
    bool good = stage_start(stage, side, &run, error) && trace_frame(stage, tracing, error);
    run_close(&run);
    return good;
}
