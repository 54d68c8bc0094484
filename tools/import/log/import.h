/* Makes a trace of a log. It reads the log twice, in memory that does not grow with its length. */
#ifndef LOG_IMPORT_H
#define LOG_IMPORT_H

#include "declare.h"
#include "model.h"

/* It borrows all of these. */
struct log_import {
    const char *path; /* "-" for standard input */
    const char *output;
    bool replace;

    const struct model *like; /* or NULL, to go by the hints */
    const struct log_hints *hints;
    const char *channel; /* as in a log_source */
    const struct texts *ignored;

    const uint64_t *seed;       /* or NULL for the model's */
    const uint64_t *last_frame; /* or NULL for the log's own */
    bool finished;              /* the game was over in the last frame */
};

/* Zeroed is empty. */
struct log_imported {
    uint64_t last_frame;
    uint64_t rows;
    struct header header;
    struct texts notes;
};

/* Free the result whether this succeeds or not. On failure, no file is left or changed. */
bool log_import(const struct log_import *import, struct log_imported *result, struct error *error);
void log_imported_free(struct log_imported *result);

#endif
