#include "changes.h"

#include "core/value.h"
#include "trace/cursor.h"

struct table *pool_add(struct pool *pool)
{
    return *APPEND(pool->tables, pool->count) = allocate(1, sizeof(struct table));
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        tables_free(pool->tables[i], 1);
    free(pool->tables);
    *pool = (struct pool){0};
}

/* What each input holds before anything has been set. */
static struct table *initial_tables(const struct schema *schema)
{
    struct table *tables = allocate(schema->count, sizeof *tables);
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        if (channel_is_constant_row(&schema->channels[i]))
            table_add_zeroed(&tables[i], &schema->channels[i]);
    }
    return tables;
}

static void add_values(struct changes *changes, struct change change, const struct rows *before)
{
    const struct channel *channel = change.channel;
    struct rows now = table_rows(change.rows);
    for (change.field = channel->fields; change.field < channel->fields + channel->field_count;
         change.field++) {
        for (change.index = 0; change.index < change.field->count; change.index++) {
            struct value old = value_get(channel, before, 0, change.field, change.index);
            struct value new = value_get(channel, &now, 0, change.field, change.index);
            if (!value_equal(&old, &new))
                *APPEND(changes->items, changes->count) = change;
        }
    }
}

static void add_held(struct changes *changes, struct pool *pool, struct change change,
                     const struct rows *rows, struct table *in_force)
{
    struct rows before = table_rows(in_force);
    bool by_value = channel_is_constant_row(change.channel);
    if (rows_equal(change.channel, &before, rows) || (by_value && rows->count == 0))
        return;

    struct table *copy = pool_add(pool);
    table_set(copy, change.channel, rows);
    change.rows = copy;
    if (by_value)
        add_values(changes, change, &before);
    else
        *APPEND(changes->items, changes->count) = change;
    table_set(in_force, change.channel, rows);
}

static void add_events(struct changes *changes, struct pool *pool, struct change change,
                       const struct rows *rows)
{
    for (uint32_t row = 0; row < rows->count; row++) {
        struct table *copy = pool_add(pool);
        table_add_copy(copy, change.channel, rows, row);
        change.rows = copy;
        *APPEND(changes->items, changes->count) = change;
    }
}

bool changes_read(struct changes *changes, struct pool *pool, const struct trace *trace,
                  struct error *error)
{
    const struct schema *schema = &trace->header.schema;
    struct cursor *cursor = cursor_open(trace);
    struct table *in_force = initial_tables(schema);
    *changes = (struct changes){.last_frame = trace->last_frame};

    bool good = true;
    for (uint64_t frame = 1; good && frame <= trace->last_frame; frame++) {
        for (uint32_t i = 0; good && i < schema->declared_count; i++) {
            struct change change = {.frame = frame, .channel = &schema->channels[i]};
            struct rows rows;
            if (change.channel->kind != CHANNEL_INPUT)
                continue;

            good = cursor_rows(cursor, frame, change.channel, &rows, error);
            if (good && change.channel->held)
                add_held(changes, pool, change, &rows, &in_force[i]);
            else if (good)
                add_events(changes, pool, change, &rows);
        }
        if (changes->count > MAX_CHANGES)
            good = fail(error, "its inputs change more than %d times", MAX_CHANGES);
    }

    tables_free(in_force, schema->count);
    cursor_close(cursor);
    return good;
}

struct changes changes_without(const struct changes *changes, size_t start, size_t count)
{
    struct changes copy = {allocate(changes->count - count, sizeof *copy.items), 0,
                           changes->last_frame};
    for (size_t i = 0; i < changes->count; i++) {
        if (i < start || i >= start + count)
            copy.items[copy.count++] = changes->items[i];
    }
    return copy;
}

void changes_end_at(struct changes *changes, uint64_t last_frame)
{
    changes->last_frame = last_frame;
    while (changes->count > 0 && changes->items[changes->count - 1].frame > last_frame)
        changes->count--;
}

void changes_free(struct changes *changes)
{
    free(changes->items);
    *changes = (struct changes){0};
}

void player_init(struct player *player, const struct changes *changes, const struct schema *schema)
{
    *player = (struct player){changes, schema, 0, initial_tables(schema),
                              allocate(schema->count, sizeof *player->rows)};
}

void player_free(struct player *player)
{
    tables_free(player->tables, player->schema->count);
    free(player->rows);
}

static void apply(const struct change *change, struct table *table)
{
    const struct channel *channel = change->channel;
    struct rows rows = table_rows(change->rows);
    if (change->field) {
        value_put(table, table->data.data, change->field, change->index,
                  value_get(channel, &rows, 0, change->field, change->index));
        table_tidy(table, channel);
    } else if (channel->held) {
        table_set(table, channel, &rows);
    } else if (table->count < channel->max_rows) {
        table_add_copy(table, channel, &rows, 0);
    }
}

const struct rows *player_inputs(void *context, uint64_t frame)
{
    struct player *player = context;
    for (uint32_t i = 0; i < player->schema->declared_count; i++) {
        if (!player->schema->channels[i].held)
            table_clear(&player->tables[i]);
        player->rows[i] = table_rows(&player->tables[i]);
        player->rows[i].fresh = false;
    }

    const struct changes *changes = player->changes;
    for (; player->next < changes->count && changes->items[player->next].frame <= frame;
         player->next++) {
        const struct change *change = &changes->items[player->next];
        uint32_t index = change->channel->index;
        apply(change, &player->tables[index]);
        player->rows[index] = table_rows(&player->tables[index]);
        player->rows[index].fresh = true;
    }
    return player->rows;
}
