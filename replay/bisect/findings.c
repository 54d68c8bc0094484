/* What a bisection found, as text and as JSON. */
#include "bisect.h"

#include "replay/git.h"
#include "text/escape.h"

static void report_commit(struct buffer *out, struct report_style style,
                          const struct finding *finding, size_t place)
{
    char *name = format_text("%.*s", SHORT_COMMIT, finding->candidates.items[place]);
    report_word(out, style, TONE_STRONG, name);
    print_plain(out, " %s", finding->subjects.items[place]);
    buffer_add_char(out, '\n');
    free(name);
}

static void report_finding(struct buffer *out, struct report_style style,
                           const struct finding *finding)
{
    size_t count = finding->candidates.count;
    if (count > 1)
        buffer_print(out, "changed by one of %zu commits, of which only the last can be tested:\n",
                     count);
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, count > 1 ? "  " : "changed by ");
        report_commit(out, style, finding, i);
    }

    report_outcome(out, style, &finding->outcome);
    if (finding->trace_count > 1)
        buffer_print(out, "  %zu traces differ, and this one earliest\n", finding->trace_count);
    buffer_add_char(out, '\n');
}

void bisection_report(struct buffer *out, struct report_style style,
                      const struct bisection *bisection)
{
    style.expected = "before";
    style.actual = "after";
    for (size_t i = 0; i < bisection->count; i++)
        report_finding(out, style, &bisection->findings[i]);
    buffer_print(out, "%zu change%s, found with %zu build%s\n", bisection->count,
                 bisection->count == 1 ? "" : "s", bisection->builds,
                 bisection->builds == 1 ? "" : "s");
}

void bisection_write(struct json_writer *json, const struct bisection *bisection)
{
    write_array(json, "changes");
    for (size_t i = 0; i < bisection->count; i++) {
        const struct finding *finding = &bisection->findings[i];
        bool is_certain = finding->candidates.count == 1;
        write_object(json, NULL);
        write_text(json, "commit", is_certain ? finding->candidates.items[0] : NULL);
        write_text(json, "subject", is_certain ? finding->subjects.items[0] : NULL);
        write_texts(json, "candidates", &finding->candidates);
        write_outcome(json, &finding->outcome);
        write_natural(json, "traces", finding->trace_count);
        write_end(json);
    }
    write_end(json);
    write_natural(json, "builds", bisection->builds);
}
