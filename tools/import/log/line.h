/* What the readers of the two formats give to reader.c: a line at a time, as values with names. */
#ifndef LOG_LINE_H
#define LOG_LINE_H

#include "reader.h"

struct log_reading;

/* What a column's heading or a member's key stands for. */
struct log_name {
    char channel[MAX_NAME_LENGTH + 1]; /* or empty */
    char field[MAX_NAME_LENGTH + 1];
    uint32_t index;
};

/* "car.position[1]", "speed" or "Top Speed". */
bool log_name_parse(struct log_name *name, const char *text, struct error *error);

/* Adds a value to the line. The text must last until the line ends. */
void log_line_add(struct log_reading *reading, const struct log_name *name, enum cell_kind kind,
                  const char *text);

struct log_line {
    const char *frame;
    const char *channel; /* or NULL */
    bool empty;
    rtk_notation *notation;
};

enum line_result {
    LINE_TAKEN,
    LINE_PAST_END,
    LINE_REFUSED,
};

/* Gives the line's rows to the visitor. */
enum line_result log_line_end(struct log_reading *reading, const struct log_line *line,
                              struct error *error);

bool log_read_json(struct log_reading *reading, const struct log_source *source,
                   struct error *error);
bool log_read_csv(struct log_reading *reading, const struct log_source *source,
                  struct texts *columns, struct error *error);

#endif
