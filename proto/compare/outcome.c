#include "outcome.h"

#include <assert.h>
#include <inttypes.h>

void outcome_describe(struct outcome *outcome, const struct trace *trace)
{
    if (!outcome->path)
        outcome->path = copy_text(trace->path);
    if (!outcome->game)
        outcome->game = copy_text(trace->header.game);
    outcome->frames = trace->last_frame;
    outcome->frames_per_second = trace->header.schema.frames_per_second;
}

void outcome_pass(struct outcome *outcome)
{
    outcome->verdict = verdict_worst(outcome->verdict, VERDICT_MATCH);
}

void outcome_fail(struct outcome *outcome, const struct error *error)
{
    assert(error->verdict > VERDICT_MATCH);
    if (error->verdict >= VERDICT_FAILED && error->verdict <= VERDICT_CRASHED) {
        outcome_fault(outcome, error->verdict, 0, error->message);
        outcome_add_last_lines(outcome, error->last_lines);
    } else if (error->verdict > outcome->verdict) {
        outcome->verdict = error->verdict;
        outcome->no_module = error->no_module;
        free(outcome->message);
        outcome->message = copy_text(error->message);
        if (error->last_lines[0])
            texts_add(&outcome->notes, "the game printed: %s", error->last_lines);
    }
}

void outcome_fault(struct outcome *outcome, enum verdict verdict, uint64_t frame,
                   const char *message)
{
    outcome->verdict = verdict_worst(outcome->verdict, verdict);
    difference_free(&outcome->fault);
    outcome->fault = (struct difference){
        .found = true,
        .frame = frame,
        .last_frame = frame,
        .message = copy_text(message ? message : verdict_name(verdict)),
    };
    if (!outcome->first.found)
        difference_copy(&outcome->first, &outcome->fault);
}

void outcome_add_last_lines(struct outcome *outcome, const char *last_lines)
{
    assert(outcome->fault.found && !outcome->fault.last_lines);
    if (last_lines && last_lines[0])
        outcome->fault.last_lines = copy_text(last_lines);
}

void outcome_end_differs(struct outcome *outcome, uint64_t frame, const char *before,
                         const char *now)
{
    outcome->verdict = verdict_worst(outcome->verdict, VERDICT_DIVERGED);
    if (outcome->first.found) {
        texts_add(&outcome->notes, "at frame %" PRIu64 " the run was %s, and now is %s", frame,
                  before, now);
        return;
    }

    struct difference end = {
        .found = true,
        .frame = frame,
        .last_frame = frame,
        .has_values = true,
        .field = (char *)"end",
        .expected = value_of_text(before),
        .actual = value_of_text(now),
    };
    difference_copy(&outcome->first, &end);
}

void outcome_add_violation(struct outcome *outcome, struct violation *violation)
{
    outcome->verdict = verdict_worst(outcome->verdict, VERDICT_VIOLATED);
    struct violation *place = APPEND(outcome->violations, outcome->violation_count);
    for (; place > outcome->violations && violation->has_frame &&
           (!place[-1].has_frame || violation->frame < place[-1].frame);
         place--)
        *place = place[-1];
    *place = *violation;
    *violation = (struct violation){0};
}

static void copy_findings(struct outcome *to, const struct outcome *from)
{
    to->verdict = from->verdict;
    to->message = from->message;
    to->reached = from->reached;
    to->compared = from->compared;
    to->first = from->first;
    to->fault = from->fault;
    to->channels = from->channels;
    to->channel_count = from->channel_count;
    to->matching_channels = from->matching_channels;
    to->inputs_differ = from->inputs_differ;
}

void outcome_take_findings(struct outcome *outcome, struct outcome *other)
{
    struct outcome old = *outcome;
    copy_findings(outcome, other);
    copy_findings(other, &old);
}

static void add_new_texts(struct texts *texts, const struct texts *others)
{
    for (size_t i = 0; i < others->count; i++) {
        bool is_new = true;
        for (size_t j = 0; j < texts->count; j++)
            is_new &= strcmp(texts->items[j], others->items[i]) != 0;
        if (is_new)
            texts_add(texts, "%s", others->items[i]);
    }
}

void outcome_take_notes(struct outcome *outcome, const struct outcome *other)
{
    add_new_texts(&outcome->notes, &other->notes);
}

bool outcome_append(struct outcome *outcome, const struct outcome *later)
{
    struct compared *compared = &outcome->compared;
    if (outcome->verdict != VERDICT_MATCH || later->verdict != VERDICT_MATCH ||
        later->compared.first != compared->first + compared->count)
        return false;

    compared->count += later->compared.count;
    add_new_texts(&compared->channels, &later->compared.channels);
    outcome->matching_channels = compared->channels.count;
    outcome->reached = later->reached;
    outcome->seconds += later->seconds;
    outcome_take_notes(outcome, later);
    return true;
}

const char *resync_name(enum resync resync)
{
    static const char *const names[] = {NULL, "identical", "rounding", "changed", "unavailable"};
    return names[resync];
}

void difference_copy(struct difference *copy, const struct difference *difference)
{
    *copy = *difference;
    copy->field = copy_text(difference->field);
    copy->row_name = copy_text(difference->row_name);
    copy->expected = value_copy(&difference->expected);
    copy->actual = value_copy(&difference->actual);
    copy->message = copy_text(difference->message);
    copy->last_lines = copy_text(difference->last_lines);
}

void difference_free(struct difference *difference)
{
    free(difference->field);
    free(difference->row_name);
    value_free(&difference->expected);
    value_free(&difference->actual);
    free(difference->message);
    free(difference->last_lines);
    *difference = (struct difference){0};
}

void violation_free(struct violation *violation)
{
    for (size_t i = 0; i < violation->columns.count; i++)
        value_free(&violation->values[i]);
    free(violation->values);
    texts_free(&violation->columns);
    free(violation->rule);
    *violation = (struct violation){0};
}

void channel_outcome_free(struct channel_outcome *channel)
{
    free(channel->name);
    difference_free(&channel->first);
    for (int kind = 0; kind < GAP_KINDS; kind++) {
        free(channel->gaps[kind].field);
        free(channel->gaps[kind].row_name);
        free(channel->gaps[kind].unit);
    }
    *channel = (struct channel_outcome){0};
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->path);
    free(outcome->game);
    free(outcome->message);
    texts_free(&outcome->notes);
    texts_free(&outcome->compared.channels);
    difference_free(&outcome->first);
    difference_free(&outcome->fault);
    for (size_t i = 0; i < outcome->channel_count; i++)
        channel_outcome_free(&outcome->channels[i]);
    free(outcome->channels);
    for (size_t i = 0; i < outcome->violation_count; i++)
        violation_free(&outcome->violations[i]);
    free(outcome->violations);
    for (size_t i = 0; i < outcome->expectation_count; i++) {
        free(outcome->expectations[i].rule);
        free(outcome->expectations[i].sql);
    }
    free(outcome->expectations);
    *outcome = (struct outcome){0};
}
