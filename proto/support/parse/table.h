/* Reads a CSV table a row at a time, as spreadsheets and editors save it.
 *
 * It takes any encoding of decode.h and any line ending; commas, semicolons, tabs or bars between
 * cells, or what a "sep=" line names; quoted cells; titles above the header; a header behind a '#'.
 * It skips empty rows, rows that start with '#', and repeats of the header. Memory does not grow
 * with the number of rows.
 *
 *     rtk_table *table = rtk_table_from_file(file, "laps.csv");
 *     if (rtk_table_find_header(table, "frame")) {
 *         int steer = rtk_table_column(table, "steer");
 *         while (rtk_table_next(table) && rtk_table_double(table, steer, &value))
 *             use(value);
 *     }
 *     if (rtk_table_error(table))
 *         report(rtk_table_error(table));   // laps.csv:14:3: steer is "x", which is not a number
 *     rtk_table_close(table);
 */
#ifndef PARSE_TABLE_H
#define PARSE_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "parse/number.h"

enum {
    RTK_TABLE_MOST_ROW_BYTES = 1 << 20,
    RTK_TABLE_MOST_COLUMNS = 16384,
    RTK_TABLE_MOST_TITLE_LINES = 1000,
    RTK_NO_COLUMN = -1,
};

typedef struct rtk_table rtk_table;

/* NULL only when out of memory. The name starts every message. It, and the bytes or the file, stay
 * the caller's and must outlive the table. */
rtk_table *rtk_table_from_bytes(const void *bytes, size_t size, const char *name);
rtk_table *rtk_table_from_file(FILE *file, const char *name);
void rtk_table_close(rtk_table *table);

/* Call once, first. The header is the first line that has the named column. */
bool rtk_table_find_header(rtk_table *table, const char *column);

/* Columns count from 0, and end with the last one that has a name. */
int rtk_table_column_count(const rtk_table *table);
const char *rtk_table_heading(const rtk_table *table, int column);

/* The first column of that name, or RTK_NO_COLUMN. A name that is there twice is an error. */
int rtk_table_column(rtk_table *table, const char *name);

/* Compares as column names are compared: without ASCII case, spaces, '_' and '-'. */
bool rtk_same_name(const char *a, const char *b);

/* Moves to the next row. False at the end, and after any error. */
bool rtk_table_next(rtk_table *table);

/* The line on which this row starts, counting from 1. */
uint64_t rtk_table_line(const rtk_table *table);

/* A cell without its quotes and outer spaces, valid until the next row. "" if there is none. */
const char *rtk_table_cell(const rtk_table *table, int column);

/* A cell as a number. If it is not one, these fail the table. */
bool rtk_table_double(rtk_table *table, int column, double *value);
bool rtk_table_int64(rtk_table *table, int column, int64_t *value);

/* For reading cells with number.h yourself. */
rtk_notation *rtk_table_notation(rtk_table *table);

/* Sets the error, unless there is one, to "name:line:column: " and the message. The column may be
 * RTK_NO_COLUMN. Control characters are shown as '?'. Returns false. */
__attribute__((format(printf, 3, 4))) bool rtk_table_fail(rtk_table *table, int column,
                                                          const char *format, ...);

/* The first error, or NULL. It lives as long as the table. */
const char *rtk_table_error(const rtk_table *table);

#endif
