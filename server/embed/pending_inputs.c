#include "pending_inputs.h"

#include "core/value.h"

void given_open(struct given *given, struct host *host)
{
    uint32_t count = host_state(host)->schema.count;
    *given = (struct given){
        .host = host,
        .tables = allocate(count, sizeof *given->tables),
        .touched = allocate(count, sizeof *given->touched),
    };
}

void given_close(struct given *given)
{
    if (given->host)
        tables_free(given->tables, host_state(given->host)->schema.count);
    free(given->touched);
    table_free(&given->trial);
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

static bool check_call(const struct given *given, uint32_t index, const void *rows, uint32_t count,
                       struct error *error)
{
    const struct schema *schema = &host_state(given->host)->schema;
    if (index >= schema->count)
        return fail(error, "there is no channel %u: the game declares %u", index, schema->count);

    const struct channel *channel = &schema->channels[index];
    uint64_t total =
        (uint64_t)count + (channel_is_constant_row(channel) ? 0 : given->tables[index].count);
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

bool given_add(struct given *given, uint32_t index, const void *rows, uint32_t count,
               struct error *error)
{
    table_clear(&given->trial);
    if (!check_call(given, index, rows, count, error) ||
        !layout_pack(host_layout(given->host, index), rows, count, &given->trial, error))
        return false;

    const struct channel *channel = host_layout(given->host, index)->channel;
    struct rows packed = table_rows(&given->trial);
    for (uint32_t row = 0; row < count; row++) {
        if (!check_values(channel, &packed, row, error))
            return false;
    }

    /* A program polls its controller as often as it likes, and the last reading counts. */
    if (channel_is_constant_row(channel))
        table_clear(&given->tables[index]);
    for (uint32_t row = 0; row < count; row++)
        table_add_copy(&given->tables[index], channel, &packed, row);
    given->touched[index] = true;
    return true;
}

void given_hand_over(struct given *given)
{
    for (uint32_t i = 0; i < host_state(given->host)->schema.count; i++) {
        if (given->touched[i])
            host_set_rows(given->host, i, &given->tables[i]);
        table_clear(&given->tables[i]);
        given->touched[i] = false;
    }
}
