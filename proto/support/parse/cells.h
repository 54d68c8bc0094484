/* Splits one row of CSV text into its cells. table.h is the reader built on this. */
#ifndef PARSE_CELLS_H
#define PARSE_CELLS_H

#include "parse/table.h"

typedef struct rtk_cells {
    int count; /* up to the last one that is not empty */
    const char *cell[RTK_TABLE_MOST_COLUMNS];
    char text[RTK_TABLE_MOST_ROW_BYTES + 1];
} rtk_cells;

typedef enum rtk_split {
    RTK_SPLIT_DONE,
    RTK_SPLIT_OPEN_QUOTE,
    RTK_SPLIT_TOO_WIDE,
} rtk_split;

/* The row is at most RTK_TABLE_MOST_ROW_BYTES long. */
rtk_split rtk_cells_split(rtk_cells *cells, const char *row, char delimiter);

#endif
