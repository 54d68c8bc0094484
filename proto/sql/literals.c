#include "literals.h"

#include <ctype.h>
#include <strings.h>

#include "core/buffer.h"
#include "core/nearest.h"
#include "core/types.h"

#define NOWHERE (-1)

enum token_kind {
    TOKEN_SIGN,
    TOKEN_WORD,
    TOKEN_TEXT,
    TOKEN_NUMBER,
};

struct tokens {
    struct token {
        enum token_kind kind;
        char *text; /* without its quotes */
    } * items;
    long count;
};

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n\f");
        if (strncmp(at, "--", 2) == 0)
            at += strcspn(at, "\n");
        else if (strncmp(at, "/*", 2) == 0)
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : "";
        else
            return at;
    }
}

static const char *read_quoted(const char *at, struct buffer *text)
{
    char close = *at == '[' ? ']' : *at;
    for (at++; *at && (*at != close || at[1] == close); at++) {
        at += *at == close;
        buffer_add_char(text, *at);
    }
    return *at ? at + 1 : at;
}

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$' ||
           (unsigned char)character > 127;
}

static const char *read_token(const char *at, struct token *token)
{
    struct buffer text = {0};
    size_t length = 0;
    if (strchr("'\"`[", *at)) {
        token->kind = *at == '\'' ? TOKEN_TEXT : TOKEN_WORD;
        at = read_quoted(at, &text);
    } else if (is_in_word(*at)) {
        token->kind = isdigit((unsigned char)*at) ? TOKEN_NUMBER : TOKEN_WORD;
        while (is_in_word(at[length]) || (token->kind == TOKEN_NUMBER && at[length] == '.'))
            length++;
    } else {
        length = strchr("=<>!|", *at) ? strspn(at, "=<>!|") : 1;
    }
    buffer_add(&text, at, length);
    token->text = buffer_text(&text);
    return at + length;
}

static struct tokens read_tokens(const char *query)
{
    struct tokens tokens = {0};
    size_t count = 0;
    for (const char *at = skip_blanks(query); *at; at = skip_blanks(at))
        at = read_token(at, APPEND(tokens.items, count));
    tokens.count = (long)count;
    return tokens;
}

static bool is_kind(const struct tokens *tokens, long place, enum token_kind kind)
{
    return place >= 0 && place < tokens->count && tokens->items[place].kind == kind;
}

static bool is_literal(const struct tokens *tokens, long place)
{
    return is_kind(tokens, place, TOKEN_TEXT) || is_kind(tokens, place, TOKEN_NUMBER);
}

/* Whether it is one of these signs or words, which have a space before and after each. */
static bool is_one_of(const struct tokens *tokens, long place, const char *choices)
{
    if (!is_kind(tokens, place, TOKEN_SIGN) && !is_kind(tokens, place, TOKEN_WORD))
        return false;

    char *spaced = format_text(" %s ", tokens->items[place].text);
    bool found = strcasestr(choices, spaced) != NULL;
    free(spaced);
    return found;
}

#define EQUALITIES " = == != <> is "
#define TIGHTER_THAN_EQUALITY " || + - * / % & | << >> < <= > >= ~ collate ( "

/* The place of the name in `name`, `table.name` or `pilot.table.name`, given where that begins. */
static long end_of_name(const struct tokens *tokens, long place)
{
    while (is_one_of(tokens, place + 1, " . "))
        place += 2;
    return is_kind(tokens, place, TOKEN_WORD) ? place : NOWHERE;
}

/* That place, if a name ends there and is a whole operand. */
static long lone_name_at(const struct tokens *tokens, long end)
{
    long start = end;
    while (is_one_of(tokens, start - 1, " . "))
        start -= 2;
    bool is_part =
        is_one_of(tokens, start - 1, TIGHTER_THAN_EQUALITY) && !is_one_of(tokens, start - 1, " ( ");
    return is_kind(tokens, end, TOKEN_WORD) && !is_part ? end : NOWHERE;
}

/* Goes back to the nearest of those words that is not within brackets or a CASE of its own. */
static long find_opening(const struct tokens *tokens, long place, const char *openings)
{
    for (int depth = 0; place >= 0 && (depth > 0 || !is_one_of(tokens, place, openings)); place--)
        depth += is_one_of(tokens, place, " ) end ") - is_one_of(tokens, place, " ( case ");
    return place;
}

