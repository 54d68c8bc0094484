#include "parse/table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "parse/cells.h"
#include "parse/decode.h"
#include "parse/other_formats.h"

enum {
    ERROR_SIZE = 1024,
    MOST_LINES_IN_ROW = 100,
    DOS_END_OF_FILE = 0x1A,
    DELETE = 0x7F,
};

struct rtk_table {
    const char *name;
    rtk_decoder decoder;
    bool after_return;
    uint64_t lines_read;
    uint64_t line;
    char delimiter;
    rtk_notation notation;
    char error[ERROR_SIZE];

    size_t length;
    char text[RTK_TABLE_MOST_ROW_BYTES + RTK_UTF8_LONGEST + 1];
    rtk_cells header, row;
};

rtk_table *rtk_table_from_bytes(const void *bytes, size_t size, const char *name)
{
    rtk_table *table = calloc(1, sizeof(*table));
    if (table) {
        table->name = name;
        rtk_decoder_from_bytes(&table->decoder, bytes, size);
    }
    return table;
}

rtk_table *rtk_table_from_file(FILE *file, const char *name)
{
    rtk_table *table = rtk_table_from_bytes(NULL, 0, name);
    if (table)
        rtk_decoder_from_file(&table->decoder, file);
    return table;
}

void rtk_table_close(rtk_table *table)
{
    free(table);
}

bool rtk_table_fail(rtk_table *table, int column, const char *format, ...)
{
    if (table->error[0])
        return false;

    char place[48] = "", message[ERROR_SIZE / 2];
    if (column != RTK_NO_COLUMN)
        snprintf(place, sizeof(place), ":%" PRIu64 ":%d", table->line, column + 1);
    else if (table->line)
        snprintf(place, sizeof(place), ":%" PRIu64, table->line);

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);

    snprintf(table->error, sizeof(table->error), "%.400s%s: %s", table->name, place, message);
    for (uint8_t *byte = (uint8_t *)table->error; *byte; byte++) {
        if (*byte < ' ' || *byte == DELETE)
            *byte = '?';
    }
    return false;
}

const char *rtk_table_error(const rtk_table *table)
{
    return table->error[0] ? table->error : NULL;
}

/* Gives '\n' for every kind of line ending. */
static int32_t next_character(rtk_table *table)
{
    int32_t code = rtk_decoder_next(&table->decoder);
    if (code == '\n' && table->after_return)
        code = rtk_decoder_next(&table->decoder);
    table->after_return = code == '\r';
    return code == '\r' || code == DOS_END_OF_FILE ? '\n' : code;
}

/* Adds the next line to the text. False if there is none. */
static bool append_line(rtk_table *table)
{
    size_t start = table->length;
    int32_t code = 0;
    while (table->length <= RTK_TABLE_MOST_ROW_BYTES) {
        code = next_character(table);
        if (code == '\n' || code == RTK_TEXT_END)
            break;
        table->length += rtk_utf8_encode(code, table->text + table->length);
    }
    table->text[table->length] = '\0';
    table->lines_read++;

    if (table->length > RTK_TABLE_MOST_ROW_BYTES)
        return rtk_table_fail(table, RTK_NO_COLUMN, "a row may have at most %d bytes",
                              RTK_TABLE_MOST_ROW_BYTES);
    if (table->decoder.problem)
        return rtk_table_fail(table, RTK_NO_COLUMN, "%s", table->decoder.problem);
    return code == '\n' || table->length > start;
}

static bool read_line(rtk_table *table)
{
    table->length = 0;
    table->line = table->lines_read + 1;
    return !table->error[0] && append_line(table);
}

