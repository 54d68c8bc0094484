#include "tables.h"

#include <inttypes.h>
#include <strings.h>

#include "layout.h"
#include "plan.h"
#include "trace/cursor.h"
#include "trace/format.h"

#define RESERVED_PREFIX "sqlite_"

struct channel_table {
    sqlite3_vtab base;
    struct table_source *source;
    const struct channel *channel;
    struct table_layout layout;

    /* A subquery opens a scan for each outer row. This keeps its chunk decoded in between. */
    struct cursor *spare;
};

struct scan {
    sqlite3_vtab_cursor base;
    struct channel_table *table;
    struct cursor *cursor;
    struct frame_range range;
    int64_t frame;
    struct rows rows;
    uint32_t row;
};

/* The last argument is the channel's index. */
static int connect_table(sqlite3 *database, void *context, int count, const char *const *arguments,
                         sqlite3_vtab **result, char **message)
{
    (void)message;
    struct table_source *source = context;
    const struct schema *schema = &source->trace->header.schema;
    unsigned long index = strtoul(arguments[count - 1], NULL, 10);
    if (index >= schema->count)
        return SQLITE_ERROR;

    struct table_layout layout;
    table_layout_init(&layout, &schema->channels[index]);
    char *declaration = table_layout_declaration(&layout);
    int code = sqlite3_declare_vtab(database, declaration);
    free(declaration);
    if (code != SQLITE_OK) {
        table_layout_free(&layout);
        return code;
    }

    struct channel_table *table = allocate(1, sizeof *table);
    table->source = source;
    table->channel = &schema->channels[index];
    table->layout = layout;
    *result = &table->base;
    return SQLITE_OK;
}

/* Were it the same function as the one above, the module itself would be a table too. */
static int create_table(sqlite3 *database, void *context, int count, const char *const *arguments,
                        sqlite3_vtab **result, char **message)
{
    return connect_table(database, context, count, arguments, result, message);
}

static int free_table(sqlite3_vtab *base)
{
    struct channel_table *table = (struct channel_table *)base;
    cursor_close(table->spare);
    table_layout_free(&table->layout);
    free(table);
    return SQLITE_OK;
}

static int choose_plan(sqlite3_vtab *base, sqlite3_index_info *plan)
{
    struct channel_table *table = (struct channel_table *)base;
    struct table_source *source = table->source;
    if (header_stores(&source->trace->header, table->channel))
        return plan_choose(plan);

    source->failed = true;
    error_set(&source->error, VERDICT_INCOMPATIBLE,
              "the trace is lean: it holds the inputs, but not the rows of %s",
              table->channel->name);
    return SQLITE_ERROR;
}

static int open_scan(sqlite3_vtab *base, sqlite3_vtab_cursor **result)
{
    struct channel_table *table = (struct channel_table *)base;
    struct scan *scan = allocate(1, sizeof *scan);
    scan->table = table;
    scan->cursor = table->spare ? table->spare : cursor_open(table->source->trace);
    table->spare = NULL;
    *result = &scan->base;
    return SQLITE_OK;
}

static int close_scan(sqlite3_vtab_cursor *base)
{
    struct scan *scan = (struct scan *)base;
    cursor_close(scan->table->spare);
    scan->table->spare = scan->cursor;
    free(scan);
    return SQLITE_OK;
}

static int is_over(sqlite3_vtab_cursor *base)
{
    const struct scan *scan = (struct scan *)base;
    return scan->frame < scan->range.first || scan->frame > scan->range.last;
}

/* Goes to the first frame with any rows, from the present one on. */
static int find_rows(struct scan *scan)
{
    struct table_source *source = scan->table->source;
    scan->row = 0;

    for (; !is_over(&scan->base); scan->frame += scan->range.backward ? -1 : 1) {
        source->failed = !cursor_rows(scan->cursor, (uint64_t)scan->frame, scan->table->channel,
                                      &scan->rows, &source->error);
        if (source->failed)
            return SQLITE_ERROR;
        if (scan->rows.count > 0)
            break;
    }
    return SQLITE_OK;
}

static int start_scan(sqlite3_vtab_cursor *base, int flags, const char *operators, int count,
                      sqlite3_value **bounds)
{
    (void)count;
    struct scan *scan = (struct scan *)base;
    scan->range = plan_range(flags, operators, bounds, scan->table->source->trace->last_frame);
    scan->frame = scan->range.backward ? scan->range.last : scan->range.first;
    return find_rows(scan);
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct scan *scan = (struct scan *)base;
    if (++scan->row < scan->rows.count)
        return SQLITE_OK;

    scan->frame += scan->range.backward ? -1 : 1;
    return find_rows(scan);
}

