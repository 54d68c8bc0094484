#include "query_formats.h"

#include "text/escape.h"
#include "text/json_writer.h"

enum {
    WRITE_BYTES = 256 * 1024,

    /* A table's columns are made as wide as the cells in this many bytes need, up to a limit. */
    SAMPLE_BYTES = 1 << 20,
    WIDEST_COLUMN = 60,
};

struct listing {
    struct query *query;
    size_t column_count;
    struct buffer out;
    struct buffer text;
    struct json_writer json;

    /* Of a table. Its cells wait here, each with a NUL after it. */
    struct buffer cells;
    size_t *widths;
    bool *holds_numbers;
};

static struct value cell_value(const struct listing *listing, size_t column, bool heading)
{
    return heading ? value_of_text(query_column_name(listing->query, column))
                   : query_value(listing->query, column);
}

static const char *print_cell(struct listing *listing, const struct value *value)
{
    listing->text.size = 0;
    value_print(&listing->text, value);
    return buffer_text(&listing->text);
}

static void csv_row(struct listing *listing, bool heading)
{
    for (size_t i = 0; i < listing->column_count; i++) {
        struct value value = cell_value(listing, i, heading);
        if (value.kind == VALUE_TEXT)
            escape_csv(&listing->out, value.data, value.size);
        else
            value_print(&listing->out, &value);
        buffer_add_char(&listing->out, i + 1 < listing->column_count ? ',' : '\n');
    }
}

static void json_lines_row(struct listing *listing, bool heading)
{
    if (heading)
        return;

    struct json_writer json = {.out = &listing->out};
    write_object(&json, NULL);
    for (size_t i = 0; i < listing->column_count; i++) {
        struct value value = query_value(listing->query, i);
        write_value(&json, query_column_name(listing->query, i), &value);
    }
    write_end(&json);
    buffer_add_char(&listing->out, '\n');
}

static void json_row(struct listing *listing, bool heading)
{
    if (heading)
        write_object(&listing->json, NULL);
    write_array(&listing->json, heading ? "columns" : NULL);
    for (size_t i = 0; i < listing->column_count; i++) {
        struct value value = cell_value(listing, i, heading);
        write_value(&listing->json, NULL, &value);
    }
    write_end(&listing->json);
    if (heading)
        write_array(&listing->json, "rows");
}

static void json_end(struct listing *listing)
{
    write_end(&listing->json);
    write_end(&listing->json);
    buffer_add_char(&listing->out, '\n');
}

static size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += ((uint8_t)*text & 0xc0) != 0x80;
    return count;
}

/* Numbers go to the right of their column, and texts to the left. */
static void lay_out_cells(struct listing *listing)
{
    size_t column = 0;
    for (size_t at = 0; at < listing->cells.size; column = (column + 1) % listing->column_count) {
        const char *cell = (const char *)listing->cells.data + at;
        size_t width = count_characters(cell);
        int padding = width < listing->widths[column] ? (int)(listing->widths[column] - width) : 0;
        bool right = listing->holds_numbers[column];

        buffer_print(&listing->out, "%*s%s", right ? padding : 0, "", cell);
        if (column + 1 < listing->column_count)
            buffer_print(&listing->out, "%*s  ", right ? 0 : padding, "");
        else
            buffer_add_char(&listing->out, '\n');
        at += strlen(cell) + 1;
    }
    listing->cells.size = 0;
}

static void table_row(struct listing *listing, bool heading)
{
    for (size_t i = 0; i < listing->column_count; i++) {
        struct value value = cell_value(listing, i, heading);
        const char *text = print_cell(listing, &value);
        size_t start = listing->cells.size;
        escape_terminal(&listing->cells, text, listing->text.size);
        buffer_add_char(&listing->cells, '\0');

        size_t width = count_characters((const char *)listing->cells.data + start);
        if (width > listing->widths[i])
            listing->widths[i] = width < WIDEST_COLUMN ? width : WIDEST_COLUMN;
        listing->holds_numbers[i] |= value_is_number(&value);
    }
    if (listing->cells.size >= SAMPLE_BYTES)
        lay_out_cells(listing);
}

static const struct {
    void (*row)(struct listing *listing, bool heading);
    void (*end)(struct listing *listing);
} formats[] = {
    [QUERY_AS_TABLE] = {table_row, lay_out_cells},
    [QUERY_AS_JSON_LINES] = {json_lines_row, NULL},
    [QUERY_AS_CSV] = {csv_row, NULL},
    [QUERY_AS_JSON] = {json_row, json_end},
};

static void write_out(FILE *stream, struct buffer *out)
{
    if (out->size)
        fwrite(out->data, 1, out->size, stream);
    out->size = 0;
}

bool query_write(FILE *stream, struct query *query, enum query_format format, struct error *error)
{
    struct listing listing = {.query = query, .column_count = query_column_count(query)};
    listing.json.out = &listing.out;
    listing.widths = allocate(listing.column_count, sizeof *listing.widths);
    listing.holds_numbers = allocate(listing.column_count, sizeof *listing.holds_numbers);

    enum query_step step = QUERY_DONE;
    formats[format].row(&listing, true);
    while (!ferror(stream) && (step = query_next(query, error)) == QUERY_ROW) {
        formats[format].row(&listing, false);
        if (listing.out.size >= WRITE_BYTES)
            write_out(stream, &listing.out);
    }

    if (step != QUERY_FAILED) {
        if (formats[format].end)
            formats[format].end(&listing);
        write_out(stream, &listing.out);
    }

    buffer_free(&listing.out);
    buffer_free(&listing.text);
    buffer_free(&listing.cells);
    free(listing.widths);
    free(listing.holds_numbers);
    return step != QUERY_FAILED;
}
