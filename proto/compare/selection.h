/* The rules that bear on one channel, ready to be asked about its fields, rows and values. */
#ifndef COMPARE_SELECTION_H
#define COMPARE_SELECTION_H

#include "rules.h"

/* It borrows the channel and the rules. */
struct selection {
    const struct channel *channel;
    bool by_only; /* there are `only` rules, whether or not any is about this channel */
    struct selector {
        const struct rule *rule;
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

/* A tolerance is for measures: never for a key, a label, a bool or a text. */
bool selection_tolerates_field(const struct selection *selection, const struct field *field);
bool selection_tolerance(const struct selection *selection, struct spot spot, double *tolerance);

#endif
