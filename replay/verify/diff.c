#include "diff.h"

#include <inttypes.h>

#include "replay/suite/unused_options.h"
#include "verify.h"

struct side {
    const struct trace *trace;
    struct cursor *cursor;
    struct frame frame;
};

struct comparison {
    struct job *job;
    struct side before;
    struct side after;
    struct differ differ;

    /* If just one is lean, the other's outputs are checked against its digests. That has a differ
     * of its own, since the lean one must stand for what was recorded. */
    struct checker *checker;
    struct differ by_digest;
    const struct side *full;
};

static bool read_frame(struct side *side, uint64_t number, struct error *error)
{
    return cursor_frame(side->cursor, number, &side->frame, error) ||
           fail_in(error, "%s", side->trace->path);
}

static bool both_store(const struct comparison *comparison, const struct pair *pair)
{
    return header_stores(&comparison->before.trace->header, pair->recorded) &&
           header_stores(&comparison->after.trace->header, pair->actual);
}

static bool is_given(const struct pair *pair)
{
    return pair->recorded->kind == CHANNEL_INPUT;
}

static void give_up_on_digests(struct differ *differ, const char *reason)
{
    if (!differ->undecided)
        differ->undecided = copy_text(reason);
}

/* Digests of the same values are the same only if they took the rows in the same way. */
static bool are_digested_alike(const struct pair *pair)
{
    bool alike = pair->recorded->held == pair->actual->held &&
                 pair->recorded->key_count == pair->actual->key_count;
    for (uint32_t i = 0; alike && i < pair->recorded->key_count; i++) {
        const struct converted_field *key = &pair->converter.fields[pair->recorded->keys[i]];
        alike = key->verbatim && key->source == &pair->actual->fields[pair->actual->keys[i]];
    }
    return alike;
}

static void compare_digests(struct comparison *comparison, struct pair *pair)
{
    const struct chunk_part *before = cursor_part(comparison->before.cursor, pair->recorded);
    const struct chunk_part *after = cursor_part(comparison->after.cursor, pair->actual);
    for (uint32_t i = 0; i < pair->recorded->field_count; i++) {
        const struct converted_field *now = &pair->converter.fields[i];
        if (!now->source ||
            chunk_field_digest(before, i) ==
                chunk_field_digest(after, (uint32_t)(now->source - pair->actual->fields)))
            continue;

        if (now->verbatim && are_digested_alike(pair))
            checker_judge_digest(&comparison->differ, pair, &pair->recorded->fields[i],
                                 cursor_span(comparison->before.cursor));
        else
            give_up_on_digests(&comparison->differ,
                               "digests differ where the two declare a channel differently");
    }
}

/* Two lean traces can be compared only where their chunks cover the same frames. */
static void compare_chunks(struct comparison *comparison)
{
    struct chunk_span before = cursor_span(comparison->before.cursor);
    struct chunk_span after = cursor_span(comparison->after.cursor);
    if (before.first != after.first || before.last != after.last) {
        give_up_on_digests(&comparison->differ, "the two are cut into chunks differently");
        return;
    }

    for (uint32_t i = 0; i < comparison->differ.recorded.count; i++) {
        struct pair *pair = &comparison->differ.pairs[i];
        if (pair->actual && !is_given(pair))
            compare_digests(comparison, pair);
    }
}

static bool compare_frame(struct comparison *comparison, uint64_t number, bool complete,
                          struct error *error)
{
    if (!read_frame(&comparison->before, number, error) ||
        !read_frame(&comparison->after, number, error))
        return false;

    differ_observe(&comparison->differ, &comparison->after.frame);
    for (uint32_t i = 0; i < comparison->differ.recorded.count; i++) {
        struct pair *pair = &comparison->differ.pairs[i];
        if (pair->actual && both_store(comparison, pair) && (complete || is_given(pair)))
            pair_compare(pair, number, &comparison->before.frame.channels[i],
                         &comparison->after.frame.channels[pair->actual->index]);
    }

    if (complete && comparison->checker)
        return checker_add(comparison->checker, &comparison->full->frame, error);
    if (complete && comparison->before.trace->header.lean &&
        number == cursor_span(comparison->before.cursor).last)
        compare_chunks(comparison);
    return true;
}

static void open_checker(struct comparison *comparison)
{
    const struct trace *before = comparison->before.trace;
    const struct trace *after = comparison->after.trace;
    if (before->header.lean == after->header.lean)
        return;

    struct error no_outputs; /* the rules may leave only inputs to compare */
    const struct trace *lean = before->header.lean ? before : after;
    comparison->full = lean == before ? &comparison->after : &comparison->before;
    if (differ_init(&comparison->by_digest, &lean->header.schema,
                    &comparison->full->trace->header.schema, &comparison->job->rules, false,
                    &no_outputs))
        comparison->checker = checker_open(lean, &comparison->by_digest);
}

