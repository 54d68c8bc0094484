#include "archive.h"

#include <assert.h>

enum {
    FIRST_CAPACITY = 256,
    FEATURE_CHANCE = 4, /* one pick in so many */
    CONTEST_SIZES = 6,  /* a pick is the best of 1, 2, 4 and so on */
    MOST_VISITS = 1 << 16,
    ALLOCATION_OVERHEAD_BYTES = 16,
};

#define HEAVIEST (UINT64_C(1) << 40)

static uint64_t weight_of(const struct cell *cell)
{
    return cell->is_end ? 0 : HEAVIEST / ((uint64_t)cell->visits * cell->visits);
}

/* Sums wrap around, so the change may be negative. */
static void add_weight(struct shelf *shelf, size_t place, uint64_t change)
{
    for (size_t i = place + 1; change != 0 && i <= shelf->capacity; i += i & -i)
        shelf->sums[i - 1] += change;
}

static uint64_t total_weight(const struct shelf *shelf)
{
    return shelf->capacity > 0 ? shelf->sums[shelf->capacity - 1] : 0;
}

static struct cell *draw_by_weight(const struct shelf *shelf, rtk_random *random)
{
    uint64_t left = rtk_random_bits(random) % total_weight(shelf);
    size_t place = 0;
    for (size_t span = shelf->capacity / 2; span > 0; span /= 2) {
        if (shelf->sums[place + span - 1] <= left) {
            left -= shelf->sums[place + span - 1];
            place += span;
        }
    }
    assert(place < shelf->count);
    return &shelf->cells[place];
}

/* The one that has the hash, or the empty one where it belongs. */
static uint32_t *slot_for(const struct shelf *shelf, uint64_t hash)
{
    size_t mask = 2 * shelf->capacity - 1;
    size_t at = hash & mask;
    while (shelf->slots[at] && shelf->cells[shelf->slots[at] - 1].hash != hash)
        at = (at + 1) & mask;
    return &shelf->slots[at];
}

static size_t shelf_bytes(size_t capacity)
{
    return capacity * (sizeof(struct cell) + sizeof(uint64_t) + 2 * sizeof(uint32_t));
}

static bool has_room(const struct archive *archive, size_t more)
{
    size_t bytes = archive->tree->step_count * (sizeof(struct step) + ALLOCATION_OVERHEAD_BYTES);
    for (int kind = 0; kind < CELL_KINDS; kind++)
        bytes += shelf_bytes(archive->shelves[kind].capacity);
    return bytes + more <= archive->most_bytes;
}

static bool grow(const struct archive *archive, struct shelf *shelf)
{
    size_t capacity = shelf->capacity ? 2 * shelf->capacity : FIRST_CAPACITY;
    if (capacity > MOST_CELLS || !has_room(archive, shelf_bytes(capacity - shelf->capacity)))
        return false;

    free(shelf->sums);
    free(shelf->slots);
    shelf->cells = reallocate(shelf->cells, capacity, sizeof *shelf->cells);
    shelf->sums = allocate(capacity, sizeof *shelf->sums);
    shelf->slots = allocate(2 * capacity, sizeof *shelf->slots);
    shelf->capacity = capacity;
    for (size_t place = 0; place < shelf->count; place++) {
        *slot_for(shelf, shelf->cells[place].hash) = (uint32_t)place + 1;
        add_weight(shelf, place, weight_of(&shelf->cells[place]));
    }
    return true;
}

static struct cell *add_cell(struct archive *archive, struct shelf *shelf,
                             const struct sighting *sighting)
{
    if (!has_room(archive, 0) || (shelf->count == shelf->capacity && !grow(archive, shelf))) {
        archive->was_full = true;
        return NULL;
    }

    struct cell *cell = &shelf->cells[shelf->count];
    *cell = (struct cell){sighting->hash,    NULL, sighting->score,
                          sighting->feature, 1,    sighting->is_end};
    *slot_for(shelf, sighting->hash) = (uint32_t)shelf->count + 1;
    add_weight(shelf, shelf->count++, weight_of(cell));
    return cell;
}

static void set_visits(struct shelf *shelf, struct cell *cell, uint32_t visits, bool is_end)
{
    uint64_t before = weight_of(cell);
    cell->visits = visits < MOST_VISITS ? visits : MOST_VISITS;
    cell->is_end = is_end;
    add_weight(shelf, (size_t)(cell - shelf->cells), weight_of(cell) - before);
}

/* A way that is only a little shorter is not worth losing the checkpoint for. */
static bool is_much_earlier(uint64_t frame, uint64_t than)
{
    return frame < than - than / 8;
}