static void give_value(sqlite3_context *context, struct value value)
{
    if (value.label)
        sqlite3_result_text(context, value.label, -1, SQLITE_STATIC);
    else if (value.kind == VALUE_TEXT)
        sqlite3_result_text(context, value.data, (int)value.size, SQLITE_TRANSIENT);
    else if (value.kind == VALUE_BYTES)
        sqlite3_result_blob(context, value.data, (int)value.size, SQLITE_TRANSIENT);
    else if (value.kind == VALUE_F32 || value.kind == VALUE_F64)
        sqlite3_result_double(context, value.real);
    else if (value.kind == VALUE_UNSIGNED && value.natural > INT64_MAX)
        sqlite3_result_text(context, format_text("%" PRIu64, value.natural), -1, free);
    else
        sqlite3_result_int64(context, value.integer);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int place)
{
    const struct scan *scan = (struct scan *)base;
    const struct channel *channel = scan->table->channel;
    const struct table_column *column = &scan->table->layout.columns[place];

    switch (column->kind) {
    case COLUMN_FRAME:
        sqlite3_result_int64(context, scan->frame);
        break;
    case COLUMN_VALUE:
        give_value(context,
                   value_get(channel, &scan->rows, scan->row, column->field, column->index));
        break;
    case COLUMN_ARRAY:
        sqlite3_result_blob(context,
                            rows_at(channel, &scan->rows, scan->row) + column->field->offset,
                            (int)field_size(column->field), SQLITE_TRANSIENT);
        break;
    case COLUMN_PLACE:
        sqlite3_result_int64(context, scan->row);
        break;
    case COLUMN_CHANGED:
        sqlite3_result_int(context, scan->rows.fresh);
        break;
    }
    return SQLITE_OK;
}

/* SQLite tells rows apart by this when it joins the scans of an OR. */
static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const struct scan *scan = (struct scan *)base;
    uint64_t place = (uint64_t)scan->frame * scan->table->channel->max_rows + scan->row;
    *id = (sqlite3_int64)place;
    return SQLITE_OK;
}

static const sqlite3_module channel_module = {
    .xCreate = create_table,
    .xConnect = connect_table,
    .xBestIndex = choose_plan,
    .xDisconnect = free_table,
    .xDestroy = free_table,
    .xOpen = open_scan,
    .xClose = close_scan,
    .xFilter = start_scan,
    .xNext = next_row,
    .xEof = is_over,
    .xColumn = give_column,
    .xRowid = give_row_id,
};

/* pilot.controls is also the table controls of a database pilot, so that it needs no quotes. */
static void add_statements(struct buffer *script, struct texts *names,
                           const struct channel *channel)
{
    bool reserved = strncasecmp(channel->name, RESERVED_PREFIX, strlen(RESERVED_PREFIX)) == 0;
    char *wanted = format_text("%s%s", reserved ? "_" : "", channel->name);
    sql_names_add(names, wanted);
    free(wanted);

    const char *name = names->items[channel->index];
    buffer_print(script, "CREATE VIRTUAL TABLE \"%s\" USING channel(%u);", name, channel->index);
    if (channel->kind == CHANNEL_PROPOSAL || channel->kind == CHANNEL_OVERRIDE)
        buffer_print(script, "CREATE VIRTUAL TABLE %s.\"%s\" USING channel(%u);",
                     channel->kind == CHANNEL_PROPOSAL ? "pilot" : "override",
                     names->items[channel->input], channel->index);
}

int tables_create(sqlite3 *database, struct table_source *source)
{
    const struct schema *schema = &source->trace->header.schema;
    struct buffer script = {0};
    if (schema->pilot)
        buffer_add_text(&script, "ATTACH ':memory:' AS pilot; ATTACH ':memory:' AS override;");
    for (uint32_t i = 0; i < schema->count; i++)
        add_statements(&script, &source->names, &schema->channels[i]);

    int code = sqlite3_create_module(database, "channel", &channel_module, source);
    if (code == SQLITE_OK)
        code = sqlite3_exec(database, buffer_text(&script), NULL, NULL, NULL);
    buffer_free(&script);
    return code;
}
