#include "database.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "files/folders.h"

#define DEFAULT_NAME "catalog.db"
#define APPLICATION_ID 0x72746b63 /* "rtkc" */
#define LOCK_PATIENCE_MILLISECONDS 10000

static const char tables[] =
    "CREATE TABLE builds (\n"
    "    id INTEGER PRIMARY KEY, game TEXT NOT NULL, digest TEXT NOT NULL,\n"
    "    UNIQUE (game, digest));\n"
    "CREATE TABLE traces (id INTEGER PRIMARY KEY, location TEXT NOT NULL UNIQUE);\n"
    "CREATE TABLE runs (\n"
    "    id INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, time REAL NOT NULL, revision TEXT,\n"
    "    suite TEXT NOT NULL, shard INTEGER NOT NULL, shards INTEGER NOT NULL, message TEXT);\n"
    "CREATE TABLE verdicts (\n"
    "    id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,\n"
    "    place INTEGER NOT NULL, trace INTEGER NOT NULL REFERENCES traces,\n"
    "    build INTEGER REFERENCES builds, path TEXT NOT NULL, verdict TEXT NOT NULL,\n"
    "    frames INTEGER NOT NULL, seconds REAL NOT NULL, details BLOB NOT NULL);\n"
    "CREATE INDEX verdicts_by_run ON verdicts (run);\n"
    "CREATE INDEX verdicts_by_trace ON verdicts (trace);\n"
    "CREATE TABLE differences (\n"
    "    verdict INTEGER PRIMARY KEY REFERENCES verdicts ON DELETE CASCADE,\n"
    "    frame INTEGER NOT NULL, last_frame INTEGER NOT NULL,\n"
    "    field TEXT, expected TEXT, actual TEXT, message TEXT);\n";

static void note_failure(struct catalog *catalog, const char *reason)
{
    if (!catalog->failed)
        error_set(&catalog->error, VERDICT_ERROR, "%s: %s", catalog->path, reason);
    catalog->failed = true;
}

static void check(struct catalog *catalog, int result)
{
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        note_failure(catalog, sqlite3_errmsg(catalog->database));
}

void catalog_note_damage(struct catalog *catalog)
{
    note_failure(catalog, "the catalog is damaged");
}

bool catalog_is_sound(const struct catalog *catalog, struct error *error)
{
    if (catalog->failed)
        *error = catalog->error;
    return !catalog->failed;
}

