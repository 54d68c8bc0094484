/* A log in CSV: a frame column, perhaps a channel column, and a column for each value. */
#include <string.h>

#include "line.h"
#include "parse/table.h"

struct sheet {
    rtk_table *table;
    int frame_column;
    int channel_column;
    int column_count;
    struct log_name *names; /* for each column. One without a heading has an empty one */
};

static bool read_header(struct sheet *sheet, struct texts *columns)
{
    rtk_table *table = sheet->table;
    if (!rtk_table_find_header(table, "frame"))
        return false;

    sheet->frame_column = rtk_table_column(table, "frame");
    sheet->channel_column = rtk_table_column(table, "channel");
    sheet->column_count = rtk_table_column_count(table);
    sheet->names = allocate((size_t)sheet->column_count, sizeof *sheet->names);
    for (int column = 0; column < sheet->column_count; column++) {
        const char *heading = rtk_table_heading(table, column);
        struct error error;
        if (column == sheet->frame_column || column == sheet->channel_column || !heading[0])
            continue;
        if (!log_name_parse(&sheet->names[column], heading, &error))
            return rtk_table_fail(table, column, "%s", error.message);
        if (columns)
            texts_add(columns, "%s", sheet->names[column].field);
    }
    return !rtk_table_error(table);
}

/* dump puts an apostrophe before what a spreadsheet would take for a formula. */
static const char *unguarded(const char *cell)
{
    return cell + (cell[0] == '\'' && cell[1] && strchr("=+-@\t\r", cell[1]));
}

/* False once there is no more to read. */
static bool read_line(struct log_reading *reading, const struct sheet *sheet)
{
    rtk_table *table = sheet->table;
    for (int column = 0; column < sheet->column_count; column++) {
        const char *cell = rtk_table_cell(table, column);
        if (cell[0] && sheet->names[column].field[0])
            log_line_add(reading, &sheet->names[column], CELL_UNTYPED, unguarded(cell));
    }

    struct log_line line = {.frame = rtk_table_cell(table, sheet->frame_column),
                            .notation = rtk_table_notation(table)};
    if (sheet->channel_column != RTK_NO_COLUMN && rtk_table_cell(table, sheet->channel_column)[0])
        line.channel = rtk_table_cell(table, sheet->channel_column);

    struct error error;
    enum line_result result = log_line_end(reading, &line, &error);
    if (result == LINE_REFUSED)
        rtk_table_fail(table, RTK_NO_COLUMN, "%s", error.message);
    return result == LINE_TAKEN;
}

bool log_read_csv(struct log_reading *reading, const struct log_source *source,
                  struct texts *columns, struct error *error)
{
    struct sheet sheet = {.table = rtk_table_from_file(source->file, source->name)};
    if (!sheet.table)
        return fail(error, "out of memory");

    if (read_header(&sheet, columns)) {
        while (rtk_table_next(sheet.table) && read_line(reading, &sheet))
            continue;
    }

    bool good = !rtk_table_error(sheet.table) || fail(error, "%s", rtk_table_error(sheet.table));
    rtk_table_close(sheet.table);
    free(sheet.names);
    return good;
}
