/* Tells what went wrong within one frame: which values, and where each was written. */
#include <assert.h>

#include "names.h"
#include "search.h"

enum {
    MOST_TRIALS = 24,
    TRIAL_LENGTHS = 3,    /* of the whole trace: so much may be run for the trials of one frame */
    MOST_PASSED_OVER = 6, /* suspects that are looked at for another line than the first's */
};

void origin_write_add(struct origin_write *write, struct source_lines lines)
{
    /* What the C++ library has inlined is no line that the user could mend. */
    size_t first = 0;
    while (first + 1 < lines.count && lines.items[first].file &&
           strncmp(lines.items[first].file, "/usr/include/", strlen("/usr/include/")) == 0)
        first++;

    for (const struct source_line *line = lines.items + first; first < lines.count; first++, line++)
        *APPEND(write->stack, write->depth) =
            (struct call){copy_text(line->function), copy_text(line->file), line->line};
    free(lines.items);
}

void origins_insert(struct origins *origins, size_t place, struct origin origin)
{
    *APPEND(origins->items, origins->count) = origin;
    memmove(origins->items + place + 1, origins->items + place,
            (origins->count - 1 - place) * sizeof origin);
    origins->items[place] = origin;
}

static void note_no_watch(struct search *search, const struct error *error)
{
    if (!search->cannot_watch)
        texts_add(&search->origins->notes, "no line can be given: %s", error->message);
    search->cannot_watch = true;
}

/* A debugger counts only the writes that change a value. */
static uint64_t change_number_of_last(const struct watch_log *log)
{
    uint64_t word = log->starts[0], changes = 0;
    bool changed = false;
    for (size_t i = 0; i < log->hit_count; i++) {
        changed = log->hits[i].word != word;
        changes += changed;
        word = log->hits[i].word;
    }
    return changed ? changes : 0;
}

static void find_stack(struct search *search, struct stage *stage, enum side side,
                       struct watch watch, struct origin_write *write)
{
    struct watch_log log = {0};
    struct error error;
    watch.takes_stack = true;
    if (!stage_observe(stage, side, &watch, &log, &error))
        note_no_watch(search, &error);

    struct source_lines lines = {0};
    for (size_t i = 0; i < log.depth; i++)
        build_lines(&search->builds[side], watch.placement, log.stack[i], &lines);
    origin_write_add(write, lines);
    write->is_made = watch.stop_at > 0;
    write->change_number = change_number_of_last(&log);
    watch_log_free(&log);
}

/* Up to a build's write at which the two part. It watches nothing if that build has none. */
static struct watch watch_parting(const struct search *search, const struct suspect *suspect,
                                  enum side side)
{
    struct watch watch = {.placement = &search->comparison.memories[side].placement,
                          .stop_at = suspect->partings[side].hit};
    if (watch.stop_at)
        watch.values[0] = watched_part(suspect->change, side);
    return watch;
}

static struct watched_bytes bytes_for_debugger(const struct memory *memory, struct watchpoint point)
{
    if (placement_find(&memory->placement, point.address) < 0)
        return (struct watched_bytes){point.address, point.size, false};

    const struct area *entry = memory->areas;
    while (entry < memory->areas + memory->symbol_count &&
           strcmp(entry->symbol->name, "retick_game") != 0)
        entry++;
    bool is_known = placement_find(&memory->placement, point.address) == 0 &&
                    entry < memory->areas + memory->symbol_count;
    return (struct watched_bytes){is_known ? point.address - entry->start : 0,
                                  is_known ? point.size : 0, true};
}

static void add_origin(struct search *search, struct stage *stage, const struct suspect *suspect,
                       enum effect effect)
{
    const struct comparison *comparison = &search->comparison;
    const struct change *change = suspect->change;
    struct origin *origin = APPEND(search->origins->items, search->origins->count);
    *origin = (struct origin){
        .kind = suspect->is_initial ? ORIGIN_INITIAL : ORIGIN_WRITTEN,
        .frame = stage->frame,
        .name = change_name(comparison, change),
        .effect = effect,
        .is_watched = suspect->is_watched,
    };

    for (enum side side = BEFORE; side < SIDES; side++) {
        const struct memory *memory = &comparison->memories[side];
        const struct symbol *symbol = comparison->objects[change->object].areas[side]->symbol;
        const struct parting *parting = &suspect->partings[side];
        struct origin_write *write = &origin->writes[side];
        struct watched part = watched_part(change, side);
        origin->values[side] = change_value(comparison, change, side);
        write->watched = bytes_for_debugger(memory, part.point);
        write->wrote_elsewhere = parting->wrote && !parting->hit;

        if (suspect->is_initial && symbol->file)
            *APPEND(write->stack, write->depth) =
                (struct call){NULL, copy_text(symbol->file), symbol->line};
        else if (parting->hit)
            find_stack(search, stage, side, watch_parting(search, suspect, side), write);
    }
}

/* Runs the frame in the earlier build, which is given the suspect's new value as soon as the builds
 * part, and all of `at_end` afterwards. */
