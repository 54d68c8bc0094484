#include "starts.h"

#include "inputs/weights.h"
#include "trace/digest.h"

bool start_play(struct start *start, struct playback *playback, struct error *error)
{
    struct job *job = &start->job;
    struct playback_options options = job_playback_options(job);
    options.add_pilot = start->pilot;
    options.drop_pilot = !start->pilot;
    options.no_keyframes = true;
    return job_play_with(job, job->trace, &job->suite->modules, options, playback, error);
}

struct session *start_session(struct start *start, struct error *error)
{
    struct playback playback;
    struct session *session = NULL;
    if (start_play(start, &playback, error)) {
        session = playback.session;
        settings_free(&playback.settings);
        playback.session = NULL;
    }
    playback_close(&playback);
    return session;
}

static uint64_t identify_level(const struct header *header)
{
    uint64_t id = 0;
    for (size_t i = 0; i < header->setting_count; i++) {
        const struct recorded_setting *setting = &header->settings[i];
        id = setting->is_file ? hash_add(id, setting->digest)
                              : digest_bytes(id, setting->text, strlen(setting->text) + 1);
    }
    return id;
}

/* A game may declare other channels for another seed. */
static struct level *find_level(const struct starts *starts, const struct header *header)
{
    uint64_t id = identify_level(header);
    for (size_t i = 0; i < starts->level_count; i++) {
        struct level *level = starts->levels[i];
        if (level->id == id && schema_equal(&level->schema, &header->schema))
            return level;
    }
    return NULL;
}

static struct level *add_level(struct starts *starts, const struct session *session,
                               struct error *error)
{
    struct level *level = allocate(1, sizeof *level);
    struct schema *schema = &level->schema;
    *APPEND(starts->levels, starts->level_count) = level;
    level->id = identify_level(&session->header);
    level->rewinds = session->description.flags & RTK_REWINDS;
    schema_copy(schema, &session->header.schema, starts->pilot);

    level->opening = allocate(schema->count, sizeof *level->opening);
    for (uint32_t i = 0; i < schema->count; i++)
        table_set(&level->opening[i], &schema->channels[i], &session->frame.channels[i]);

    bool good = weights_check(schema, error) && features_init(&level->features, schema, error) &&
                cells_init(&level->cells, schema, starts->wishes, error);
    return good ? level : NULL;
}

static enum admission admit(struct start *start, struct starts *starts, bool may_add_level,
                            struct error *error)
{
    const struct trace *trace = start->job.trace;
    if (strcmp(trace->header.game, starts->game) != 0)
        return PASSED_OVER;
    if (trace->flaw.verdict == VERDICT_DAMAGED) {
        *error = trace->flaw;
        error_locate(error, "%s", trace->path);
        return REFUSED;
    }

    struct session *session = start_session(start, error);
    if (!session) {
        error_locate(error, "%s", trace->path);
        return REFUSED;
    }

    start->level = find_level(starts, &session->header);
    if (!start->level && may_add_level)
        start->level = add_level(starts, session, error);
    session_close(session);
    if (!start->level)
        return may_add_level ? REFUSED : PASSED_OVER;

    start->id = hash_add(start->level->id, trace->header.seed);
    return ADMITTED;
}

enum admission start_open(struct start **start, struct starts *starts,
                          const struct suite_entry *entry, bool may_add_level, struct error *error)
{
    struct outcome opening = {0};
    enum admission admission = REFUSED;
    *start = allocate(1, sizeof **start);
    (*start)->pilot = starts->pilot;

    if (job_open(&(*start)->job, starts->suite, entry, &opening))
        admission = admit(*start, starts, may_add_level, error);
    else
        error_set(error, opening.verdict, "%s: %s", entry->path, opening.message);
    (*start)->job.entry = NULL; /* the suite's list moves as it grows */
    outcome_free(&opening);

    if (admission != ADMITTED) {
        start_close(*start);
        *start = NULL;
    }
    return admission;
}

void start_close(struct start *start)
{
    job_close(&start->job);
    free(start);
}

void starts_free(struct starts *starts)
{
    for (size_t i = 0; i < starts->level_count; i++) {
        struct level *level = starts->levels[i];
        cells_free(&level->cells);
        features_free(&level->features);
        tables_free(level->opening, level->schema.count);
        schema_free(&level->schema);
        free(level);
    }
    free(starts->levels);
    starts->levels = NULL;
    starts->level_count = 0;
}
