#include "block.h"

#include <assert.h>

#include "text/schema_writer.h"

struct slot {
    struct channel channel; /* a shallow copy that is not held, so a series keeps all it is given */
    size_t twin;

    /* As of the latest frame. */
    bool present;
    struct table rows;
    uint32_t left_out;

    struct buffer contents;
    struct series series;
};

void block_add_slot(struct block *block, const struct channel *channel, size_t twin)
{
    assert(block_length(block) == 0 && (twin == NO_TWIN || twin < block->slot_count));
    block->slots = reallocate(block->slots, block->slot_count + 1, sizeof *block->slots);
    struct slot *slot = &block->slots[block->slot_count++];
    *slot = (struct slot){.channel = *channel, .twin = twin};
    slot->channel.held = false;
}

void block_add_frame(struct block *block, uint64_t number)
{
    buffer_add(&block->frames, &(double){(double)number}, sizeof(double));
    block->size += sizeof(double) + block->slot_count * sizeof(uint32_t);
}

static void add_content(struct slot *slot, enum content content, uint32_t left_out)
{
    buffer_add(&slot->contents, &(uint32_t){left_out << CONTENT_BITS | content}, sizeof(uint32_t));
}

void block_repeat(struct block *block, size_t slot)
{
    add_content(&block->slots[slot], CONTENT_REPEATED, 0);
}

static bool holds(const struct slot *slot, const struct rows *rows, uint32_t left_out)
{
    if (!rows || !slot->present)
        return !rows && !slot->present;

    struct rows held = table_rows(&slot->rows);
    return slot->left_out == left_out && rows_equal(&slot->channel, &held, rows);
}

static enum content content_of(const struct block *block, const struct slot *slot,
                               const struct rows *rows, uint32_t left_out)
{
    if (!rows)
        return CONTENT_ABSENT;
    if (rows->count == 0)
        return CONTENT_EMPTY;
    if (slot->twin != NO_TWIN && holds(&block->slots[slot->twin], rows, left_out))
        return CONTENT_OF_TWIN;
    return CONTENT_STORED;
}

bool block_put(struct block *block, size_t place, const struct rows *rows, uint32_t left_out)
{
    struct slot *slot = &block->slots[place];
    if (holds(slot, rows, left_out)) {
        block_repeat(block, place);
        return false;
    }

    enum content content = content_of(block, slot, rows, left_out);
    add_content(slot, content, left_out);
    if (content == CONTENT_STORED) {
        series_add_fresh(&slot->series, &slot->channel, block_length(block) - 1, rows);
        block->size += rows_size(&slot->channel, rows) + rows->blob_size;
    }

    slot->present = rows != NULL;
    slot->left_out = left_out;
    if (rows)
        table_set(&slot->rows, &slot->channel, rows);
    return true;
}

void block_seal(struct block *block, struct buffer *out)
{
    uint32_t length = (uint32_t)block_length(block);
    buffer_add(out, &length, sizeof length);
    buffer_add(out, block->frames.data, block->frames.size);
    for (const struct slot *slot = block->slots; slot < block->slots + block->slot_count; slot++) {
        assert(slot->contents.size == length * sizeof(uint32_t));
        buffer_add(out, slot->contents.data, slot->contents.size);
    }

    for (const struct slot *slot = block->slots; slot < block->slots + block->slot_count; slot++) {
        uint32_t size = 0;
        size_t head = out->size;
        buffer_add(out, &size, sizeof size);
        if (series_length(&slot->series) > 0)
            columns_encode(out, &slot->series, &slot->channel, NULL, &block->scratch);
        size = (uint32_t)(out->size - head - sizeof size);
        memcpy(out->data + head, &size, sizeof size);
    }
    block_discard(block);
}

void block_discard(struct block *block)
{
    block->frames.size = 0;
    block->size = 0;
    for (size_t i = 0; i < block->slot_count; i++) {
        block->slots[i].contents.size = 0;
        series_clear(&block->slots[i].series);
    }
}

void block_restart(struct block *block)
{
    block_discard(block);
    for (size_t i = 0; i < block->slot_count; i++)
        block->slots[i].present = false;
}

void block_free(struct block *block)
{
    for (size_t i = 0; i < block->slot_count; i++) {
        table_free(&block->slots[i].rows);
        buffer_free(&block->slots[i].contents);
        series_free(&block->slots[i].series);
    }
    free(block->slots);
    buffer_free(&block->frames);
    columns_scratch_free(&block->scratch);
    *block = (struct block){0};
}

void write_layout(struct json_writer *json, const struct channel *channel)
{
    static const char *const kinds[] = {
        [CHANNEL_INPUT] = "input",
        [CHANNEL_OUTPUT] = "output",
        [CHANNEL_PROPOSAL] = "proposal",
        [CHANNEL_OVERRIDE] = "override",
    };
    write_text(json, "name", channel->name);
    write_text(json, "kind", kinds[channel->kind]);
    write_channel(json, channel);
    write_array(json, "widths");
    for (uint32_t i = 0; i < channel->field_count; i++)
        write_natural(json, NULL, channel->fields[i].width);
    write_end(json);
}
