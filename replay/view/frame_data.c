#include "frame_data.h"

#include <limits.h>

/* The entry of one frame, while it is made. */
struct entry {
    struct frame_data *frame_data;
    uint32_t *slots;
    uint32_t *earlier; /* those of the entry before; all NO_TABLE if there is none */
    bool follows;      /* that one is of the frame before */
};

struct table_parts {
    struct table_head head;
    const uint8_t *data;
    size_t size;
    const uint8_t *blob;
    size_t blob_size;
};

struct marks {
    const struct channel *channel;
    uint32_t recorded_count;
    uint32_t actual_count;
    size_t bits_in_row;
    size_t *field_bits; /* where each field begins in those */
    uint8_t *bits;
};

static size_t first_slot(const struct runs *runs, size_t run)
{
    size_t slot = 0;
    for (size_t i = 0; i < run; i++)
        slot += runs->items[i].schema->count;
    return slot;
}

static size_t parts_size(const struct table_parts *parts)
{
    return sizeof parts->head + parts->size + parts->blob_size;
}

static bool is_stored_at(const struct frame_data *frame_data, uint32_t offset,
                         const struct table_parts *parts)
{
    if (offset == NO_TABLE || parts_size(parts) > frame_data->tables.size - offset)
        return false;

    const uint8_t *head = frame_data->tables.data + offset;
    const uint8_t *data = head + sizeof parts->head;
    return memcmp(head, &parts->head, sizeof parts->head) == 0 &&
           (!parts->size || memcmp(data, parts->data, parts->size) == 0) &&
           (!parts->blob_size || memcmp(data + parts->size, parts->blob, parts->blob_size) == 0);
}

/* `twin` is another table that it may well repeat. */
static void store(struct entry *entry, size_t slot, const struct table_parts *parts, uint32_t twin)
{
    struct frame_data *frame_data = entry->frame_data;
    if (is_stored_at(frame_data, entry->earlier[slot], parts)) {
        entry->slots[slot] = entry->earlier[slot];
    } else if (is_stored_at(frame_data, twin, parts)) {
        entry->slots[slot] = twin;
    } else {
        entry->slots[slot] = (uint32_t)frame_data->tables.size;
        buffer_add(&frame_data->tables, &parts->head, sizeof parts->head);
        buffer_add(&frame_data->tables, parts->data, parts->size);
        buffer_add(&frame_data->tables, parts->blob, parts->blob_size);
    }
}

static size_t row_blob_size(const struct channel *channel, const uint8_t *row)
{
    size_t size = 0;
    for (uint32_t i = 0; channel->has_bytes && i < channel->field_count; i++) {
        if (channel->fields[i].type == RTK_BYTES)
            size += row_slot(&channel->fields[i], row).size;
    }
    return size;
}

static struct table_parts rows_within(const struct channel *channel, const struct rows *rows,
                                      size_t limit)
{
    struct table_parts parts = {{rows->count, rows->count},
                                rows->data,
                                rows_size(channel, rows),
                                rows->blob,
                                rows->blob_size};
    while (parts.head.count > 0 && parts.size + parts.blob_size > limit) {
        parts.head.count--;
        parts.size -= channel->row_size;
        size_t lost = row_blob_size(channel, rows_at(channel, rows, parts.head.count));
        parts.blob_size -= lost < parts.blob_size ? lost : parts.blob_size;
    }
    return parts;
}

static uint32_t recorded_twin(const struct entry *entry, const struct runs *runs,
                              const struct channel *channel)
{
    const struct channel *twin = schema_channel(runs->items[RECORDED].schema, channel->name);
    return twin ? entry->slots[twin->index] : NO_TABLE;
}

static void store_run(struct entry *entry, const struct runs *runs, size_t which)
{
    const struct run *run = &runs->items[which];
    size_t slot = first_slot(runs, which);
    for (uint32_t i = 0; i < run->schema->count; i++, slot++) {
        const struct channel *channel = &run->schema->channels[i];
        const struct rows *rows = run_rows(run, channel);
        if (!rows)
            continue;
        if (channel->held && !rows->fresh && entry->follows) {
            entry->slots[slot] = entry->earlier[slot];
            continue;
        }

        struct table_parts parts = rows_within(channel, rows, entry->frame_data->table_limit);
        store(entry, slot, &parts, recorded_twin(entry, runs, channel));
    }
}

