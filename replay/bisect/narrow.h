/* Delta debugging over hunks. It knows nothing of git or games: it only asks whether a choice of
 * hunks still makes the difference. */
#ifndef BISECT_NARROW_H
#define BISECT_NARROW_H

#include <stdbool.h>
#include <stddef.h>

enum response {
    RESPONSE_SAME,
    RESPONSE_OTHER,    /* no difference, or another one */
    RESPONSE_UNUSABLE, /* it does not build, or does not load */
    RESPONSE_STOP,     /* the search must end with what it has */
};

struct narrowing {
    bool *chosen; /* for each hunk. Together they have the same effect as all */
    size_t count;

    /* The same choice may be asked about more than once. */
    enum response (*ask)(void *context, const bool *chosen);

    /* A hunk's changed lines, for the caller to free, or NULL to stop. */
    char *(*quote)(void *context, size_t hunk);
    void *context;

    bool stopped;
};

/* Clears flags until no one hunk can go, nor a group that only builds together. */
void narrow_hunks(struct narrowing *narrowing);

#endif
