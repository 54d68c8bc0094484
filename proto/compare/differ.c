#include "differ.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/float_text.h"
#include "core/nearest.h"

/* `successor` is the path of what may be the same thing under a new name, or NULL. */
static void note_removed(struct differ *differ, struct pair *pair, char *path, char *successor)
{
    pair_lacks(pair, path);
    if (successor)
        texts_add(&differ->notes,
                  "%s was removed; if it is now called %s, say so in retick.json: "
                  "\"rename\": {\"%s\": \"%s\"}",
                  path, successor, path, successor);
    else
        texts_add(&differ->notes, "%s was removed; ignore it, or bless the trace", path);
    free(successor);
    free(path);
}

/* The new field that is most like one that is gone: by type and length, and then by name. */
static char *field_successor(const struct pair *pair, const struct field *gone)
{
    struct nearest alike = {.typed = gone->name}, any = {.typed = gone->name};
    for (uint32_t i = 0; i < pair->actual->field_count; i++) {
        const struct field *field = &pair->actual->fields[i];
        if (!channel_field(pair->recorded, field->name))
            nearest_offer(field->type == gone->type && field->count == gone->count ? &alike : &any,
                          field->name);
    }
    const char *name = alike.best ? alike.best : any.best;
    return name ? format_text("%s.%s", pair->actual->name, name) : NULL;
}

static char *channel_successor(const struct differ *differ, const struct channel *gone)
{
    struct nearest nearest = {.typed = gone->name};
    for (uint32_t i = 0; i < differ->actual.declared_count; i++) {
        const struct channel *channel = &differ->actual.channels[i];
        if (channel->kind == gone->kind && !schema_channel(&differ->recorded, channel->name))
            nearest_offer(&nearest, channel->name);
    }
    return copy_text(nearest.best);
}

static void compare_fields(struct differ *differ, struct pair *pair)
{
    const char *name = pair->recorded->name;
    for (uint32_t i = 0; i < pair->recorded->field_count; i++) {
        const struct field *field = &pair->recorded->fields[i];
        const struct field *now = pair->converter.fields[i].source;
        if (!now && selection_of_field(&pair->selection, field) != EXTENT_NONE)
            note_removed(differ, pair, format_text("%s.%s", name, field->name),
                         field_successor(pair, field));

        for (uint32_t index = now ? now->count : field->count; index < field->count; index++) {
            if (selection_has_index(&pair->selection, field, index)) {
                note_removed(differ, pair, format_text("%s.%s[%u]", name, field->name, index),
                             NULL);
                break;
            }
        }
    }
}

static bool is_comparable(const struct channel *channel, bool compare_inputs)
{
    return channel->kind != CHANNEL_OVERRIDE && (compare_inputs || channel->kind != CHANNEL_INPUT);
}

static void open_pair(struct differ *differ, struct pair *pair)
{
    const struct channel *recorded = pair->recorded;
    selection_init(&pair->selection, differ->options.rules, recorded);
    pair->selected = is_comparable(recorded, differ->options.compare_inputs) &&
                     selection_has_channel(&pair->selection);
    if (!pair->selected)
        return;

    const struct channel *actual = schema_channel(&differ->actual, recorded->name);
    if (actual && actual->kind == recorded->kind)
        pair_join(pair, actual, differ->options.rules);
    pair->excuser = differ->options.excuser;
    pair->guesses_count = differ->options.doubt_is_difference;

    /* What an input has lost, its proposals have lost too. That is judged once, at the input. */
    if (recorded->kind == CHANNEL_PROPOSAL && differ->actual.pilot) {
        pair->selected = pair->actual != NULL;
    } else if (pair->actual) {
        compare_fields(differ, pair);
    } else {
        note_removed(differ, pair, copy_text(recorded->name), channel_successor(differ, recorded));
    }
}

