/* A value may go wrong in local variables, far from where it is stored. This looks for the line
 * among those whose code has changed, and that ran in the frame before the builds parted. */
#include "code_changes.h"
#include "machine_code.h"
#include "search.h"

/* One changed condition takes whole branches with it. So a line gains little from clues beyond this
 * weight, and loses some for each changed line that ran before it. */
#define ENOUGH_WEIGHT 3.0
#define LATER_LINE_FACTOR 0.92

#define MOST_GIVEN 3 /* changed lines, for one origin */

/* A changed line that ran. */
struct lead {
    const struct clue *clue; /* that ran first, in the later build if any did */
    enum side side;
    size_t time; /* how many blocks had run before */
    double weight;
    double score; /* the likeliest has the highest */
};

struct leads {
    struct lead *items;
    size_t count;
};

static void add_lead(struct leads *leads, const struct clue *clue, enum side side, size_t time)
{
    size_t place = 0;
    while (place < leads->count && leads->items[place].clue->line_key != clue->line_key)
        place++;
    if (place == leads->count)
        *APPEND(leads->items, leads->count) = (struct lead){clue, side, time, 0, 0};
    leads->items[place].weight += clue->weight;
}

/* The blocks of a build's clues, each once and in order. The caller frees the array. */
static uint64_t *list_blocks(const struct code_change_side *changes, size_t *count)
{
    uint64_t *blocks = allocate(changes->clue_count, sizeof *blocks);
    for (size_t i = 0; i < changes->clue_count; i++)
        blocks[i] = changes->clues[i].block;
    qsort(blocks, changes->clue_count, sizeof *blocks, compare_starts);

    *count = 0;
    for (size_t i = 0; i < changes->clue_count; i++) {
        if (i == 0 || blocks[i] != blocks[*count - 1])
            blocks[(*count)++] = blocks[i];
    }
    return blocks;
}

static void add_leads(struct leads *leads, struct stage *stage, enum side side,
                      const struct code_change_side *changes, struct watch watch)
{
    uint64_t *blocks = list_blocks(changes, &watch.place_count);
    struct watch_log log = {0};
    watch.places = blocks;
    if (watch.place_count)
        stage_observe(stage, side, &watch, &log, &(struct error){0});

    for (size_t time = 0; time < log.reached_count; time++) {
        for (size_t i = 0; i < changes->clue_count; i++) {
            if (changes->clues[i].block == blocks[log.reached[time]])
                add_lead(leads, &changes->clues[i], side, time);
        }
    }
    watch_log_free(&log);
    free(blocks);
}

static int compare_leads(const void *first, const void *second)
{
    const struct lead *a = first, *b = second;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    if (a->side != b->side)
        return a->side == AFTER ? -1 : 1;
    return (a->clue > b->clue) - (a->clue < b->clue);
}

static void rank_leads(struct leads *leads)
{
    for (struct lead *lead = leads->items; lead < leads->items + leads->count; lead++) {
        lead->score = lead->weight / (lead->weight + ENOUGH_WEIGHT);
        for (size_t i = 0; i < leads->count; i++)
            lead->score *= leads->items[i].time < lead->time ? LATER_LINE_FACTOR : 1;
    }
    qsort(leads->items, leads->count, sizeof *leads->items, compare_leads);
}

/* A slight one says little more than that its function has changed. */
static bool is_slight(const struct lead *lead)
{
    return lead->weight < 1;
}

static const struct outline_call *call_of(const struct lead *lead)
{
    return &lead->clue->function->outline.calls[lead->clue->call];
}

/* The function that its code is a part of, whether it is inlined or not. */
static const char *container_of(const struct lead *lead)
{
    return lead->clue->function->outline.calls->function;
}

static bool is_compiled_into(const char *function, const struct lead *lead)
{
    const struct outline *outline = &lead->clue->function->outline;
    for (size_t i = 0; i < outline->call_count; i++) {
        if (same_text(outline->calls[i].function, function))
            return true;
    }
    return false;
}

static bool may_be_one_edit(const struct lead *a, const struct lead *b)
{
    return same_text(container_of(a), container_of(b)) ||
           is_compiled_into(call_of(a)->function, b) || is_compiled_into(call_of(b)->function, a);
}

/* Adds the best lead of each other edit to the first. Returns how many there then are. */
static size_t add_rivals(const struct leads *leads, const struct lead *given[MOST_GIVEN])
{
    size_t count = 1;
    for (size_t i = 0; i < leads->count && count < MOST_GIVEN; i++) {
        bool is_rival = !is_slight(&leads->items[i]) || is_slight(given[0]);
        for (size_t k = 0; k < count; k++)
            is_rival &= !may_be_one_edit(given[k], &leads->items[i]);
        if (is_rival)
            given[count++] = &leads->items[i];
    }
    return count;
}

