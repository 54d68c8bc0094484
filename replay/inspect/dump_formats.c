#include "dump_formats.h"

#include <inttypes.h>

#include "text/escape.h"
#include "text/json_writer.h"

static void json_row(struct dump *dump, const struct dump_channel *dumped, uint64_t frame,
                     const struct rows *rows, uint32_t row)
{
    struct json_writer json = {.out = &dump->out};
    write_object(&json, NULL);
    write_natural(&json, "frame", frame);
    write_text(&json, "channel", dumped->channel->name);
    if (!rows)
        write_bool(&json, "$empty", true);

    /* An array is written whole, even if only some of it was asked for. */
    for (size_t i = 0; rows && i < dumped->cell_count; i++) {
        if (i == 0 || dumped->cells[i].field != dumped->cells[i - 1].field)
            write_field(&json, dumped->channel, rows, row, dumped->cells[i].field);
    }
    write_end(&json);
    buffer_add_char(&dump->out, '\n');
}

/* Replaces the dump's text with the cell's name. */
static const char *name_cell(struct dump *dump, const struct dump_cell *cell)
{
    dump->text.size = 0;
    buffer_add_text(&dump->text, cell->field->name);
    if (cell->field->count > 1)
        buffer_print(&dump->text, "[%u]", cell->index);
    return buffer_text(&dump->text);
}

/* Replaces it with the cell's value. Returns whether that is the game's own text. */
static bool print_cell(struct dump *dump, const struct dump_channel *dumped,
                       const struct dump_cell *cell, const struct rows *rows, uint32_t row)
{
    struct value value = value_get(dumped->channel, rows, row, cell->field, cell->index);
    dump->text.size = 0;
    value_print(&dump->text, &value);
    return value.label || value.kind == VALUE_TEXT;
}

static void csv_begin(struct dump *dump)
{
    struct texts *columns = &dump->columns;
    buffer_add_text(&dump->out, "frame,channel");
    for (struct dump_channel *dumped = dump->channels;
         dumped < dump->channels + dump->channel_count; dumped++) {
        size_t shared = columns->count;
        for (struct dump_cell *cell = dumped->cells; cell < dumped->cells + dumped->cell_count;
             cell++) {
            const char *name = name_cell(dump, cell);
            while (cell->column < shared && strcmp(columns->items[cell->column], name) != 0)
                cell->column++;
            if (cell->column == shared) {
                cell->column = columns->count;
                texts_add(columns, "%s", name);
                buffer_print(&dump->out, ",%s", name);
            }
        }
    }
    buffer_add_char(&dump->out, '\n');
    dump->cells_by_column = allocate(columns->count, sizeof(const struct dump_cell *));
}

static void csv_row(struct dump *dump, const struct dump_channel *dumped, uint64_t frame,
                    const struct rows *rows, uint32_t row)
{
    for (size_t i = 0; i < dumped->cell_count; i++)
        dump->cells_by_column[dumped->cells[i].column] = &dumped->cells[i];

    buffer_print(&dump->out, "%" PRIu64 ",%s", frame, dumped->channel->name);
    for (size_t column = 0; column < dump->columns.count; column++) {
        const struct dump_cell *cell = dump->cells_by_column[column];
        dump->cells_by_column[column] = NULL;
        buffer_add_char(&dump->out, ',');
        if (!cell || !rows)
            continue;

        if (print_cell(dump, dumped, cell, rows, row))
            escape_csv(&dump->out, buffer_text(&dump->text), dump->text.size);
        else
            buffer_add(&dump->out, dump->text.data, dump->text.size);
    }
    buffer_add_char(&dump->out, '\n');
}

/* The table is written as it is read, so a column is as wide as its values are likely to be. */
static int column_width(struct dump *dump, const struct dump_cell *cell)
{
    static const int by_type[] = {
        [RTK_BOOL] = 5, [RTK_I8] = 4,    [RTK_U8] = 3,     [RTK_I16] = 6,  [RTK_U16] = 5,
        [RTK_I32] = 7,  [RTK_U32] = 7,   [RTK_I64] = 20,   [RTK_U64] = 20, [RTK_F32] = 14,
        [RTK_F64] = 22, [RTK_TEXT] = 16, [RTK_BYTES] = 16,
    };
    size_t width = cell->field->labels.count ? 0 : (size_t)by_type[cell->field->type];
    for (size_t i = 0; i < cell->field->labels.count; i++) {
        if (strlen(cell->field->labels.items[i]) > width)
            width = strlen(cell->field->labels.items[i]);
    }
    name_cell(dump, cell);
    return (int)(dump->text.size > width ? dump->text.size : width);
}

static void table_heading(struct dump *dump, const struct dump_channel *dumped)
{
    buffer_print(&dump->out, "%s%7s  %-*s", dump->under_heading ? "\n" : "", "frame",
                 (int)strlen(dumped->channel->name), "channel");
    for (size_t i = 0; i < dumped->cell_count; i++) {
        int width = column_width(dump, &dumped->cells[i]);
        buffer_print(&dump->out, "  %*s", width, name_cell(dump, &dumped->cells[i]));
    }
    buffer_add_char(&dump->out, '\n');
    dump->under_heading = dumped;
}

static void table_row(struct dump *dump, const struct dump_channel *dumped, uint64_t frame,
                      const struct rows *rows, uint32_t row)
{
    if (dump->under_heading != dumped)
        table_heading(dump, dumped);

    buffer_print(&dump->out, "%7" PRIu64 "  %-7s%s", frame, dumped->channel->name,
                 rows ? "" : "  (empty)");
    for (size_t i = 0; rows && i < dumped->cell_count; i++) {
        int width = column_width(dump, &dumped->cells[i]);
        print_cell(dump, dumped, &dumped->cells[i], rows, row);
        int padding = dump->text.size < (size_t)width ? width - (int)dump->text.size : 0;
        buffer_print(&dump->out, "  %*s", padding, "");
        escape_terminal(&dump->out, buffer_text(&dump->text), dump->text.size);
    }
    buffer_add_char(&dump->out, '\n');
}

const struct dump_writer *dump_writer(enum dump_format format)
{
    static const struct dump_writer writers[] = {
        [DUMP_TABLE] = {NULL, table_row},
        [DUMP_JSON_LINES] = {NULL, json_row},
        [DUMP_CSV] = {csv_begin, csv_row},
    };
    return &writers[format];
}