static void note_additions(struct differ *differ, const struct channel *actual)
{
    const struct channel *recorded = schema_channel(&differ->recorded, actual->name);
    const char *effect = actual->kind == CHANNEL_INPUT ? "reads as zero" : "is not compared";
    if (!recorded) {
        texts_add(&differ->notes, "%s is new, and %s", actual->name, effect);
        return;
    }

    for (uint32_t i = 0, place = 0; i < actual->field_count; i++) {
        const struct field *field = &actual->fields[i];
        const struct field *before = channel_next_field(recorded, field->name, &place);
        if (!before)
            texts_add(&differ->notes, "%s.%s is new, and %s", actual->name, field->name, effect);
        else if (field->count > before->count)
            texts_add(&differ->notes, "%s.%s has grown from %u values to %u; the rest %s",
                      actual->name, field->name, before->count, field->count, effect);
    }
}

bool differ_init(struct differ *differ, const struct schema *recorded, const struct schema *actual,
                 struct differ_options options, struct error *error)
{
    *differ = (struct differ){
        .options = options,
        .looking_for_rows = true,
        .next_frame = options.first_frame,
    };
    schema_copy(&differ->actual, actual, actual->pilot);
    rules_rename_schema(options.rules, &differ->recorded, recorded, actual);
    rules_note_schema(options.rules, &differ->recorded);
    rules_note_schema(options.rules, actual);

    bool anything = false;
    differ->pairs = allocate(recorded->count, sizeof *differ->pairs);
    for (uint32_t i = 0; i < recorded->count; i++) {
        differ->pairs[i].recorded = &differ->recorded.channels[i];
        open_pair(differ, &differ->pairs[i]);
        anything |= differ->pairs[i].selected;
    }

    for (uint32_t i = 0; i < actual->declared_count; i++)
        note_additions(differ, &actual->channels[i]);
    if (actual->frames_per_second != recorded->frames_per_second)
        texts_add(&differ->notes, "the frame rate went from %s to %s",
                  float_text(recorded->frames_per_second, false).text,
                  float_text(actual->frames_per_second, false).text);

    if (anything)
        return true;
    differ_free(differ);
    return fail(error, "nothing was compared: every output is ignored, or left out by --only");
}

void differ_free(struct differ *differ)
{
    for (uint32_t i = 0; differ->pairs && i < differ->recorded.count; i++)
        pair_free(&differ->pairs[i]);
    free(differ->pairs);
    schema_free(&differ->recorded);
    schema_free(&differ->actual);
    texts_free(&differ->notes);
    free(differ->undecided);
    *differ = (struct differ){0};
}

void differ_observe(struct differ *differ, enum run_side side, const struct frame *frame)
{
    if (!differ->looking_for_rows)
        return;

    const struct schema *schema = side == SIDE_RECORDED ? &differ->recorded : &differ->actual;
    differ->looking_for_rows = rules_note_frame(differ->options.rules, schema, frame);
    for (struct pair *pair = differ->pairs; pair < differ->pairs + differ->recorded.count; pair++) {
        if (!pair->awaits_row)
            continue;

        const struct channel *channel = pair_channel(pair, side);
        pair->awaits_row =
            !selection_finds_row(&pair->selection, channel, &frame->channels[channel->index]);
        differ->looking_for_rows |= pair->awaits_row;
    }
}

void differ_assume_rows(struct differ *differ)
{
    for (struct pair *pair = differ->pairs; pair < differ->pairs + differ->recorded.count; pair++) {
        if (pair->recorded->kind == CHANNEL_INPUT)
            continue;

        pair->awaits_row = false;
        for (size_t i = 0; i < pair->selection.count; i++)
            pair->selection.selectors[i].rule->matched_row = true;
    }
}

void differ_cover(struct differ *differ, uint64_t first, uint64_t last)
{
    assert(first <= last && last + 1 >= differ->next_frame);
    if (first <= differ->next_frame)
        differ->next_frame = last + 1;
}

void differ_leave_undecided(struct differ *differ, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!differ->undecided && vasprintf(&differ->undecided, format, arguments) < 0)
        differ->undecided = copy_text(format);
    va_end(arguments);
}

