#include "forecast.h"

#include <inttypes.h>

static struct shape shape_of(const struct channel *channel)
{
    struct shape shape = {
        channel_role(channel, RTK_POSITION),
        channel_role(channel, RTK_BOX_MIN),
        channel_role(channel, RTK_BOX_MAX),
    };
    if (!shape.low || !shape.high || shape.low->count != shape.high->count)
        shape.low = shape.high = NULL;
    return shape;
}

static bool fits(const struct field *predicted, const struct field *actual)
{
    return predicted && actual && predicted->count == actual->count;
}

/* Leaves only the fields that have something to be compared with. */
static bool match_shapes(struct forecast *forecast, struct error *error)
{
    struct shape *predicted = &forecast->predicted;
    struct shape *actual = &forecast->actual;
    if (!actual->low)
        actual->low = actual->high = actual->position;

    bool has_position = fits(predicted->position, actual->position);
    bool has_box = fits(predicted->low, actual->low);
    if ((predicted->position && !has_position) || (predicted->low && !has_box))
        return fail(error, "%s has no position or hull of the same length as those in %s",
                    forecast->subject->name, forecast->channel->name);
    if (!has_position && !has_box)
        return fail(error, "%s has neither a position nor a box to judge", forecast->channel->name);
    return true;
}

bool forecast_init(struct forecast *forecast, const struct schema *schema,
                   const struct channel *channel, const struct rules *rules, struct error *error)
{
    const struct channel *subject = schema_channel(schema, channel->forecasts);
    *forecast = (struct forecast){
        .channel = channel,
        .subject = subject,
        .predicted = shape_of(channel),
        .actual = shape_of(subject),
        .ahead = channel_role(channel, RTK_AHEAD),
        .exact = channel_role(channel, RTK_EXACT),
        .waiting = allocate(1, sizeof(struct table)),
        .ring_size = 1,
        .result = {.channel = copy_text(channel->name), .subject = copy_text(subject->name)},
    };
    selection_init(&forecast->selection, rules, channel);
    selection_init(&forecast->subject_selection, rules, subject);
    if (!match_shapes(forecast, error))
        return false;

    forecast->result.unit = copy_text(forecast->actual.low->unit);
    forecast->result.box_axes = forecast->predicted.low ? forecast->predicted.low->count : 0;

    /* A subject without a key is found by its place, which is 0 unless the forecast gives one. */
    uint32_t parts = channel->key_count - 1;
    bool needs_no_key = subject->max_rows == 1 && parts == 0;
    if (parts == subject->key_count || needs_no_key || (subject->key_count == 0 && parts == 1))
        return true;
    return fail(error, "%s must have the key of %s, and then RTK_AHEAD", channel->name,
                subject->name);
}

static void tally_free(struct tally *tally)
{
    free(tally->exact.worst_row);
    free(tally->guessed.worst_row);
}

void forecast_result_free(struct forecast_result *result)
{
    free(result->channel);
    free(result->subject);
    free(result->unit);
    tally_free(&result->total);
    for (size_t i = 0; i < result->horizon_count; i++)
        tally_free(&result->horizons[i]);
    free(result->horizons);
    difference_free(&result->first_miss);
    *result = (struct forecast_result){0};
}

void forecast_free(struct forecast *forecast)
{
    selection_free(&forecast->selection);
    selection_free(&forecast->subject_selection);
    tables_free(forecast->waiting, forecast->ring_size);
    forecast_result_free(&forecast->result);
}

static void widen_ring(struct forecast *forecast, uint64_t frame, uint64_t ahead)
{
    size_t size = forecast->ring_size;
    while (size <= ahead)
        size *= 2;

    struct table *wider = allocate(size, sizeof *wider);
    for (uint64_t about = frame; about < frame + forecast->ring_size; about++)
        wider[about % size] = forecast->waiting[about % forecast->ring_size];
    free(forecast->waiting);
    forecast->waiting = wider;
    forecast->ring_size = size;
}

bool forecast_add(struct forecast *forecast, uint64_t frame, const struct rows *rows,
                  struct error *error)
{
    struct forecast_result *result = &forecast->result;
    for (uint32_t row = 0; rows->fresh && row < rows->count; row++) {
        uint64_t ahead = forecast_ahead(forecast, rows, row);
        if (!selection_has_row(&forecast->selection, rows, row))
            continue;
        if (ahead > MAX_HORIZON)
            return fail(error,
                        "in frame %" PRIu64 ", %s looks %" PRId64
                        " frames ahead; it must be 0 to %d",
                        frame, forecast->channel->name, (int64_t)ahead, MAX_HORIZON);

        while (result->horizon_count <= ahead)
            *APPEND(result->horizons, result->horizon_count) = (struct tally){0};
        if (ahead >= forecast->ring_size)
            widen_ring(forecast, frame, ahead);
        table_add_copy(&forecast->waiting[(frame + ahead) % forecast->ring_size], forecast->channel,
                       rows, row);
    }
    return true;
}

struct forecast_result forecast_finish(struct forecast *forecast)
{
    struct forecast_result result = forecast->result;
    for (size_t slot = 0; slot < forecast->ring_size; slot++) {
        struct rows rows = table_rows(&forecast->waiting[slot]);
        for (uint32_t row = 0; row < rows.count; row++)
            result.horizons[forecast_ahead(forecast, &rows, row)].beyond_end++;
        result.total.beyond_end += rows.count;
    }
    forecast->result = (struct forecast_result){0};
    return result;
}