static struct cell *revisit(struct archive *archive, struct shelf *shelf, struct cell *cell,
                            const struct sighting *sighting)
{
    int order = score_order(&sighting->score, &cell->score);
    if (order == 0)
        order = cell->is_end - sighting->is_end;
    bool replaces =
        order > 0 || (order == 0 && is_much_earlier(sighting->frame, cell->step->frame));

    /* What lies beyond a cell is worth another look from a better state. */
    uint32_t visits = order > 0 ? cell->visits / 2 + 1 : cell->visits + 1;
    if (replaces && !has_room(archive, 0)) {
        archive->was_full = true;
        replaces = false;
    }
    set_visits(shelf, cell, visits, replaces ? sighting->is_end : cell->is_end);
    if (replaces)
        cell->score = sighting->score;
    return replaces ? cell : NULL;
}

struct cell *archive_visit(struct archive *archive, const struct sighting *sighting)
{
    struct shelf *shelf = &archive->shelves[sighting->kind];
    uint32_t slot = shelf->capacity > 0 ? *slot_for(shelf, sighting->hash) : 0;
    struct cell *cell = slot ? revisit(archive, shelf, &shelf->cells[slot - 1], sighting)
                             : add_cell(archive, shelf, sighting);

    const struct cell *best = archive_best(archive);
    if (cell && sighting->kind == CELL_PLACE &&
        (!best || score_order(&cell->score, &best->score) > 0)) {
        archive->has_best = true;
        archive->best = (size_t)(cell - shelf->cells);
    }
    return cell;
}

void archive_settle(struct archive *archive, struct cell *cell, struct step *step)
{
    struct step *old = cell->step;
    cell->step = step_hold(step);
    tree_release(archive->tree, old);
}

static enum cell_kind draw_kind(const struct archive *archive, rtk_random *random)
{
    bool wants_feature = rtk_random_below(random, FEATURE_CHANCE) == 0;
    bool has_places = total_weight(&archive->shelves[CELL_PLACE]) > 0;
    bool has_features = total_weight(&archive->shelves[CELL_FEATURE]) > 0;
    return has_features && (wants_feature || !has_places) ? CELL_FEATURE : CELL_PLACE;
}

/* Cells lie in the order in which they were found, and there is more to find near recent ones. */
static struct cell *draw_recent(const struct shelf *shelf, rtk_random *random, uint32_t contest)
{
    struct cell *latest = draw_by_weight(shelf, random);
    for (uint32_t i = 1; i < contest; i++) {
        struct cell *rival = draw_by_weight(shelf, random);
        latest = rival > latest ? rival : latest;
    }
    return latest;
}

static struct cell *draw_from(const struct archive *archive, enum cell_kind kind,
                              rtk_random *random, bool has_score)
{
    const struct shelf *shelf = &archive->shelves[kind];
    if (total_weight(shelf) == 0)
        return NULL;

    if (kind == CELL_FEATURE)
        return draw_by_weight(shelf, random);

    uint32_t by_age = 1U << rtk_random_below(random, CONTEST_SIZES);
    uint32_t by_score = has_score ? 1U << rtk_random_below(random, CONTEST_SIZES) : 1;
    struct cell *best = draw_recent(shelf, random, by_age);
    for (uint32_t i = 1; i < by_score; i++) {
        struct cell *rival = draw_recent(shelf, random, by_age);
        if (score_order(&rival->score, &best->score) > 0)
            best = rival;
    }
    return best;
}

struct cell *archive_draw(const struct archive *archive, rtk_random *random, bool has_score)
{
    return draw_from(archive, draw_kind(archive, random), random, has_score);
}

struct cell *archive_pick(struct archive *archive, rtk_random *random, bool has_score)
{
    enum cell_kind kind = draw_kind(archive, random);
    struct cell *cell = draw_from(archive, kind, random, has_score);
    if (cell)
        set_visits(&archive->shelves[kind], cell, cell->visits + 1, false);
    return cell;
}

const struct cell *archive_best(const struct archive *archive)
{
    return archive->has_best ? &archive->shelves[CELL_PLACE].cells[archive->best] : NULL;
}

void archive_free(struct archive *archive)
{
    for (int kind = 0; kind < CELL_KINDS; kind++) {
        struct shelf *shelf = &archive->shelves[kind];
        for (size_t i = 0; i < shelf->count; i++)
            tree_release(archive->tree, shelf->cells[i].step);
        free(shelf->cells);
        free(shelf->sums);
        free(shelf->slots);
        *shelf = (struct shelf){0};
    }
}
