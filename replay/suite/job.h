/* One trace of a suite, open, with the rules that hold for it. */
#ifndef SUITE_JOB_H
#define SUITE_JOB_H

#include "suite.h"

struct job {
    struct suite *suite;
    const struct suite_entry *entry;
    struct trace *trace;
    struct rules rules;
    struct query_rules query_rules; /* those for its game */
    struct texts assignments;
    double reported; /* its part of the suite's progress */
};

/* Describes the trace in the outcome, or says there why it does not open. Close it in any case. */
bool job_open(struct job *job, struct suite *suite, const struct suite_entry *entry,
              struct outcome *outcome);
void job_close(struct job *job);

/* For a command that reads what a game published. A full trace holds that, but not what another
 * module or setting would give. */
bool job_needs_replay(const struct job *job);

/* Opens a playback of the job's trace, or of another that is to stand in for it, on the module that
 * `modules` has for its game. Close the playback in any case. */
bool job_play(struct job *job, const struct trace *trace, const struct modules *modules,
              struct playback *playback, struct error *error);

/* The same in two steps, for a caller that has more options to give. */
struct playback_options job_playback_options(const struct job *job);
bool job_play_with(struct job *job, const struct trace *trace, const struct modules *modules,
                   struct playback_options options, struct playback *playback, struct error *error);

/* Whether the command line gave it other rules or settings than the trace has. */
bool job_is_what_if(const struct job *job, const struct playback *playback);

/* Tells the suite that the job has got to a frame. */
void job_progress(struct job *job, uint64_t frame);

/* The same as a source's `watch`, with the job for its context. */
bool job_watch(void *context, const struct session *session, bool new_frame);

#endif