/* Moves past the next byte that counts in a name, and returns it in lower case. */
static int next_in_name(const char **name)
{
    for (size_t size; (size = **name == '_' || **name == '-' ? 1 : rtk_utf8_space(*name)) > 0;)
        *name += size;
    int byte = (uint8_t)(*name)[0];
    *name += byte != 0;
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool rtk_same_name(const char *a, const char *b)
{
    for (;;) {
        int byte = next_in_name(&a);
        if (byte != next_in_name(&b))
            return false;
        if (byte == 0)
            return true;
    }
}

static int find_cell(const rtk_cells *cells, const char *name, int from)
{
    for (int column = from; column < cells->count; column++) {
        if (rtk_same_name(cells->cell[column], name))
            return column;
    }
    return RTK_NO_COLUMN;
}

static const char *behind_hash(const char *text)
{
    return text + strspn(text, "# ");
}

static bool refuse_width(rtk_table *table)
{
    return rtk_table_fail(table, RTK_NO_COLUMN, "a row may have at most %d cells",
                          RTK_TABLE_MOST_COLUMNS);
}

/* How many columns this line has as the header, or 0 if it is not the header. */
static int split_header(rtk_table *table, char delimiter, const char *column)
{
    rtk_cells *header = &table->header;
    rtk_split split = rtk_cells_split(header, behind_hash(table->text), delimiter);
    if (split == RTK_SPLIT_TOO_WIDE)
        refuse_width(table);
    if (split != RTK_SPLIT_DONE)
        return 0;

    /* In a spreadsheet the '#' is part of a cell, and moves with its column. */
    for (int i = 0; i < header->count; i++)
        header->cell[i] = behind_hash(header->cell[i]);
    return find_cell(header, column, 0) == RTK_NO_COLUMN ? 0 : header->count;
}

/* Takes the delimiter that makes the widest header of this line. */
static bool try_header(rtk_table *table, const char *delimiters, const char *column)
{
    int widest = 0;
    for (; *delimiters; delimiters++) {
        int width = split_header(table, *delimiters, column);
        if (width > widest) {
            widest = width;
            table->delimiter = *delimiters;
        }
    }
    table->notation.comma_expected = table->delimiter != ',';
    return widest > 0 && split_header(table, table->delimiter, column) > 0;
}

bool rtk_table_find_header(rtk_table *table, const char *column)
{
    char delimiters[] = ",;\t|";
    const char *other_format = NULL;
    for (bool blank = true; table->lines_read <= RTK_TABLE_MOST_TITLE_LINES;) {
        bool has_line = read_line(table);
        if (blank && table->length > 0) {
            other_format = rtk_other_text_format(table->text);
            blank = false;
        }
        if (!has_line)
            break;

        const char *text = table->text + (table->text[0] == '"');
        if (strncmp(text, "sep=", 4) == 0 && text[4]) {
            delimiters[0] = text[4];
            delimiters[1] = '\0';
        } else if (try_header(table, delimiters, column)) {
            return true;
        }
    }

    table->header.count = 0;
    table->line = 0;
    if (other_format) {
        table->error[0] = '\0'; /* such as that its one line is too long */
        return rtk_table_fail(table, RTK_NO_COLUMN, "%s", other_format);
    }
    if (table->lines_read == 1)
        return rtk_table_fail(table, RTK_NO_COLUMN, "the file is empty");
    return rtk_table_fail(table, RTK_NO_COLUMN,
                          "no header with a column named %s in the first %d lines", column,
                          RTK_TABLE_MOST_TITLE_LINES);
}

int rtk_table_column_count(const rtk_table *table)
{
    return table->header.count;
}

static const char *cell_or_empty(const rtk_cells *cells, int column)
{
    return column >= 0 && column < cells->count ? cells->cell[column] : "";
}

const char *rtk_table_heading(const rtk_table *table, int column)
{
    return cell_or_empty(&table->header, column);
}

int rtk_table_column(rtk_table *table, const char *name)
{
    int column = find_cell(&table->header, name, 0);
    int again = find_cell(&table->header, name, column + 1);
    if (again != RTK_NO_COLUMN)
        rtk_table_fail(table, again, "there are two columns named %s", name);
    return column;
}

/* A quoted cell may go on over the following lines. */
static bool split_row(rtk_table *table)
{
    for (int lines = 1; lines <= MOST_LINES_IN_ROW; lines++) {
        rtk_split split = rtk_cells_split(&table->row, table->text, table->delimiter);
        if (split == RTK_SPLIT_DONE)
            return true;
        if (split == RTK_SPLIT_TOO_WIDE)
            return refuse_width(table);

        table->text[table->length++] = '\n';
        if (!append_line(table))
            break;
    }
    return rtk_table_fail(table, RTK_NO_COLUMN, "a quote is not closed within %d lines",
                          MOST_LINES_IN_ROW);
}

static bool repeats_header(const rtk_table *table)
{
    for (int column = 0; column < table->header.count; column++) {
        if (!rtk_same_name(rtk_table_cell(table, column), table->header.cell[column]))
            return false;
    }
    return true;
}

/* "#N/A" and "#REF!" are a spreadsheet's failed formulas, which must not pass for comments. */
static bool is_comment(const char *text)
{
    static const char *const FAILED[] = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"};
    text += strspn(text, " ");
    for (size_t i = 0; i < sizeof(FAILED) / sizeof(FAILED[0]); i++) {
        if (strncmp(text, FAILED[i], strlen(FAILED[i])) == 0)
            return false;
    }
    return *text == '#';
}

bool rtk_table_next(rtk_table *table)
{
    while (read_line(table)) {
        if (is_comment(table->text) || !split_row(table))
            continue;
        if (table->row.count == 0 || is_comment(table->row.cell[0]) || repeats_header(table))
            continue;
        if (table->row.count <= table->header.count)
            return true;
        rtk_table_fail(table, table->header.count, "the row has %d cells, but the header has %d%s",
                       table->row.count, table->header.count,
                       table->delimiter == ',' ? "; is a comma used within a number?" : "");
    }
    table->row.count = 0;
    return false;
}

uint64_t rtk_table_line(const rtk_table *table)
{
    return table->line;
}

const char *rtk_table_cell(const rtk_table *table, int column)
{
    return cell_or_empty(&table->row, column);
}

rtk_notation *rtk_table_notation(rtk_table *table)
{
    return &table->notation;
}

static bool check_number(rtk_table *table, int column, const char *problem)
{
    if (!problem)
        return true;
    const char *heading = rtk_table_heading(table, column), *cell = rtk_table_cell(table, column);
    if (!*cell)
        return rtk_table_fail(table, column, "%s is empty, but must be a number", heading);
    return rtk_table_fail(table, column, "%s is \"%.60s\", which %s", heading, cell, problem);
}

bool rtk_table_double(rtk_table *table, int column, double *value)
{
    const char *cell = rtk_table_cell(table, column);
    return check_number(table, column, rtk_parse_double(cell, &table->notation, value));
}

bool rtk_table_int64(rtk_table *table, int column, int64_t *value)
{
    const char *cell = rtk_table_cell(table, column);
    return check_number(table, column, rtk_parse_int64(cell, &table->notation, value));
}