/* The place of the name that a literal is compared with, or NOWHERE. */
static long compared_name(const struct tokens *tokens, long literal)
{
    if (is_one_of(tokens, literal + 1, TIGHTER_THAN_EQUALITY))
        return NOWHERE;

    long before = literal - 1 - is_one_of(tokens, literal - 1, " not ");
    if (is_one_of(tokens, before, EQUALITIES))
        return lone_name_at(tokens, before - 1);

    if (is_one_of(tokens, before, " when ") && is_one_of(tokens, literal + 1, " then ")) {
        long name = end_of_name(tokens, find_opening(tokens, before, " case ") + 1);
        return name != NOWHERE && is_one_of(tokens, name + 1, " when ") ? name : NOWHERE;
    }

    while (is_one_of(tokens, before, " , ") && is_literal(tokens, before - 1))
        before -= 2;
    if (is_one_of(tokens, before, " ( ") && is_one_of(tokens, before - 1, " in "))
        return lone_name_at(tokens, before - 2 - is_one_of(tokens, before - 2, " not "));

    bool stands_alone =
        is_kind(tokens, literal - 1, TOKEN_WORD) || is_one_of(tokens, literal - 1, " ( , ");
    if (!stands_alone || !is_one_of(tokens, literal + 1, EQUALITIES))
        return NOWHERE;
    long name = end_of_name(tokens, literal + 2 + is_one_of(tokens, literal + 2, " not "));
    return is_one_of(tokens, name + 1, TIGHTER_THAN_EQUALITY) ? NOWHERE : name;
}

/* What a name stands for: itself; the column in `column AS name` or `lag(column) ... AS name`; or
 * NULL, for any other expression. */
static const char *resolve_alias(const struct tokens *tokens, const char *name)
{
    for (long as = 1; as + 1 < tokens->count; as++) {
        if (!is_one_of(tokens, as, " as ") || strcasecmp(tokens->items[as + 1].text, name) != 0)
            continue;

        long start = find_opening(tokens, as, " , select distinct ") + 1;
        bool passes_value =
            is_one_of(tokens, start, " lag lead first_value last_value nth_value min max ") &&
            is_one_of(tokens, start + 1, " ( ");
        long column = end_of_name(tokens, passes_value ? start + 2 : start);
        bool is_whole = passes_value ? is_one_of(tokens, column + 1, " ) ") : column + 1 == as;
        return column != NOWHERE && is_whole ? tokens->items[column].text : NULL;
    }
    return name;
}

static bool can_equal(const struct field *field, const struct token *literal)
{
    char *end;
    double number = strtod(literal->text, &end);
    if (field->labels.count == 0)
        return !type_width(field->type) || literal->kind == TOKEN_NUMBER ||
               (*literal->text && !*end);
    if (literal->kind == TOKEN_TEXT)
        return labels_find(&field->labels, literal->text, strlen(literal->text)) >= 0;
    return !(number < (double)field->labels.count && field->labels.items[(size_t)number][0]);
}

static bool refuse(const struct read_column *column, const struct token *literal,
                   struct error *error)
{
    const struct texts *labels = &column->field->labels;
    if (labels->count == 0)
        return fail(error, "%s holds numbers, so it is never '%.100s'", column->name,
                    literal->text);
    if (literal->kind == TOKEN_NUMBER)
        return fail(error, "%s holds labels, so it is never %s; write '%s'", column->name,
                    literal->text, labels->items[(size_t)strtod(literal->text, NULL)]);

    struct nearest nearest = {.typed = literal->text};
    for (size_t i = 0; i < labels->count; i++)
        nearest_offer(&nearest, labels->items[i]);
    error_set(error, VERDICT_ERROR, "%s has no label '%.100s'", column->name, literal->text);
    return nearest_suggest(&nearest, error);
}

/* Two tables may each have a column of that name. One that can hold the value is enough. */
static bool check_literal(const struct token *literal, const char *name,
                          const struct read_columns *columns, struct error *error)
{
    const struct read_column *refusing = NULL;
    for (size_t i = 0; i < columns->count; i++) {
        if (strcasecmp(columns->items[i].name, name) != 0)
            continue;
        if (can_equal(columns->items[i].field, literal))
            return true;
        refusing = &columns->items[i];
    }
    return !refusing || refuse(refusing, literal, error);
}

bool literals_check(const char *query, const struct read_columns *columns, struct error *error)
{
    struct tokens tokens = read_tokens(query);
    bool good = true;
    for (long place = 0; good && place < tokens.count; place++) {
        long compared = is_literal(&tokens, place) ? compared_name(&tokens, place) : NOWHERE;
        const char *name =
            compared == NOWHERE ? NULL : resolve_alias(&tokens, tokens.items[compared].text);
        good = !name || check_literal(&tokens.items[place], name, columns, error);
    }

    for (long place = 0; place < tokens.count; place++)
        free(tokens.items[place].text);
    free(tokens.items);
    return good;
}
