/* The functions that queries have beside SQLite's: f32, median, percentile and stddev. */
#ifndef SQL_FUNCTIONS_H
#define SQL_FUNCTIONS_H

#include <sqlite3.h>

/* Returns SQLite's result code. */
int functions_create(sqlite3 *database);

#endif
