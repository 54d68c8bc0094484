/* A schema with every kind of channel and field, and rows for it. */
#ifndef FUZZ_EXAMPLE_H
#define FUZZ_EXAMPLE_H

#include "core/rows.h"

/* The inputs are pad (one held row), order (keyed) and packet; the outputs are body and wall. */
void example_schema(struct schema *schema, bool pilot);

/* Replaces the rows of the table. They differ from frame to frame. */
void example_rows(struct table *table, const struct channel *channel, uint64_t frame);

/* Reads every value of the rows, as dump does. */
void print_rows(const struct channel *channel, const struct rows *rows);

#endif