/* The inlined calls are the outline's, and the others are found by stopping there. */
static struct origin_write trace_lead(const struct search *search, struct stage *stage,
                                      const struct lead *lead)
{
    const struct clue *clue = lead->clue;
    const struct outline_call *calls = clue->function->outline.calls;
    struct source_lines lines = {0};
    size_t call = clue->call;
    int line = clue->line;
    do
        *APPEND(lines.items, lines.count) =
            (struct source_line){calls[call].function, calls[call].file, line};
    while (outline_go_to_caller(&clue->function->outline, &call, &line));

    struct watch watch = {
        .placement = &search->comparison.memories[lead->side].placement,
        .values = {{{clue->block, 1, true}, clue->block, 1}},
        .stop_at = 1,
        .takes_stack = true,
    };
    struct watch_log log = {0};
    stage_observe(stage, lead->side, &watch, &log, &(struct error){0});
    for (size_t i = 1; i < log.depth; i++)
        build_lines(&search->builds[lead->side], watch.placement, log.stack[i], &lines);
    watch_log_free(&log);

    struct origin_write write = {0};
    origin_write_add(&write, lines);
    return write;
}

static const char *function_on(const struct origin_write *write, size_t depth)
{
    return depth < write->depth ? write->stack[depth].function : NULL;
}

static bool same_function(const char *a, const char *b)
{
    return a && same_text(a, b);
}

/* A lead that the origin itself speaks for, or NULL: one in the code that returned the value, or in
 * the function that wrote it. The very line of the write comes first. */
static const struct lead *lead_within(const struct leads *leads, const struct origin *origin)
{
    const struct call *call = origin_first_write(origin)->stack;
    const struct lead *best = NULL;
    for (const struct lead *lead = leads->items; call && lead < leads->items + leads->count;
         lead++) {
        bool writes = origin->kind == ORIGIN_WRITTEN &&
                      same_function(call_of(lead)->function, call->function);
        bool returns =
            origin->kind == ORIGIN_RETURNED && same_function(container_of(lead), call->function);
        if (!is_slight(lead) && (writes || returns) &&
            (!best || (writes && lead->clue->line == call->line)))
            best = lead;
    }
    return best;
}

static bool are_neighbors(const struct origin_write *a, const struct origin_write *b)
{
    return same_function(function_on(a, 0), function_on(b, 0)) ||
           same_function(function_on(a, 0), function_on(b, 1)) ||
           same_function(function_on(a, 1), function_on(b, 0));
}

/* A write tells more than a guess does. So lines are only added to that origin, unless the write is
 * far from the likeliest, and no other edit can be the cause. */
static void give_leads(struct search *search, struct stage *stage, const struct leads *leads,
                       size_t place)
{
    struct origin *origin = &search->origins->items[place];
    const struct origin_write *write = origin_first_write(origin);
    const struct lead *within = lead_within(leads, origin);
    const struct lead *given[MOST_GIVEN] = {within ? within : leads->items}, *lead = given[0];
    if (is_slight(lead) && same_function(call_of(lead)->function, function_on(write, 0)))
        return;

    size_t count = within ? 1 : add_rivals(leads, given);
    struct origin_write changed = trace_lead(search, stage, lead);
    if (count > 1 || are_neighbors(&changed, write)) {
        for (size_t i = 0; i < count; i++)
            *APPEND(origin->changed, origin->changed_count) = (struct changed_line){
                given[i]->side, i == 0 ? changed : trace_lead(search, stage, given[i])};
        return;
    }

    struct origin first = {
        .kind = ORIGIN_CHANGED,
        .frame = origin->frame,
        .name = copy_text(origin->name),
        .values = {value_copy(&origin->values[BEFORE]), value_copy(&origin->values[AFTER])},
        .effect = origin->effect,
    };
    first.writes[lead->side] = changed;
    origins_insert(search->origins, place, first);
}

static void look_at_results(struct search *search, struct stage *stage, const struct leads *leads,
                            const struct watch partings[SIDES], size_t place)
{
    const struct area **functions = allocate(leads->count, sizeof(struct area *));
    size_t count = 0;
    for (const struct lead *lead = leads->items; lead < leads->items + leads->count; lead++) {
        const struct area *area = lead->clue->function->area;
        size_t same = 0;
        functions[count] = lead->side == AFTER ? area : area->partner;
        while (functions[same] != functions[count])
            same++;
        count += area->partner && same == count;
    }
    add_origin_of_result(search, stage, functions, count, partings, place);
    free(functions);
}

void look_into_code(struct search *search, struct stage *stage, const struct watch partings[SIDES],
                    size_t place)
{
    const struct build *builds = search->builds;
    if (!search->comparison.placed[AFTER] ||
        same_text(builds[BEFORE].images->path, builds[AFTER].images->path))
        return;
    if (!can_read_machine_code) {
        texts_add(&search->origins->notes,
                  "changed code was not looked for: this retick was built without Zydis");
        return;
    }

    struct code_changes changes;
    code_changes_find(&changes, &search->comparison);
    if (changes.is_too_large)
        texts_add(&search->origins->notes,
                  "changed lines were not looked for: more than %d KiB of code have changed",
                  MOST_CHANGED_CODE / 1024);

    struct leads leads = {0};
    add_leads(&leads, stage, AFTER, &changes.sides[AFTER], partings[AFTER]);
    add_leads(&leads, stage, BEFORE, &changes.sides[BEFORE], partings[BEFORE]);
    if (leads.count) {
        rank_leads(&leads);
        look_at_results(search, stage, &leads, partings, place);
        give_leads(search, stage, &leads, place);
    }
    free(leads.items);
    code_changes_free(&changes);
}
