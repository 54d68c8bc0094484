/* The states that a search has found to differ, and which of them to go on from. Each cell has the
 * best step that is known to be in it. Those that have been come by least are the likeliest to be
 * picked, since the unknown begins there. Hold the tree's lock for all of these. */
#ifndef GUIDED_ARCHIVE_H
#define GUIDED_ARCHIVE_H

#include "tree.h"

#define MOST_CELLS (1 << 23) /* of each kind */

/* The few features would be lost among the many places, so each kind gets its share of the picks.
 */
enum cell_kind {
    CELL_PLACE,
    CELL_FEATURE, /* one of the level's, or an edge of the code */
    CELL_KINDS,
};

struct cell {
    uint64_t hash;
    struct step *step;
    struct score score;
    uint32_t feature; /* as in its sightings */
    uint32_t visits;
    bool is_end; /* the game is over there */
};

struct archive {
    struct tree *tree;
    size_t most_bytes; /* with those of the tree's steps */
    bool was_full;
    bool has_best;
    size_t best; /* among the places */

    struct shelf {
        struct cell *cells;
        size_t count;
        uint64_t *sums;  /* a Fenwick tree of their weights */
        uint32_t *slots; /* a hash table of their places plus one */
        size_t capacity; /* a power of two, and half the slots */
    } shelves[CELL_KINDS];
};

void archive_free(struct archive *archive);

/* A cell, as one run came by it. */
struct sighting {
    enum cell_kind kind;
    uint32_t feature; /* its number; or for an edge, that plus the number of features */
    uint64_t hash;
    uint64_t frame;
    struct score score;
    bool is_end;
};

/* Counts the visit. If the sighting is the first or the best of its cell, it returns that, and the
 * caller must then give it its step. The pointer lasts until the next call. */
struct cell *archive_visit(struct archive *archive, const struct sighting *sighting);
void archive_settle(struct archive *archive, struct cell *cell, struct step *step);

/* One to go on from, by chance; NULL if there is none. With a score, it leans to the better. */
struct cell *archive_draw(const struct archive *archive, rtk_random *random, bool has_score);

/* The same, and counts that as a visit. */
struct cell *archive_pick(struct archive *archive, rtk_random *random, bool has_score);

/* The place with the best score, or NULL. */
const struct cell *archive_best(const struct archive *archive);

#endif
