/* What dump.c, which chooses the rows, shares with dump_formats.c, which writes them. */
#ifndef INSPECT_DUMP_FORMATS_H
#define INSPECT_DUMP_FORMATS_H

#include "compare/selection.h"
#include "dump.h"

/* One value of a row, or a whole array where a format keeps arrays together. */
struct dump_cell {
    const struct field *field;
    uint32_t index;
    size_t column; /* in the CSV, whose columns all channels share */
};

struct dump_channel {
    const struct channel *channel;
    struct selection selection;
    struct dump_cell *cells;
    size_t cell_count;
    bool was_written; /* and so, if it is held, its emptying is news */
};

struct dump {
    struct buffer out;
    struct dump_channel *channels;
    size_t channel_count;

    struct texts columns; /* of the CSV */
    const struct dump_cell **cells_by_column;
    const struct dump_channel *under_heading; /* of the table */
    struct buffer text;
};

struct dump_writer {
    void (*begin)(struct dump *dump);

    /* With no rows, a held channel has emptied. */
    void (*row)(struct dump *dump, const struct dump_channel *channel, uint64_t frame,
                const struct rows *rows, uint32_t row);
};

const struct dump_writer *dump_writer(enum dump_format format);

#endif
