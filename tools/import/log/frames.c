#include "frames.h"

#include <inttypes.h>

#include "core/key.h"
#include "core/path.h"
#include "names.h"
#include "session/parse_value.h"

struct gathered {
    struct table table;
    bool fresh;     /* the log has given it rows, or none, since it was last written */
    uint64_t frame; /* in which it last did */
};

struct framer {
    struct writer *writer;
    const struct schema *schema;
    struct log_end end;
    uint64_t frame; /* that is being gathered */
    size_t bytes;   /* in it */
    struct gathered *channels;
    struct rows *rows;

    struct table sorted;
    struct buffer order;
    struct buffer hex;
    struct buffer given; /* for each byte of the row at hand, whether a value begins there */
};

/* Puts an output's rows in the order of their keys, as a game's host does. */
static bool settle(struct framer *framer, const struct channel *channel, struct error *error)
{
    struct table *table = &framer->channels[channel->index].table;
    table_tidy(table, channel);
    struct rows rows = table_rows(table);
    if (!channel_is_sorted(channel) || rows_are_ascending(channel, &rows))
        return true;

    rows_sort(channel, &rows, &framer->sorted, &framer->order);
    table_swap(table, &framer->sorted);
    rows = table_rows(table);
    for (uint32_t row = 1; row < rows.count; row++) {
        if (row_order(channel, rows_at(channel, &rows, row - 1), rows_at(channel, &rows, row)) != 0)
            continue;

        struct buffer path = {0};
        path_print(&path, channel, &rows, row, NULL, NO_INDEX);
        error_set(error, VERDICT_ERROR, "frame %" PRIu64 ", which ends here, has %s twice",
                  framer->frame, buffer_text(&path));
        buffer_free(&path);
        return false;
    }
    return true;
}

static bool take_rows(struct framer *framer, const struct channel *channel, struct error *error)
{
    struct gathered *gathered = &framer->channels[channel->index];
    struct rows *rows = &framer->rows[channel->index];

    /* Frame 0 has no inputs. As in a script, those given for it count for frame 1. */
    if (framer->frame == 0 && channel->kind != CHANNEL_OUTPUT)
        return true;

    if (!gathered->fresh && !channel->held)
        table_clear(&gathered->table);
    if (channel_is_constant_row(channel) && gathered->table.count == 0) {
        table_add_zeroed(&gathered->table, channel);
        gathered->fresh = true;
    }
    if (gathered->fresh && !settle(framer, channel, error))
        return false;

    *rows = table_rows(&gathered->table);
    rows->fresh = gathered->fresh;
    gathered->fresh = false;
    return true;
}

static bool write_frames_before(struct framer *framer, uint64_t next, struct error *error)
{
    for (; framer->frame < next; framer->frame++) {
        for (uint32_t i = 0; i < framer->schema->count; i++) {
            if (!take_rows(framer, &framer->schema->channels[i], error))
                return false;
        }

        struct frame frame = {framer->frame, framer->rows};
        bool unfinished = frame.number == framer->end.frame && end_is_fault(framer->end.end);
        if (!(unfinished ? writer_add_unfinished_frame : writer_add_frame)(framer->writer, &frame,
                                                                           error))
            return false;
        framer->bytes = 0;
    }
    return true;
}

/* An input must be one that the game takes. An output need only fit its type. */
static bool admit(const struct channel *channel, const struct field *field, struct value *value,
                  struct error *error)
{
    bool is_zero = value_is_number(value) && value_number(value) == 0;
    return (channel->kind == CHANNEL_INPUT && !is_zero ? value_admit : value_fit)(field, value,
                                                                                  error);
}

static bool put_cell(struct framer *framer, const struct channel *channel, uint8_t *packed,
                     const struct log_row *row, const struct log_cell *cell, struct error *error)
{
    char name[MAX_NAME_LENGTH + 1];
    const struct field *field = field_like(channel, cell->field);
    if (!field)
        field = channel_require(channel, plain_name(name, cell->field), error);
    if (!field)
        return false;
    if (cell->index >= field->count)
        return fail(error, "%s.%s has %u value%s, and this line has more", channel->name,
                    field->name, field->count, field->count == 1 ? "" : "s");

    if (framer->given.data[field->offset + cell->index * field->width]++)
        return fail(error, "%s.%s is given twice", channel->name, field->name);

    struct value value;
    if (!parse_value(&value, field, cell->text, row->notation, &framer->hex, error) ||
        !admit(channel, field, &value, error))
        return fail_in(error, "%s", channel->name);

    value_put(&framer->channels[channel->index].table, packed, field, cell->index, value);
    framer->bytes += field->type == RTK_BYTES ? value.size : 0;
    return true;
}

static bool add_row(struct framer *framer, const struct channel *channel, const struct log_row *row,
                    struct error *error)
{
    struct table *table = &framer->channels[channel->index].table;
    if (table->count == channel->max_rows)
        return fail(error, "%s has more than its %u row%s in frame %" PRIu64, channel->name,
                    channel->max_rows, channel->max_rows == 1 ? "" : "s", row->frame);

    uint8_t *packed = table_add_zeroed(table, channel);
    framer->given.size = 0;
    memset(buffer_extend(&framer->given, channel->row_size), 0, channel->row_size);
    for (size_t i = 0; i < row->cell_count; i++) {
        if (!put_cell(framer, channel, packed, row, &row->cells[i], error))
            return false;
    }
    framer->bytes += channel->row_size;
    return framer->bytes <= MAX_FRAME_BYTES || refuse_frame_size(channel, error);
}

static bool visit(void *context, const struct log_row *row, struct error *error)
{
    struct framer *framer = context;
    char name[MAX_NAME_LENGTH + 1];
    const struct channel *channel = channel_like(framer->schema, row->channel);
    if (!channel)
        channel = schema_require(framer->schema, plain_name(name, row->channel), error);
    if (!channel || !write_frames_before(framer, row->frame, error))
        return false;

    struct gathered *gathered = &framer->channels[channel->index];
    if (!gathered->fresh || (channel->held && gathered->frame != row->frame))
        table_clear(&gathered->table);
    gathered->fresh = true;
    gathered->frame = row->frame;

    /* In CSV, a held channel that has emptied is a line without values. */
    bool is_csv = row->notation != NULL;
    bool none = row->empty || (is_csv && channel->held && row->cell_count == 0);
    return none || add_row(framer, channel, row, error);
}

bool frames_from_log(struct writer *writer, const struct schema *schema,
                     const struct log_source *source, struct log_end end, struct error *error)
{
    struct framer framer = {
        .writer = writer,
        .schema = schema,
        .end = end,
        .channels = allocate(schema->count, sizeof *framer.channels),
        .rows = allocate(schema->count, sizeof *framer.rows),
    };
    bool good = log_read(source, visit, &framer, NULL, error) &&
                (write_frames_before(&framer, end.frame + 1, error) ||
                 fail_in(error, "%s, at its end", source->name)) &&
                writer_end(writer, end.end, end.message, error);

    for (uint32_t i = 0; i < schema->count; i++)
        table_free(&framer.channels[i].table);
    free(framer.channels);
    free(framer.rows);
    table_free(&framer.sorted);
    buffer_free(&framer.order);
    buffer_free(&framer.hex);
    buffer_free(&framer.given);
    return good;
}