static bool try_suspect(struct search *search, struct stage *stage, const struct suspect *suspect,
                        const struct transplant *at_end, bool *moves, struct error *error)
{
    const struct comparison *comparison = &search->comparison;
    const struct parting *partings = suspect->partings;
    struct transplant at_write = {0};
    transplant_add(&at_write, comparison, suspect->change,
                   suspect->is_initial ? suspect->change->sides[AFTER].word : partings[AFTER].word);
    struct watch watch = watch_parting(search, suspect, BEFORE);
    watch.transplant = &at_write;

    struct run run;
    struct watch_log log = {0};
    bool ran = stage_start(stage, BEFORE, &run, error);
    if (ran)
        run_begin_trial(&run);
    if (ran && suspect->is_initial)
        transplant_apply(&at_write, &run);
    if (ran && watch.stop_at)
        ran = stage_watch(stage, &run, &watch, &log, error);
    else if (ran)
        stage_step(stage, &run, error);

    if (ran)
        transplant_apply(at_end, &run);
    ran = ran && search_try_stage(search, stage, &run, moves, error);
    run_close(&run);
    watch_log_free(&log);
    transplant_free(&at_write);
    return ran;
}

/* The suspects that have been taken, with what came of each. */
struct lineup {
    struct verdict_on {
        const struct suspect *suspect;
        enum effect effect;
    } * items;
    size_t count;
};

static bool has_group(const struct lineup *lineup, uint64_t group)
{
    for (size_t i = 0; i < lineup->count; i++) {
        if (lineup->items[i].suspect->change->group == group)
            return true;
    }
    return false;
}

static void add_group(struct transplant *transplant, const struct comparison *comparison,
                      uint64_t group)
{
    for (size_t i = 0; i < comparison->change_count; i++) {
        const struct change *change = &comparison->changes[i];
        if (change->group == group)
            transplant_add(transplant, comparison, change, change->sides[AFTER].word);
    }
}

static bool is_only_group(const struct comparison *comparison, uint64_t group)
{
    for (size_t i = 0; i < comparison->change_count; i++) {
        if (comparison->changes[i].group != group)
            return false;
    }
    return true;
}

/* Gives the earlier build one group after another, in the order in which they went wrong, until
 * its output moves. */
static bool find_culprit(struct search *search, struct order *order, struct lineup *lineup,
                         struct error *error)
{
    const struct comparison *comparison = &search->comparison;
    uint64_t frame = order->stage->frame, length = search->builds[BEFORE].trace->last_frame;
    bool is_visible = frame == search->diverged;
    uint64_t trials = 1 + TRIAL_LENGTHS * length / (search_horizon(search, frame) - frame + 1);

    struct transplant transplant = {0};
    bool good = true, is_found = false;
    for (const struct suspect *suspect; good && !is_found && lineup->count < trials &&
                                        lineup->count < MOST_TRIALS &&
                                        (suspect = order_next(order));) {
        uint64_t group = suspect->change->group;
        if (has_group(lineup, group))
            continue;

        add_group(&transplant, comparison, group);
        bool moves = !is_visible && is_only_group(comparison, group);
        good = moves || try_suspect(search, order->stage, suspect, &transplant, &moves, error);

        /* A write that only the later build makes cannot be copied in time for this frame. */
        bool is_unsure =
            transplant.has_gaps || (is_visible && suspect->is_watched && !suspect->is_initial &&
                                    !suspect->partings[BEFORE].hit);
        is_found = moves || transplant.has_gaps;
        *APPEND(lineup->items, lineup->count) =
            (struct verdict_on){suspect, moves       ? EFFECT_MOVES_OUTPUT
                                         : is_unsure ? EFFECT_UNKNOWN
                                                     : EFFECT_NONE};
    }
    transplant_free(&transplant);
    return good;
}

static bool same_writer(const struct search *search, const struct suspect *a,
                        const struct suspect *b)
{
    enum side side = a->partings[AFTER].hit ? AFTER : BEFORE;
    const struct memory *memory = &search->comparison.memories[side];
    struct source_lines lines[2] = {0};
    build_lines(memory->build, &memory->placement, a->partings[side].code, &lines[0]);
    build_lines(memory->build, &memory->placement, b->partings[side].code, &lines[1]);
    bool same = (!a->is_watched && a->change->group == b->change->group) ||
                (lines[0].count && lines[1].count && lines[0].items->line == lines[1].items->line &&
                 hash_name(0, lines[0].items->function) == hash_name(0, lines[1].items->function));
    free(lines[0].items);
    free(lines[1].items);
    return same;
}

static bool is_news(const struct search *search, const struct lineup *given,
                    const struct suspect *suspect)
{
    for (size_t i = 0; i < given->count; i++) {
        if (same_writer(search, given->items[i].suspect, suspect))
            return false;
    }
    return true;
}

