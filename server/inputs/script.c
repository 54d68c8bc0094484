#include "script.h"

#include <inttypes.h>

#include "script_line.h"
#include "text_file.h"

/* Of a script that has to be sorted. */
#define MAX_SORTED_LINES (4 << 20)

struct script {
    char *name;
    FILE *file;
    const struct schema *schema;
    const struct script_format *format;
    uint64_t first_frame;
    uint64_t last_frame;
    uint64_t passed_over;

    void *reader;
    struct script_line line; /* read, but not played yet */
    bool has_line;

    /* In place of the reader, if the file is not in order. */
    struct script_line *sorted;
    size_t sorted_count;
    size_t played;
};

void script_line_add(struct script_line *line, const struct edit *edit, size_t column)
{
    struct placed_edit *placed = APPEND(line->edits, line->count);
    *placed = (struct placed_edit){*edit, column};
    placed->edit.value = value_copy(&edit->value);
}

static void script_line_free(struct script_line *line)
{
    for (size_t i = 0; i < line->count; i++)
        value_free(&line->edits[i].edit.value);
    free(line->edits);
    *line = (struct script_line){0};
}

bool script_is_remark(const char *name)
{
    static const char *const words[] = {"comment", "description", "memo", "note", "remark"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(name, words[i], length) == 0 &&
            (!name[length] || strcasecmp(name + length, "s") == 0))
            return true;
    }
    return name[0] == '#';
}

static void stop_reading(struct script *script)
{
    if (script->reader)
        script->format->close(script->reader);
    script->reader = NULL;
    script_line_free(&script->line);
    script->has_line = false;
}

static bool restart(struct script *script, struct error *error)
{
    stop_reading(script);
    script->played = 0;
    if (script->sorted)
        return true;

    script->passed_over = 0;
    rewind(script->file);
    script->reader = script->format->open(script->file, script->name, script->schema, error);
    return script->reader != NULL;
}

/* Sets `line` to the next one to be played, which stays the next until it is dropped. */
static enum reading peek(struct script *script, struct script_line **line, struct error *error)
{
    if (script->sorted) {
        *line = &script->sorted[script->played];
        return script->played < script->sorted_count ? READ_LINE : READ_END;
    }

    *line = &script->line;
    while (!script->has_line) {
        script_line_free(&script->line);
        enum reading reading = script->format->next(script->reader, &script->line, error);
        if (reading != READ_LINE)
            return reading;

        script->line.frame += script->line.frame == 0;
        script->has_line = script->line.count > 0 && script->line.frame >= script->first_frame;
        script->passed_over += script->line.count > 0 && !script->has_line;
    }
    return READ_LINE;
}

static void drop(struct script *script)
{
    script->has_line = false;
    script->played++;
}

static bool play_line(const struct script *script, const struct script_line *line,
                      struct inputs *inputs, struct error *error)
{
    for (size_t i = 0; i < line->count; i++) {
        if (!inputs_edit(inputs, &line->edits[i].edit, error))
            return fail_in(error, "%s:%" PRIu64 ":%zu", script->name, line->number,
                           line->edits[i].column);
    }
    return true;
}

/* Plays it all on a copy of the inputs, or stops at the first line that goes back in time. */
static bool rehearse(struct script *script, const struct inputs *start, bool *in_order,
                     struct error *error)
{
    if (!restart(script, error))
        return false;

    struct inputs *inputs = inputs_copy(start);
    struct script_line *line;
    enum reading reading;
    script->last_frame = 0;
    while ((reading = peek(script, &line, error)) == READ_LINE) {
        *in_order = line->frame >= script->last_frame;
        if (line->frame > script->last_frame)
            inputs_take(inputs);
        script->last_frame = line->frame;
        if (!*in_order || !play_line(script, line, inputs, error))
            break;
        drop(script);
    }
    inputs_close(inputs);
    return reading == READ_END || !*in_order;
}

static int by_frame(const void *left, const void *right)
{
    const struct script_line *a = left;
    const struct script_line *b = right;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static bool sort(struct script *script, struct error *error)
{
    struct script_line *lines = NULL;
    struct script_line *line;
    enum reading reading = restart(script, error) ? READ_LINE : READ_ERROR;
    while (reading == READ_LINE && (reading = peek(script, &line, error)) == READ_LINE) {
        *APPEND(lines, script->sorted_count) = *line;
        *line = (struct script_line){0};
        drop(script);
        if (script->sorted_count > MAX_SORTED_LINES) {
            error_set(error, VERDICT_ERROR,
                      "%s: with more than %d lines, it must be in frame order", script->name,
                      MAX_SORTED_LINES);
            reading = READ_ERROR;
        }
    }

    script->sorted = lines;
    if (lines)
        qsort(lines, script->sorted_count, sizeof *lines, by_frame);
    return reading == READ_END;
}

struct script *script_open(const char *path, const struct schema *schema,
                           const struct inputs *inputs, uint64_t first_frame, struct error *error)
{
    FILE *file = text_file_open(path, error);
    if (!file)
        return NULL;

    struct script *script = allocate(1, sizeof *script);
    script->name = copy_text(text_file_name(path));
    script->file = file;
    script->schema = schema;
    script->format = text_file_is_json(file) ? &script_json_lines : &script_csv;
    script->first_frame = first_frame;

    bool in_order = true;
    bool good = rehearse(script, inputs, &in_order, error);
    if (good && !in_order)
        good = sort(script, error) && rehearse(script, inputs, &in_order, error);

    uint64_t passed_over = script->passed_over;
    if (good && restart(script, error)) {
        script->passed_over = passed_over;
        return script;
    }
    script_close(script);
    return NULL;
}

void script_close(struct script *script)
{
    if (!script)
        return;

    stop_reading(script);
    for (size_t i = 0; i < script->sorted_count; i++)
        script_line_free(&script->sorted[i]);
    free(script->sorted);
    fclose(script->file);
    free(script->name);
    free(script);
}

uint64_t script_last_frame(const struct script *script)
{
    return script->last_frame;
}

uint64_t script_lines_passed_over(const struct script *script)
{
    return script->passed_over;
}

bool script_play(struct script *script, uint64_t frame, struct inputs *inputs, struct error *error)
{
    if (frame > script->last_frame)
        return true;

    struct script_line *line;
    enum reading reading;
    while ((reading = peek(script, &line, error)) == READ_LINE && line->frame <= frame) {
        if (!play_line(script, line, inputs, error))
            return false;
        drop(script);
    }
    return reading != READ_ERROR;
}
