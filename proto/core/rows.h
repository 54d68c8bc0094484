/* The packed rows of one channel in one frame. Equal values are equal bytes: NaNs are one NaN,
 * texts are zero-filled, and the data of bytes fields lies in the blob in the order of the rows. */
#ifndef CORE_ROWS_H
#define CORE_ROWS_H

#include "buffer.h"
#include "schema.h"

/* A view. It owns nothing. */
struct rows {
    const uint8_t *data;
    const uint8_t *blob;
    uint32_t count;
    uint32_t blob_size;
    bool fresh; /* made in this frame, not held over from an earlier one; of an empty channel
                   that is not held, false */
};

/* Every channel of a schema, by index. */
struct frame {
    uint64_t number;
    const struct rows *channels;
};

/* Why a session ended. */
enum end {
    END_NONE, /* it has not, or its trace was cut */
    END_STOPPED,
    END_FINISHED,
    END_FAILED, /* from here on, the last frame has its inputs but was never completed */
    END_CRASHED,
    END_HUNG,
};

const char *end_name(enum end end);
enum verdict end_verdict(enum end end);

static inline bool end_is_fault(enum end end)
{
    return end >= END_FAILED;
}

static inline const uint8_t *rows_at(const struct channel *channel, const struct rows *rows,
                                     uint32_t row)
{
    return rows->data + (size_t)row * channel->row_size;
}

static inline size_t rows_size(const struct channel *channel, const struct rows *rows)
{
    return (size_t)rows->count * channel->row_size;
}

bool rows_equal(const struct channel *channel, const struct rows *a, const struct rows *b);

/* Says that rows of this channel would take a frame past MAX_FRAME_BYTES. Always false. */
bool refuse_frame_size(const struct channel *channel, struct error *error);

/* For rows from a worker or a file: whether every bytes field lies within the blob. */
bool rows_are_sound(const struct channel *channel, const struct rows *rows);

static inline struct blob_slot row_slot(const struct field *field, const uint8_t *row)
{
    struct blob_slot slot;
    memcpy(&slot, row + field->offset, sizeof slot);
    return slot;
}

/* Rows that own their memory. Zeroed is empty. */
struct table {
    struct buffer data;
    struct buffer blob;
    uint32_t count;
};

static inline struct rows table_rows(const struct table *table)
{
    return (struct rows){table->data.data, table->blob.data, table->count,
                         (uint32_t)table->blob.size, table->count > 0};
}

static inline size_t table_size(const struct table *table)
{
    return table->data.size + table->blob.size;
}

static inline void table_clear(struct table *table)
{
    table->data.size = 0;
    table->blob.size = 0;
    table->count = 0;
}

static inline void table_swap(struct table *a, struct table *b)
{
    struct table held = *a;
    *a = *b;
    *b = held;
}

void table_set(struct table *table, const struct channel *channel, const struct rows *rows);

/* Both return the new row, which stays in place until the next is added. */
uint8_t *table_add_zeroed(struct table *table, const struct channel *channel);
uint8_t *table_add_copy(struct table *table, const struct channel *channel, const struct rows *rows,
                        uint32_t row);

/* Sets a bytes field of one of the table's rows. */
void table_put_bytes(struct table *table, const struct field *field, uint8_t *row, const void *data,
                     uint32_t size);

/* Restores the blob's order, after bytes fields were set in any other. */
void table_tidy(struct table *table, const struct channel *channel);

void table_free(struct table *table);

/* Frees an array of tables, and the array. */
void tables_free(struct table *tables, size_t count);

#endif
