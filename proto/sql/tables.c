#include "tables.h"

#include <inttypes.h>
#include <strings.h>

#include "core/value.h"
#include "plan.h"
#include "trace/cursor.h"
#include "trace_table.h"

#define RESERVED_PREFIX "sqlite_"

/* One trace of the corpus, as a table reads it. */
struct reading {
    size_t member;
    const struct channel *channel; /* NULL if that trace does not have it */
    const struct field **fields;   /* for each column; likewise */
    struct cursor *cursor;
};

struct channel_table {
    sqlite3_vtab base;
    struct table_source *source;
    const struct merged_channel *merged;

    /* A subquery opens a scan for each outer row. This keeps its chunk decoded in between. */
    struct reading spare;
};

struct scan {
    sqlite3_vtab_cursor base;
    struct channel_table *table;
    struct reading reading;
    char *only_trace; /* or NULL */
    size_t member;
    struct frame_range range;
    int64_t frame;
    struct rows rows;
    uint32_t row;
};

static void reading_close(struct reading *reading)
{
    cursor_close(reading->cursor);
    free(reading->fields);
    *reading = (struct reading){0};
}

static void read_member(struct reading *reading, const struct channel_table *table, size_t place)
{
    if (reading->cursor && reading->member == place)
        return;

    const struct corpus_member *member = &table->source->corpus.members[place];
    const struct table_layout *layout = &table->merged->layout;
    reading_close(reading);
    *reading = (struct reading){
        .member = place,
        .channel = schema_channel(member->schema, table->merged->first->name),
        .fields = allocate(layout->count, sizeof(const struct field *)),
        .cursor = cursor_open(member->trace),
    };
    for (size_t i = 0; reading->channel && i < layout->count; i++) {
        const struct table_column *column = &layout->columns[i];
        const struct field *field =
            column->field ? channel_field(reading->channel, column->field->name) : NULL;
        reading->fields[i] = field && column->index < field->count ? field : NULL;
    }
}

/* The last argument is the channel's place in the source. */
static int connect_table(sqlite3 *database, void *context, int count, const char *const *arguments,
                         sqlite3_vtab **result, char **message)
{
    (void)message;
    struct table_source *source = context;
    unsigned long index = strtoul(arguments[count - 1], NULL, 10);
    if (index >= source->count)
        return SQLITE_ERROR;

    const struct merged_channel *merged = &source->channels[index];
    char *declaration = table_layout_declaration(&merged->layout, source->corpus.shows_trace);
    int code = sqlite3_declare_vtab(database, declaration);
    free(declaration);
    if (code != SQLITE_OK)
        return code;

    struct channel_table *table = allocate(1, sizeof *table);
    table->source = source;
    table->merged = merged;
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
    reading_close(&table->spare);
    free(table);
    return SQLITE_OK;
}

static int choose_plan(sqlite3_vtab *base, sqlite3_index_info *plan)
{
    struct channel_table *table = (struct channel_table *)base;
    struct table_source *source = table->source;
    const struct channel *channel = table->merged->first;
    for (size_t i = 0; i < source->corpus.count; i++) {
        const struct corpus_member *member = &source->corpus.members[i];
        if (header_stores(&member->trace->header, channel) ||
            !schema_channel(member->schema, channel->name))
            continue;

        source->failed = true;
        error_set(&source->error, VERDICT_INCOMPATIBLE,
                  "the trace is lean: it holds the inputs, but not the rows of %s", channel->name);
        return SQLITE_ERROR;
    }
    return plan_choose(plan, source->corpus.count);
}

static int open_scan(sqlite3_vtab *base, sqlite3_vtab_cursor **result)
{
    struct channel_table *table = (struct channel_table *)base;
    struct scan *scan = allocate(1, sizeof *scan);
    scan->table = table;
    scan->reading = table->spare;
    table->spare = (struct reading){0};
    *result = &scan->base;
    return SQLITE_OK;
}

static int close_scan(sqlite3_vtab_cursor *base)
{
    struct scan *scan = (struct scan *)base;
    reading_close(&scan->table->spare);
    scan->table->spare = scan->reading;
    free(scan->only_trace);
    free(scan);
    return SQLITE_OK;
}

static int is_over(sqlite3_vtab_cursor *base)
{
    const struct scan *scan = (struct scan *)base;
    return scan->member == scan->table->source->corpus.count;
}

/* Goes to the start of the first trace that is wanted, from that one on. */
static void find_member(struct scan *scan, size_t place)
{
    const struct corpus *corpus = &scan->table->source->corpus;
    while (place < corpus->count && scan->only_trace &&
           strcmp(corpus->members[place].name, scan->only_trace) != 0)
        place++;

    scan->member = place;
    if (place == corpus->count)
        return;

    int64_t last = (int64_t)corpus->members[place].last_frame;
    read_member(&scan->reading, scan->table, place);
    scan->frame = !scan->range.backward     ? scan->range.first
                  : scan->range.last < last ? scan->range.last
                                            : last;
}

