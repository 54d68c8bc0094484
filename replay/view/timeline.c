#include "timeline.h"

#include "trace/format.h"

enum {
    MOST_RANGES = 2048, /* about one for each pixel of a wide screen */
    RANGE_TEXT_SIZE = 20,
    SETS_IN_LANE = 2, /* that are written */
};

static void note(const struct timeline *timeline, struct ranges *ranges, uint64_t frame)
{
    ranges_add(ranges, (struct range){frame, frame}, timeline->most_ranges);
}

static bool take_labels(struct lane *lane, const struct channel *channel, const uint8_t *row)
{
    bool known = lane->labels.size > 0;
    bool changed = false;
    size_t offset = 0;
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        if (field->labels.count == 0)
            continue;

        uint8_t *kept =
            known ? lane->labels.data + offset : buffer_extend(&lane->labels, field_size(field));
        changed |= known && memcmp(kept, row + field->offset, field_size(field)) != 0;
        memcpy(kept, row + field->offset, field_size(field));
        offset += field_size(field);
    }
    return changed;
}

static void survey_events(const struct timeline *timeline, struct lane *lanes,
                          const struct run *run)
{
    for (uint32_t i = 0; i < run->schema->count; i++) {
        const struct channel *channel = &run->schema->channels[i];
        const struct rows *rows = run_rows(run, channel);
        if (!rows || !rows->fresh)
            continue;

        note(timeline, &lanes[i].published, run->frame.number);
        if (channel->max_rows == 1 && rows->count == 1 &&
            take_labels(&lanes[i], channel, rows->data))
            note(timeline, &lanes[i].relabeled, run->frame.number);
    }
}

static void survey_differences(struct timeline *timeline, struct runs *runs, uint64_t frame)
{
    for (uint32_t i = 0; i < runs->differ.recorded.count; i++) {
        if (!runs_differ(runs, &runs->differ.pairs[i], (struct mismatch_listener){0}))
            continue;

        note(timeline, &timeline->lanes[RECORDED][i].differences, frame);
        if (!timeline->differs)
            timeline->first_difference = frame;
        timeline->differs = true;
    }
}

void timeline_survey(struct timeline *timeline, struct runs *runs, size_t room, struct job *job,
                     struct texts *notes)
{
    *timeline = (struct timeline){0};
    size_t sets = 1;
    for (size_t i = 0; i < runs->count; i++) {
        timeline->lanes[i] = allocate(runs->items[i].schema->count, sizeof(struct lane));
        sets += SETS_IN_LANE * runs->items[i].schema->count;
    }
    size_t affordable = 1 + room / RANGE_TEXT_SIZE / sets;
    timeline->most_ranges = affordable < MOST_RANGES ? affordable : MOST_RANGES;

    for (uint64_t frame = 0; frame < runs_frame_count(runs); frame++) {
        struct error error;
        if (!runs_read(runs, frame, &error))
            texts_add(notes, "%s; it is shown up to there", error.message);
        for (size_t i = 0; i < runs->count; i++)
            survey_events(timeline, timeline->lanes[i], &runs->items[i]);
        survey_differences(timeline, runs, frame);
        if (frame % CHUNK_FRAMES == 0)
            job_progress(job, frame);
    }
}

void timeline_adopt_digests(struct timeline *timeline, const struct runs *runs,
                            const struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->channel_count; i++) {
        const struct channel_outcome *found = &outcome->channels[i];
        const struct channel *channel = schema_channel(runs->items[RECORDED].schema, found->name);
        struct lane *lane = channel ? &timeline->lanes[RECORDED][channel->index] : NULL;
        if (!lane || lane->differences.count > 0)
            continue;

        lane->by_digest = !found->first.has_values;
        ranges_add(&lane->differences, (struct range){found->first.frame, found->last_frame}, 1);
        lane->differences.frames = found->frames;
    }
}

uint64_t timeline_first_suspect(const struct timeline *timeline, const struct runs *runs,
                                const char *channel_name, const struct difference *difference)
{
    size_t later = runs->count - 1;
    const struct channel *channel = schema_channel(runs->items[later].schema, channel_name);
    const struct ranges *published =
        channel ? &timeline->lanes[later][channel->index].published : NULL;
    for (size_t i = 0; published && i < published->count; i++) {
        struct range range = published->items[i];
        if (range.last >= difference->frame && range.first <= difference->last_frame)
            return range.first > difference->frame ? range.first : difference->frame;
    }
    return difference->frame;
}

void timeline_free(struct timeline *timeline, const struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        for (uint32_t j = 0; j < runs->items[i].schema->count; j++) {
            struct lane *lane = &timeline->lanes[i][j];
            ranges_free(&lane->published);
            ranges_free(&lane->relabeled);
            ranges_free(&lane->differences);
            buffer_free(&lane->labels);
        }
        free(timeline->lanes[i]);
    }
}

static bool is_state(const struct lane *lane, const struct run *run)
{
    return lane->published.frames > run->frame_count / 2;
}

const struct ranges *lane_events(const struct lane *lane, const struct run *run)
{
    return is_state(lane, run) ? &lane->relabeled : &lane->published;
}

void write_lane(struct json_writer *json, const struct lane *lane, const struct run *run)
{
    write_bool(json, "state", is_state(lane, run));
    write_ranges(json, "events", lane_events(lane, run));
    write_ranges(json, "differences", &lane->differences);
    write_bool(json, "by_digest", lane->by_digest);
}
