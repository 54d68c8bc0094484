#include "audit.h"

#include <inttypes.h>

#include "replay/suite/job.h"
#include "replay/suite/unused_options.h"
#include "trace/format.h"

struct auditor {
    struct job *job;
    const struct schema *schema;
    struct forecast *forecasts;
    size_t count;
    uint64_t disturbed; /* the last frame whose inputs were not the pilot's */
    bool looking_for_rows;
};

static bool open_forecasts(struct auditor *auditor, struct error *error)
{
    const struct schema *schema = auditor->schema;
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        struct selection selection;
        selection_init(&selection, &auditor->job->rules, &schema->channels[i]);
        bool wanted = schema->channels[i].forecasts && selection_has_channel(&selection);
        selection_free(&selection);

        if (wanted && !forecast_init(APPEND(auditor->forecasts, auditor->count), schema,
                                     &schema->channels[i], &auditor->job->rules, error))
            return false;
    }
    return auditor->count > 0 || fail(error, "it has no forecast channel to audit");
}

static void note_disturbance(struct auditor *auditor, const struct frame *frame)
{
    const struct schema *schema = auditor->schema;
    for (uint32_t i = schema->declared_count; i < schema->count; i++) {
        const struct channel *proposal = &schema->channels[i];
        if (proposal->kind == CHANNEL_PROPOSAL &&
            !rows_equal(proposal, &frame->channels[i], &frame->channels[proposal->input]))
            auditor->disturbed = frame->number;
    }
}

static bool audit_frame(struct auditor *auditor, const struct frame *frame, struct error *error)
{
    const struct channel *channels = auditor->schema->channels;
    note_disturbance(auditor, frame);
    if (auditor->looking_for_rows)
        auditor->looking_for_rows = rules_note_frame(&auditor->job->rules, auditor->schema, frame);

    for (size_t i = 0; i < auditor->count; i++) {
        struct forecast *forecast = &auditor->forecasts[i];
        if (!forecast_add(forecast, frame->number, &frame->channels[forecast->channel - channels],
                          error))
            return false;
        forecast_settle(forecast, frame->number, &frame->channels[forecast->subject - channels],
                        auditor->disturbed);
    }
    return true;
}

static bool audit_frames(struct auditor *auditor, struct source *source, struct error *error)
{
    enum progress progress;
    while ((progress = source_next(source, error)) == PROGRESS_FRAME &&
           source_frame_is_complete(source)) {
        struct frame frame;
        if (!source_frame(source, &frame, error) || !audit_frame(auditor, &frame, error))
            return false;
        if (frame.number % CHUNK_FRAMES == 0)
            job_progress(auditor->job, frame.number);
    }
    return progress != PROGRESS_ERROR;
}

static void judge(const struct forecast_result *result, bool pilot, struct outcome *outcome)
{
    const struct difference *miss = &result->first_miss;
    if (miss->found && (!outcome->first.found || miss->frame < outcome->first.frame)) {
        difference_free(&outcome->first);
        difference_copy(&outcome->first, miss);
        outcome->verdict = verdict_worst(outcome->verdict, VERDICT_MISSED);
    }
    if (result->total.compared > 0)
        return;

    struct error error;
    error_set(&error, VERDICT_ERROR, "nothing of %s could be compared: ", result->channel);
    if (result->horizon_count == 0)
        error_append(&error, "it has no rows%s", pilot ? "" : "; record with --pilot");
    else
        error_append(&error,
                     "%" PRIu64 " rows are void, %" PRIu64 " have no subject, and %" PRIu64
                     " look past the end",
                     result->total.voided, result->total.unmatched, result->total.beyond_end);
    outcome_fail(outcome, &error);
}

static void audit_source(struct job *job, struct source *source, struct outcome *outcome,
                         struct audit *audit)
{
    const struct schema *schema = &source->header->schema;
    struct auditor auditor = {.job = job, .schema = schema, .looking_for_rows = true};
    struct error error;

    bool read = open_forecasts(&auditor, &error) && audit_frames(&auditor, source, &error);
    if (!read)
        outcome_fail(outcome, &error);

    audit->had_no_pilot = read && !schema->pilot && job->trace->whole &&
                          (source->trace || source_frame_is_complete(source));
    for (size_t i = 0; i < auditor.count; i++) {
        if (read) {
            struct forecast_result *result = APPEND(audit->forecasts, audit->count);
            *result = forecast_finish(&auditor.forecasts[i]);
            judge(result, schema->pilot, outcome);
            audit->had_no_pilot &= result->horizon_count == 0;
        }
        forecast_free(&auditor.forecasts[i]);
    }
    free(auditor.forecasts);
}

static void note_replay(const struct playback *playback, struct outcome *outcome)
{
    outcome->build = playback->session->header.build;
    for (size_t i = 0; i < playback->notes.count; i++)
        texts_add(&outcome->notes, "%s", playback->notes.items[i]);
    if (outcome->build != playback->trace->header.build)
        texts_add(&outcome->notes, "this is a replay by another build than recorded it");
}

static void audit_replay(struct job *job, struct outcome *outcome, struct audit *audit)
{
    struct playback playback;
    struct error error;
    if (job_play(job, job->trace, &job->suite->modules, &playback, &error)) {
        struct source source = playback_source(&playback, (struct source_options){0});
        note_replay(&playback, outcome);
        audit_source(job, &source, outcome, audit);

        struct run_state state = source_state(&source);
        if (end_is_fault(state.end)) {
            outcome_fault(outcome, end_verdict(state.end), source.number, state.message);
            outcome_add_last_lines(outcome, state.last_lines);
        }
    } else {
        outcome_fail(outcome, &error);
    }
    playback_close(&playback);
}

static void audit_job(struct job *job, struct outcome *outcome, struct audit *audit)
{
    if (job_needs_replay(job)) {
        audit_replay(job, outcome, audit);
    } else {
        struct source source = source_of_trace(job->trace, (struct source_options){0});
        audit_source(job, &source, outcome, audit);
        source_close(&source);
    }
    if (!job->trace->whole)
        outcome_fail(outcome, &job->trace->flaw);
    outcome_pass(outcome);
}

void audit_suite(struct suite *suite, struct results *results, struct audit *audits)
{
    results_init(results, suite->count);
    for (size_t i = 0; i < suite->count; i++) {
        struct job job;
        audits[i] = (struct audit){0};
        if (job_open(&job, suite, &suite->entries[i], &results->outcomes[i]))
            audit_job(&job, &results->outcomes[i], &audits[i]);
        job_close(&job);
    }
    results_note_unused(results, suite, NULL);
}

static bool is_among(const struct texts *paths, const char *path)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (strcmp(paths->items[i], path) == 0)
            return true;
    }
    return false;
}

void audit_pass_over(struct results *results, struct audit *audits, const struct texts *named,
                     struct texts *passed)
{
    bool any_other = false;
    for (size_t i = 0; i < results->count; i++)
        any_other |= !audits[i].had_no_pilot;

    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++) {
        struct outcome *outcome = &results->outcomes[i];
        if (any_other && audits[i].had_no_pilot && !is_among(named, outcome->path)) {
            texts_add(passed, "%s", outcome->path);
            outcome_free(outcome);
            audit_free(&audits[i]);
        } else {
            results->outcomes[kept] = *outcome;
            audits[kept++] = audits[i];
        }
    }
    results->count = kept;
}

void audit_free(struct audit *audit)
{
    for (size_t i = 0; i < audit->count; i++)
        forecast_result_free(&audit->forecasts[i]);
    free(audit->forecasts);
}
