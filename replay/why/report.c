/* Origins as text for people, and as JSON. */
#include <inttypes.h>
#include <sys/stat.h>

#include "text/escape.h"
#include "why.h"

enum {
    SHOWN_CALLS = 3,
    LONGEST_SOURCE_FILE = 16 << 20,
};

static const char *const kind_names[] = {
    [ORIGIN_WRITTEN] = "written",     [ORIGIN_RETURNED] = "returned", [ORIGIN_INITIAL] = "initial",
    [ORIGIN_PUBLISHED] = "published", [ORIGIN_FAULT] = "fault",       [ORIGIN_CHANGED] = "changed",
};

static void print_call(struct buffer *out, const struct call *call)
{
    if (call->function)
        print_plain(out, "%s%s", call->function, call->file ? " " : "");
    if (call->file)
        print_plain(out, "(%s:%d)", basename(call->file), call->line);
    if (!call->function && !call->file)
        buffer_add_text(out, "code without a name");
}

static void print_source(struct buffer *out, const struct call *call, time_t built)
{
    struct buffer file = {0};
    struct stat status;
    bool is_read = call->file && stat(call->file, &status) == 0 && S_ISREG(status.st_mode) &&
                   status.st_mtime <= built &&
                   buffer_read_file(&file, call->file, LONGEST_SOURCE_FILE, &(struct error){0});
    const char *line = is_read && call->line > 0 ? buffer_text(&file) : NULL;
    for (int number = 1; line && number < call->line; number++)
        line = (line = strchr(line, '\n')) ? line + 1 : NULL;

    if (line) {
        line += strspn(line, " \t");
        buffer_print(out, "      %6d | ", call->line);
        char *text = copy_span(line, strcspn(line, "\r\n"));
        for (char *tab = text; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        print_plain(out, "%s", text);
        buffer_add_char(out, '\n');
        free(text);
    }
    buffer_free(&file);
}

static void print_write(struct buffer *out, const struct origin *origin, enum side side,
                        const char *const names[SIDES])
{
    static const char *const verbs[] = {
        [ORIGIN_WRITTEN] = "written by ",
        [ORIGIN_RETURNED] = "returned by ",
        [ORIGIN_INITIAL] = "so from the start ",
        [ORIGIN_PUBLISHED] = "published by ",
        [ORIGIN_FAULT] = "in ",
        [ORIGIN_CHANGED] = "in ",
    };
    const struct origin_write *write = &origin->writes[side];
    if (!write->depth && (!origin->is_watched || origin->kind == ORIGIN_INITIAL))
        return;

    int own = (int)strlen(names[side]), other = (int)strlen(names[!side]);
    buffer_print(out, "    %s: %*s", names[side], other > own ? other - own : 0, "");
    if (write->depth)
        buffer_add_text(out, verbs[origin->kind]);
    else if (write->is_made && origin->kind == ORIGIN_WRITTEN)
        buffer_add_text(out, "written outside the game's own code");
    else
        buffer_print(out, "not %s %s", kind_names[origin->kind],
                     write->wrote_elsewhere ? "at that point" : "in this frame");

    for (size_t i = 0; i < write->depth && i < SHOWN_CALLS; i++) {
        buffer_add_text(out, i ? ", from " : "");
        print_call(out, &write->stack[i]);
    }
    buffer_add_char(out, '\n');
}

/* It adds nothing if it is the line of the write. */
static void print_changed(struct buffer *out, const struct origin *origin,
                          const struct changed_line *line, const char *earlier, time_t built)
{
    enum side side = line->side;
    const struct call *changed = line->place.stack, *write = origin->writes[side].stack;
    if (write && origin->kind != ORIGIN_RETURNED && write->line == changed->line &&
        same_text(write->function, changed->function))
        return;

    if (side == AFTER)
        buffer_add_text(out, "    changed code ran in ");
    else
        buffer_print(out, "    %s, code ran that has gone: ", earlier);
    print_call(out, changed);
    buffer_add_char(out, '\n');
    if (side == AFTER)
        print_source(out, changed, built);
}

static void print_heading(struct buffer *out, const struct origins *origins, size_t place)
{
    const struct origin *origin = &origins->items[place];
    if (place > 0)
        buffer_add_text(out, origin[-1].kind == ORIGIN_CHANGED ? "  and showed" : "  also");
    else
        buffer_add_text(out, origins->has_diverged ? "  began" : "  the state first differs");
    buffer_print(out, " in frame %" PRIu64, origin->frame);

    if (origin->kind == ORIGIN_CHANGED)
        buffer_print(out, ", most likely in code that has %s",
                     origin->writes[AFTER].depth ? "changed" : "gone");
    else if (origin->kind == ORIGIN_PUBLISHED || origin->kind == ORIGIN_FAULT)
        buffer_add_text(out, ", in nothing that the game keeps between frames");
    else if (origin->kind == ORIGIN_RETURNED)
        buffer_add_text(out, ", in the result of a function that has changed");
    else if (place > 0 && origin[-1].shares_line)
        buffer_add_text(out, ", where the same line moves the output");
    else if (origins->has_diverged && origin->effect == EFFECT_NONE && !origin->shares_line)
        buffer_add_text(out, ", though this alone does not move the output");
    else if (place == 0 && origins->has_diverged && origin->frame < origins->diverged_frame)
        buffer_add_text(out, ", in state that is not published");
    buffer_add_char(out, '\n');
}

void report_origins(struct buffer *out, struct report_style style, const struct origins *origins)
{
    style.expected = style.expected ? style.expected : "before";
    style.actual = style.actual ? style.actual : "after";
    const char *const names[] = {style.expected, style.actual};
    for (size_t i = 0; i < origins->count; i++) {
        const struct origin *origin = &origins->items[i];
        struct difference values = {
            .field = origin->name,
            .has_values = true,
            .expected = origin->values[BEFORE],
            .actual = origin->values[AFTER],
        };
        print_heading(out, origins, i);
        if (origin->kind != ORIGIN_FAULT && origin->kind != ORIGIN_CHANGED) {
            buffer_add_text(out, "  ");
            report_difference(out, style, &values);
            buffer_add_char(out, '\n');
        }
        print_write(out, origin, AFTER, names);
        if (origin->writes[AFTER].depth && origin->kind != ORIGIN_RETURNED)
            print_source(out, origin->writes[AFTER].stack, origins->built);
        print_write(out, origin, BEFORE, names);
        for (size_t k = 0; k < origin->changed_count; k++)
            print_changed(out, origin, &origin->changed[k], names[BEFORE], origins->built);
    }

    if (origins->count == 0 && origins->is_complete)
        buffer_add_text(out, "  no difference was found in the game's memory\n");
    for (size_t i = 0; i < origins->notes.count; i++) {
        print_plain(out, "  note: %s", origins->notes.items[i]);
        buffer_add_char(out, '\n');
    }
}

void report_explanation(struct buffer *out, struct report_style style,
                        const struct outcome *outcome, const struct origins *origins)
{
    if (outcome->first.found && outcome->first.field) {
        report_headline(out, style, outcome);
        buffer_add_text(out, ": ");
        report_difference(out, style, &outcome->first);
        buffer_add_char(out, '\n');
    } else {
        report_outcome(out, style, outcome);
    }
    report_origins(out, style, origins);
}

static void write_call(struct json_writer *json, const struct call *call)
{
    write_text(json, "function", call->function);
    write_text(json, "file", call->file);
    if (call->file)
        write_integer(json, "line", call->line);
    else
        write_text(json, "line", NULL);
}

static void write_write(struct json_writer *json, enum side side, const struct origin_write *write)
{
    if (!write->depth)
        return;

    write_object(json, NULL);
    write_text(json, "build", side == AFTER ? "game" : "baseline");
    write_call(json, write->stack);
    write_array(json, "stack");
    for (size_t i = 0; i < write->depth; i++) {
        write_object(json, NULL);
        write_call(json, &write->stack[i]);
        write_end(json);
    }
    write_end(json);
    write_end(json);
}

void write_origins(struct json_writer *json, const struct origins *origins)
{
    write_array(json, "origins");
    for (size_t i = 0; i < origins->count; i++) {
        const struct origin *origin = &origins->items[i];
        write_object(json, NULL);
        write_natural(json, "frame", origin->frame);
        write_text(json, "name", origin->name);
        write_value(json, "expected", &origin->values[BEFORE]);
        write_value(json, "actual", &origin->values[AFTER]);
        write_text(json, "kind", kind_names[origin->kind]);
        if (origin->effect == EFFECT_UNKNOWN || origin->kind == ORIGIN_CHANGED)
            write_text(json, "matters", NULL);
        else
            write_bool(json, "matters", origin->effect == EFFECT_MOVES_OUTPUT);

        write_array(json, "writes");
        write_write(json, AFTER, &origin->writes[AFTER]);
        write_write(json, BEFORE, &origin->writes[BEFORE]);
        write_end(json);

        write_array(json, "changed");
        for (size_t k = 0; k < origin->changed_count; k++)
            write_write(json, origin->changed[k].side, &origin->changed[k].place);
        write_end(json);
        write_end(json);
    }
    write_end(json);
    write_texts(json, "origin_notes", &origins->notes);
}
