#include "markdown.h"

#include <ctype.h>

#include "summary.h"
#include "text/escape.h"

enum {
    TABLE_ENDS_BY = 24000, /* bytes into the document */
    DOCUMENT_ENDS_BY = 60000,
};

/* For a line or a cell. Whatever Markdown or HTML could take for its own is written as an entity.
 */
static void add_text(struct buffer *out, const char *text)
{
    struct buffer plain = {0};
    escape_terminal(&plain, text, strlen(text));
    for (size_t i = 0; i < plain.size; i++) {
        uint8_t byte = plain.data[i];
        bool is_within_word = byte == '_' && i > 0 && isalnum(plain.data[i - 1]) &&
                              i + 1 < plain.size && isalnum(plain.data[i + 1]);
        if (strchr("\\`*_[<>&|~#@$!", byte) && !is_within_word)
            buffer_print(out, "&#%u;", byte);
        else
            buffer_add_char(out, (char)byte);
    }
    buffer_free(&plain);
}

/* Empties the buffer. */
static void add_buffer(struct buffer *out, struct buffer *text)
{
    add_text(out, buffer_text(text));
    text->size = 0;
}

static size_t longest_run_of(const struct buffer *text, uint8_t byte)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text->size; i++) {
        run = text->data[i] == byte ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

/* Code needs no escapes, if what encloses it is longer than any run of backticks in it. */
static void add_backticks(struct buffer *out, const struct buffer *code, size_t fewest)
{
    size_t count = longest_run_of(code, '`') + 1;
    count = count > fewest ? count : fewest;
    memset(buffer_extend(out, count), '`', count);
}

static void add_code_cell(struct buffer *out, struct buffer *code)
{
    buffer_add_text(out, " | ");
    if (code->size == 0)
        return;

    add_backticks(out, code, 1);
    buffer_add_char(out, ' ');
    for (size_t i = 0; i < code->size; i++) {
        if (code->data[i] == '|')
            buffer_add_char(out, '\\');
        buffer_add_char(out, (char)code->data[i]);
    }
    buffer_add_char(out, ' ');
    add_backticks(out, code, 1);
    code->size = 0;
}

static void add_heading(struct buffer *out, const struct results *results,
                        struct markdown_options options)
{
    struct buffer line = {0};
    buffer_print(out, "### retick %s: ", options.command);
    if (options.counts)
        buffer_add_text(&line, options.counts);
    else
        report_verdict_counts(&line, options.style, results);
    add_buffer(out, &line);
    buffer_add_text(out, "\n\n");

    if (results_are_resynced(results)) {
        report_resync_counts(out, results);
        buffer_add_text(out, ".\n\n");
    }
    if (results->message) {
        buffer_add_text(out, "**Error:** ");
        add_text(out, results->message);
        buffer_add_text(out, "\n\n");
    }
    for (size_t i = 0; i < results->unmet.count; i++) {
        buffer_add_text(out, "**Violated:** ");
        report_unmet(&line, results->unmet.items[i]);
        add_buffer(out, &line);
        buffer_add_text(out, "\n\n");
    }
    for (size_t i = 0; i < results->notes.count; i++) {
        buffer_add_text(out, "Note: ");
        add_text(out, results->notes.items[i]);
        buffer_add_text(out, "\n\n");
    }
    buffer_free(&line);
}

static void add_row(struct buffer *out, const struct outcome *outcome, const char *action,
                    struct report_style style)
{
    struct buffer cell = {0};
    buffer_add_text(out, "| ");
    add_text(out, outcome->path);
    buffer_print(out, " | %s%s%s | ", verdict_name(outcome->verdict), action ? ", " : "",
                 action ? action : "");

    if (outcome->first.found) {
        report_frames(&cell, &outcome->first);
        add_text(out, buffer_text(&cell) + 1);
        cell.size = 0;
    }
    report_cause(&cell, style, outcome);
    add_code_cell(out, &cell);
    buffer_add_text(out, " |\n");
    buffer_free(&cell);
}

static void add_details(struct buffer *out, const struct outcome *outcome,
                        struct report_style style)
{
    struct buffer report = {0};
    report_outcome(&report, style, outcome);
    buffer_add_text(out, "\n<details><summary>");
    escape_xml(out, outcome->path, strlen(outcome->path));
    buffer_add_text(out, "</summary>\n\n");
    add_backticks(out, &report, 3);
    buffer_add_char(out, '\n');
    buffer_add(out, report.data, report.size);
    add_backticks(out, &report, 3);
    buffer_add_text(out, "\n\n</details>\n");
    buffer_free(&report);
}

/* The places of those that have anything to tell, the worst first. */
static size_t choose(const struct results *results, size_t *places)
{
    size_t count = 0;
    for (int verdict = VERDICT_ERROR; verdict >= VERDICT_MATCH; verdict--) {
        for (size_t i = 0; i < results->count; i++) {
            const struct outcome *outcome = &results->outcomes[i];
            if ((int)outcome_verdict(outcome) == verdict &&
                (verdict != VERDICT_MATCH || outcome->notes.count > 0))
                places[count++] = i;
        }
    }
    return count;
}

void report_markdown(struct buffer *out, const struct results *results,
                     struct markdown_options options)
{
    size_t *places = allocate(results->count, sizeof *places);
    size_t count = choose(results, places);
    options.style.color = false;
    add_heading(out, results, options);
    if (count > 0)
        buffer_add_text(out, "| Trace | Verdict | When | What |\n|---|---|---|---|\n");

    size_t listed = 0;
    for (; listed < count && out->size < TABLE_ENDS_BY; listed++)
        add_row(out, &results->outcomes[places[listed]],
                options.actions ? options.actions[places[listed]] : NULL, options.style);

    size_t told = 0;
    for (size_t before = out->size; told < listed; before = out->size, told++) {
        add_details(out, &results->outcomes[places[told]], options.style);
        if (out->size > DOCUMENT_ENDS_BY) {
            out->size = before;
            break;
        }
    }
    if (told < count)
        buffer_print(out, "\nFor want of room, %zu are listed and %zu told in full, of %zu.\n",
                     listed, told, count);
    free(places);
}
