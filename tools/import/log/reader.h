/* Reads a log, in JSON Lines or in CSV, as rows of named cells. It knows no schema, and keeps one
 * line in memory. */
#ifndef LOG_READER_H
#define LOG_READER_H

#include <stdio.h>

#include "core/memory.h"
#include "core/schema.h"
#include "parse/number.h"

enum cell_kind {
    CELL_BOOL,
    CELL_NUMBER,
    CELL_STRING,
    CELL_UNTYPED, /* from CSV */
};

/* One value, as it was written. Names have been made into identifiers. */
struct log_cell {
    const char *field;
    uint32_t index;
    enum cell_kind kind;
    const char *text;
};

struct log_row {
    uint64_t frame;
    const char *channel;
    const struct log_cell *cells;
    size_t cell_count;
    bool empty;             /* it is no row, but says that a held channel has none */
    rtk_notation *notation; /* of its numbers, or NULL */
};

/* It borrows all of these. */
struct log_source {
    FILE *file;
    const char *name;
    const struct schema *like;   /* or NULL. It tells whose a field without a channel is */
    const char *channel;         /* or NULL. Of the other fields that name none */
    const struct texts *ignored; /* CHANNEL, FIELD or CHANNEL.FIELD */
    uint64_t last_frame;         /* reading stops after it */
};

/* The row lasts for the call. The reader puts the file and the line before an error. */
typedef bool log_visitor(void *context, const struct log_row *row, struct error *error);

/* Reads it from its start. Frames must be in order. `columns` may be NULL; it gets the fields that
 * a CSV file has columns for, even if they are empty. */
bool log_read(const struct log_source *source, log_visitor *visit, void *context,
              struct texts *columns, struct error *error);

#endif
