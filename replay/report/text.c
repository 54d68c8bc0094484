#include "report.h"

#include <inttypes.h>

#include "text/escape.h"

/* Of longer texts and bytes, this much is shown, from a little before the place where they differ.
 * JSON has them whole. */
enum {
    LONGEST_VALUE = 64,
    LEAD_IN = 16,
};

struct report_style style_for(struct report_style style, const struct outcome *outcome)
{
    if (outcome->resync == RESYNC_CHANGED && !style.expected)
        return (struct report_style){style.color, "before", "after"};
    if (outcome->against_baseline && !style.expected)
        style.expected = "baseline";
    return style;
}

enum tone verdict_tone(enum verdict verdict)
{
    static const enum tone by_exit_code[] = {TONE_GOOD, TONE_BAD, TONE_UNSURE};
    return by_exit_code[verdict_exit_code(verdict)];
}

void report_word(struct buffer *out, struct report_style style, enum tone tone, const char *word)
{
    static const char *const codes[] = {"32", "1;31", "1;33", "1"};
    if (style.color)
        buffer_print(out, "\x1b[%sm", codes[tone]);
    print_plain(out, "%s", word);
    if (style.color)
        buffer_add_text(out, "\x1b[0m");
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static bool continues_character(const struct buffer *text, size_t at)
{
    return at < text->size && (text->data[at] & 0xc0) == 0x80;
}

static void print_excerpt(struct buffer *out, struct buffer *text, size_t start)
{
    size_t end = text->size - start > LONGEST_VALUE ? start + LONGEST_VALUE : text->size;
    for (int i = 0; i < 3 && end > start && continues_character(text, end); i++)
        end--;

    buffer_add_text(out, start > 0 ? "..." : "");
    escape_terminal(out, buffer_text(text) + start, end - start);
    buffer_add_text(out, end < text->size ? "..." : text->size == 0 ? "empty" : "");
}

/* Prints the two values, each after its side's name. */
static void print_both(struct buffer *out, const char *const names[2],
                       const struct difference *difference)
{
    struct buffer texts[2] = {0};
    value_print(&texts[0], &difference->expected);
    value_print(&texts[1], &difference->actual);

    size_t place = 0;
    while (place < texts[0].size && place < texts[1].size &&
           texts[0].data[place] == texts[1].data[place])
        place++;

    size_t digits = difference->expected.kind == VALUE_BYTES ? 2 : 1; /* of one byte */
    bool is_long = texts[0].size > LONGEST_VALUE || texts[1].size > LONGEST_VALUE;
    size_t start = is_long && place > LEAD_IN ? (place - LEAD_IN) / digits * digits : 0;
    while (start > 0 && start < place && continues_character(&texts[0], start))
        start++;

    for (int side = 0; side < 2; side++) {
        buffer_print(out, "%s%s ", side ? ", " : "", names[side]);
        print_excerpt(out, &texts[side], start);
        buffer_free(&texts[side]);
    }
    if (is_long)
        buffer_print(out, " (from byte %zu)", place / digits);
}

static void print_row_name(struct buffer *out, const char *name)
{
    if (name)
        print_plain(out, " (%s)", name);
}

static void print_values(struct buffer *out, struct report_style style,
                         const struct difference *difference)
{
    if (!difference->has_values) {
        buffer_add_text(out, "differs by its digest");
        return;
    }

    const char *names[] = {style.expected ? style.expected : "recorded",
                           style.actual ? style.actual : "now"};
    print_both(out, names, difference);
    if (difference->has_angle)
        buffer_print(out, " (%.3g degrees apart)", difference->angle);
}

void report_difference(struct buffer *out, struct report_style style,
                       const struct difference *difference)
{
    if (!difference->field) {
        print_plain(out, "%s", difference->message);
        return;
    }
    report_word(out, style, TONE_STRONG, difference->field);
    print_row_name(out, difference->row_name);
    buffer_add_text(out, "    ");
    print_values(out, style, difference);
}

void report_frames(struct buffer *out, const struct difference *difference)
{
    if (difference->last_frame > difference->frame)
        buffer_print(out, " within frames %" PRIu64 " to %" PRIu64, difference->frame,
                     difference->last_frame);
    else
        buffer_print(out, " at frame %" PRIu64, difference->frame);
}

static void print_moment(struct buffer *out, const struct outcome *outcome,
                         const struct difference *difference)
{
    report_frames(out, difference);
    if (outcome->frames_per_second > 0)
        buffer_print(out, " (%.1f s) of %" PRIu64,
                     (double)difference->frame / outcome->frames_per_second, outcome->frames);
}

static void print_violation_moment(struct buffer *out, const struct outcome *outcome)
{
    uint64_t frame = outcome->violations->frame;
    if (outcome->violations->has_frame)
        print_moment(out, outcome, &(struct difference){.frame = frame, .last_frame = frame});
}

void report_violation(struct buffer *out, const struct violation *violation)
{
    print_plain(out, "\"%s\":", violation->rule);
    for (size_t i = 0; i < violation->columns.count; i++) {
        struct buffer text = {0};
        value_print(&text, &violation->values[i]);
        print_plain(out, "%s %s ", i ? "," : "", violation->columns.items[i]);
        if (violation->values[i].kind == VALUE_NONE)
            buffer_add_text(&text, "NULL");
        print_excerpt(out, &text, 0);
        buffer_free(&text);
    }
    if (violation->rows > 1)
        buffer_print(out, "; and %" PRIu64 " more row%s", violation->rows - 1,
                     plural(violation->rows - 1));
}

void report_unmet(struct buffer *out, const char *rule)
{
    print_plain(out, "the rule \"%s\" must hold sometimes, but holds in no trace", rule);
}

void report_circumstances(struct buffer *out, const struct outcome *outcome)
{
    if (outcome->message)
        print_plain(out, ": %s", outcome->message);
    else if (outcome->fault.found)
        print_moment(out, outcome, &outcome->fault);
    else if (outcome->violation_count > 0)
        print_violation_moment(out, outcome);
    else if (outcome->first.found)
        print_moment(out, outcome, &outcome->first);
    else if (outcome->verdict == VERDICT_UNJUDGED)
        buffer_add_text(out, ": it was not judged");
    else if (outcome->is_part)
        buffer_print(out, ", frames %" PRIu64 " to %" PRIu64 " of %" PRIu64,
                     outcome->compared.first, outcome->reached, outcome->frames);
    else if ((outcome->compared.count > 0 || outcome->what_if) &&
             outcome->reached < outcome->frames)
        buffer_print(out, ", %" PRIu64 " of %" PRIu64 " frames", outcome->reached, outcome->frames);
    else
        buffer_print(out, ", %" PRIu64 " frame%s", outcome->frames, plural(outcome->frames));

    if (outcome->resync == RESYNC_ROUNDING && outcome->verdict == VERDICT_MATCH)
        buffer_add_text(out, "; it differs by rounding only");
    if (outcome->verdict == VERDICT_TRUNCATED && outcome->game)
        print_plain(out, "; continue it with: retick record %s --from %s -o new.rtk", outcome->game,
                    outcome->path);
}

void report_headline(struct buffer *out, struct report_style style, const struct outcome *outcome)
{
    print_plain(out, "%s: ", outcome->path);
    report_word(out, style, verdict_tone(outcome->verdict), verdict_name(outcome->verdict));
    report_circumstances(out, outcome);
}

static void print_extent(struct buffer *out, const struct outcome *outcome,
                         const struct channel_outcome *channel)
{
    uint64_t first = channel->first.frame;
    bool unbroken = channel->frames == channel->last_frame - first + 1;
    if (!channel->first.has_values) {
        buffer_print(out, "within frames %" PRIu64 " to %" PRIu64, first, channel->last_frame);
        return;
    }

    buffer_print(out, "from frame %" PRIu64 ", ", first);
    if (unbroken && channel->frames > 1 && channel->last_frame >= outcome->reached)
        buffer_add_text(out,
                        outcome->reached < outcome->frames ? "as far as compared" : "to the end");
    else if (unbroken && channel->frames > 1)
        buffer_print(out, "equal again from %" PRIu64, channel->last_frame + 1);
    else
        buffer_print(out, "in %" PRIu64 " frame%s", channel->frames, plural(channel->frames));
}

/* The path without the channel's name, which heads the line. */
static const char *within(const struct channel_outcome *channel, const char *path)
{
    const char *rest = path + strlen(channel->name);
    return *rest ? rest + (*rest == '.') : "the channel";
}

/* The first difference, and on a line below it, from that column on, the widest gaps. */
static void print_findings(struct buffer *out, struct report_style style,
                           const struct channel_outcome *channel, int column)
{
    print_plain(out, "%s", within(channel, channel->first.field));
    print_row_name(out, channel->first.row_name);
    buffer_add_text(out, ": ");
    print_values(out, style, &channel->first);

    bool any = false;
    for (int kind = 0; kind < GAP_KINDS; kind++) {
        const struct gap *gap = &channel->gaps[kind];
        bool is_all_there_is = kind == GAP_FIRST_FIELD && channel->frames == 1;
        if (!gap->field || is_all_there_is)
            continue;

        if (any)
            buffer_add_text(out, "; ");
        else
            buffer_print(out, "\n%*s", column, "");
        print_plain(out, "%s", within(channel, gap->field));
        print_row_name(out, gap->row_name);
        print_plain(out, ": up to %.3g%s%s apart", gap->size, gap->unit ? " " : "",
                    gap->unit ? gap->unit : "");
        any = true;
    }
}

struct widths {
    int name;
    int extent;
};

static struct widths measure(const struct outcome *outcome)
{
    struct widths widths = {(int)strlen("first"), 0};
    struct buffer extent = {0};
    for (size_t i = 0; i < outcome->channel_count; i++) {
        extent.size = 0;
        print_extent(&extent, outcome, &outcome->channels[i]);
        if ((int)strlen(outcome->channels[i].name) > widths.name)
            widths.name = (int)strlen(outcome->channels[i].name);
        if ((int)extent.size > widths.extent)
            widths.extent = (int)extent.size;
    }
    buffer_free(&extent);
    return widths;
}

static void print_channels(struct buffer *out, struct report_style style,
                           const struct outcome *outcome, struct widths widths)
{
    for (size_t i = 0; i < outcome->channel_count; i++) {
        const struct channel_outcome *channel = &outcome->channels[i];
        print_plain(out, "  %-*s  ", widths.name, channel->name);
        size_t start = out->size;
        print_extent(out, outcome, channel);
        buffer_print(out, "%*s  ", widths.extent - (int)(out->size - start), "");
        print_findings(out, style, channel, widths.name + widths.extent + 6);
        buffer_add_char(out, '\n');
    }

    size_t others = outcome->matching_channels;
    buffer_print(out, "  inputs %s; %zu other channel%s match%s\n",
                 outcome->inputs_differ ? "differ" : "are the same", others, plural(others),
                 others == 1 ? "es" : "");
}

static void print_labeled(struct buffer *out, struct report_style style, struct widths widths,
                          const char *label, const struct difference *difference)
{
    buffer_print(out, "  %-*s  ", widths.name, label);
    report_difference(out, style, difference);
}

void report_notes(struct buffer *out, const char *indent, const struct texts *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        print_plain(out, "%snote: %s", indent, notes->items[i]);
        buffer_add_char(out, '\n');
    }
}

