/* What a search makes of a frame: the cell that it is in, its score, and whether it is the goal. */
#ifndef GUIDED_CELLS_H
#define GUIDED_CELLS_H

#include "inputs/condition.h"

#define MAX_AIMS 3

/* A value for each aim. The first that differs decides. */
struct score {
    double values[MAX_AIMS];
};

/* Positive if the first is better, and 0 if they are alike. */
int score_order(const struct score *a, const struct score *b);

/* As the user gave them. It borrows all of these. */
struct wishes {
    const struct texts *cells; /* PATH[=SIZE] */
    struct wished_aim {
        const char *path;
        bool is_minimized;
    } aims[MAX_AIMS];
    size_t aim_count;
    const char *goal; /* or NULL */
};

/* It borrows the schema. */
struct cells {
    struct axis {
        struct path path;
        double size; /* 0 to take the value as it is */
    } * axes;
    size_t axis_count;
    bool are_chosen;
    size_t coarse_count; /* if not 0, so many of the axes make a second, coarser cell */

    struct aim {
        struct path path;
        enum {
            AIM_HIGH,
            AIM_LOW,
            AIM_NEAR
        } kind;
        double target;
        bool is_sum;  /* of its rows; or else the best of them counts */
    } aims[MAX_AIMS]; /* the user's, or else the goal */
    size_t aim_count;

    bool has_goal;
    struct condition goal;
};

/* Free them in any case. */
bool cells_init(struct cells *cells, const struct schema *schema, const struct wishes *wishes,
                struct error *error);
void cells_free(struct cells *cells);

/* For want of any that the user named: the position that the inputs move, which may be NULL; the
 * labels and bools of its row; and those of each channel that has one row in that frame. */
void cells_choose(struct cells *cells, const struct schema *schema, const struct frame *frame,
                  const struct axis *position);

/* Hashes of the frame's cell and of the coarser one. Returns how many there are. */
size_t cells_locate(const struct cells *cells, const struct frame *frame, uint64_t salt,
                    uint64_t hashes[2]);

struct score cells_score(const struct cells *cells, const struct frame *frame);

/* Of one of the user's aims. */
static inline double score_value(const struct wishes *wishes, const struct score *score, size_t aim)
{
    return wishes->aims[aim].is_minimized ? 0 - score->values[aim] : score->values[aim];
}

/* "car[0].position=2", as --cell takes it. */
void axis_print(struct buffer *out, const struct axis *axis);

static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

#endif
