#include "uses.h"

#include <inttypes.h>

#define MOST_NAMES_SHOWN 8

static const struct {
    const char *name;
    const char *words;
} kinds[USE_KINDS] = {
    [USE_FILE] = {"file", "reads files"},
    [USE_MISSING_FILE] = {"missing_file", "looks for files that are not there"},
    [USE_FOLDER] = {"folder", "lists folders"},
    [USE_VARIABLE] = {"variable", "reads environment variables"},
    [USE_CLOCK] = {"clock", "reads a clock"},
    [USE_ENTROPY] = {"entropy", "asks for entropy"},
    [USE_LIBM] = {"libm", "calls inexact functions of libm"},
    [USE_THREADS] = {"threads", "starts threads"},
    [USE_CORES] = {"cores", "counts the cores"},
    [USE_LOCALE] = {"locale", "takes the user's locale"},
    [USE_TIME_ZONE] = {"time_zone", "uses the time zone"},
    [USE_PROCESS_ID] = {"process_id", "asks for the process id"},
};

void uses_copy(struct use_list *copy, const struct use_list *uses)
{
    for (enum use_kind kind = 0; kind < USE_KINDS; kind++) {
        uint32_t count = uses[kind].count;
        copy[kind].count = count < MOST_USES ? count : MOST_USES;
        copy[kind].has_more = uses[kind].has_more;
        for (uint32_t i = 0; i < copy[kind].count; i++) {
            copy[kind].items[i] = uses[kind].items[i];
            copy[kind].items[i].name[USE_NAME_BYTES - 1] = '\0';
        }
    }
}

void print_use_names(struct buffer *out, const struct use_list *list)
{
    for (uint32_t i = 0; i < list->count && i < MOST_NAMES_SHOWN; i++)
        buffer_print(out, "%s%s%s", i ? ", " : "", list->items[i].is_cut ? "..." : "",
                     list->items[i].name);
    if (list->count > MOST_NAMES_SHOWN)
        buffer_print(out, " and %s%" PRIu32 " more", list->has_more ? "over " : "",
                     list->count - MOST_NAMES_SHOWN);
}

void note_uses(struct texts *notes, const struct use_list *uses, bool has_virtual_clock)
{
    for (enum use_kind kind = 0; kind < USE_KINDS; kind++) {
        const struct use *first = &uses[kind].items[0];
        if (uses[kind].count == 0)
            continue;

        struct buffer note = {0};
        buffer_print(&note, "the game %s, first %s", kinds[kind].words,
                     activity_place(first->activity));
        if (first->frame > 0)
            buffer_print(&note, " of frame %" PRIu64, first->frame);
        buffer_add_text(&note, ": ");
        print_use_names(&note, &uses[kind]);
        if (has_virtual_clock && (kind == USE_CLOCK || kind == USE_ENTROPY))
            buffer_add_text(&note, "; the virtual clock answers");
        texts_add(notes, "%s", buffer_text(&note));
        buffer_free(&note);
    }
}

void write_uses(struct json_writer *json, const char *key, const struct use_list *uses)
{
    write_array(json, key);
    for (enum use_kind kind = 0; uses && kind < USE_KINDS; kind++) {
        for (uint32_t i = 0; i < uses[kind].count; i++) {
            write_object(json, NULL);
            write_text(json, "kind", kinds[kind].name);
            write_text(json, "name", uses[kind].items[i].name);
            write_natural(json, "frame", uses[kind].items[i].frame);
            write_end(json);
        }
    }
    write_end(json);
}