void report_details(struct buffer *out, struct report_style style, const struct outcome *outcome)
{
    struct widths widths = measure(outcome);
    style = style_for(style, outcome);
    for (size_t i = 0; i < outcome->violation_count; i++) {
        buffer_print(out, "  %-*s  ", widths.name, "never");
        report_violation(out, &outcome->violations[i]);
        buffer_add_char(out, '\n');
    }
    if (outcome->first.field) {
        print_labeled(out, style, widths, "first", &outcome->first);
        if (outcome->fault.found || outcome->message || outcome->violation_count > 0)
            buffer_print(out, ", at frame %" PRIu64, outcome->first.frame);
        buffer_add_char(out, '\n');
    }
    if (outcome->fault.found) {
        print_labeled(out, style, widths, "cause", &outcome->fault);
        buffer_add_char(out, '\n');
        quote_lines(out, outcome->fault.last_lines);
    }
    if (outcome->channel_count > 0)
        print_channels(out, style, outcome, widths);

    report_notes(out, "  ", &outcome->notes);
}

void report_outcome(struct buffer *out, struct report_style style, const struct outcome *outcome)
{
    report_headline(out, style, outcome);
    buffer_add_char(out, '\n');
    report_details(out, style, outcome);
}

void report_cause(struct buffer *out, struct report_style style, const struct outcome *outcome)
{
    if (outcome->message) {
        print_plain(out, "%s", outcome->message);
    } else if (outcome->verdict == VERDICT_VIOLATED) {
        buffer_add_text(out, "never ");
        report_violation(out, outcome->violations);
    } else if (outcome->first.found) {
        report_difference(out, style_for(style, outcome), &outcome->first);
    }
}

