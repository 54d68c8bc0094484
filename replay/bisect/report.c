/* What a bisection found, as text and as JSON. */
#include "bisect.h"

#include "replay/git.h"
#include "text/escape.h"

/* A hunk may be a whole file. The JSON has all of it. */
#define MOST_HUNK_LINES 60

static void report_commit(struct buffer *out, struct report_style style,
                          const struct culprit *culprit, size_t place)
{
    if (culprit->is_uncommitted && place == culprit->candidates.count - 1) {
        report_word(out, style, TONE_STRONG, "your uncommitted changes");
        buffer_add_char(out, '\n');
        return;
    }

    char *name = format_text("%.*s", SHORT_COMMIT, culprit->candidates.items[place]);
    report_word(out, style, TONE_STRONG, name);
    print_plain(out, " %s", culprit->subjects.items[place]);
    buffer_add_char(out, '\n');
    free(name);
}

/* Tabs stay, and the carriage return of a Windows file goes. Other controls are shown. */
static void report_source_line(struct buffer *out, struct report_style style, const char *line,
                               size_t length)
{
    enum tone tone = *line == '+' ? TONE_GOOD : *line == '-' ? TONE_BAD : TONE_STRONG;
    char *copy = copy_span(line, length - (length > 0 && line[length - 1] == '\r'));
    for (char *rest = copy; rest;) {
        report_word(out, style, tone, strsep(&rest, "\t"));
        buffer_add_char(out, rest ? '\t' : '\n');
    }
    free(copy);
}

static void report_source(struct buffer *out, struct report_style style, const char *text)
{
    size_t count = 0;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        if (++count <= MOST_HUNK_LINES)
            report_source_line(out, style, text, (size_t)(end - text));
    }
    if (count > MOST_HUNK_LINES)
        buffer_print(out, "(and %zu more lines)\n", count - MOST_HUNK_LINES);
}

static void report_hunks(struct buffer *out, struct report_style style,
                         const struct culprit *culprit)
{
    buffer_print(out, "\n%zu of %zu hunk%s make%s that difference:\n", culprit->hunk_count,
                 culprit->hunks_in_all, culprit->hunks_in_all == 1 ? "" : "s",
                 culprit->hunk_count == 1 ? "s" : "");
    for (size_t i = 0; i < culprit->hunk_count; i++) {
        const struct hunk_text *hunk = &culprit->hunks[i];
        if (i == 0 || strcmp(hunk->file, hunk[-1].file) != 0) {
            print_plain(out, "--- %s", hunk->old_label);
            buffer_add_char(out, '\n');
            print_plain(out, "+++ %s", hunk->new_label);
            buffer_add_char(out, '\n');
        }
        report_source(out, style, hunk->heading);
        report_source(out, style, hunk->text);
    }
}

static void report_culprit(struct buffer *out, struct report_style style,
                           const struct culprit *culprit)
{
    size_t count = culprit->candidates.count;
    if (count > 1)
        buffer_print(out, "changed by one of %zu commits, of which only the last can be tested:\n",
                     count);
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, count > 1 ? "  " : "changed by ");
        report_commit(out, style, culprit, i);
    }

    report_outcome(out, style, &culprit->outcome);
    if (culprit->trace_count > 1)
        buffer_print(out, "  %zu traces differ in all\n", culprit->trace_count);
    report_origins(out, style, &culprit->origins);
    if (culprit->hunk_count > 0)
        report_hunks(out, style, culprit);
    buffer_add_char(out, '\n');
}

void bisection_report(struct buffer *out, struct report_style style,
                      const struct bisection *bisection)
{
    style.expected = "before";
    style.actual = "after";
    for (size_t i = 0; i < bisection->count; i++)
        report_culprit(out, style, &bisection->culprits[i]);
    buffer_print(out, "%zu change%s, found with %zu build%s\n", bisection->count,
                 bisection->count == 1 ? "" : "s", bisection->builds,
                 bisection->builds == 1 ? "" : "s");
}

static void write_hunks(struct json_writer *json, const struct culprit *culprit)
{
    write_array(json, "hunks");
    for (size_t i = 0; i < culprit->hunk_count; i++) {
        write_object(json, NULL);
        write_text(json, "file", culprit->hunks[i].file);
        write_natural(json, "line", culprit->hunks[i].line);
        write_text(json, "text", culprit->hunks[i].text);
        write_end(json);
    }
    write_end(json);
}

void bisection_write(struct json_writer *json, const struct bisection *bisection)
{
    write_array(json, "changes");
    for (size_t i = 0; i < bisection->count; i++) {
        const struct culprit *culprit = &bisection->culprits[i];
        bool is_certain = culprit->candidates.count == 1;
        write_object(json, NULL);
        write_text(json, "commit", is_certain ? culprit->candidates.items[0] : NULL);
        write_text(json, "subject", is_certain ? culprit->subjects.items[0] : NULL);
        write_texts(json, "candidates", &culprit->candidates);
        write_bool(json, "uncommitted", culprit->is_uncommitted);
        write_outcome(json, &culprit->outcome);
        write_natural(json, "traces", culprit->trace_count);
        if (culprit->is_explained)
            write_origins(json, &culprit->origins);
        if (culprit->hunk_count > 0)
            write_hunks(json, culprit);
        write_end(json);
    }
    write_end(json);
    write_natural(json, "builds", bisection->builds);
}
