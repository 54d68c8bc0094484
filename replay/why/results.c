/* A value may go wrong several calls before it is stored. This looks for it in the results of the
 * functions that have changed. */
#include <inttypes.h>

#include "search.h"

enum {
    MOST_CANDIDATES = 16,
    LARGEST_RESULT = 64 * 1024,
    SAMPLE_BYTES = 16, /* of code, between two looks for an inlined call */
};

/* One output of a changed function, and its calls in the stage's frame. */
struct candidate {
    const struct area *areas[SIDES];
    struct function_output outputs[SIDES];
    size_t place; /* among the function's */
    struct shape *result;
    struct watch_log logs[SIDES];

    /* Where its results first differ. */
    size_t call;
    struct buffer member;
    struct value values[SIDES];
};

/* Finds the first number that differs, and its path. Pointers and unions are passed over. */
static bool find_difference(struct candidate *candidate, const struct shape *shape,
                            const uint8_t *before, const uint8_t *after)
{
    const struct data_type *const *types = shape->types;
    size_t length = candidate->member.size;
    if (shape->kind == SHAPE_NUMBER) {
        for (int side = 0; side < SIDES; side++) {
            struct change_side own = {.size = (uint8_t)types[side]->size, .type = types[side]};
            memcpy(&own.word, side == BEFORE ? before : after, own.size);
            candidate->values[side] = change_number(&own, own.word);
        }
        return !value_equal(&candidate->values[BEFORE], &candidate->values[AFTER]);
    }

    for (uint64_t i = 0; shape->kind == SHAPE_ARRAY && i < types[AFTER]->count; i++) {
        uint64_t offset = i * types[AFTER]->element->size;
        buffer_print(&candidate->member, "[%" PRIu64 "]", i);
        if (find_difference(candidate, shape->element, before + offset, after + offset))
            return true;
        candidate->member.size = length;
    }
    for (size_t i = 0; types[AFTER]->kind == DATA_STRUCT && i < shape->member_count; i++) {
        const struct data_member *member = shape->members[i].members[AFTER];
        if (member->name)
            buffer_print(&candidate->member, ".%s", member->name);
        if (!member->bits && find_difference(candidate, shape->members[i].shape,
                                             before + member->offset, after + member->offset))
            return true;
        candidate->member.size = length;
    }
    return false;
}

struct candidates {
    struct candidate *items;
    size_t count;
};

static struct function_output *outputs_of(const struct memory *memory, const struct area *function,
                                          size_t *count)
{
    int image = placement_find(&memory->placement, function->start);
    return debuginfo_outputs(memory->build->images[image].info, function->symbol->address, count);
}

/* Whether it can be read, and put in the other build's place. A function that the compiler has
 * given another signature may not return what its type says. */
static bool is_usable(const struct function_output *output, const struct area *function)
{
    const struct data_type *type = output->type;
    bool is_small = type->size <= 2 * sizeof(uint64_t);
    return type->kind != DATA_OPAQUE && type->size > 0 && type->size <= LARGEST_RESULT &&
           (!type->has_pointers || (!output->parameter && !is_small)) &&
           (output->parameter || !strstr(function->symbol->name, ".isra")) &&
           !strstr(function->symbol->name, ".cold");
}

static void add_candidates(struct candidates *candidates, struct comparison *comparison,
                           const struct area *function)
{
    size_t counts[SIDES];
    struct function_output *before =
        outputs_of(&comparison->memories[BEFORE], function->partner, &counts[BEFORE]);
    struct function_output *after =
        outputs_of(&comparison->memories[AFTER], function, &counts[AFTER]);
    for (size_t i = 0; i < counts[BEFORE] && i < counts[AFTER]; i++) {
        struct shape *shape = shape_of(&comparison->shapes, before[i].type, after[i].type);
        if (shape->is_identical && is_usable(&before[i], function->partner) &&
            is_usable(&after[i], function) &&
            hash_name(0, before[i].parameter) == hash_name(0, after[i].parameter))
            *APPEND(candidates->items, candidates->count) = (struct candidate){
                .areas = {function->partner, function},
                .outputs = {before[i], after[i]},
                .place = i,
                .result = shape,
            };
    }
    free(before);
    free(after);
}

static struct watch watch_for(const struct search *search, const struct candidate *candidate,
                              enum side side)
{
    return (struct watch){
        .placement = &search->comparison.memories[side].placement,
        .function = candidate->areas[side]->start,
        .output = candidate->outputs[side],
    };
}

static bool results_differ(struct search *search, struct stage *stage,
                           const struct watch partings[SIDES], struct candidate *candidate)
{
    struct watch_log *logs = candidate->logs;
    for (int side = AFTER; side >= BEFORE && (side == AFTER || logs[AFTER].result_count); side--) {
        struct watch watch = watch_for(search, candidate, side);
        watch.values[0] = partings[side].values[0];
        watch.stop_at = partings[side].stop_at;
        stage_observe(stage, side, &watch, &logs[side], &(struct error){0});
    }

    for (size_t *call = &candidate->call;
         *call < logs[BEFORE].result_count && *call < logs[AFTER].result_count; ++*call) {
        if (find_difference(candidate, candidate->result, logs[BEFORE].results[*call].bytes,
                            logs[AFTER].results[*call].bytes))
            return true;
    }
    return false;
}

