/* Patterns over field paths: `*` matches anything, and a missing part means all of it. */
#ifndef CORE_PATTERN_H
#define CORE_PATTERN_H

#include "key.h"

/* The names and subscripts of a path or a pattern. A channel may take two names: pilot.controls. */
struct pattern {
    char *text;
    struct pattern_part {
        char *name;
        char *subscript; /* or NULL */
    } parts[3];
    uint32_t count;
};

/* On failure there is nothing to free. */
bool pattern_parse(struct pattern *pattern, const char *text, struct error *error);
void pattern_free(struct pattern *pattern);

/* What a pattern asks of one channel. Each is NULL where it takes all. It borrows from it. */
struct pattern_rest {
    const char *key;
    const char *field;
    const char *index;
};

/* Whether the pattern takes anything of the channel, rows aside. */
bool pattern_takes_channel(const struct pattern *pattern, const struct channel *channel,
                           struct pattern_rest *rest);
bool pattern_takes_field(const struct pattern_rest *rest, const struct field *field);
bool pattern_takes_index(const struct pattern_rest *rest, uint32_t index);
bool pattern_takes_row(const struct pattern_rest *rest, const struct channel *channel,
                       const struct rows *rows, uint32_t row);

#endif
