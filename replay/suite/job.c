#include "job.h"

#include "trace/format.h"

bool job_open(struct job *job, struct suite *suite, const struct suite_entry *entry,
              struct outcome *outcome)
{
    *job = (struct job){.suite = suite, .entry = entry};
    rules_combine(&job->rules, &entry->config->rules, &suite->rules);

    /* The later of two wins. */
    const struct texts *sources[] = {&entry->config->assignments, &suite->assignments};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (size_t j = 0; j < sources[i]->count; j++)
            texts_add(&job->assignments, "%s", sources[i]->items[j]);
    }

    struct error error;
    if (!outcome->path)
        outcome->path = copy_text(entry->path);
    job->trace = trace_open(entry->path, &error);
    if (!job->trace) {
        outcome_fail(outcome, &error);
        return false;
    }
    outcome_describe(outcome, job->trace);
    rules_note_schema(&job->rules, &job->trace->header.schema);
    query_rules_choose(&job->query_rules, &entry->config->query_rules, job->trace->header.game);
    query_rules_choose(&job->query_rules, &suite->query_rules, job->trace->header.game);
    return true;
}

static void report(struct job *job, double share)
{
    struct suite *suite = job->suite;
    if (!suite->progress || share <= job->reported)
        return;

    pthread_mutex_lock(&suite->lock);
    suite->done += share - job->reported;

    /* A trace that was split in vain is run again. */
    suite->progress(suite->done < (double)suite->count ? suite->done / (double)suite->count : 1);
    pthread_mutex_unlock(&suite->lock);
    job->reported = share;
}

void job_close(struct job *job)
{
    report(job, 1);
    trace_close(job->trace);
    rules_free(&job->rules);
    query_rules_free(&job->query_rules);
    texts_free(&job->assignments);
}

void job_progress(struct job *job, uint64_t frame)
{
    if (frame < job->trace->last_frame)
        report(job, (double)frame / (double)job->trace->last_frame);
}

bool job_watch(void *context, const struct session *session, bool new_frame)
{
    struct job *job = context;
    if (!new_frame || session->frame.number % CHUNK_FRAMES == 0)
        job_progress(job, session->frame.number);
    return !suite_is_stopped(job->suite);
}

static void note_assignments(struct suite *suite, const struct description *description)
{
    pthread_mutex_lock(&suite->lock);
    if (!suite->assignment_uses)
        suite->assignment_uses = allocate(suite->assignments.count, sizeof *suite->assignment_uses);

    for (size_t i = 0; i < suite->assignments.count; i++) {
        struct assignment_use *use = &suite->assignment_uses[i];
        use->taken |= settings_can_assign(description, suite->assignments.items[i]);
        if (!use->taken && !use->refusal.message[0]) {
            struct settings trial;
            settings_init(&trial, description);
            settings_assign(&trial, suite->assignments.items[i], &use->refusal);
            settings_free(&trial);
        }
    }
    pthread_mutex_unlock(&suite->lock);
}

bool job_needs_replay(const struct job *job)
{
    const struct header *header = &job->trace->header;
    return header->lean || modules_have(&job->suite->modules, header->game) ||
           job->suite->assignments.count > 0;
}

struct playback_options job_playback_options(const struct job *job)
{
    return (struct playback_options){
        .launch = job->suite->launch,
        .rules = &job->rules,
        .assignments = &job->assignments,
    };
}

bool job_play(struct job *job, const struct trace *trace, const struct modules *modules,
              struct playback *playback, struct error *error)
{
    return job_play_with(job, trace, modules, job_playback_options(job), playback, error);
}

bool job_play_with(struct job *job, const struct trace *trace, const struct modules *modules,
                   struct playback_options options, struct playback *playback, struct error *error)
{
    *playback = (struct playback){0};
    char *module = modules_find(modules, trace->header.game, error);
    options.launch.module = module;

    bool opened = module && playback_open(playback, trace, &options, error);
    if (playback->session)
        note_assignments(job->suite, &playback->session->description);
    free(module);
    return opened;
}

bool job_is_what_if(const struct job *job, const struct playback *playback)
{
    const struct suite *suite = job->suite;
    return suite->rules.count + suite->query_rules.count > 0 ||
           (playback->is_what_if && suite->assignments.count > 0);
}