/* The earlier build runs the frame with the later one's results. */
static bool results_matter(struct search *search, struct stage *stage,
                           const struct candidate *candidate)
{
    struct watch watch = watch_for(search, candidate, BEFORE);
    watch.other_results = &candidate->logs[AFTER];

    struct run run;
    struct watch_log log = {0};
    struct error error;
    bool moves = false;
    bool tried = stage_start(stage, BEFORE, &run, &error);
    if (tried)
        run_begin_trial(&run);
    tried = tried && stage_watch(stage, &run, &watch, &log, &error) &&
            search_try_stage(search, stage, &run, &moves, &error);
    run_close(&run);
    watch_log_free(&log);
    return tried && moves;
}

static struct origin origin_of(const struct search *search, const struct stage *stage,
                               struct candidate *candidate)
{
    struct origin origin = {
        .kind = ORIGIN_RETURNED,
        .frame = stage->frame,
        .effect = EFFECT_MOVES_OUTPUT,
        .is_watched = true,
    };
    for (int side = 0; side < SIDES; side++) {
        const struct memory *memory = &search->comparison.memories[side];
        struct source_lines lines = {0};
        build_lines(memory->build, &memory->placement, candidate->areas[side]->start, &lines);

        /* Its first instruction may be that of a function that is inlined in it. */
        lines.items[0] = lines.items[lines.count - 1];
        lines.count = 1;
        build_lines(memory->build, &memory->placement,
                    candidate->logs[side].results[candidate->call].caller, &lines);
        origin_write_add(&origin.writes[side], lines);
        origin.values[side] = value_copy(&candidate->values[side]);
    }

    const char *function = origin.writes[AFTER].stack->function;
    const char *parameter = candidate->outputs[AFTER].parameter;
    const char *member = buffer_text(&candidate->member);
    if (!parameter)
        origin.name = format_text("%s()%s", function ? function : "", member);
    else if (!member[0])
        origin.name = format_text("*%s", parameter);
    else if (member[0] == '.')
        origin.name = format_text("%s->%s", parameter, member + 1);
    else
        origin.name = format_text("(*%s)%s", parameter, member);
    return origin;
}

/* Whether a value was written by the function itself, or by the caller that got its result. */
static bool is_stored_at_once(const struct origin *result, const struct origin *written)
{
    const struct origin_write *returned = &result->writes[AFTER];
    const struct call *writer = origin_first_write(written)->stack;
    for (size_t i = 0; written->kind == ORIGIN_WRITTEN && writer && i < returned->depth && i < 2;
         i++) {
        if (hash_name(0, returned->stack[i].function) == hash_name(0, writer->function))
            return true;
    }
    return false;
}

static bool has_inlined_calls(const struct memory *memory, const struct area *function)
{
    struct source_lines lines = {0};
    size_t looks = 0;
    for (uint64_t at = 0; at < function->size && lines.count == looks; at += SAMPLE_BYTES, looks++)
        build_lines(memory->build, &memory->placement, function->start + at, &lines);
    free(lines.items);
    return lines.count > looks;
}

/* A member's name tells more than a function's, if it is hardly further from the change. */
static void insert(struct search *search, const struct area *function, struct origin origin,
                   size_t place)
{
    struct origins *origins = search->origins;
    place += is_stored_at_once(&origin, &origins->items[place]) &&
             !has_inlined_calls(&search->comparison.memories[AFTER], function);
    origins_insert(origins, place, origin);
}

static int compare_sizes(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    const struct area *one = a->areas[AFTER], *other = b->areas[AFTER];
    if (one->size != other->size)
        return one->size < other->size ? -1 : 1;
    if (one != other)
        return one < other ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

void add_origin_of_result(struct search *search, struct stage *stage,
                          const struct area *const *functions, size_t count,
                          const struct watch partings[SIDES], size_t place)
{
    struct candidates all = {0};
    for (size_t i = 0; i < count; i++)
        add_candidates(&all, &search->comparison, functions[i]);

    /* A small function is likelier to be called by a large one than to call it. */
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_sizes);
    bool is_found = false;
    for (size_t i = 0; i < all.count && i < MOST_CANDIDATES && !is_found; i++) {
        struct candidate *candidate = &all.items[i];
        is_found = results_differ(search, stage, partings, candidate) &&
                   results_matter(search, stage, candidate);
        if (is_found)
            insert(search, candidate->areas[AFTER], origin_of(search, stage, candidate), place);
        watch_log_free(&candidate->logs[BEFORE]);
        watch_log_free(&candidate->logs[AFTER]);
        buffer_free(&candidate->member);
    }
    free(all.items);
}
