#include "audit.h"

#include <inttypes.h>

#include "replay/suite/unused_options.h"
#include "replay/verify/verify.h"
#include "trace/cursor.h"
#include "trace/format.h"

struct auditor {
    struct job *job;
    const struct schema *schema;
    struct cursor *cursor;
    struct forecast *forecasts;
    size_t count;
    uint64_t disturbed; /* the last frame whose inputs were not the pilot's */
    bool looking_for_rows;
};

static bool open_forecasts(struct auditor *auditor, struct error *error)
{
    const struct schema *schema = auditor->schema;
    if (auditor->job->trace->header.lean)
        return fail(error, "it is lean, and so holds no forecasts");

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

static bool note_disturbance(struct auditor *auditor, uint64_t frame, struct error *error)
{
    const struct schema *schema = auditor->schema;
    for (uint32_t i = schema->declared_count; i < schema->count; i++) {
        const struct channel *proposal = &schema->channels[i];
        struct rows proposed, consumed;
        if (proposal->kind != CHANNEL_PROPOSAL)
            continue;
        if (!cursor_rows(auditor->cursor, frame, proposal, &proposed, error) ||
            !cursor_rows(auditor->cursor, frame, &schema->channels[proposal->input], &consumed,
                         error))
            return false;
        if (!rows_equal(proposal, &proposed, &consumed))
            auditor->disturbed = frame;
    }
    return true;
}

/* Every channel is decoded only for as long as a pattern is waiting to meet its row. */
static bool show_to_rules(struct auditor *auditor, uint64_t number, struct error *error)
{
    struct frame frame;
    if (!auditor->looking_for_rows)
        return true;
    if (!cursor_frame(auditor->cursor, number, &frame, error))
        return false;
    auditor->looking_for_rows = rules_note_frame(&auditor->job->rules, auditor->schema, &frame);
    return true;
}

static bool audit_frame(struct auditor *auditor, uint64_t frame, uint64_t last, struct error *error)
{
    if (!note_disturbance(auditor, frame, error) || !show_to_rules(auditor, frame, error))
        return false;

    for (size_t i = 0; i < auditor->count; i++) {
        struct forecast *forecast = &auditor->forecasts[i];
        struct rows published, subjects;
        if (!cursor_rows(auditor->cursor, frame, forecast->channel, &published, error) ||
            !cursor_rows(auditor->cursor, frame, forecast->subject, &subjects, error) ||
            !forecast_add(forecast, frame, &published, last, error))
            return false;
        forecast_settle(forecast, frame, &subjects, auditor->disturbed);
    }
    return true;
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

static void audit_job(struct job *job, struct outcome *outcome, struct audit *audit)
{
    const struct trace *trace = job->trace;
    struct auditor auditor = {job, &trace->header.schema, cursor_open(trace), NULL, 0, 0, true};
    uint64_t last = trace_last_complete_frame(trace);
    struct error error;

    bool read = open_forecasts(&auditor, &error);
    for (uint64_t frame = 0; read && frame <= last; frame++) {
        read = audit_frame(&auditor, frame, last, &error);
        if (frame % CHUNK_FRAMES == 0)
            job_progress(job, frame);
    }
    if (!read)
        outcome_fail(outcome, &error);
    if (!trace->whole)
        outcome_fail(outcome, &trace->flaw);

    for (size_t i = 0; i < auditor.count; i++) {
        struct forecast_result *result = &auditor.forecasts[i].result;
        if (read) {
            judge(result, trace->header.schema.pilot, outcome);
            *APPEND(audit->forecasts, audit->count) = *result;
            *result = (struct forecast_result){0};
        }
        forecast_free(&auditor.forecasts[i]);
    }
    outcome_pass(outcome);
    free(auditor.forecasts);
    cursor_close(auditor.cursor);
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

void audit_free(struct audit *audit)
{
    for (size_t i = 0; i < audit->count; i++)
        forecast_result_free(&audit->forecasts[i]);
    free(audit->forecasts);
}
