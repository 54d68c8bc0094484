#include "json_lines.h"

#include <ctype.h>

#include "core/memory.h"

#define MAX_LINE_BYTES (32 << 20)

/* A number is given to Jansson as a string that begins with a NUL, which no text of a row can. */
#define NUMBER_OPENING "\"\\u0000"

void json_lines_open(struct json_lines *lines, FILE *file, bool numbers_as_written)
{
    *lines = (struct json_lines){.numbers_as_written = numbers_as_written};
    rtk_decoder_from_file(&lines->decoder, file);
}

void json_lines_close(struct json_lines *lines)
{
    buffer_free(&lines->text);
    buffer_free(&lines->marked);
}

static bool read_text(struct json_lines *lines, bool *at_end, struct error *error)
{
    int32_t character = rtk_decoder_next(&lines->decoder);
    if (character == '\n' && lines->after_return)
        character = rtk_decoder_next(&lines->decoder);

    lines->text.size = 0;
    lines->number++;
    lines->column = 1;
    for (; character != RTK_TEXT_END && character != '\n' && character != '\r';
         character = rtk_decoder_next(&lines->decoder)) {
        char bytes[RTK_UTF8_LONGEST];
        buffer_add(&lines->text, bytes, rtk_utf8_encode(character, bytes));
        if (lines->text.size > MAX_LINE_BYTES)
            return fail(error, "the line is longer than %d MiB", MAX_LINE_BYTES >> 20);
    }
    lines->after_return = character == '\r';
    *at_end = character == RTK_TEXT_END && lines->text.size == 0;
    return !lines->decoder.problem || fail(error, "%s", lines->decoder.problem);
}

static size_t string_length(const char *quote)
{
    size_t length = 1;
    while (quote[length] && quote[length] != '"')
        length += quote[length] == '\\' && quote[length + 1] ? 2 : 1;
    return length + (quote[length] == '"');
}

/* Adds a word that stands outside of quotes: marked if it is a number, and otherwise as it is. */
static void add_word(struct buffer *out, const char *word, size_t length)
{
    static const char *const spellings[][2] = {
        {"nan", "nan"},   {"-nan", "nan"},     {"inf", "inf"},
        {"-inf", "-inf"}, {"infinity", "inf"}, {"-infinity", "-inf"},
    };
    bool is_number =
        isdigit((unsigned char)word[word[0] == '-']) && strspn(word, "0123456789+-.eE") >= length;
    for (size_t i = 0; !is_number && i < COUNT_OF(spellings); i++) {
        is_number =
            strlen(spellings[i][0]) == length && !strncasecmp(word, spellings[i][0], length);
        if (is_number) {
            word = spellings[i][1];
            length = strlen(word);
        }
    }

    buffer_add_text(out, is_number ? NUMBER_OPENING : "");
    buffer_add(out, word, length);
    buffer_add_text(out, is_number ? "\"" : "");
}

static const char *mark_numbers(struct buffer *out, const char *text)
{
    out->size = 0;
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\"{}[]:, \t");
        if (length > 0) {
            add_word(out, text, length);
        } else {
            length = *text == '"' ? string_length(text) : 1;
            buffer_add(out, text, length);
        }
    }
    return buffer_text(out);
}

static bool parse(struct json_lines *lines, json_t **value, struct error *error)
{
    const char *text = buffer_text(&lines->text);
    json_error_t problem;
    if (lines->numbers_as_written)
        *value = json_loads(mark_numbers(&lines->marked, text),
                            JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);

    /* A fault is told of the line as it was written. */
    if (!*value)
        *value = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (*value)
        return true;

    lines->column = problem.column > 0 ? (size_t)problem.column : 1;
    return fail(error, "%s; JSON Lines have one object on each line", problem.text);
}

bool json_lines_next(struct json_lines *lines, json_t **value, struct error *error)
{
    *value = NULL;
    for (bool at_end; read_text(lines, &at_end, error);) {
        if (at_end)
            return true;

        const char *start = buffer_text(&lines->text);
        start += strspn(start, " \t");
        if (start[0] && start[0] != '#' && strncmp(start, "//", 2) != 0)
            return parse(lines, value, error);
    }
    return false;
}

const char *json_lines_number(const json_t *value)
{
    const char *text = json_string_value(value);
    return text && !text[0] && json_string_length(value) > 0 ? text + 1 : NULL;
}