/* Goes to the first frame with any rows, from the present one on. */
static int find_rows(struct scan *scan)
{
    struct table_source *source = scan->table->source;
    scan->row = 0;
    while (!is_over(&scan->base)) {
        const struct corpus_member *member = &source->corpus.members[scan->member];
        if (!scan->reading.channel || scan->frame < scan->range.first ||
            scan->frame > scan->range.last || scan->frame > (int64_t)member->last_frame) {
            find_member(scan, scan->member + 1);
            continue;
        }

        source->failed = !cursor_rows(scan->reading.cursor, (uint64_t)scan->frame,
                                      scan->reading.channel, &scan->rows, &source->error);
        if (source->failed && source->corpus.count > 1)
            error_locate(&source->error, "%s", member->name);
        if (source->failed)
            return SQLITE_ERROR;
        if (scan->rows.count > 0)
            break;
        scan->frame += scan->range.backward ? -1 : 1;
    }
    return SQLITE_OK;
}

static int start_scan(sqlite3_vtab_cursor *base, int flags, const char *operators, int count,
                      sqlite3_value **bounds)
{
    (void)count;
    struct scan *scan = (struct scan *)base;
    free(scan->only_trace);
    scan->only_trace = copy_text(plan_trace(operators, bounds));
    scan->range = plan_range(flags, operators, bounds, MAX_FRAME / 2);
    find_member(scan, 0);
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
    const struct channel *channel = scan->reading.channel;
    const struct table_column *column = &scan->table->merged->layout.columns[place];
    const struct field *field = scan->reading.fields[place];
    if (column->field && !field)
        return SQLITE_OK;

    switch (column->kind) {
    case COLUMN_TRACE:
        sqlite3_result_text(context, scan->table->source->corpus.members[scan->member].name, -1,
                            SQLITE_STATIC);
        break;
    case COLUMN_FRAME:
        sqlite3_result_int64(context, scan->frame);
        break;
    case COLUMN_VALUE:
        give_value(context, value_get(channel, &scan->rows, scan->row, field, column->index));
        break;
    case COLUMN_ARRAY:
        sqlite3_result_blob(context, rows_at(channel, &scan->rows, scan->row) + field->offset,
                            (int)field_size(field), SQLITE_TRANSIENT);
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
    uint64_t place = (uint64_t)scan->frame * scan->reading.channel->max_rows + scan->row;
    uint64_t place_in_corpus = place * scan->table->source->corpus.count + scan->member;
    *id = (sqlite3_int64)place_in_corpus;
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

static size_t place_of_channel(const struct table_source *source, const char *name)
{
    size_t place = 0;
    while (place < source->count && strcmp(source->channels[place].first->name, name) != 0)
        place++;
    return place;
}

static void merge_schema(struct table_source *source, const struct schema *schema)
{
    for (uint32_t i = 0; i < schema->count; i++) {
        const struct channel *channel = &schema->channels[i];
        size_t place = place_of_channel(source, channel->name);
        if (place == source->count) {
            APPEND(source->channels, source->count)->first = channel;
            table_layout_begin(&source->channels[place].layout);
        }
        table_layout_add(&source->channels[place].layout, channel);
    }
}

/* pilot.controls is also the table controls of a database pilot, so that it needs no quotes. */
static void add_statements(struct buffer *script, struct table_source *source, size_t place)
{
    const struct channel *channel = source->channels[place].first;
    bool reserved = strncasecmp(channel->name, RESERVED_PREFIX, strlen(RESERVED_PREFIX)) == 0;
    char *wanted = format_text("%s%s", reserved ? "_" : "", channel->name);
    sql_names_add(&source->names, wanted);
    free(wanted);

    buffer_print(script, "CREATE VIRTUAL TABLE \"%s\" USING channel(%zu);",
                 source->names.items[place], place);
    if (channel->kind == CHANNEL_PROPOSAL || channel->kind == CHANNEL_OVERRIDE)
        buffer_print(script, "CREATE VIRTUAL TABLE %s.\"%s\" USING channel(%zu);",
                     channel->kind == CHANNEL_PROPOSAL ? "pilot" : "override",
                     source->names.items[place_of_channel(source, strchr(channel->name, '.') + 1)],
                     place);
}

int tables_create(sqlite3 *database, struct table_source *source)
{
    const struct corpus *corpus = &source->corpus;
    bool any_pilot = false;
    for (size_t i = 0; i < corpus->count; i++) {
        const struct schema *schema = corpus->members[i].schema;
        any_pilot |= schema->pilot;
        if (i == 0 || !schema_equal(schema, corpus->members[i - 1].schema))
            merge_schema(source, schema);
    }

    struct buffer script = {0};
    if (any_pilot)
        buffer_add_text(&script, "ATTACH ':memory:' AS pilot; ATTACH ':memory:' AS override;");
    for (size_t i = 0; i < source->count; i++) {
        table_layout_end(&source->channels[i].layout);
        add_statements(&script, source, i);
    }
    sql_names_add(&source->names, "traces");

    int code = sqlite3_create_module(database, "channel", &channel_module, source);
    if (code == SQLITE_OK)
        code = sqlite3_exec(database, buffer_text(&script), NULL, NULL, NULL);
    if (code == SQLITE_OK)
        code = trace_table_create(database, source->names.items[source->count], corpus);
    buffer_free(&script);
    return code;
}

void table_source_free(struct table_source *source)
{
    for (size_t i = 0; i < source->count; i++)
        table_layout_free(&source->channels[i].layout);
    free(source->channels);
    texts_free(&source->names);
}