void catalog_script(struct catalog *catalog, const char *sql)
{
    if (!catalog->failed)
        check(catalog, sqlite3_exec(catalog->database, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct catalog *catalog, const char *sql)
{
    for (size_t i = 0; i < catalog->prepared_count; i++) {
        if (catalog->prepared[i].sql == sql) {
            sqlite3_reset(catalog->prepared[i].statement);
            return catalog->prepared[i].statement;
        }
    }

    struct prepared *prepared = APPEND(catalog->prepared, catalog->prepared_count);
    prepared->sql = sql;
    check(catalog, sqlite3_prepare_v2(catalog->database, sql, -1, &prepared->statement, NULL));
    return prepared->statement;
}

static int bind(sqlite3_stmt *statement, int place, const struct value *value)
{
    switch (value->kind) {
    case VALUE_SIGNED:
        return sqlite3_bind_int64(statement, place, value->integer);
    case VALUE_F64:
        return sqlite3_bind_double(statement, place, value->real);
    case VALUE_TEXT:
        return sqlite3_bind_text64(statement, place, value->data, value->size, SQLITE_TRANSIENT,
                                   SQLITE_UTF8);
    case VALUE_BYTES:
        return sqlite3_bind_blob64(statement, place, value->data, value->size, SQLITE_TRANSIENT);
    default:
        return sqlite3_bind_null(statement, place);
    }
}

sqlite3_stmt *catalog_query(struct catalog *catalog, const char *sql, const struct value *values)
{
    sqlite3_stmt *statement = catalog->failed ? NULL : prepare(catalog, sql);
    for (int i = 0; statement && values && i < sqlite3_bind_parameter_count(statement); i++)
        check(catalog, bind(statement, i + 1, &values[i]));
    return statement;
}

bool catalog_step(struct catalog *catalog, sqlite3_stmt *statement)
{
    int result = catalog->failed ? SQLITE_DONE : sqlite3_step(statement);
    check(catalog, result);
    return result == SQLITE_ROW;
}

int64_t catalog_finish(struct catalog *catalog, sqlite3_stmt *statement)
{
    if (!catalog_step(catalog, statement))
        return 0;

    int64_t first = sqlite3_column_int64(statement, 0);
    while (catalog_step(catalog, statement))
        continue;
    return first;
}

static int64_t ask(struct catalog *catalog, const char *sql)
{
    return catalog_finish(catalog, catalog_query(catalog, sql, NULL));
}

static bool is_blank(struct catalog *catalog)
{
    return ask(catalog, "SELECT count(*) FROM sqlite_master") == 0 &&
           ask(catalog, "PRAGMA user_version") == 0;
}

static void make_tables(struct catalog *catalog)
{
    char *marks = format_text("PRAGMA application_id = %d; PRAGMA user_version = %d",
                              APPLICATION_ID, CATALOG_VERSION);
    catalog_script(catalog, "BEGIN IMMEDIATE");

    /* Another process may have got there while we waited for the lock. */
    if (is_blank(catalog)) {
        catalog_script(catalog, tables);
        catalog_script(catalog, marks);
    }
    catalog_script(catalog, "COMMIT");
    free(marks);
}

static bool check_version(struct catalog *catalog, struct error *error)
{
    int64_t application = ask(catalog, "PRAGMA application_id");
    int64_t version = ask(catalog, "PRAGMA user_version");
    if (!catalog_is_sound(catalog, error))
        return false;
    if (application != APPLICATION_ID)
        return fail(error, "%s is not a catalog of retick's", catalog->path);
    if (version > CATALOG_VERSION)
        return fail(error,
                    "%s is a catalog of version %" PRId64 ", and this retick knows version %d; "
                    "use a newer retick, or another file",
                    catalog->path, version, CATALOG_VERSION);
    return true;
}

static bool can_be_there(const char *path, enum catalog_access wanted, struct error *error)
{
    if (wanted == CATALOG_READ)
        return access(path, R_OK) == 0 ||
               fail(error, "%s: %s%s", path, strerror(errno),
                    errno == ENOENT ? "; retick verify writes the catalog" : "");

    return make_folder_for(path, error);
}

static bool connect_to(struct catalog *catalog, enum catalog_access access, struct error *error)
{
    /* SQLite has meanings of its own for ":memory:" and "file:...". A reader, too, may have to
     * write: it rolls back what a killed writer left. */
    char *name = format_text("%s%s", *catalog->path == '/' ? "" : "./", catalog->path);
    int flags = SQLITE_OPEN_READWRITE | (access == CATALOG_WRITE ? SQLITE_OPEN_CREATE : 0);
    int result = sqlite3_open_v2(name, &catalog->database, flags, NULL);
    check(catalog, result);
    free(name);

    /* The journal stays SQLite's default: a write-ahead log does not work on a cluster's shared
     * disk, and would make a catalog more than one file to pass around. */
    if (!catalog->failed)
        sqlite3_busy_timeout(catalog->database, LOCK_PATIENCE_MILLISECONDS);
    catalog_script(catalog, "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL");
    if (access == CATALOG_WRITE && is_blank(catalog))
        make_tables(catalog);
    return check_version(catalog, error);
}

struct catalog *catalog_open(const char *path, enum catalog_access access, struct error *error)
{
    struct catalog *catalog = allocate(1, sizeof *catalog);
    catalog->is_default = !path;
    catalog->path = path ? copy_text(path) : cache_path(DEFAULT_NAME, error);
    if (catalog->path && can_be_there(catalog->path, access, error) &&
        connect_to(catalog, access, error))
        return catalog;

    catalog_close(catalog);
    return NULL;
}

void catalog_close(struct catalog *catalog)
{
    if (!catalog)
        return;

    for (size_t i = 0; i < catalog->prepared_count; i++)
        sqlite3_finalize(catalog->prepared[i].statement);
    sqlite3_close(catalog->database);
    free(catalog->prepared);
    free(catalog->path);
    free(catalog);
}