/* What digests found has no values, so it reads the same from either side. */
static void adopt_digest_findings(struct comparison *comparison)
{
    struct differ *differ = &comparison->differ;
    for (uint32_t i = 0; i < comparison->by_digest.recorded.count; i++) {
        struct pair *found = &comparison->by_digest.pairs[i];
        const struct channel *channel = schema_channel(&differ->recorded, found->recorded->name);
        if (!channel || !found->tally.first.found || found->tally.first.has_values ||
            differ->pairs[channel->index].tally.first.found)
            continue;
        differ->pairs[channel->index].tally = found->tally;
        found->tally = (struct channel_outcome){0};
    }
    if (comparison->by_digest.undecided)
        give_up_on_digests(differ, comparison->by_digest.undecided);
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static bool compare_frames(struct comparison *comparison, bool stop_at_difference,
                           uint64_t *reached, struct error *error)
{
    const struct trace *before = comparison->before.trace;
    const struct trace *after = comparison->after.trace;
    uint64_t last = earlier(before->last_frame, after->last_frame);
    uint64_t complete =
        earlier(trace_last_complete_frame(before), trace_last_complete_frame(after));

    for (uint64_t number = 0; number <= last; number++) {
        if (!compare_frame(comparison, number, number <= complete, error))
            return false;
        *reached = number;
        if (number != cursor_span(comparison->before.cursor).last)
            continue;

        job_progress(comparison->job, number);
        if (stop_at_difference &&
            (differ_has_found(&comparison->differ) || differ_has_found(&comparison->by_digest)))
            break;
    }
    return true;
}

static void note_setup(const struct header *before, const struct header *after, struct texts *notes)
{
    if (before->seed != after->seed)
        texts_add(notes, "the seeds are %" PRIu64 " and %" PRIu64, before->seed, after->seed);

    for (size_t i = 0; i < before->setting_count; i++) {
        const struct recorded_setting *a = &before->settings[i];
        const struct recorded_setting *b = header_setting(after, a->name);
        if (b && !recorded_settings_equal(a, b))
            texts_add(notes, "the setting %s differs: \"%s\" and \"%s\"", a->name, a->text,
                      b->text);
    }
}

static void conclude(struct comparison *comparison, uint64_t reached, struct outcome *outcome)
{
    const struct trace *before = comparison->before.trace;
    const struct trace *after = comparison->after.trace;
    struct run_end recorded = {before->last_frame, before->end, before->end_message};
    struct run_end actual = {after->last_frame, after->end, after->end_message};
    if (reached < earlier(recorded.frame, actual.frame)) {
        actual = (struct run_end){reached, END_NONE, NULL};
    } else if (end_is_fault(actual.end) && actual.end == recorded.end &&
               actual.frame == recorded.frame) {
        texts_add(&outcome->notes, "both %s in frame %" PRIu64, end_name(actual.end), actual.frame);
        recorded.end = actual.end = END_STOPPED;
    }

    comparison->differ.faults_must_repeat = true;
    adopt_digest_findings(comparison);
    differ_conclude(&comparison->differ, recorded, actual, outcome);
}

static void diff_traces(struct job *job, const struct trace *after, bool stop_at_difference,
                        struct outcome *outcome)
{
    const struct trace *before = job->trace;
    struct comparison comparison = {
        .job = job,
        .before = {before, cursor_open(before), {0}},
        .after = {after, cursor_open(after), {0}},
    };
    struct error error;
    uint64_t reached = 0;
    note_setup(&before->header, &after->header, &outcome->notes);

    if (differ_init(&comparison.differ, &before->header.schema, &after->header.schema, &job->rules,
                    true, &error)) {
        open_checker(&comparison);
        bool read = compare_frames(&comparison, stop_at_difference, &reached, &error);
        conclude(&comparison, reached, outcome);
        if (!read)
            outcome_fail(outcome, &error);
    } else {
        outcome_fail(outcome, &error);
    }

    checker_close(comparison.checker);
    differ_free(&comparison.differ);
    differ_free(&comparison.by_digest);
    cursor_close(comparison.before.cursor);
    cursor_close(comparison.after.cursor);
}

static void note_flaw(const struct trace *trace, struct outcome *outcome)
{
    struct error error = trace->flaw;
    if (!trace->whole || !trace_check_keyframes(trace, &error)) {
        error_locate(&error, "%s", trace->path);
        outcome_fail(outcome, &error);
    }
}

void diff_suite(struct suite *suite, bool stop_at_difference, struct results *results)
{
    results_init(results, 1);
    struct outcome *outcome = &results->outcomes[0];
    struct job job;
    struct error error;
    struct trace *after = NULL;

    if (job_open(&job, suite, &suite->entries[0], outcome)) {
        after = trace_open(suite->entries[1].path, &error);
        bool comparable = after ? strcmp(after->header.game, outcome->game) == 0 ||
                                      fail_as(&error, VERDICT_INCOMPATIBLE,
                                              "it is a trace of %s, and %s one of %s",
                                              outcome->game, after->path, after->header.game)
                                : fail_in(&error, "%s", suite->entries[1].path);
        if (comparable) {
            diff_traces(&job, after, stop_at_difference, outcome);
            note_flaw(job.trace, outcome);
            note_flaw(after, outcome);
        } else {
            outcome_fail(outcome, &error);
        }
    }
    trace_close(after);
    job_close(&job);
    results_note_unused(results, suite, NULL);
}
