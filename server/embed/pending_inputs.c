#include "pending_inputs.h"

#include "core/value.h"

void pending_inputs_open(struct pending_inputs *pending, struct host *host)
{
    uint32_t count = host_state(host)->schema.count;
    *pending = (struct pending_inputs){
        .host = host,
        .tables = allocate(count, sizeof *pending->tables),
        .touched = allocate(count, sizeof *pending->touched),
    };
}

void pending_inputs_close(struct pending_inputs *pending)
{
    if (pending->host)
        tables_free(pending->tables, host_state(pending->host)->schema.count);
    free(pending->touched);
    table_free(&pending->trial);
}

/* Zero is what an input reads as until it is set, so it is legal whatever the range. */
static bool check_values(const struct channel *channel, const struct rows *rows, uint32_t row,
                         struct error *error)
{
    for (const struct field *field = channel->fields;
         field < channel->fields + channel->field_count; field++) {
        for (uint32_t index = 0; index < field->count; index++) {
            struct value value = value_get(channel, rows, row, field, index);
            value.label = NULL;
            if (value_is_number(&value) && value_number(&value) != 0 &&
                !value_admit(field, &value, error))
                return fail_in(error, "%s", channel->name);
        }
    }
    return true;
}

static bool check_call(const struct pending_inputs *pending, uint32_t index, const void *rows,
                       uint32_t count, struct error *error)
{
    const struct schema *schema = &host_state(pending->host)->schema;
    if (index >= schema->count)
        return fail(error, "there is no channel %u: the game declares %u", index, schema->count);

    const struct channel *channel = &schema->channels[index];
    uint64_t total =
        (uint64_t)count + (channel_is_constant_row(channel) ? 0 : pending->tables[index].count);
    if (channel->kind != CHANNEL_INPUT)
        return fail(error, "%s is no input channel", channel->name);
    if (count && !rows)
        return fail(error, "%s was given a count but no rows", channel->name);
    if (total > channel->max_rows)
        return fail(error, "too many rows in %s: %llu, but its max_rows is %u", channel->name,
                    (unsigned long long)total, channel->max_rows);
    if (total * channel->row_size > MAX_FRAME_BYTES)
        return refuse_frame_size(channel, error);
    return true;
}

bool pending_inputs_add(struct pending_inputs *pending, uint32_t index, const void *rows,
                        uint32_t count, struct error *error)
{
    table_clear(&pending->trial);
    if (!check_call(pending, index, rows, count, error) ||
        !layout_pack(host_layout(pending->host, index), rows, count, &pending->trial, error))
        return false;

    const struct channel *channel = host_layout(pending->host, index)->channel;
    struct rows packed = table_rows(&pending->trial);
    for (uint32_t row = 0; row < count; row++) {
        if (!check_values(channel, &packed, row, error))
            return false;
    }

    /* A program polls its controller as often as it likes, and the last reading counts. */
    if (channel_is_constant_row(channel))
        table_clear(&pending->tables[index]);
    for (uint32_t row = 0; row < count; row++)
        table_add_copy(&pending->tables[index], channel, &packed, row);
    pending->touched[index] = true;
    return true;
}

void pending_inputs_hand_over(struct pending_inputs *pending)
{
    for (uint32_t i = 0; i < host_state(pending->host)->schema.count; i++) {
        if (pending->touched[i])
            host_set_rows(pending->host, i, &pending->tables[i]);
        table_clear(&pending->tables[i]);
        pending->touched[i] = false;
    }
}