void report_one_line(struct buffer *out, struct report_style style, const struct outcome *outcome)
{
    report_headline(out, style, outcome);
    if (outcome->first.found && !outcome->message) {
        buffer_add_text(out, ": ");
        report_cause(out, style, outcome);
    }
}

void report_verdict_counts(struct buffer *out, struct report_style style,
                           const struct results *results)
{
    size_t counts[VERDICT_ERROR + 1] = {0};
    for (size_t i = 0; i < results->count; i++)
        counts[outcome_verdict(&results->outcomes[i])]++;

    const char *separator = ": ";
    buffer_print(out, "%zu trace%s", results->count, plural(results->count));
    for (enum verdict verdict = VERDICT_MATCH; verdict <= VERDICT_ERROR; verdict++) {
        if (counts[verdict] == 0)
            continue;
        buffer_print(out, "%s%zu ", separator, counts[verdict]);
        report_word(out, style, verdict_tone(verdict), verdict_name(verdict));
        separator = ", ";
    }
}

void report_results(struct buffer *out, struct report_style style, const struct results *results)
{
    for (size_t i = 0; i < results->count; i++)
        report_outcome(out, style, &results->outcomes[i]);
    for (size_t i = 0; i < results->unmet.count; i++) {
        report_word(out, style, TONE_BAD, verdict_name(VERDICT_VIOLATED));
        buffer_add_text(out, ": ");
        report_unmet(out, results->unmet.items[i]);
        buffer_add_char(out, '\n');
    }
    report_notes(out, "", &results->notes);

    if (results->count > 1) {
        buffer_add_char(out, '\n');
        report_verdict_counts(out, style, results);
        buffer_add_char(out, '\n');
    }
}