static void mark(void *listener, struct mismatch mismatch)
{
    struct marks *marks = listener;
    size_t bit;
    if (mismatch.recorded_row < marks->recorded_count) {
        bit = mismatch.recorded_row * marks->bits_in_row;
        if (mismatch.field)
            bit += marks->field_bits[mismatch.field - marks->channel->fields] + mismatch.index;
    } else if (!mismatch.field && mismatch.actual_row < marks->actual_count) {
        bit = marks->recorded_count * marks->bits_in_row + mismatch.actual_row;
    } else {
        return; /* its row was cut */
    }
    marks->bits[bit / CHAR_BIT] |= 1u << bit % CHAR_BIT;
}

static uint32_t stored_count(const struct entry *entry, size_t slot)
{
    struct table_head head;
    memcpy(&head, entry->frame_data->tables.data + entry->slots[slot], sizeof head);
    return head.count;
}

static void find_marks(struct entry *entry, const struct runs *runs, struct pair *pair,
                       size_t actual_slot, size_t slot)
{
    const struct channel *channel = pair->recorded;
    struct marks marks = {
        .channel = channel,
        .recorded_count = stored_count(entry, channel->index),
        .actual_count = stored_count(entry, actual_slot),
        .bits_in_row = 1,
        .field_bits = allocate(channel->field_count, sizeof *marks.field_bits),
    };
    for (uint32_t i = 0; i < channel->field_count; i++) {
        marks.field_bits[i] = marks.bits_in_row;
        marks.bits_in_row += channel->fields[i].count;
    }
    size_t size = (marks.recorded_count * marks.bits_in_row + marks.actual_count) / CHAR_BIT + 1;
    marks.bits = allocate(size, 1);

    if (runs_differ(runs, pair, (struct mismatch_listener){mark, &marks})) {
        struct table_head head = {marks.recorded_count, marks.recorded_count};
        store(entry, slot, &(struct table_parts){head, marks.bits, size, NULL, 0}, NO_TABLE);
    }

    free(marks.bits);
    free(marks.field_bits);
}

static void store_marks(struct entry *entry, const struct runs *runs)
{
    for (uint32_t i = 0; i < runs->differ.recorded.count; i++) {
        struct pair *pair = &runs->differ.pairs[i];
        size_t actual = first_slot(runs, ACTUAL) + (pair->actual ? pair->actual->index : 0);
        size_t slot = first_slot(runs, MOST_RUNS) + i;
        if (!pair->actual || entry->slots[i] == NO_TABLE || entry->slots[actual] == NO_TABLE)
            continue;

        if (entry->slots[i] == entry->earlier[i] && entry->slots[actual] == entry->earlier[actual])
            entry->slots[slot] = entry->earlier[slot];
        else
            find_marks(entry, runs, pair, actual, slot);
    }
}

static void recall_earlier(struct entry *entry, size_t slots_size, double frame)
{
    const struct buffer *index = &entry->frame_data->index;
    if (index->size == 0)
        return;

    double earlier_frame;
    const uint8_t *slots = index->data + index->size - slots_size;
    memcpy(&earlier_frame, slots - sizeof earlier_frame, sizeof earlier_frame);
    memcpy(entry->earlier, slots, slots_size);
    entry->follows = earlier_frame + 1 == frame;
}

bool frame_data_add(struct frame_data *frame_data, struct runs *runs, uint64_t frame, size_t limit)
{
    struct error error;
    if (!runs_read(runs, frame, &error))
        return false;

    size_t count = first_slot(runs, runs->count) + runs->differ.recorded.count;
    size_t slots_size = count * sizeof(uint32_t);
    uint32_t *slots = allocate(2 * count, sizeof *slots);
    for (size_t i = 0; i < 2 * count; i++)
        slots[i] = NO_TABLE;

    struct frame_data_position before = frame_data_tell(frame_data);
    struct entry entry = {frame_data, slots, slots + count, false};
    double number = (double)frame;
    recall_earlier(&entry, slots_size, number);
    for (size_t i = 0; i < runs->count; i++)
        store_run(&entry, runs, i);
    store_marks(&entry, runs);

    buffer_add(&frame_data->index, &number, sizeof number);
    buffer_add(&frame_data->index, slots, slots_size);
    free(slots);

    if (frame_data_size(frame_data) <= limit)
        return true;
    frame_data_rewind(frame_data, before);
    return false;
}

struct frame_data_position frame_data_tell(const struct frame_data *frame_data)
{
    return (struct frame_data_position){frame_data->index.size, frame_data->tables.size};
}

void frame_data_rewind(struct frame_data *frame_data, struct frame_data_position position)
{
    frame_data->index.size = position.index;
    frame_data->tables.size = position.tables;
}

void frame_data_free(struct frame_data *frame_data)
{
    buffer_free(&frame_data->index);
    buffer_free(&frame_data->tables);
}
