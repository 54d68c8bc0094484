/* Moves rows between a game's own structs and packed rows. Only declared fields count. */
#ifndef HOST_LAYOUT_H
#define HOST_LAYOUT_H

#include "core/rows.h"
#include "nan_scan.h"

/* Bytes that are contiguous both in the game's struct and in the packed row. */
struct stretch {
    uint32_t native_offset;
    uint32_t packed_offset;
    uint32_t size;
    const struct field *field; /* the first in it */
};

/* Of a fixed number of bytes. */
struct move {
    uint32_t native_offset;
    uint32_t packed_offset;
};

struct layout {
    const struct channel *channel;
    uint32_t native_size;
    struct stretch *copies;
    size_t copy_count;
    bool is_packed; /* the game's rows need no more than one copy */

    /* The same copies, as is quicker for a single row. */
    struct move *moves;
    size_t move_count;
    struct stretch *exact_copies;
    size_t exact_count;

    struct stretch *repairs; /* values that have more than one form: NaNs, bools, texts, bytes */
    size_t repair_count;
    bool always_repair; /* it has texts or bytes, which the NaN scan cannot judge */
    struct nan_scan nan_scan;
};

/* The channel was built from the declaration, and must outlive the layout. */
void layout_init(struct layout *layout, const struct channel *channel, const rtk_channel *declared);
void layout_free(struct layout *layout);

/* Adds rows to a table. It fails, and adds none, if a bytes field is too long. */
bool layout_pack(const struct layout *layout, const void *native, uint32_t count,
                 struct table *table, struct error *error);

/* The same in two steps, for a layout without `always_repair`. Rows may be added many times, and
 * are then looked through once. */
void layout_add(const struct layout *layout, const void *native, uint32_t count,
                struct table *table);
void layout_repair(const struct layout *layout, struct table *table);

/* Replaces what is in `native`. Padding is zero, and bytes fields point into the rows' blob. */
void layout_unpack(const struct layout *layout, const struct rows *rows, struct buffer *native);

#endif
