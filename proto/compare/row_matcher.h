/* Decides which recorded row is compared with which actual one.
 *
 * Rows go by key, or by place if neither side has one. If the key has changed, they go by the key
 * that both sides have the fields for. Rows that no key tells apart go by their content, since the
 * host has sorted one side and its order is lost. */
#ifndef COMPARE_ROW_MATCHER_H
#define COMPARE_ROW_MATCHER_H

#include "converter.h"
#include "selection.h"

#define NO_ROW UINT32_MAX

/* One of the two may be NO_ROW. */
struct row_match {
    uint32_t recorded;
    uint32_t converted;
    bool foreign; /* the recorded channel cannot hold this row's key */
    bool guessed; /* other rows fit as well, but for values that need not be equal */
};

struct row_matcher {
    const struct converter *converter;
    bool in_order; /* both sides are in the same order already */

    /* The fields to sort by: the key, then those that must be equal, then the others. */
    const struct field **fields;
    uint32_t key_end, exact_end, field_count;

    struct buffer matches;
    struct buffer places[2];
};

/* It borrows the converter, which goes from the actual channel to the recorded one. */
void row_matcher_init(struct row_matcher *matcher, const struct converter *converter,
                      const struct selection *selection);
void row_matcher_free(struct row_matcher *matcher);

/* Whether that recorded field is part of the key that rows are matched by. */
bool row_matcher_goes_by(const struct row_matcher *matcher, const struct field *field);

/* `converted` is what the converter has just made of `actual`. Every row of either side is in one
 * match, the lowest key first. The result lasts until the next call. */
const struct row_match *row_matcher_run(struct row_matcher *matcher, const struct rows *recorded,
                                        const struct rows *actual, const struct rows *converted,
                                        size_t *count);

#endif
