#include "nan.h"

#include <math.h>

#include "core/path.h"

enum {
    NAN_LAST_BYTE = 0x7f,
    NARROW_NAN_BYTE = 0xc0, /* before that */
    WIDE_NAN_BYTE = 0xf8,
};

static bool is_nan(enum rtk_type type, const uint8_t *at)
{
    float narrow = 0;
    double wide = 0;
    if (type == RTK_F32)
        memcpy(&narrow, at, sizeof narrow);
    else
        memcpy(&wide, at, sizeof wide);
    return isnan(narrow) || isnan(wide);
}

static bool find_in_row(struct buffer *path, const struct channel *channel, const struct rows *rows,
                        uint32_t row)
{
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        const uint8_t *values = rows_at(channel, rows, row) + field->offset;
        for (uint32_t index = 0; type_is_float(field->type) && index < field->count; index++) {
            if (is_nan(field->type, values + (size_t)index * field->width)) {
                path_print(path, channel, rows, row, field, index);
                return true;
            }
        }
    }
    return false;
}

/* Packed rows have one NaN of each width. Few other bytes look like the end of those. */
static bool may_hold_nan(const uint8_t *data, size_t size)
{
    const uint8_t *end = data + size;
    for (const uint8_t *at = data + 1; at < end && (at = memchr(at, NAN_LAST_BYTE, end - at));
         at++) {
        if (at[-1] == NARROW_NAN_BYTE || at[-1] == WIDE_NAN_BYTE)
            return true;
    }
    return false;
}

static bool find_in_channel(struct buffer *path, const struct channel *channel,
                            const struct rows *rows)
{
    bool is_published = channel->kind == CHANNEL_OUTPUT || channel->kind == CHANNEL_PROPOSAL;
    if (!is_published || !rows->fresh || rows->count == 0 ||
        !may_hold_nan(rows->data, rows_size(channel, rows)))
        return false;

    for (uint32_t row = 0; row < rows->count; row++) {
        if (find_in_row(path, channel, rows, row))
            return true;
    }
    return false;
}

static bool fail_on_nan(const struct schema *schema, const struct frame *frame,
                        struct outcome *outcome)
{
    struct buffer path = {0};
    bool found = false;
    for (uint32_t i = 0; !found && i < schema->count; i++)
        found = find_in_channel(&path, &schema->channels[i], &frame->channels[i]);

    if (found) {
        char *message = format_text("the game published a NaN in %s", buffer_text(&path));
        outcome_fault(outcome, VERDICT_FAILED, frame->number, message);
        free(message);
    }
    buffer_free(&path);
    return found;
}

bool watch_for_nans(void *outcome, const struct session *session, bool new_frame)
{
    return !new_frame || end_is_fault(session->end) ||
           !fail_on_nan(&session->header.schema, &session->frame, outcome);
}
