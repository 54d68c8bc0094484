/* What a catalog knows of each trace over time, and above all when it began to fail. */
#ifndef CATALOG_HISTORY_H
#define CATALOG_HISTORY_H

#include "database.h"
#include "replay/report/report.h"

struct moment {
    double time;
    char *revision; /* or NULL */
    char *build;    /* or NULL, if no game ran */
};

/* Runs in a row in which a trace had the same verdict and the same first difference. */
struct period {
    struct outcome outcome; /* of the first of them */
    struct moment first;
    struct moment last;
    uint64_t runs;
};

/* It owns all of this. Zeroed is empty. */
struct history {
    struct trace_history {
        char *path;             /* from the present folder, if it lies below that */
        struct period *periods; /* at least one, the oldest first */
        size_t count;
    } * traces;
    size_t count;
};

/* `only` is a trace or a folder, or NULL for all. Free the history in any case. */
bool history_read(struct history *history, struct catalog *catalog, const char *only,
                  struct error *error);
void history_free(struct history *history);

/* `in_full` adds a line for each period. */
void history_report(struct buffer *out, struct report_style style, const struct history *history,
                    bool in_full);

/* As members of the open object. */
void history_write(struct json_writer *json, const struct history *history);

#endif
