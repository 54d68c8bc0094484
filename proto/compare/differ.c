#include "differ.h"

#include <inttypes.h>

#include "core/float_text.h"

static void note_removed(struct differ *differ, struct pair *pair, char *path)
{
    pair_lacks(pair, path);
    texts_add(&differ->notes, "%s was removed; ignore it, or bless the trace", path);
    free(path);
}

static void compare_fields(struct differ *differ, struct pair *pair)
{
    const char *name = pair->recorded->name;
    for (uint32_t i = 0; i < pair->recorded->field_count; i++) {
        const struct field *field = &pair->recorded->fields[i];
        const struct field *now = pair->converter.fields[i].source;
        if (!now && selection_of_field(&pair->selection, field) != EXTENT_NONE)
            note_removed(differ, pair, format_text("%s.%s", name, field->name));

        for (uint32_t index = now ? now->count : field->count; index < field->count; index++) {
            if (selection_has_index(&pair->selection, field, index)) {
                note_removed(differ, pair, format_text("%s.%s[%u]", name, field->name, index));
                break;
            }
        }
    }
}

static bool is_comparable(const struct channel *channel, bool compare_inputs)
{
    return channel->kind != CHANNEL_OVERRIDE && (compare_inputs || channel->kind != CHANNEL_INPUT);
}

static void open_pair(struct differ *differ, struct pair *pair, bool compare_inputs)
{
    const struct channel *recorded = pair->recorded;
    selection_init(&pair->selection, differ->rules, recorded);
    pair->selected =
        is_comparable(recorded, compare_inputs) && selection_has_channel(&pair->selection);
    if (!pair->selected)
        return;

    const struct channel *actual = schema_channel(differ->actual, recorded->name);
    if (actual && actual->kind == recorded->kind) {
        pair->actual = actual;
        converter_init(&pair->converter, actual, recorded);
    }

    /* What an input has lost, its proposals have lost too. That is judged once, at the input. */
    if (recorded->kind == CHANNEL_PROPOSAL && differ->actual->pilot) {
        pair->selected = pair->actual != NULL;
    } else if (pair->actual) {
        compare_fields(differ, pair);
    } else {
        note_removed(differ, pair, copy_text(recorded->name));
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

    for (uint32_t i = 0; i < actual->field_count; i++) {
        const struct field *field = &actual->fields[i];
        const struct field *before = channel_field(recorded, field->name);
        if (!before)
            texts_add(&differ->notes, "%s.%s is new, and %s", actual->name, field->name, effect);
        else if (field->count > before->count)
            texts_add(&differ->notes, "%s.%s has grown from %u values to %u; the rest %s",
                      actual->name, field->name, before->count, field->count, effect);
    }
}

bool differ_init(struct differ *differ, const struct schema *recorded, const struct schema *actual,
                 const struct rules *rules, bool compare_inputs, struct error *error)
{
    *differ = (struct differ){.rules = rules, .actual = actual, .looking_for_rows = true};
    rules_rename_schema(rules, &differ->recorded, recorded, actual);
    rules_note_schema(rules, &differ->recorded);
    rules_note_schema(rules, actual);

    bool anything = false;
    differ->pairs = allocate(recorded->count, sizeof *differ->pairs);
    for (uint32_t i = 0; i < recorded->count; i++) {
        differ->pairs[i].recorded = &differ->recorded.channels[i];
        open_pair(differ, &differ->pairs[i], compare_inputs);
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
    for (uint32_t i = 0; differ->pairs && i < differ->recorded.count; i++) {
        selection_free(&differ->pairs[i].selection);
        converter_free(&differ->pairs[i].converter);
        channel_outcome_free(&differ->pairs[i].tally);
    }
    free(differ->pairs);
    schema_free(&differ->recorded);
    texts_free(&differ->notes);
    free(differ->undecided);
    *differ = (struct differ){0};
}

void differ_observe(struct differ *differ, const struct frame *actual)
{
    if (differ->looking_for_rows)
        differ->looking_for_rows = rules_note_frame(differ->rules, differ->actual, actual);
}

void differ_compare(struct differ *differ, const struct frame *recorded, const struct frame *actual)
{
    differ_observe(differ, actual);
    for (uint32_t i = 0; i < differ->recorded.count; i++) {
        struct pair *pair = &differ->pairs[i];
        if (pair->actual)
            pair_compare(pair, recorded->number, &recorded->channels[i],
                         &actual->channels[pair->actual->index]);
    }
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

static void take_tallies(struct differ *differ, struct outcome *outcome)
{
    for (uint32_t i = 0; i < differ->recorded.count; i++) {
        struct pair *pair = &differ->pairs[i];
        bool is_input = pair->recorded->kind == CHANNEL_INPUT;
        if (pair->lacks_something) {
            pair->tally.last_frame = outcome->compared;
            pair->tally.frames = outcome->compared + 1;
        }
        if (pair->tally.first.found) {
            outcome->inputs_differ |= is_input;
            insert_tally(outcome, pair);
        } else if (pair->selected && !is_input) {
            outcome->matching_channels++;
        }
    }

    if (outcome->channel_count > 0) {
        outcome->verdict = verdict_worst(outcome->verdict, VERDICT_DIVERGED);
        difference_copy(&outcome->first, &outcome->channels[0].first);
    }
}

/* What a run was doing at the end of a frame. NULL where that is not known. */
static const char *state_at(struct run_end run, uint64_t frame)
{
    if (run.frame > frame)
        return "running";
    return run.end == END_NONE ? NULL : end_name(run.end);
}

static void compare_ends(struct run_end recorded, struct run_end actual, struct outcome *outcome)
{
    uint64_t frame = recorded.frame < actual.frame ? recorded.frame : actual.frame;
    const char *before = state_at(recorded, frame);
    const char *now = state_at(actual, frame);
    if (before && now && strcmp(before, now) != 0)
        outcome_end_differs(outcome, frame, before, now);
}

void differ_conclude(struct differ *differ, struct run_end recorded, struct run_end actual,
                     struct outcome *outcome)
{
    for (size_t i = 0; i < differ->notes.count; i++)
        texts_add(&outcome->notes, "%s", differ->notes.items[i]);

    uint64_t recorded_complete = recorded.frame - end_is_fault(recorded.end);
    uint64_t actual_complete = actual.frame - end_is_fault(actual.end);
    outcome->compared = recorded_complete < actual_complete ? recorded_complete : actual_complete;
    take_tallies(differ, outcome);

    if (end_is_fault(actual.end))
        outcome_fault(outcome, end_verdict(actual.end), actual.frame, actual.message);
    else if (end_is_fault(recorded.end) && actual.frame >= recorded.frame &&
             !differ->faults_must_repeat)
        texts_add(&outcome->notes, "the game %s in frame %" PRIu64 " when recorded, but not now",
                  end_name(recorded.end), recorded.frame);
    else
        compare_ends(recorded, actual, outcome);

    if (differ->undecided && outcome->verdict == VERDICT_MATCH) {
        struct error error;
        error_set(&error, VERDICT_ERROR,
                  "%s, but a lean trace cannot tell by how much or in which row; verify can, given "
                  "the build that recorded it with --baseline",
                  differ->undecided);
        outcome_fail(outcome, &error);
    }
}
