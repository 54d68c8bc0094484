/* A diagnosis as text, and as JSON. */
#include "check.h"

#include <inttypes.h>

#include "text/escape.h"

#define NAME_WIDTH 7

static const struct {
    const char *name;
    const char *advice;
} causes[CAUSES] = {
    [CAUSE_HEAP] =
        {"heap", "It reads heap memory that it never set, or has freed. valgrind can show where."},
    [CAUSE_STACK] = {"stack",
                     "It reads a local variable that it never set. valgrind can show where."},
    [CAUSE_PROCESS] =
        {"process",
         "It takes something from outside. Use host->seed and host->frame, and order by id."},
    [CAUSE_GLOBAL] = {"global",
                      "A static, or rand(), outlives destroy(). Move it into the game's state."},
    [CAUSE_SAVE] = {"save", "save() leaves something out, or writes a pointer."},
    [CAUSE_FP_MODE] = {"fp_mode",
                       "Restore the mode before returning, and link nothing with -ffast-math."},
    [CAUSE_PILOT] =
        {"pilot",
         "The pilot changes what step() reads. Give it a copy, and random numbers of its own."},
};

static void print_finding(struct buffer *out, struct report_style style, enum cause cause,
                          const struct finding *finding)
{
    const char *name = causes[cause].name;
    buffer_add_text(out, "  ");
    report_word(out, style, TONE_BAD, name);
    buffer_print(out, "%*s  at frame %" PRIu64 ", %s\n", NAME_WIDTH - (int)strlen(name), "",
                 finding->first.frame, finding->condition);

    style.expected = "was";
    style.actual = "became";
    buffer_print(out, "  %*s  ", NAME_WIDTH, "");
    report_difference(out, style, &finding->first);
    buffer_print(out, "\n  %*s  %s\n", NAME_WIDTH, "", causes[cause].advice);
}

static bool is_cleared(const struct finding *finding)
{
    return finding->tried && !finding->first.found;
}

static void print_cleared(struct buffer *out, const struct diagnosis *diagnosis)
{
    unsigned count = 0;
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        if (is_cleared(&diagnosis->findings[cause]))
            buffer_print(out, "%s%s", count++ ? ", " : "  no sign of: ", causes[cause].name);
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

    for (enum cause cause = 0; cause < CAUSES; cause++) {
        if (diagnosis->findings[cause].first.found)
            print_finding(out, style, cause, &diagnosis->findings[cause]);
    }
    if (!outcome->message)
        print_cleared(out, diagnosis);
    report_details(out, style, outcome);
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
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        const struct finding *finding = &diagnosis->findings[cause];
        if (!finding->first.found)
            continue;
        write_object(json, NULL);
        write_text(json, "cause", causes[cause].name);
        write_text(json, "condition", finding->condition);
        write_difference(json, "first", &finding->first);
        write_end(json);
    }
    write_end(json);

    write_array(json, "cleared");
    for (enum cause cause = 0; cause < CAUSES && !outcome->message; cause++) {
        if (is_cleared(&diagnosis->findings[cause]))
            write_text(json, NULL, causes[cause].name);
    }
    write_end(json);
    write_texts(json, "notes", &outcome->notes);
}