bool differ_has_found(const struct differ *differ)
{
    for (uint32_t i = 0; i < differ->recorded.count; i++) {
        if (differ->pairs[i].tally.first.found)
            return true;
    }
    return false;
}

static bool comes_before(const struct channel_outcome *a, const struct channel_outcome *b)
{
    return a->first.frame != b->first.frame ? a->first.frame < b->first.frame : a->kind < b->kind;
}

/* By first frame, then by kind, and then as they come, which is in the recorded schema's order. */
static void insert_tally(struct outcome *outcome, struct pair *pair)
{
    struct channel_outcome tally = pair->tally;
    pair->tally = (struct channel_outcome){0};
    tally.name = copy_text(pair->recorded->name);
    tally.kind = pair->recorded->kind;

    struct channel_outcome *place = APPEND(outcome->channels, outcome->channel_count);
    for (; place > outcome->channels && comes_before(&tally, place - 1); place--)
        *place = place[-1];
    *place = tally;
}

static void take_tally(struct differ *differ, struct pair *pair, struct outcome *outcome)
{
    bool is_input = pair->recorded->kind == CHANNEL_INPUT;
    bool was_compared = pair->actual && outcome->compared.count > 0 &&
                        (!pair->awaits_row || pair->tally.first.found);
    if (was_compared)
        texts_add(&outcome->compared.channels, "%s", pair->recorded->name);
    if (pair->ambiguous)
        differ_leave_undecided(differ,
                               "the key of %s has changed, and nothing tells which of its rows "
                               "belong together; bless the trace",
                               pair->recorded->name);

    if (pair->lacks_something) {
        pair->tally.last_frame = outcome->reached;
        pair->tally.frames = outcome->reached + 1;
    }
    if (pair->tally.first.found) {
        outcome->inputs_differ |= is_input;
        insert_tally(outcome, pair);
    } else if (was_compared && !is_input && !pair->ambiguous && !pair->undecided) {
        outcome->matching_channels++;
    }
}

void differ_report(struct differ *differ, uint64_t reached, struct outcome *outcome)
{
    assert(outcome->channel_count == 0 && differ->next_frame <= reached + 1);
    for (size_t i = 0; i < differ->notes.count; i++)
        texts_add(&outcome->notes, "%s", differ->notes.items[i]);

    outcome->reached = reached;
    outcome->compared.first = differ->options.first_frame;
    outcome->compared.count = differ->next_frame - differ->options.first_frame;
    for (uint32_t i = 0; i < differ->recorded.count; i++)
        take_tally(differ, &differ->pairs[i], outcome);

    if (outcome->channel_count > 0) {
        outcome->verdict = verdict_worst(outcome->verdict, VERDICT_DIVERGED);
        difference_copy(&outcome->first, &outcome->channels[0].first);
    }
}

void differ_judge(const struct differ *differ, struct outcome *outcome)
{
    struct error doubt = {0};
    if (differ->next_frame <= outcome->reached)
        error_set(&doubt, VERDICT_ERROR,
                  "frames %" PRIu64 " to %" PRIu64 " were not compared: a lean trace has digests "
                  "of whole chunks only, and these do not end where the other run's do",
                  differ->next_frame, outcome->reached);
    else if (differ->undecided)
        error_set(&doubt, VERDICT_ERROR, "%s", differ->undecided);

    if (outcome->verdict > VERDICT_MATCH) {
        if (doubt.verdict == VERDICT_ERROR)
            texts_add(&outcome->notes, "%s", doubt.message);
        return;
    }

    if (doubt.verdict != VERDICT_ERROR && outcome->compared.channels.count == 0)
        error_set(&doubt, VERDICT_ERROR,
                  "nothing was compared: no frame has a row that \"only\" selects");
    if (doubt.verdict == VERDICT_ERROR)
        outcome_fail(outcome, &doubt);
    else
        outcome_pass(outcome);
}
