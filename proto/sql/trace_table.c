#include "trace_table.h"

#include <inttypes.h>

#include "layout.h"

/* The settings of all traces, each once. They are borrowed. */
struct setting_names {
    const char **items;
    size_t count;
};

static void gather_settings(struct setting_names *names, const struct header *header)
{
    for (size_t i = 0; i < header->setting_count; i++) {
        size_t place = 0;
        while (place < names->count && strcmp(names->items[place], header->settings[i].name) != 0)
            place++;
        if (place == names->count)
            *APPEND(names->items, names->count) = header->settings[i].name;
    }
}

static void add_quoted(struct buffer *script, const char *format, const char *text)
{
    char *quoted = sqlite3_mprintf(format, text);
    buffer_add_text(script, quoted ? quoted : "");
    sqlite3_free(quoted);
}

static void add_declaration(struct buffer *script, const char *name,
                            const struct setting_names *settings)
{
    static const char *const fixed[][2] = {
        {"trace", "TEXT"},     {"game", "TEXT"}, {"seed", ""},
        {"frames", "INTEGER"}, {"end", "TEXT"},  {"message", "TEXT"},
    };
    struct texts columns = {0};
    buffer_print(script, "CREATE TEMP TABLE \"%s\" ", name);
    for (size_t i = 0; i < COUNT_OF(fixed) + settings->count; i++) {
        bool is_fixed = i < COUNT_OF(fixed);
        sql_names_add(&columns, is_fixed ? fixed[i][0] : settings->items[i - COUNT_OF(fixed)]);
        add_quoted(script, i ? ", \"%w\" " : "(\"%w\" ", columns.items[i]);
        buffer_add_text(script, is_fixed ? fixed[i][1] : "NUMERIC");
    }
    buffer_add_text(script, ");");
    texts_free(&columns);
}

static void add_row(struct buffer *script, const char *name, const struct corpus_member *member,
                    const struct setting_names *settings)
{
    const struct trace *trace = member->trace;
    uint64_t seed = trace->header.seed;
    buffer_print(script, "INSERT INTO temp.\"%s\" VALUES (", name);
    add_quoted(script, "%Q", member->name);
    add_quoted(script, ", %Q", trace->header.game);
    buffer_print(script, seed > INT64_MAX ? ", '%" PRIu64 "'" : ", %" PRIu64, seed);
    buffer_print(script, ", %" PRIu64, member->last_frame);
    add_quoted(script, ", %Q", trace->end == END_NONE ? NULL : end_name(trace->end));
    add_quoted(script, ", %Q", trace->end_message);
    for (size_t i = 0; i < settings->count; i++) {
        const struct recorded_setting *setting = header_setting(&trace->header, settings->items[i]);
        add_quoted(script, ", %Q", setting ? setting->text : NULL);
    }
    buffer_add_text(script, ");");
}

int trace_table_create(sqlite3 *database, const char *name, const struct corpus *corpus)
{
    struct setting_names settings = {0};
    for (size_t i = 0; i < corpus->count; i++)
        gather_settings(&settings, &corpus->members[i].trace->header);

    struct buffer script = {0};
    add_declaration(&script, name, &settings);
    for (size_t i = 0; i < corpus->count; i++)
        add_row(&script, name, &corpus->members[i], &settings);

    int code = sqlite3_exec(database, buffer_text(&script), NULL, NULL, NULL);
    buffer_free(&script);
    free(settings.items);
    return code;
}
