#include "reduce.h"

#include "core/value.h"

struct reduction {
    struct changes *best;
    struct pool *pool;
    oracle *ask;
    void *context;
    bool improved;
    bool stopped;
};

/* Takes the candidate over. It becomes the best if it fails too. */
static bool attempt(struct reduction *reduction, struct changes candidate)
{
    uint64_t frame = 0;
    enum answer answer =
        reduction->stopped ? ANSWER_STOP : reduction->ask(reduction->context, &candidate, &frame);
    reduction->stopped = answer == ANSWER_STOP;
    if (answer != ANSWER_FAILS) {
        changes_free(&candidate);
        return false;
    }

    changes_end_at(&candidate, frame);
    changes_free(reduction->best);
    *reduction->best = candidate;
    reduction->improved = true;
    return true;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Delta debugging: all of them, then each half, then each quarter, down to each one. */
static void drop_changes(struct reduction *reduction)
{
    const struct changes *best = reduction->best;
    for (size_t size = best->count; size > 0; size = smaller(size / 2, best->count)) {
        for (size_t start = 0; start < best->count && !reduction->stopped;) {
            size_t count = smaller(size, best->count - start);
            if (!attempt(reduction, changes_without(best, start, count)))
                start += size;
        }
    }
}

/* The frames between a change and the one before it. After the last comes the end. */
static uint64_t wait_before(const struct changes *changes, size_t place)
{
    if (place > changes->count || changes->last_frame == 0)
        return 0;

    uint64_t from = place > 0 ? changes->items[place - 1].frame : 1;
    return (place < changes->count ? changes->items[place].frame : changes->last_frame) - from;
}

static bool cut_wait(struct reduction *reduction, size_t place, uint64_t frames)
{
    struct changes candidate = changes_without(reduction->best, 0, 0);
    for (size_t i = place; i < candidate.count; i++)
        candidate.items[i].frame -= frames;
    candidate.last_frame -= frames;
    return attempt(reduction, candidate);
}

/* Most waits can go whole, or but for one frame. The others are narrowed by halves. */
static void shorten_wait(struct reduction *reduction, size_t place)
{
    uint64_t wait = wait_before(reduction->best, place);
    if (wait == 0 || cut_wait(reduction, place, wait) || wait == 1 ||
        cut_wait(reduction, place, wait - 1))
        return;

    for (uint64_t step = wait / 2; step > 0 && !reduction->stopped;) {
        if (step >= wait_before(reduction->best, place) || !cut_wait(reduction, place, step))
            step /= 2;
    }
}

static bool replace_rows(struct reduction *reduction, size_t place, const struct table *rows)
{
    struct changes candidate = changes_without(reduction->best, 0, 0);
    candidate.items[place].rows = rows;
    return attempt(reduction, candidate);
}

static bool drop_row(struct reduction *reduction, size_t place, uint32_t unwanted)
{
    const struct change *change = &reduction->best->items[place];
    struct rows rows = table_rows(change->rows);
    struct table *fewer = pool_add(reduction->pool);
    for (uint32_t row = 0; row < rows.count; row++) {
        if (row != unwanted)
            table_add_copy(fewer, change->channel, &rows, row);
    }
    return replace_rows(reduction, place, fewer);
}

static struct value blank_for(const struct field *field)
{
    if (field->type == RTK_TEXT || field->type == RTK_BYTES)
        return (struct value){.kind = field->type == RTK_TEXT ? VALUE_TEXT : VALUE_BYTES,
                              .data = ""};
    return (struct value){.kind = VALUE_UNSIGNED};
}

static void blank_field(struct reduction *reduction, size_t place, uint32_t row,
                        const struct field *field)
{
    if (field->role == RTK_KEY || field->min > 0 || field->max < 0)
        return;

    const struct channel *channel = reduction->best->items[place].channel;
    struct rows rows = table_rows(reduction->best->items[place].rows);
    struct table *plainer = pool_add(reduction->pool);
    table_set(plainer, channel, &rows);
    for (uint32_t index = 0; index < field->count; index++)
        value_put(plainer, plainer->data.data + (size_t)row * channel->row_size, field, index,
                  blank_for(field));
    table_tidy(plainer, channel);

    struct rows result = table_rows(plainer);
    if (!rows_equal(channel, &rows, &result))
        replace_rows(reduction, place, plainer);
}

/* A failure that comes earlier may take the change at that place with it, hence the checks. */
static void simplify_rows(struct reduction *reduction, size_t place)
{
    const struct changes *best = reduction->best;
    const struct channel *channel = best->items[place].channel;
    for (uint32_t row = best->items[place].rows->count; row-- > 0 && place < best->count;) {
        if (channel->held && drop_row(reduction, place, row))
            continue;
        for (uint32_t i = 0; i < channel->field_count && place < best->count; i++)
            blank_field(reduction, place, row, &channel->fields[i]);
    }
}

bool reduce(struct changes *changes, struct pool *pool, oracle *ask, void *context)
{
    struct reduction reduction = {changes, pool, ask, context, true, false};
    while (reduction.improved && !reduction.stopped) {
        reduction.improved = false;
        drop_changes(&reduction);
        for (size_t i = 0; i <= changes->count && !reduction.stopped; i++)
            shorten_wait(&reduction, i);
        for (size_t i = 0; i < changes->count && !reduction.stopped; i++) {
            if (!changes->items[i].field)
                simplify_rows(&reduction, i);
        }
    }
    return !reduction.stopped;
}
