#include "frame_data.h"

#include <assert.h>
#include <limits.h>
#include <zlib.h>

#include "base64.h"

enum {
    BLOCK_FRAMES = 256,
    BLOCK_BYTES = 4 << 20,
    DECODED_TO_ROOM = 12,  /* the browser may hold this many bytes for each in the file */
    FRAME_OVERHEAD = 512,  /* what it spends on a frame, beside the rows */
    WORST_GROWTH = 5,      /* of a lone frame: its columns' heads, its marks, and base64 */
    SLOT_OVERHEAD = 64,    /* in a lone frame */
    BLOCK_PUNCTUATION = 2, /* two quotes and a comma, less the NUL */
};

static struct field mark_byte = {.type = RTK_U8, .count = 1, .width = 1};
static const struct channel mark_channel = {
    .kind = CHANNEL_OUTPUT,
    .max_rows = UINT32_MAX,
    .fields = &mark_byte,
    .field_count = 1,
    .row_size = 1,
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

void frame_data_open(struct frame_data *frame_data, struct runs *runs)
{
    *frame_data = (struct frame_data){.runs = runs};
    for (size_t run = 0; run < runs->count; run++) {
        const struct schema *schema = runs->items[run].schema;
        for (const struct channel *channel = schema->channels;
             channel < schema->channels + schema->count; channel++) {
            const struct channel *twin =
                run == ACTUAL ? schema_channel(runs->items[RECORDED].schema, channel->name) : NULL;
            bool is_alike = twin && twin->row_size == channel->row_size;
            block_add_slot(&frame_data->block, channel, is_alike ? twin->index : NO_TWIN);
        }
    }
    for (uint32_t i = 0; i < runs->differ.recorded.count; i++)
        block_add_slot(&frame_data->block, &mark_channel, NO_TWIN);
}

void frame_data_close(struct frame_data *frame_data)
{
    block_free(&frame_data->block);
    buffer_free(&frame_data->text);
}

static uint32_t row_blob_size(const struct channel *channel, const uint8_t *row)
{
    uint32_t size = 0;
    for (uint32_t i = 0; channel->has_bytes && i < channel->field_count; i++) {
        if (channel->fields[i].type == RTK_BYTES)
            size += row_slot(&channel->fields[i], row).size;
    }
    return size;
}

static struct rows rows_within(const struct channel *channel, const struct rows *all, size_t limit)
{
    struct rows rows = *all;
    while (rows.count > 0 && rows_size(channel, &rows) + rows.blob_size > limit) {
        rows.count--;
        uint32_t lost = row_blob_size(channel, rows_at(channel, all, rows.count));
        rows.blob_size -= lost < rows.blob_size ? lost : rows.blob_size;
    }
    return rows;
}

/* Notes for each slot whether it has changed. */
static void put_run(struct frame_data *frame_data, size_t which, bool follows, bool *changed)
{
    const struct run *run = &frame_data->runs->items[which];
    size_t slot = first_slot(frame_data->runs, which);
    for (uint32_t i = 0; i < run->schema->count; i++, slot++) {
        const struct channel *channel = &run->schema->channels[i];
        const struct rows *all = run_rows(run, channel);
        if (!all) {
            changed[slot] = block_put(&frame_data->block, slot, NULL, 0);
        } else if (channel->held && !all->fresh && follows) {
            block_repeat(&frame_data->block, slot);
        } else {
            struct rows rows = rows_within(channel, all, frame_data->table_limit);
            changed[slot] = block_put(&frame_data->block, slot, &rows, all->count - rows.count);
        }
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

static uint32_t kept_count(const struct frame_data *frame_data, size_t run,
                           const struct channel *channel)
{
    const struct rows *rows = run_rows(&frame_data->runs->items[run], channel);
    return rows ? rows_within(channel, rows, frame_data->table_limit).count : 0;
}

static void put_marks(struct frame_data *frame_data, struct pair *pair, size_t slot)
{
    const struct channel *channel = pair->recorded;
    struct marks marks = {
        .channel = channel,
        .recorded_count = kept_count(frame_data, RECORDED, channel),
        .actual_count = kept_count(frame_data, ACTUAL, pair->actual),
        .bits_in_row = 1,
        .field_bits = allocate(channel->field_count, sizeof *marks.field_bits),
    };
    for (uint32_t i = 0; i < channel->field_count; i++) {
        marks.field_bits[i] = marks.bits_in_row;
        marks.bits_in_row += channel->fields[i].count;
    }
    size_t size = (marks.recorded_count * marks.bits_in_row + marks.actual_count) / CHAR_BIT + 1;
    marks.bits = allocate(size, 1);

    struct rows rows = {.data = marks.bits, .count = (uint32_t)size};
    bool differs = runs_differ(frame_data->runs, pair, (struct mismatch_listener){mark, &marks});
    block_put(&frame_data->block, slot, differs ? &rows : NULL, 0);

    free(marks.bits);
    free(marks.field_bits);
}

/* Puts the frame last read into the block. */
static void put_frame(struct frame_data *frame_data, uint64_t frame, bool follows)
{
    const struct runs *runs = frame_data->runs;
    bool *changed = allocate(frame_data->block.slot_count, sizeof *changed);
    block_add_frame(&frame_data->block, frame);
    for (size_t i = 0; i < runs->count; i++)
        put_run(frame_data, i, follows, changed);

    for (uint32_t i = 0; i < runs->differ.recorded.count; i++) {
        struct pair *pair = &runs->differ.pairs[i];
        size_t slot = first_slot(runs, MOST_RUNS) + i;
        if (pair->actual && (changed[i] || changed[first_slot(runs, ACTUAL) + pair->actual->index]))
            put_marks(frame_data, pair, slot);
        else
            block_repeat(&frame_data->block, slot);
    }
    free(changed);
}

static void seal(struct frame_data *frame_data)
{
    struct block *block = &frame_data->block;
    if (block_length(block) == 0)
        return;

    struct frame_data_position *position = &frame_data->position;
    struct buffer plain = {0};
    position->decoded_size += block->size + block_length(block) * FRAME_OVERHEAD;
    block_seal(block, &plain);

    uLongf size = compressBound(plain.size);
    uint8_t *packed = allocate(size, 1);
    int status = compress(packed, &size, plain.data, plain.size);
    assert(status == Z_OK);
    base64_add(&frame_data->text, packed, size);
    buffer_add_char(&frame_data->text, '\0');
    position->text_size = frame_data->text.size;
    position->block_count++;
    free(packed);
    buffer_free(&plain);
}

size_t frame_data_room(struct frame_data_position position)
{
    size_t in_file = position.text_size + position.block_count * BLOCK_PUNCTUATION;
    size_t in_memory = position.decoded_size / DECODED_TO_ROOM;
    return in_file > in_memory ? in_file : in_memory;
}

/* The most room that the open block can take, with the frame last read in it. */
static size_t worst_room(const struct frame_data *frame_data, bool follows)
{
    const struct runs *runs = frame_data->runs;
    size_t size = frame_data->block.slot_count * SLOT_OVERHEAD;
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
        for (uint32_t i = 0; i < run->schema->count; i++) {
            const struct rows *rows = run_rows(run, &run->schema->channels[i]);
            if (rows && (rows->fresh || !follows))
                size += rows_size(&run->schema->channels[i], rows) + rows->blob_size;
        }
    }
    size_t open = frame_data->block.size + block_length(&frame_data->block) * FRAME_OVERHEAD;
    return base64_length(open) + size * WORST_GROWTH;
}

bool frame_data_add(struct frame_data *frame_data, uint64_t frame, size_t limit)
{
    struct frame_data_position *position = &frame_data->position;
    struct error error;
    if (!runs_read(frame_data->runs, frame, &error))
        return false;

    /* A size is known only once a block is sealed. So near the limit, blocks get shorter, until a
     * frame that may not fit is tried in a block of its own. */
    bool follows = position->frame_count > 0 && position->last_frame + 1 == frame;
    if (block_length(&frame_data->block) == BLOCK_FRAMES || frame_data->block.size > BLOCK_BYTES ||
        frame_data_room(*position) + worst_room(frame_data, follows) > limit)
        seal(frame_data);
    bool is_sure = frame_data_room(*position) + worst_room(frame_data, follows) <= limit;

    struct frame_data_position before = *position;
    put_frame(frame_data, frame, follows);
    position->frame_count++;
    position->last_frame = frame;
    if (is_sure || frame_data_room(frame_data_tell(frame_data)) <= limit)
        return true;

    frame_data_rewind(frame_data, before);
    return false;
}

struct frame_data_position frame_data_tell(struct frame_data *frame_data)
{
    seal(frame_data);
    return frame_data->position;
}

void frame_data_rewind(struct frame_data *frame_data, struct frame_data_position position)
{
    frame_data->position = position;
    frame_data->text.size = position.text_size;
    block_restart(&frame_data->block);

    /* The next frame may repeat the last that stays, so the block has to know it. */
    struct error error;
    if (position.frame_count > 0 && runs_read(frame_data->runs, position.last_frame, &error))
        put_frame(frame_data, position.last_frame, false);
    block_discard(&frame_data->block);
}

void write_frame_data(struct json_writer *json, const char *key, struct frame_data *frame_data)
{
    seal(frame_data);
    const char *text = (const char *)frame_data->text.data;
    write_array(json, key);
    for (size_t at = 0; at < frame_data->text.size; at += strlen(text + at) + 1)
        write_text(json, NULL, text + at);
    write_end(json);
}
