#include "query.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#include "functions.h"
#include "hint.h"
#include "literals.h"
#include "tables.h"

enum {
    MAX_QUERY_BYTES = 1 << 20,
    MAX_VALUE_BYTES = 2 * MAX_ROW_BYTES,
};

#define READ_ONLY "a trace is read-only, and a query must be a SELECT"

struct query {
    struct corpus_member only_member; /* of a query of one trace */
    struct table_source source;
    struct read_columns read;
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

static void note_read(struct query *query, const char *table, const char *column)
{
    const struct table_source *source = &query->source;
    for (size_t i = 0; i < source->count; i++) {
        const struct table_layout *layout = &source->channels[i].layout;
        for (size_t j = 0; strcmp(source->names.items[i], table) == 0 && j < layout->count; j++) {
            if (layout->columns[j].kind == COLUMN_VALUE &&
                strcmp(layout->names.items[j], column) == 0)
                *APPEND(query->read.items, query->read.count) =
                    (struct read_column){layout->names.items[j], layout->columns[j].field};
        }
    }
}

/* Refuses what reaches outside the database, or acts as it is parsed. SQLite knows what writes. */
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *trigger)
{
    static const char *const pragmas[] = {"table_info", "table_xinfo", "table_list", NULL};
    static const char *const native_code[] = {"load_extension", "fts3_tokenizer", NULL};
    (void)database;
    (void)trigger;

    switch (action) {
    case SQLITE_READ:
        note_read(context, first, second);
        return SQLITE_OK;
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

static bool open_database(struct query *query)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(":memory:", &query->database, flags, NULL) != SQLITE_OK ||
        tables_create(query->database, &query->source) != SQLITE_OK ||
        functions_create(query->database) != SQLITE_OK)
        return false;

    /* Otherwise a mistyped "column" would be taken for a text. */
    sqlite3_db_config(query->database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_limit(query->database, SQLITE_LIMIT_SQL_LENGTH, MAX_QUERY_BYTES);
    sqlite3_limit(query->database, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    sqlite3_set_authorizer(query->database, authorize, query);
    return true;
}

/* Columns come from the tables that the query seems to name. */
static void add_hint(const struct query *query, const char *text, struct error *error)
{
    struct texts names = {0};
    for (size_t i = 0; i < query->source.count; i++) {
        const struct merged_channel *channel = &query->source.channels[i];
        for (size_t j = 0; strcasestr(text, channel->first->name) && j < channel->layout.count; j++)
            texts_add(&names, "%s", channel->layout.names.items[j]);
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

static struct query *start(struct query *query, const char *text, struct error *error)
{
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

struct query *query_open(const struct trace *trace, const char *text, struct error *error)
{
    struct query *query = allocate(1, sizeof *query);
    query->only_member = corpus_member_of(trace);
    query->source.corpus = (struct corpus){&query->only_member, 1, false};
    return start(query, text, error);
}

struct query *query_open_corpus(const struct corpus *corpus, const char *text, struct error *error)
{
    struct query *query = allocate(1, sizeof *query);
    query->source.corpus = *corpus;
    return start(query, text, error);
}

bool query_check_literals(const struct query *query, struct error *error)
{
    return literals_check(sqlite3_sql(query->statement), &query->read, error);
}

void query_close(struct query *query)
{
    if (!query)
        return;

    sqlite3_finalize(query->statement);
    sqlite3_close(query->database);
    table_source_free(&query->source);
    free(query->read.items);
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
