#include "query.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#include "hint.h"
#include "layout.h"
#include "tables.h"

enum {
    MAX_QUERY_BYTES = 1 << 20,
    MAX_VALUE_BYTES = 2 * MAX_ROW_BYTES,
};

#define READ_ONLY "a trace is read-only, and a query must be a SELECT"

struct query {
    struct table_source source;
    sqlite3 *database;
    sqlite3_stmt *statement;
    bool *is_single; /* for each column: it comes straight from a field of 32-bit floats */
};

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcasecmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

/* Refuses what reaches outside the database, or acts as it is parsed. SQLite knows what writes. */
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *trigger)
{
    static const char *const pragmas[] = {"table_info", "table_xinfo", "table_list", NULL};
    static const char *const native_code[] = {"load_extension", "fts3_tokenizer", NULL};
    (void)context;
    (void)database;
    (void)trigger;

    switch (action) {
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_TRANSACTION:
    case SQLITE_SAVEPOINT:
        return SQLITE_DENY;
    case SQLITE_PRAGMA:
        return is_among(first, pragmas) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_FUNCTION:
        return is_among(second, native_code) ? SQLITE_DENY : SQLITE_OK;
    default:
        return SQLITE_OK;
    }
}

/* f32(0.72) is the float that prints as 0.72. */
static void round_to_single(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    double number = sqlite3_value_double(arguments[0]);
    if (sqlite3_value_type(arguments[0]) != SQLITE_NULL)
        sqlite3_result_double(context, fabs(number) <= FLT_MAX ? (float)number : number);
}

static bool open_database(struct query *query)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(":memory:", &query->database, flags, NULL) != SQLITE_OK ||
        tables_create(query->database, &query->source) != SQLITE_OK ||
        sqlite3_create_function(query->database, "f32", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                round_to_single, NULL, NULL) != SQLITE_OK)
        return false;

    /* Otherwise a mistyped "column" would be taken for a text. */
    sqlite3_db_config(query->database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_limit(query->database, SQLITE_LIMIT_SQL_LENGTH, MAX_QUERY_BYTES);
    sqlite3_limit(query->database, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    sqlite3_set_authorizer(query->database, authorize, NULL);
    return true;
}

/* Columns come from the tables that the query seems to name. */
static void add_hint(const struct query *query, const char *text, struct error *error)
{
    const struct schema *schema = &query->source.trace->header.schema;
    struct texts names = {0};
    for (uint32_t i = 0; i < schema->count; i++) {
        if (!strcasestr(text, schema->channels[i].name))
            continue;

        struct table_layout layout;
        table_layout_init(&layout, &schema->channels[i]);
        for (size_t column = 0; column < layout.count; column++)
            texts_add(&names, "%s", layout.names.items[column]);
        table_layout_free(&layout);
    }

    sql_hint(query->database, text, &query->source.names, &names, error);
    texts_free(&names);
}

static void explain(const struct query *query, struct error *error)
{
    if (query->source.failed)
        *error = query->source.error;
    else if (sqlite3_errcode(query->database) == SQLITE_AUTH)
        error_set(error, VERDICT_ERROR, READ_ONLY);
    else if (sqlite3_errcode(query->database) == SQLITE_TOOBIG)
        error_set(error, VERDICT_ERROR,
                  "a query's text may have %d MiB, and a text or a BLOB %d MiB",
                  MAX_QUERY_BYTES >> 20, MAX_VALUE_BYTES >> 20);
    else
        error_set(error, VERDICT_ERROR, "%.500s", sqlite3_errmsg(query->database));
}

static bool holds_a_statement(sqlite3 *database, const char *text)
{
    sqlite3_stmt *statement = NULL;
    bool holds = sqlite3_prepare_v2(database, text, -1, &statement, NULL) != SQLITE_OK || statement;
    sqlite3_finalize(statement);
    return holds;
}

static bool prepare(struct query *query, const char *text, struct error *error)
{
    const char *rest = NULL;
    if (!open_database(query) ||
        sqlite3_prepare_v2(query->database, text, -1, &query->statement, &rest) != SQLITE_OK) {
        explain(query, error);
        if (!query->source.failed && sqlite3_errcode(query->database) == SQLITE_ERROR)
            add_hint(query, text, error);
        return false;
    }

    if (!query->statement)
        return fail(error, "the query is empty");
    if (!sqlite3_stmt_readonly(query->statement) || query_column_count(query) == 0)
        return fail(error, READ_ONLY);
    if (holds_a_statement(query->database, rest))
        return fail(error, "a query is one statement, but this one goes on: %.40s", rest);
    return true;
}

struct query *query_open(const struct trace *trace, const char *text, struct error *error)
{
    struct query *query = allocate(1, sizeof *query);
    query->source.trace = trace;
    if (!prepare(query, text, error)) {
        query_close(query);
        return NULL;
    }

    query->is_single = allocate(query_column_count(query), sizeof *query->is_single);
    for (size_t i = 0; i < query_column_count(query); i++) {
        const char *type = sqlite3_column_decltype(query->statement, (int)i);
        query->is_single[i] = type && strcmp(type, SINGLE_TYPE) == 0;
    }
    return query;
}

void query_close(struct query *query)
{
    if (!query)
        return;

    sqlite3_finalize(query->statement);
    sqlite3_close(query->database);
    texts_free(&query->source.names);
    free(query->is_single);
    free(query);
}

size_t query_column_count(const struct query *query)
{
    return (size_t)sqlite3_column_count(query->statement);
}

const char *query_column_name(const struct query *query, size_t column)
{
    const char *name = sqlite3_column_name(query->statement, (int)column);
    return name ? name : "";
}

enum query_step query_next(struct query *query, struct error *error)
{
    switch (sqlite3_step(query->statement)) {
    case SQLITE_ROW:
        return QUERY_ROW;
    case SQLITE_DONE:
        return QUERY_DONE;
    default:
        explain(query, error);
        return QUERY_FAILED;
    }
}

static struct value real_value(double number, bool is_single)
{
    /* A UNION may bring other numbers into such a column. */
    bool fits = is_single && fabs(number) <= FLT_MAX && (float)number == number;
    return (struct value){.kind = fits ? VALUE_F32 : VALUE_F64, .real = number};
}

struct value query_value(const struct query *query, size_t column)
{
    sqlite3_stmt *statement = query->statement;
    int place = (int)column;
    int type = sqlite3_column_type(statement, place);
    if (type == SQLITE_NULL)
        return (struct value){.kind = VALUE_NONE};
    if (type == SQLITE_INTEGER)
        return (struct value){.kind = VALUE_SIGNED,
                              .integer = sqlite3_column_int64(statement, place)};
    if (type == SQLITE_FLOAT)
        return real_value(sqlite3_column_double(statement, place), query->is_single[column]);

    const char *data = sqlite3_column_blob(statement, place);
    return (struct value){.kind = type == SQLITE_TEXT ? VALUE_TEXT : VALUE_BYTES,
                          .data = data ? data : "",
                          .size = data ? (size_t)sqlite3_column_bytes(statement, place) : 0};
}

void query_limit_memory(size_t bytes)
{
    sqlite3_hard_heap_limit64((sqlite3_int64)bytes);
}
