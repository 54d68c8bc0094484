#include "hint.h"

#include <ctype.h>

#include "core/buffer.h"
#include "core/nearest.h"

/* Each takes as long as preparing the query. */
#define MOST_TRIALS 8

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

/* The first place where it stands as a whole word, or NULL. */
static const char *find_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return at;
    }
    return NULL;
}

static bool is_keyword(const char *word)
{
    return sqlite3_keyword_check(word, (int)strlen(word));
}

static bool replacement_helps(sqlite3 *database, const char *query, const char *typed,
                              const char *name)
{
    struct buffer trial = {0};
    for (const char *at; (at = find_word(query, typed)); query = at + strlen(typed)) {
        const char *quote = is_keyword(name) && at[strlen(typed)] != '"' ? "\"" : "";
        buffer_print(&trial, "%.*s%s%s%s", (int)(at - query), query, quote, name, quote);
    }
    buffer_add_text(&trial, query);

    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(database, buffer_text(&trial), -1, &statement, NULL);
    bool helps = code == SQLITE_OK || !find_word(sqlite3_errmsg(database), name);
    sqlite3_finalize(statement);
    buffer_free(&trial);
    return helps;
}

static bool suggest(sqlite3 *database, const char *query, const char *typed,
                    const struct texts *names, struct error *error)
{
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < names->count; i++)
        nearest_offer(&nearest, names->items[i]);
    if (!*typed || !nearest.best || !replacement_helps(database, query, typed, nearest.best))
        return false;

    nearest_append(&nearest, error);
    return true;
}

void sql_hint(sqlite3 *database, const char *query, const struct texts *tables,
              const struct texts *columns, struct error *error)
{
    int trials = 0;
    for (const char *at = error->message; *at && trials < MOST_TRIALS;) {
        size_t length = 0;
        while (is_in_word(at[length]) || (length > 0 && at[length] == '.'))
            length++;

        /* With its qualifier, as in pilot.controls or car.speed. */
        char *word = copy_span(at, length);
        const char *dot = strrchr(word, '.');
        const char *last = dot ? dot + 1 : word;
        bool suspect = *last && !is_keyword(word) && find_word(query, last);
        bool found =
            suspect && ((find_word(query, word) && suggest(database, query, word, tables, error)) ||
                        suggest(database, query, last, columns, error));
        free(word);
        if (found)
            return;
        trials += suspect;
        at += length ? length : 1;
    }
}
