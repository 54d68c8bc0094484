/* A diagnosis as text, and as JSON. */
#include "check.h"

#include <inttypes.h>

#include "text/escape.h"
#include "uses.h"

#define NAME_WIDTH 7

/* Begins a line below a finding's first. */
static void indent(struct buffer *out)
{
    buffer_print(out, "\n  %*s  ", NAME_WIDTH, "");
}

static void print_beginning(struct buffer *out, const struct finding *finding)
{
    bool by_snapshots = finding->snapshot_frame && finding->origins.count == 0;
    if (by_snapshots || finding->has_save_frame || finding->has_window)
        indent(out);
    if (by_snapshots)
        buffer_print(out, "the snapshots of the two runs differ as early as frame %" PRIu64,
                     finding->snapshot_frame);
    if (finding->has_save_frame)
        buffer_print(out, "the harmful save is the one after frame %" PRIu64, finding->save_frame);
    if (finding->has_window)
        buffer_print(out,
                     "by its keyframes, the recorded game went astray between frames %" PRIu64
                     " and %" PRIu64,
                     finding->window[0], finding->window[1]);
}

/* As `why` gives them, moved over to the finding's column. */
static void print_origins(struct buffer *out, struct report_style style,
                          const struct origins *origins)
{
    struct buffer text = {0};
    style.expected = "control";
    style.actual = "varied";
    report_origins(&text, style, origins);
    char *rest = buffer_text(&text);
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        buffer_print(out, "\n  %*s%s", NAME_WIDTH, "", line);
    buffer_free(&text);
}

static void print_finding(struct buffer *out, struct report_style style, enum mechanism mechanism,
                          const struct finding *finding)
{
    const char *name = cause_names[mechanisms[mechanism].cause];
    buffer_add_text(out, "  ");
    report_word(out, style, TONE_BAD, name);
    print_plain(out, "%*s  at frame %" PRIu64 ", %s", NAME_WIDTH - (int)strlen(name), "",
                finding->first.frame, finding->condition);

    style.expected = "was";
    style.actual = "became";
    indent(out);
    report_difference(out, style, &finding->first);
    print_beginning(out, finding);
    print_origins(out, style, &finding->origins);
    indent(out);
    buffer_print(out, "%s\n", mechanisms[mechanism].advice);
}

static bool is_cleared(const struct diagnosis *diagnosis, enum cause cause)
{
    bool tried = false, found = false;
    for (enum mechanism mechanism = 0; mechanism < MECHANISMS; mechanism++) {
        if (mechanisms[mechanism].cause == cause) {
            tried |= diagnosis->findings[mechanism].tried;
            found |= diagnosis->findings[mechanism].first.found;
        }
    }

    /* A save() that does no harm is of no use unless it can be loaded. */
    return tried && !found && (cause != CAUSE_SAVE || diagnosis->findings[BY_SAVE_OMITS].tried);
}

static void print_cleared(struct buffer *out, const struct diagnosis *diagnosis)
{
    unsigned count = 0;
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        if (is_cleared(diagnosis, cause))
            buffer_print(out, "%s%s", count++ ? ", " : "  no sign of: ", cause_names[cause]);
    }
    if (count)
        buffer_add_char(out, '\n');
}

void report_diagnosis(struct buffer *out, struct report_style style,
                      const struct diagnosis *diagnosis)
{
    const struct outcome *outcome = &diagnosis->outcome;
    if (outcome->verdict == VERDICT_NONDETERMINISTIC) {
        print_plain(out, "%s: ", outcome->path);
        report_word(out, style, TONE_BAD, verdict_name(outcome->verdict));
    } else {
        report_headline(out, style, outcome);
    }
    buffer_add_char(out, '\n');

    for (enum mechanism mechanism = 0; mechanism < MECHANISMS; mechanism++) {
        if (diagnosis->findings[mechanism].first.found)
            print_finding(out, style, mechanism, &diagnosis->findings[mechanism]);
    }
    if (!outcome->message)
        print_cleared(out, diagnosis);
    report_details(out, style, outcome);
}

static void write_finding(struct json_writer *json, enum mechanism mechanism,
                          const struct finding *finding)
{
    write_object(json, NULL);
    write_text(json, "cause", cause_names[mechanisms[mechanism].cause]);
    write_text(json, "mechanism", mechanisms[mechanism].name);
    write_text(json, "condition", finding->condition);
    write_difference(json, "first", &finding->first);
    if (finding->snapshot_frame)
        write_natural(json, "snapshot_frame", finding->snapshot_frame);
    if (finding->has_save_frame)
        write_natural(json, "save_frame", finding->save_frame);
    if (finding->has_window) {
        write_array(json, "between");
        write_natural(json, NULL, finding->window[0]);
        write_natural(json, NULL, finding->window[1]);
        write_end(json);
    }
    write_origins(json, &finding->origins);
    write_text(json, "advice", mechanisms[mechanism].advice);
    write_end(json);
}

void write_diagnosis(struct json_writer *json, const struct diagnosis *diagnosis)
{
    const struct outcome *outcome = &diagnosis->outcome;
    write_text(json, "verdict", verdict_name(outcome->verdict));
    write_text(json, "path", outcome->path);
    if (outcome->message)
        write_text(json, "message", outcome->message);
    write_natural(json, "frames", outcome->frames);
    if (outcome->fault.found)
        write_difference(json, "fault", &outcome->fault);

    write_array(json, "causes");
    for (enum mechanism mechanism = 0; mechanism < MECHANISMS; mechanism++) {
        if (diagnosis->findings[mechanism].first.found)
            write_finding(json, mechanism, &diagnosis->findings[mechanism]);
    }
    write_end(json);

    write_array(json, "cleared");
    for (enum cause cause = 0; cause < CAUSES && !outcome->message; cause++) {
        if (is_cleared(diagnosis, cause))
            write_text(json, NULL, cause_names[cause]);
    }
    write_end(json);
    write_uses(json, "uses", diagnosis->uses);
    write_texts(json, "notes", &outcome->notes);
}
