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
    uint32_t key_parts;            /* how many of its first ones the table's lookups are for */
    struct cursor *cursor;
};

struct channel_table {
    sqlite3_vtab base;
    struct table_source *source;
    const struct merged_channel *merged;
    int lookup_columns[LOOKUPS];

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
    uint32_t end; /* of the rows that are wanted in this frame */

    /* What a wanted row has: so many first parts of a key, and a place unless that is negative. */
    struct key key;
    uint32_t key_parts;
    int64_t place;
};

static void reading_close(struct reading *reading)
{
    cursor_close(reading->cursor);
    free(reading->fields);
    *reading = (struct reading){0};
}

/* Another trace of the corpus may have another key. One with labels is compared as text. */
static bool is_looked_up(const struct reading *reading, const struct channel_table *table,
                         uint32_t part)
{
    const struct channel *channel = reading->channel;
    if (!channel_is_sorted(channel) || part == channel->key_count ||
        table->lookup_columns[part] == NO_COLUMN)
        return false;

    int column = table->lookup_columns[part];
    const struct field *field = &channel->fields[channel->keys[part]];
    const struct field *first = table->merged->layout.columns[column].field;
    return reading->fields[column] == field && field->labels.count == 0 &&
           (field->type == RTK_U64) == (first->type == RTK_U64);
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
    while (reading->channel && is_looked_up(reading, table, reading->key_parts))
        reading->key_parts++;
}

static void find_lookup_columns(struct channel_table *table)
{
    const struct channel *channel = table->merged->first;
    const struct table_layout *layout = &table->merged->layout;
    for (int i = 0; i < LOOKUPS; i++)
        table->lookup_columns[i] = NO_COLUMN;

    for (size_t i = 0; i < layout->count; i++) {
        if (layout->columns[i].kind == COLUMN_PLACE)
            table->lookup_columns[LOOKUP_PLACE] = (int)i;
        for (uint32_t part = 0; channel_is_sorted(channel) && part < channel->key_count; part++) {
            if (layout->columns[i].field == &channel->fields[channel->keys[part]])
                table->lookup_columns[part] = (int)i;
        }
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
    find_lookup_columns(table);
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
    return plan_choose(plan, source->corpus.count, table->lookup_columns);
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

static void narrow_to_wanted_rows(struct scan *scan)
{
    const struct reading *reading = &scan->reading;
    uint32_t parts = scan->key_parts < reading->key_parts ? scan->key_parts : reading->key_parts;
    struct row_range wanted = {0, scan->rows.count};
    if (scan->place >= 0)
        wanted = scan->place < wanted.end ? (struct row_range){scan->place, scan->place + 1}
                                          : (struct row_range){0};
    else if (parts > 0)
        wanted = rows_find_all(reading->channel, &scan->rows, &scan->key, parts);
    scan->row = wanted.first;
    scan->end = wanted.end;
}

/* Goes to the first frame with any wanted rows, from the present one on. */
static int find_rows(struct scan *scan)
{
    struct table_source *source = scan->table->source;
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

        narrow_to_wanted_rows(scan);
        if (scan->row < scan->end)
            break;
        scan->frame += scan->range.backward ? -1 : 1;
    }
    return SQLITE_OK;
}

/* The one part of a key that can equal a value. False where SQLite's conversions leave a doubt. */
static bool read_key_part(const struct field *field, sqlite3_value *value, uint64_t *part)
{
    int type = value ? sqlite3_value_type(value) : SQLITE_NULL;
    if (type == SQLITE_INTEGER) {
        *part = (uint64_t)sqlite3_value_int64(value);
        return true;
    }
    if (type != SQLITE_TEXT || field->type != RTK_U64)
        return false;

    /* That is how give_value() gives one that is too large for SQLite. */
    const char *text = (const char *)sqlite3_value_text(value);
    char *end = NULL;
    *part = text && text[0] != '-' ? strtoull(text, &end, 10) : 0;
    return *part > INT64_MAX && *end == '\0';
}

static void read_lookups(struct scan *scan, const char *operators, sqlite3_value **bounds)
{
    const struct channel *channel = scan->table->merged->first;
    uint32_t part = 0;
    while (part < channel->key_count &&
           read_key_part(&channel->fields[channel->keys[part]],
                         plan_lookup(operators, bounds, (int)part), &scan->key.parts[part]))
        part++;
    scan->key_parts = part;

    sqlite3_value *place = plan_lookup(operators, bounds, LOOKUP_PLACE);
    bool is_number = place && sqlite3_value_type(place) == SQLITE_INTEGER;
    scan->place = is_number ? sqlite3_value_int64(place) : -1;
}

static int start_scan(sqlite3_vtab_cursor *base, int flags, const char *operators, int count,
                      sqlite3_value **bounds)
{
    (void)count;
    struct scan *scan = (struct scan *)base;
    free(scan->only_trace);
    scan->only_trace = copy_text(plan_trace(operators, bounds));
    scan->range = plan_range(flags, operators, bounds, MAX_FRAME / 2);
    read_lookups(scan, operators, bounds);
    find_member(scan, 0);
    return find_rows(scan);
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct scan *scan = (struct scan *)base;
    if (++scan->row < scan->end)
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
