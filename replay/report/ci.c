#include "ci.h"

#include "files/folders.h"
#include "text/escape.h"

/* What both forms say about a trace: a line, and the whole report. */
struct account {
    struct buffer line;
    struct buffer report;
};

static struct account account_of(const struct outcome *outcome)
{
    struct account account = {0};
    struct report_style plain = {0};
    report_outcome(&account.report, plain, outcome);
    report_one_line(&account.line, plain, outcome);
    return account;
}

static void account_free(struct account *account)
{
    buffer_free(&account->line);
    buffer_free(&account->report);
}

static void add_attribute(struct buffer *out, const char *name, const char *value)
{
    buffer_print(out, " %s=\"", name);
    escape_xml(out, value, strlen(value));
    buffer_add_char(out, '"');
}

static void add_problem(struct buffer *out, enum verdict verdict, const char *line,
                        const char *report)
{
    const char *element = verdict_exit_code(verdict) == 1 ? "failure" : "error";
    buffer_print(out, "      <%s", element);
    add_attribute(out, "type", verdict_name(verdict));
    add_attribute(out, "message", line);
    buffer_add_char(out, '>');
    escape_xml(out, report, strlen(report));
    buffer_print(out, "</%s>\n", element);
}

static void open_case(struct buffer *out, const char *class, const char *name, double seconds)
{
    buffer_add_text(out, "    <testcase");
    add_attribute(out, "classname", class);
    add_attribute(out, "name", name);
    buffer_print(out, " time=\"%.3f\">\n", seconds);
}

static void add_case(struct buffer *out, const struct outcome *outcome)
{
    struct account account = account_of(outcome);
    open_case(out, outcome->game ? outcome->game : "retick", outcome->path, outcome->seconds);
    if (outcome->verdict != VERDICT_MATCH) {
        add_problem(out, outcome->verdict, buffer_text(&account.line),
                    buffer_text(&account.report));
    } else if (outcome->notes.count > 0) {
        buffer_add_text(out, "      <system-out>");
        escape_xml(out, buffer_text(&account.report), account.report.size);
        buffer_add_text(out, "</system-out>\n");
    }
    buffer_add_text(out, "    </testcase>\n");
    account_free(&account);
}

static void add_totals(struct buffer *out, const char *element, const struct results *results)
{
    size_t by_exit_code[3] = {0, results->unmet.count, results->message != NULL};
    double seconds = 0;
    for (size_t i = 0; i < results->count; i++) {
        by_exit_code[verdict_exit_code(results->outcomes[i].verdict)]++;
        seconds += results->outcomes[i].seconds;
    }
    buffer_print(
        out, "%s name=\"retick\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
        element, results->count + results->unmet.count + (results->message != NULL),
        by_exit_code[1], by_exit_code[2], seconds);
}

void report_junit(struct buffer *out, const struct results *results)
{
    buffer_add_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    add_totals(out, "<testsuites", results);
    add_totals(out, "  <testsuite", results);
    for (size_t i = 0; i < results->count; i++)
        add_case(out, &results->outcomes[i]);
    for (size_t i = 0; i < results->unmet.count; i++) {
        struct buffer line = {0};
        report_unmet(&line, results->unmet.items[i]);
        open_case(out, "sometimes", results->unmet.items[i], 0);
        add_problem(out, VERDICT_VIOLATED, buffer_text(&line), buffer_text(&line));
        buffer_add_text(out, "    </testcase>\n");
        buffer_free(&line);
    }

    /* Otherwise a run that cannot be trusted would show as all green. */
    if (results->message) {
        open_case(out, "retick", "the run as a whole", 0);
        add_problem(out, VERDICT_ERROR, results->message, results->message);
        buffer_add_text(out, "    </testcase>\n");
    }
    buffer_add_text(out, "  </testsuite>\n</testsuites>\n");
}

#define SPECIAL_IN_MESSAGE "%\r\n"
#define SPECIAL_IN_PROPERTY SPECIAL_IN_MESSAGE ":,"

static void add_encoded(struct buffer *out, const char *text, const char *special)
{
    while (*text) {
        size_t length = strcspn(text, special);
        escape_terminal(out, text, length);
        text += length;
        if (*text)
            buffer_print(out, "%%%02X", (unsigned)*text++);
    }
}

static void annotate(struct buffer *out, const struct outcome *outcome, const char *workspace)
{
    struct account account = account_of(outcome);
    char *location = absolute_path(outcome->path);
    const char *file = workspace ? path_within(workspace, location) : NULL;
    account.report.size--; /* its last line break */

    buffer_add_text(out, "::error file=");
    add_encoded(out, file ? file : outcome->path, SPECIAL_IN_PROPERTY);
    buffer_print(out, ",title=Trace %s::", verdict_name(outcome->verdict));
    add_encoded(out, buffer_text(&account.report), SPECIAL_IN_MESSAGE);
    buffer_add_char(out, '\n');
    free(location);
    account_free(&account);
}

void report_annotations(struct buffer *out, const struct results *results, const char *workspace)
{
    if (results->message) {
        buffer_add_text(out, "::error title=retick::");
        add_encoded(out, results->message, SPECIAL_IN_MESSAGE);
        buffer_add_char(out, '\n');
    }
    for (size_t i = 0; i < results->unmet.count; i++) {
        struct buffer line = {0};
        report_unmet(&line, results->unmet.items[i]);
        buffer_add_text(out, "::error title=Rule violated::");
        add_encoded(out, buffer_text(&line), SPECIAL_IN_MESSAGE);
        buffer_add_char(out, '\n');
        buffer_free(&line);
    }

    char *top = workspace ? absolute_path(workspace) : NULL;
    for (size_t i = 0; i < results->count; i++) {
        if (results->outcomes[i].verdict != VERDICT_MATCH)
            annotate(out, &results->outcomes[i], top);
    }
    free(top);
}
