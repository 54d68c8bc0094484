#include "report.h"

void write_difference(struct json_writer *json, const char *key,
                      const struct difference *difference)
{
    if (!difference->found) {
        write_text(json, key, NULL);
        return;
    }

    write_object(json, key);
    write_natural(json, "frame", difference->frame);
    if (difference->field) {
        if (!difference->has_values)
            write_natural(json, "last_frame", difference->last_frame);
        write_text(json, "field", difference->field);
        write_value(json, "expected", &difference->expected);
        write_value(json, "actual", &difference->actual);
    }
    if (difference->has_angle)
        write_double(json, "degrees", difference->angle);
    if (difference->message)
        write_text(json, "message", difference->message);
    if (difference->last_lines)
        write_text(json, "last_lines", difference->last_lines);
    write_end(json);
}

static void write_gaps(struct json_writer *json, const struct channel_outcome *channel)
{
    write_array(json, "largest");
    for (const struct gap *gap = channel->gaps; gap < channel->gaps + GAP_KINDS; gap++) {
        if (!gap->field)
            continue;
        write_object(json, NULL);
        write_natural(json, "frame", gap->frame);
        write_text(json, "field", gap->field);
        write_double(json, "apart", gap->size);
        write_text(json, "unit", gap->unit);
        write_end(json);
    }
    write_end(json);
}

static void write_compared(struct json_writer *json, const struct compared *compared)
{
    if (compared->count == 0) {
        write_text(json, "compared", NULL);
        return;
    }

    write_object(json, "compared");
    write_natural(json, "first_frame", compared->first);
    write_natural(json, "last_frame", compared->first + compared->count - 1);
    write_texts(json, "channels", &compared->channels);
    write_end(json);
}

static void write_violation(struct json_writer *json, const struct violation *violation)
{
    write_object(json, NULL);
    write_text(json, "rule", violation->rule);
    if (violation->has_frame)
        write_natural(json, "frame", violation->frame);
    else
        write_text(json, "frame", NULL);

    write_object(json, "row");
    for (size_t i = 0; i < violation->columns.count; i++)
        write_value(json, violation->columns.items[i], &violation->values[i]);
    write_end(json);
    write_natural(json, "rows", violation->rows);
    write_end(json);
}

void write_violations(struct json_writer *json, const struct outcome *outcome)
{
    write_array(json, "violations");
    for (size_t i = 0; i < outcome->violation_count; i++)
        write_violation(json, &outcome->violations[i]);
    write_end(json);
}

void write_outcome(struct json_writer *json, const struct outcome *outcome)
{
    write_text(json, "path", outcome->path);
    write_text(json, "game", outcome->game);
    write_text(json, "verdict", verdict_name(outcome->verdict));
    if (outcome->message)
        write_text(json, "message", outcome->message);
    write_natural(json, "frames", outcome->frames);
    if (outcome->resync != RESYNC_NONE)
        write_text(json, "resync", resync_name(outcome->resync));
    write_compared(json, &outcome->compared);
    if (outcome->is_part)
        write_bool(json, "part", true);
    write_texts(json, "notes", &outcome->notes);
    write_difference(json, "first", &outcome->first);
    if (outcome->fault.found)
        write_difference(json, "fault", &outcome->fault);
    write_violations(json, outcome);

    write_object(json, "channels");
    for (size_t i = 0; i < outcome->channel_count; i++) {
        const struct channel_outcome *channel = &outcome->channels[i];
        write_object(json, channel->name);
        write_natural(json, "first_frame", channel->first.frame);
        write_natural(json, "last_frame", channel->last_frame);
        write_natural(json, "frames", channel->frames);
        write_difference(json, "first", &channel->first);
        write_gaps(json, channel);
        write_end(json);
    }
    write_end(json);
}

void write_results(struct json_writer *json, const struct results *results)
{
    write_text(json, "verdict", verdict_name(results_verdict(results)));
    if (results->message)
        write_text(json, "message", results->message);
    write_texts(json, "notes", &results->notes);
    write_texts(json, "unmet", &results->unmet);

    write_array(json, "traces");
    for (size_t i = 0; i < results->count; i++) {
        write_object(json, NULL);
        write_outcome(json, &results->outcomes[i]);
        write_end(json);
    }
    write_end(json);
}
