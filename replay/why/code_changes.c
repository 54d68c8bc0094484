#include "code_changes.h"

#include "machine_code.h"

/* Calls are not moved about or made up by a compiler, as other instructions are. */
#define CALL_WEIGHT 4

/* That of a function's first difference, which may be in registers or order alone. Two variables or
 * two branches that have changed places leave no other clue. */
#define SLIGHT_WEIGHT 0.1

/* A function of the source, over all the places in changed code that it was compiled into. */
struct source_function {
    uint64_t key;
    int length;             /* in lines, up to the last that has code */
    size_t calls_with_clue; /* how many of its inlined copies differ */
};

/* An instruction, where the source has it. */
struct placed_instruction {
    struct instruction instruction;
    size_t function; /* among the changed ones */
    uint64_t block;
    size_t call;
    int line;
};

/* All the changed code of one build. */
struct listing {
    struct code_change_side *changes;
    struct placed_instruction *instructions;
    size_t instruction_count;
    struct source_function *sources; /* by key */
    size_t source_count;
    uint64_t *keys; /* those of all instructions, in order */
    size_t key_count;
};

/* By its name alone, since its file may have been renamed. */
static uint64_t key_of_call(const struct outline_call *call)
{
    return hash_name(0, call->function);
}

static struct source_function *find_source(const struct listing *listing,
                                           const struct outline_call *call)
{
    uint64_t key = key_of_call(call);
    struct source_function *found =
        last_up_to(listing->sources, listing->source_count, sizeof *found, key);
    return found && found->key == key ? found : NULL;
}

static void note_line(struct listing *listing, const struct outline_call *call, int line)
{
    if (!find_source(listing, call)) {
        APPEND(listing->sources, listing->source_count)->key = key_of_call(call);
        qsort(listing->sources, listing->source_count, sizeof *listing->sources, compare_starts);
    }
    struct source_function *source = find_source(listing, call);
    if (line - call->first_line > source->length)
        source->length = line - call->first_line;
}

static void list_function(struct listing *listing, const struct memory *memory, size_t place)
{
    struct changed_function *function = &listing->changes->functions[place];
    const struct area *area = function->area;
    const struct outline *outline = &function->outline;
    int image = placement_find(&memory->placement, area->start);
    function->outline = debuginfo_outline(memory->build->images[image].info, area->symbol);

    if (!outline->calls)
        return;
    note_line(listing, outline->calls, 0);

    size_t count;
    uint64_t block = 0;
    struct instruction *instructions = code_instructions(memory, area, &count);
    for (const struct instruction *each = instructions; count-- > 0; each++) {
        const struct outline_row *row =
            last_up_to(outline->rows, outline->row_count, sizeof *row, each->address - area->start);
        block = each->starts_block ? each->address : block;
        if (!row || row->line == 0 ||
            (!each->meaning && each->address != function->first_difference))
            continue;

        struct placed_instruction placed = {*each, place, block, row->call, row->line};
        *APPEND(listing->instructions, listing->instruction_count) = placed;
        do
            note_line(listing, &outline->calls[placed.call], placed.line);
        while (outline_go_to_caller(outline, &placed.call, &placed.line));
    }
    free(instructions);
}

static const struct outline *outline_of(const struct listing *listing,
                                        const struct placed_instruction *placed)
{
    return &listing->changes->functions[placed->function].outline;
}

/* An instruction is counted under its line and that of each inlined call that led there. Lines may
 * have been added above it or below, so each is counted from both ends of its function. The caller
 * frees the array. */
static uint64_t *line_keys(const struct listing *listing, struct placed_instruction placed,
                           size_t *count)
{
    const struct outline *outline = outline_of(listing, &placed);
    uint64_t *keys = NULL;
    *count = 0;
    do {
        const struct outline_call *call = &outline->calls[placed.call];
        const struct source_function *source = find_source(listing, call);
        uint64_t key = hash_number(source->key, placed.instruction.meaning);
        int offset = placed.line - call->first_line;
        *APPEND(keys, *count) = hash_number(key, (uint64_t)offset);
        *APPEND(keys, *count) = hash_number(key, (uint64_t)(offset - source->length - 1));
    } while (outline_go_to_caller(outline, &placed.call, &placed.line));
    return keys;
}

static void list_keys(struct listing *listing)
{
    for (size_t i = 0; i < listing->instruction_count; i++) {
        size_t count;
        uint64_t *keys = line_keys(listing, listing->instructions[i], &count);
        while (count > 0)
            *APPEND(listing->keys, listing->key_count) = keys[--count];
        *APPEND(listing->keys, listing->key_count) = listing->instructions[i].instruction.meaning;
        free(keys);
    }
    if (listing->keys)
        qsort(listing->keys, listing->key_count, sizeof *listing->keys, compare_starts);
}

static size_t count_up_to(const struct listing *listing, uint64_t key)
{
    const uint64_t *last = last_up_to(listing->keys, listing->key_count, sizeof key, key);
    return last ? (size_t)(last - listing->keys) + 1 : 0;
}

/* The share of one build's instructions of a key that the other has no match for. */
static double surplus(const struct listing *own, const struct listing *other, uint64_t key)
{
    size_t here = count_up_to(own, key) - count_up_to(own, key - 1);
    size_t there = count_up_to(other, key) - count_up_to(other, key - 1);
    return here > there ? (double)(here - there) / (double)here : 0;
}

/* One that has only gone to another line, as when it is taken out of a loop, tells nothing. Nor
 * does one in a function that is new or gone: its call is the change. */
