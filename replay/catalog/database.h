/* The catalog's SQLite file: its tables, its version, and statements on it. docs/ci.md describes
 * the tables for users. Many processes can have one catalog open at a time. */
#ifndef CATALOG_DATABASE_H
#define CATALOG_DATABASE_H

#include <sqlite3.h>

#include "core/value.h"

#define CATALOG_VERSION 1

/* After a failure, every statement does nothing and has no rows. So a caller need check only once,
 * with catalog_is_sound(). */
struct catalog {
    char *path;
    sqlite3 *database;
    bool is_default;
    bool failed;
    struct error error;

    struct prepared {
        const char *sql;
        sqlite3_stmt *statement;
    } * prepared;
    size_t prepared_count;
};

enum catalog_access {
    CATALOG_READ,
    CATALOG_WRITE, /* and make it if it is not there */
};

/* A NULL path is the one in the user's cache. A file that is no catalog, or a newer one, is refused
 * and left as it is. */
struct catalog *catalog_open(const char *path, enum catalog_access access, struct error *error);

/* Undoes a transaction that is still open. Takes NULL. */
void catalog_close(struct catalog *catalog);

bool catalog_is_sound(const struct catalog *catalog, struct error *error);

/* For what a reader finds wrong with the content. */
void catalog_note_damage(struct catalog *catalog);

/* Starts a statement, with a struct value for each parameter. The SQL must be a literal. The rows
 * of its last use are gone. */
#define QUERY(catalog, sql, ...) catalog_query(catalog, sql, (const struct value[]){__VA_ARGS__})
sqlite3_stmt *catalog_query(struct catalog *catalog, const char *sql, const struct value *values);

/* Moves to the next row. */
bool catalog_step(struct catalog *catalog, sqlite3_stmt *statement);

/* Runs a statement to its end, and returns the first column of its first row, or 0. */
#define EXECUTE(catalog, sql, ...) catalog_finish(catalog, QUERY(catalog, sql, __VA_ARGS__))
int64_t catalog_finish(struct catalog *catalog, sqlite3_stmt *statement);

/* Statements without parameters. */
void catalog_script(struct catalog *catalog, const char *sql);

static inline struct value sql_integer(int64_t number)
{
    return (struct value){.kind = VALUE_SIGNED, .integer = number};
}

static inline struct value sql_real(double number)
{
    return (struct value){.kind = VALUE_F64, .real = number};
}

static inline struct value sql_text(const char *text)
{
    return text ? value_of_text(text) : (struct value){0};
}

/* NULL for SQL's NULL. It lasts until the next row. */
static inline const char *column_text(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

#endif
