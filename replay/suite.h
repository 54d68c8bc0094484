/* The traces that a command was given, each with its retick.json, and what the command line said
 * about how to run and compare them. */
#ifndef REPLAY_SUITE_H
#define REPLAY_SUITE_H

#include <pthread.h>
#include <signal.h>

#include "config.h"
#include "session/modules.h"
#include "session/playback.h"

struct suite_entry {
    char *path;
    const struct config *config; /* never NULL */
    size_t place;                /* among all that were given */

    /* From suite_survey(). The game is NULL if the trace does not open. */
    char *game;
    uint64_t build;
    uint64_t frames;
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
    struct texts assignments;

    /* If set, it is told the share of the work that is done, from any thread but one at a time. */
    void (*progress)(double share);

    /* May be NULL. Once it is set the work is cut short, and its results mean nothing. */
    const volatile sig_atomic_t *stop;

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

/* After the work: these fail if a pattern or a setting was given in vain. Patterns about
 * certain rows are judged only if every frame has been seen. */
bool suite_check_patterns(const struct suite *suite, bool saw_every_frame, struct error *error);
bool suite_check_assignments(const struct suite *suite, struct error *error);

/* Both of those, and whether each module was needed, those of the baseline too if it is not NULL.
 * What is meant for a trace that was set aside is not given in vain. */
bool suite_check_usage(struct suite *suite, const struct modules *baseline, bool saw_every_frame,
                       struct error *error);

/* One trace of a suite, open, with the rules that hold for it. */
struct job {
    struct suite *suite;
    const struct suite_entry *entry;
    struct trace *trace;
    struct rules rules;
    struct texts assignments;
    double reported; /* its part of the suite's progress */
};

/* Describes the trace in the outcome, or says there why it does not open. Close it in any case. */
bool job_open(struct job *job, struct suite *suite, const struct suite_entry *entry,
              struct outcome *outcome);
void job_close(struct job *job);

/* Opens a playback of the job's trace, or of another that is to stand in for it, on the module that
 * `modules` has for its game. Close the playback in any case. */
bool job_play(struct job *job, const struct trace *trace, const struct modules *modules,
              struct playback *playback, struct error *error);

/* Tells the suite that the job has got to a frame. */
void job_progress(struct job *job, uint64_t frame);

/* The same as a playback's `watch`, with the job for its context. */
bool job_watch(void *context, const struct session *session, bool new_frame);

#endif