static double weigh(const struct listing *own, const struct listing *other,
                    const struct placed_instruction *placed)
{
    const struct instruction *instruction = &placed->instruction;
    if (!instruction->meaning || surplus(own, other, instruction->meaning) == 0 ||
        !find_source(other, outline_of(own, placed)->calls))
        return 0;

    size_t count;
    double least = 1;
    uint64_t *keys = line_keys(own, *placed, &count);
    for (size_t i = 0; i < count; i++) {
        double share = surplus(own, other, keys[i]);
        least = share < least ? share : least;
    }
    free(keys);
    return instruction->is_call ? least * CALL_WEIGHT : least;
}

static void add_clue(struct listing *listing, const struct placed_instruction *placed,
                     double weight)
{
    struct code_change_side *own = listing->changes;
    *APPEND(own->clues, own->clue_count) = (struct clue){
        .function = &own->functions[placed->function],
        .address = placed->instruction.address,
        .block = placed->block,
        .weight = weight,
        .call = placed->call,
        .line = placed->line,
    };
}

static void count_calls_with_clue(struct listing *listing)
{
    const struct code_change_side *own = listing->changes;
    for (size_t i = 0; i < own->function_count; i++) {
        const struct outline *outline = &own->functions[i].outline;
        bool *is_counted = allocate(outline->call_count, sizeof *is_counted);
        for (size_t k = 0; k < own->clue_count; k++) {
            struct clue clue = own->clues[k];
            while (clue.function == &own->functions[i] && !is_counted[clue.call]) {
                is_counted[clue.call] = true;
                find_source(listing, &outline->calls[clue.call])->calls_with_clue++;
                outline_go_to_caller(outline, &clue.call, &clue.line);
            }
        }
        free(is_counted);
    }
}

/* The caller is to blame for a function that the other build does not call at all; and for one from
 * a header that differs in just one of its copies, which has been given other arguments. */
static void assign_blame(const struct listing *own, const struct listing *other, struct clue *clue)
{
    const struct outline *outline = &clue->function->outline;
    size_t place = clue->call;
    for (int line = clue->line; place > 0;) {
        const struct outline_call *call = &outline->calls[place];
        bool is_helper = place == clue->call && !same_text(call->file, outline->calls->file) &&
                         find_source(own, call)->calls_with_clue < 2;
        outline_go_to_caller(outline, &place, &line);
        if (is_helper || !find_source(other, call)) {
            clue->call = place;
            clue->line = line;
        }
    }

    const struct outline_call *call = &outline->calls[clue->call];
    clue->line_key = hash_number(key_of_call(call), (uint64_t)(clue->line - call->first_line));
}

static void find_clues(struct code_changes *changes, const struct comparison *comparison)
{
    struct listing listings[SIDES];
    for (int side = 0; side < SIDES; side++) {
        listings[side] = (struct listing){.changes = &changes->sides[side]};
        for (size_t i = 0; i < changes->sides[side].function_count; i++)
            list_function(&listings[side], &comparison->memories[side], i);
        list_keys(&listings[side]);
    }

    for (enum side side = BEFORE; side < SIDES; side++) {
        struct listing *own = &listings[side];
        for (size_t i = 0; i < own->instruction_count; i++) {
            const struct placed_instruction *placed = &own->instructions[i];
            double weight = weigh(own, &listings[other_side(side)], placed);
            if (placed->instruction.address ==
                own->changes->functions[placed->function].first_difference)
                weight += SLIGHT_WEIGHT;
            if (weight > 0)
                add_clue(own, placed, weight);
        }
    }

    for (enum side side = BEFORE; side < SIDES; side++) {
        count_calls_with_clue(&listings[side]);
        for (size_t i = 0; i < changes->sides[side].clue_count; i++)
            assign_blame(&listings[side], &listings[other_side(side)],
                         &changes->sides[side].clues[i]);
    }
    for (int side = 0; side < SIDES; side++) {
        free(listings[side].instructions);
        free(listings[side].sources);
        free(listings[side].keys);
    }
}

static void add_function(struct code_change_side *own, const struct area *area, uint64_t first)
{
    *APPEND(own->functions, own->function_count) =
        (struct changed_function){.area = area, .first_difference = first};
    own->size += area->size;
}

void code_changes_find(struct code_changes *changes, const struct comparison *comparison)
{
    const struct memory *memories = comparison->memories;
    struct code_change_side *sides = changes->sides;
    *changes = (struct code_changes){0};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < memories[side].symbol_count; i++) {
            const struct area *area = &memories[side].areas[i];
            if (!area->symbol->is_code)
                continue;

            uint64_t first =
                area->partner && side == AFTER ? code_first_difference(memories, area) : 0;
            if (first || !area->partner)
                add_function(&sides[side], area, first);
            if (first)
                add_function(&sides[BEFORE], area->partner, 0);
        }
    }

    changes->is_too_large =
        sides[BEFORE].size > MOST_CHANGED_CODE || sides[AFTER].size > MOST_CHANGED_CODE;
    if (!changes->is_too_large)
        find_clues(changes, comparison);
}

void code_changes_free(struct code_changes *changes)
{
    for (struct code_change_side *own = changes->sides; own < changes->sides + SIDES; own++) {
        for (size_t i = 0; i < own->function_count; i++) {
            free(own->functions[i].outline.calls);
            free(own->functions[i].outline.rows);
        }
        free(own->functions);
        free(own->clues);
    }
}
