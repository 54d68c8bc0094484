/* The rules that bear on one channel, ready to be asked about its fields, rows and values. */
#ifndef COMPARE_SELECTION_H
#define COMPARE_SELECTION_H

#include "rules.h"

/* It borrows the channel and the rules. */
struct selection {
    const struct channel *channel;
    bool by_only; /* there are `only` rules, whether or not any is about this channel */
    struct selector {
        struct rule *rule;
        struct pattern_rest rest;
    } * selectors;
    size_t count;
};

enum extent {
    EXTENT_NONE,
    EXTENT_SOME, /* it depends on the row or the index */
    EXTENT_ALL,
};

/* One value of a channel. */
struct spot {
    const struct rows *rows;
    uint32_t row;
    const struct field *field;
    uint32_t index;
};

void selection_init(struct selection *selection, const struct rules *rules,
                    const struct channel *channel);
void selection_free(struct selection *selection);

bool selection_has_channel(const struct selection *selection);
enum extent selection_of_field(const struct selection *selection, const struct field *field);
bool selection_has_index(const struct selection *selection, const struct field *field,
                         uint32_t index);
bool selection_has_row(const struct selection *selection, const struct rows *rows, uint32_t row);
bool selection_has_value(const struct selection *selection, struct spot spot);

/* Whether every value of the field is selected, and must be equal. */
bool selection_is_exact(const struct selection *selection, const struct field *field);

/* Whether all that is selected is certain rows, which a run need not have; and whether it has one
 * among these. They may be of the same channel in another schema. */
bool selection_needs_rows(const struct selection *selection);
bool selection_finds_row(const struct selection *selection, const struct channel *channel,
                         const struct rows *rows);

bool selection_tolerates_field(const struct selection *selection, const struct field *field);
bool selection_tolerance(const struct selection *selection, struct spot spot, double *tolerance);

#endif
