#include "parse/cells.h"

#include "parse/decode.h"

static const char *skip_spaces(const char *text, char delimiter)
{
    for (size_t size; *text != delimiter && (size = rtk_utf8_space(text)) > 0;)
        text += size;
    return text;
}

/* Returns where the text goes on after the closing quote, or NULL if there is none. */
static const char *copy_quoted(const char *text, char **out)
{
    for (text++; *text; text++) {
        if (*text == '"' && *++text != '"')
            return text;
        *(*out)++ = *text;
    }
    return NULL;
}

static const char *trimmed(char *cell)
{
    char *end = cell;
    for (char *next = cell; *next;) {
        size_t space = rtk_utf8_space(next);
        next += space ? space : 1;
        if (!space)
            end = next;
    }
    *end = '\0';
    return skip_spaces(cell, '\0');
}

rtk_split rtk_cells_split(rtk_cells *cells, const char *row, char delimiter)
{
    char *out = cells->text;
    cells->count = 0;
    for (int column = 0; column < RTK_TABLE_MOST_COLUMNS; column++) {
        char *cell = out;
        row = skip_spaces(row, delimiter);
        if (row[0] == '=' && row[1] == '"') /* how spreadsheets are told to keep text as it is */
            row++;
        if (*row == '"')
            row = copy_quoted(row, &out);
        if (!row)
            return RTK_SPLIT_OPEN_QUOTE;

        while (*row && *row != delimiter)
            *out++ = *row++;
        *out++ = '\0';

        cells->cell[column] = trimmed(cell);
        if (*cells->cell[column])
            cells->count = column + 1;
        if (!*row++)
            return RTK_SPLIT_DONE;
    }
    return RTK_SPLIT_TOO_WIDE;
}
