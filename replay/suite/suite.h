/* The traces that a command was given, each with its retick.json, and what the command line said
 * about how to run and compare them. */
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include <pthread.h>
#include <signal.h>

#include "config.h"
#include "playback/playback.h"
#include "session/modules.h"

struct suite_entry {
    char *path;
    const struct config *config; /* never NULL */
    size_t place;                /* among all that were given */

    /* From suite_survey(). The game is NULL if the trace does not open. */
    char *game;
    uint64_t frames;
    size_t stretches; /* between its keyframes */

    bool shared; /* each shard verifies some of those */
};

/* Part `number`, from 1, of `count`. */
struct shard {
    uint32_t number;
    uint32_t count;
};

struct suite {
    struct suite_entry *entries;
    size_t count;
    struct suite_entry *aside; /* given, but not to be run here */
    size_t aside_count;
    struct shard shard;

    /* For the caller to fill in. The suite frees them. */
    struct launch launch;
    struct modules modules;
    struct rules rules;
    struct query_rules query_rules;
    struct texts assignments;

    /* If set, it is told the share of the work that is done, from any thread but one at a time. */
    void (*progress)(double share);

    /* May be NULL. Once it is set the work is cut short, and its results mean nothing. */
    const volatile sig_atomic_t *stop;

    struct texts notes; /* on options that had no effect: see unused_options.h */
    struct config **configs;
    size_t config_count;
    pthread_mutex_t lock;
    double done; /* traces, with parts of traces */
    struct assignment_use {
        bool taken;           /* some game had such a setting */
        struct error refusal; /* by the first that did not */
    } * assignment_uses;
};

void suite_init(struct suite *suite);
void suite_free(struct suite *suite);

/* Adds a trace, or every *.rtk in and below a folder, in order of name. */
bool suite_add(struct suite *suite, const char *path, struct error *error);

/* Sets aside each entry for which `kept` is false. */
void suite_keep(struct suite *suite, const bool *kept);

static inline bool suite_is_stopped(const struct suite *suite)
{
    return suite->stop && *suite->stop;
}

/* Adds the path of each trace that suite_add() would take. */
bool find_traces(struct texts *paths, const char *path, struct error *error);

#endif
