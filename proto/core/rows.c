#include "rows.h"

const char *end_name(enum end end)
{
    static const char *const names[] = {
        [END_NONE] = "truncated", [END_STOPPED] = "stopped", [END_FINISHED] = "finished",
        [END_FAILED] = "failed",  [END_CRASHED] = "crashed", [END_HUNG] = "hung",
    };
    return names[end];
}

enum verdict end_verdict(enum end end)
{
    static const enum verdict verdicts[] = {
        [END_FAILED] = VERDICT_FAILED,
        [END_CRASHED] = VERDICT_CRASHED,
        [END_HUNG] = VERDICT_HUNG,
    };
    return verdicts[end];
}

bool rows_equal(const struct channel *channel, const struct rows *a, const struct rows *b)
{
    if (a->count != b->count || a->blob_size != b->blob_size)
        return false;
    if (a->count && memcmp(a->data, b->data, rows_size(channel, a)) != 0)
        return false;
    return !a->blob_size || memcmp(a->blob, b->blob, a->blob_size) == 0;
}

bool refuse_frame_size(const struct channel *channel, struct error *error)
{
    return fail(error, "%s takes the frame past its limit of %d MiB", channel->name,
                MAX_FRAME_BYTES >> 20);
}

bool rows_are_sound(const struct channel *channel, const struct rows *rows)
{
    uint64_t used = 0;
    for (uint32_t row = 0; channel->has_bytes && row < rows->count; row++) {
        for (uint32_t i = 0; i < channel->field_count; i++) {
            if (channel->fields[i].type != RTK_BYTES)
                continue;

            struct blob_slot slot = row_slot(&channel->fields[i], rows_at(channel, rows, row));
            if (slot.offset != (slot.size ? used : 0))
                return false;
            used += slot.size;
        }
    }
    return used == rows->blob_size;
}

void table_set(struct table *table, const struct channel *channel, const struct rows *rows)
{
    table_clear(table);
    buffer_add(&table->data, rows->data, rows_size(channel, rows));
    buffer_add(&table->blob, rows->blob, rows->blob_size);
    table->count = rows->count;
}

uint8_t *table_add_zeroed(struct table *table, const struct channel *channel)
{
    table->count++;
    return memset(buffer_extend(&table->data, channel->row_size), 0, channel->row_size);
}

uint8_t *table_add_copy(struct table *table, const struct channel *channel, const struct rows *rows,
                        uint32_t row)
{
    uint8_t *copy = buffer_extend(&table->data, channel->row_size);
    memcpy(copy, rows_at(channel, rows, row), channel->row_size);
    table->count++;

    for (uint32_t i = 0; channel->has_bytes && i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        if (field->type != RTK_BYTES)
            continue;

        struct blob_slot slot = row_slot(field, copy);
        if (slot.size)
            table_put_bytes(table, field, copy, rows->blob + slot.offset, slot.size);
    }
    return copy;
}

void table_put_bytes(struct table *table, const struct field *field, uint8_t *row, const void *data,
                     uint32_t size)
{
    /* Empty bytes are all zero, so that a zeroed row is a sound one. */
    struct blob_slot slot = {size ? (uint32_t)table->blob.size : 0, size};
    memcpy(row + field->offset, &slot, sizeof slot);
    buffer_add(&table->blob, data, size);
}

void table_tidy(struct table *table, const struct channel *channel)
{
    if (!channel->has_bytes)
        return;

    struct table tidy = {0};
    struct rows rows = table_rows(table);
    for (uint32_t row = 0; row < rows.count; row++)
        table_add_copy(&tidy, channel, &rows, row);
    table_swap(table, &tidy);
    table_free(&tidy);
}

void table_free(struct table *table)
{
    buffer_free(&table->data);
    buffer_free(&table->blob);
    table->count = 0;
}

void tables_free(struct table *tables, size_t count)
{
    for (size_t i = 0; tables && i < count; i++)
        table_free(&tables[i]);
    free(tables);
}
