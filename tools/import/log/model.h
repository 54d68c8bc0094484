/* What a log is said to be like: a trace, or a game as it starts. */
#ifndef LOG_MODEL_H
#define LOG_MODEL_H

#include "session/process.h"
#include "trace/trace.h"

/* Zeroed is none. */
struct model {
    struct header header;
    struct buffer *files;  /* for each of its settings, the content if that is embedded */
    struct schema piloted; /* its schema, with the channels that a pilot would add */
    struct trace *trace;   /* or NULL for a game */
};

/* Close it whether these succeed or not. The launch's own module is not used. */
bool model_of_trace(struct model *model, const char *path, struct error *error);
bool model_of_game(struct model *model, const char *game, struct launch launch, uint64_t seed,
                   const struct texts *assignments, struct error *error);
void model_close(struct model *model);

/* Whether it is a trace whose dump would end in that frame. */
bool model_ends_in(const struct model *model, uint64_t frame);

#endif
