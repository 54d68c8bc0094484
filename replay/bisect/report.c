/* What a bisection found, as text and as JSON. */
#include "bisect.h"

#include "replay/git.h"
#include "text/escape.h"

static void report_commit(struct buffer *out, struct report_style style,
                          const struct culprit *culprit, size_t place)
{
    char *name = format_text("%.*s", SHORT_COMMIT, culprit->candidates.items[place]);
    report_word(out, style, TONE_STRONG, name);
    print_plain(out, " %s", culprit->subjects.items[place]);
    buffer_add_char(out, '\n');
    free(name);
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
        write_outcome(json, &culprit->outcome);
        write_natural(json, "traces", culprit->trace_count);
        write_end(json);
    }
    write_end(json);
    write_natural(json, "builds", bisection->builds);
}