static void give(struct search *search, struct stage *stage, struct lineup *given,
                 struct verdict_on verdict, size_t most)
{
    if (given->count < most && is_news(search, given, verdict.suspect)) {
        add_origin(search, stage, verdict.suspect, verdict.effect);
        *APPEND(given->items, given->count) = verdict;
    }
}

static bool compare_after_frame(struct search *search, struct stage *stage, struct error *error)
{
    struct run runs[SIDES] = {0};
    bool good = true;
    for (enum side side = BEFORE; good && side < SIDES; side++)
        good = stage->frame == 0 ? run_at(&runs[side], &search->builds[side], 0, error)
                                 : stage_start(stage, side, &runs[side], error) &&
                                       stage_step(stage, &runs[side], error);
    good = good && search_compare(search, runs, error);
    run_close(&runs[BEFORE]);
    run_close(&runs[AFTER]);
    return good;
}

bool add_origins_of_frame(struct search *search, struct stage *stage, enum effect effect,
                          size_t most, struct error *error)
{
    if (!compare_after_frame(search, stage, error))
        return false;

    struct order order;
    struct lineup tried = {0}, given = {0};
    order_open(&order, stage, &search->comparison);
    bool good = effect != EFFECT_MOVES_OUTPUT || find_culprit(search, &order, &tried, error);
    for (int rank = EFFECT_MOVES_OUTPUT; rank >= EFFECT_NONE; rank--) {
        for (size_t i = 0; i < tried.count; i++) {
            if (tried.items[i].effect == (enum effect)rank)
                give(search, stage, &given, tried.items[i], most);
        }
    }

    const struct suspect *suspect;
    enum effect of_others = effect == EFFECT_NONE ? EFFECT_NONE : EFFECT_UNKNOWN;
    for (int i = 0; i < MOST_PASSED_OVER && given.count < most && (suspect = order_next(&order));
         i++)
        give(search, stage, &given, (struct verdict_on){suspect, of_others}, most);

    if (effect == EFFECT_MOVES_OUTPUT && given.count && given.items->effect != EFFECT_NONE &&
        !given.items->suspect->is_initial && !order.has_failed)
        look_into_code(search, stage,
                       (struct watch[]){watch_parting(search, given.items->suspect, BEFORE),
                                        watch_parting(search, given.items->suspect, AFTER)},
                       search->origins->count - given.count);
    if (order.has_failed)
        note_no_watch(search, &order.failure);
    order_close(&order);
    free(tried.items);
    free(given.items);
    return good;
}

/* The game's own number for the channel that a path begins with, or -1. */
static int channel_of(const struct build *build, const char *path)
{
    char *name = copy_span(path, strcspn(path, ".["));
    const struct channel *channel = schema_channel(&build->first.session->header.schema, name);
    free(name);
    return channel && channel->kind == CHANNEL_OUTPUT ? (int)channel->index : -1;
}

/* For the first call that makes the probe write to that word of its inventory. */
static struct watch watch_inventory(const struct placement *placement, size_t offset)
{
    uint64_t address = placement->inventory + offset;
    struct watched word = {{address, sizeof address, false}, address, sizeof address};
    return (struct watch){.placement = placement, .values = {word}, .stop_at = 1};
}

static void add_publication(struct search *search, struct stage *stage, struct origin *origin)
{
    const struct difference *first = &search->outcome.first;
    for (enum side side = BEFORE; side < SIDES; side++) {
        const struct placement *placement = &search->builds[side].first.placement;
        int channel = channel_of(&search->builds[side], first->field);
        size_t offset = offsetof(struct inventory, published) + (size_t)channel * sizeof(uint64_t);
        origin->values[side] = value_copy(side == BEFORE ? &first->expected : &first->actual);
        origin->is_watched = channel >= 0;
        if (channel >= 0)
            find_stack(search, stage, side, watch_inventory(placement, offset),
                       &origin->writes[side]);
    }
}

static struct watch watch_for_fault(const struct search *search)
{
    const struct placement *placement = &search->builds[AFTER].first.placement;
    return search->outcome.verdict == VERDICT_FAILED
               ? watch_inventory(placement, offsetof(struct inventory, failure))
               : (struct watch){.placement = placement};
}

void add_origin_of_output(struct search *search, struct stage *stage)
{
    const struct difference *first = &search->outcome.first;
    assert(first->found);
    struct origin origin = {
        .kind = first->field ? ORIGIN_PUBLISHED : ORIGIN_FAULT,
        .frame = stage->frame,
        .name = copy_text(first->field ? first->field : verdict_name(search->outcome.verdict)),
        .effect = EFFECT_UNKNOWN,
    };
    if (first->field)
        add_publication(search, stage, &origin);
    else
        find_stack(search, stage, AFTER, watch_for_fault(search), &origin.writes[AFTER]);
    *APPEND(search->origins->items, search->origins->count) = origin;

    const struct memory *memories = search->comparison.memories;
    if (!search->cannot_watch)
        look_into_code(search, stage,
                       (struct watch[]){{.placement = &memories[BEFORE].placement},
                                        {.placement = &memories[AFTER].placement}},
                       search->origins->count - 1);
}
