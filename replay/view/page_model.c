#include "page_model.h"

#include <inttypes.h>

#include "notable.h"
#include "timeline.h"

enum {
    TIMELINE_PART = 10, /* of the room */
    CLOSING_SIZE = 512, /* for the members around the frames */
};

static void write_run(struct json_writer *json, const struct run *run, const char *label,
                      const struct lane *lanes)
{
    write_object(json, NULL);
    write_text(json, "label", label);
    write_bool(json, "lean", run->trace->header.lean);
    write_natural(json, "frame_count", run->frame_count);

    write_array(json, "channels");
    for (uint32_t i = 0; i < run->schema->count; i++) {
        write_object(json, NULL);
        write_layout(json, &run->schema->channels[i]);
        write_lane(json, &lanes[i], run);
        write_end(json);
    }
    write_end(json);
    write_end(json);
}

/* NULL unless the outcome has one with a frame of the runs. */
static const struct violation *first_violation(const struct outcome *outcome,
                                               const struct runs *runs)
{
    const struct violation *first =
        outcome && outcome->violation_count ? outcome->violations : NULL;
    return first && first->has_frame && first->frame < runs_frame_count(runs) ? first : NULL;
}

/* The first difference, or else the last frame that the game completed before a fault. */
static uint64_t choose_focus(const struct page_model *model, const struct runs *runs,
                             const struct timeline *timeline)
{
    const struct difference *first = model->outcome ? &model->outcome->first : NULL;
    const struct trace *trace = runs->items[runs->count - 1].trace;
    uint64_t focus = 0;
    if (first && first->found && first->has_values)
        focus = first->frame;
    else if (timeline->differs)
        focus = timeline->first_difference;
    else if (first && first->field)
        focus = timeline_first_suspect(timeline, runs, model->outcome->channels[0].name, first);
    else if (first && first->found)
        focus = first->frame > 0 ? first->frame - 1 : 0;
    else if (end_is_fault(trace->end))
        focus = trace_last_complete_frame(trace);
    return focus < runs_frame_count(runs) ? focus : runs_frame_count(runs) - 1;
}

static void write_gaps(struct json_writer *json, const struct outcome *outcome)
{
    write_array(json, "gaps");
    for (size_t i = 0; outcome && i < outcome->channel_count; i++) {
        const struct gap *gaps = outcome->channels[i].gaps;
        for (const struct gap *gap = gaps; gap < gaps + GAP_KINDS; gap++) {
            if (!gap->field)
                continue;
            write_object(json, NULL);
            write_text(json, "field", gap->field);
            write_text(json, "row_name", gap->row_name);
            write_natural(json, "frame", gap->frame);
            write_double(json, "size", gap->size);
            write_text(json, "unit", gap->unit);
            write_end(json);
        }
    }
    write_end(json);
}

static bool write_frames(struct json_writer *json, struct runs *runs, struct excerpt_wish wish,
                         struct excerpt *excerpt)
{
    struct frame_data frame_data;
    frame_data_open(&frame_data, runs);
    bool packed = excerpt_pack(excerpt, &frame_data, wish);
    if (packed) {
        bool cut = wish.frames && excerpt->window.last < wish.frames->last;
        write_natural(json, "opening", wish.focus);
        write_natural(json, "first_frame", excerpt->window.first);
        write_natural(json, "last_frame", excerpt->window.last);
        write_bool(json, "window_cut", cut);
        write_natural(json, "stride", excerpt->stride);
        write_frame_data(json, "blocks", &frame_data);
    }
    frame_data_close(&frame_data);
    return packed;
}

static bool write_surveyed(struct buffer *out, const struct page_model *model, struct runs *runs,
                           const struct timeline *timeline, size_t room, struct excerpt *excerpt,
                           struct error *error)
{
    uint64_t count = runs_frame_count(runs);
    struct range frames = model->frames ? *model->frames : (struct range){0};
    if (count == 0)
        return fail_as(error, VERDICT_DAMAGED, "not one of its frames can be read");
    if (frames.first >= count)
        return fail(error, "--frames begins at %" PRIu64 ", but the last frame is %" PRIu64,
                    frames.first, count - 1);
    frames.last = frames.last < count ? frames.last : count - 1;

    size_t limit = out->size + room;
    struct json_writer json = {.out = out};
    write_object(&json, NULL);
    write_double(&json, "frames_per_second", runs->items[RECORDED].schema->frames_per_second);
    write_bool(&json, "compared", runs->differ.pairs != NULL);
    write_texts(&json, "notes", model->notes);
    write_text(&json, "command", model->command);
    write_gaps(&json, model->outcome);
    write_array(&json, "runs");
    for (size_t i = 0; i < runs->count; i++)
        write_run(&json, &runs->items[i], model->labels[i], timeline->lanes[i]);
    write_end(&json);

    size_t left = out->size + CLOSING_SIZE < limit ? limit - out->size - CLOSING_SIZE : 0;
    uint64_t focus = choose_focus(model, runs, timeline);
    struct notable notable = notable_find(focus, model->outcome, timeline, runs);
    const struct violation *violation = first_violation(model->outcome, runs);
    write_natural(&json, "focus", focus);
    struct excerpt_wish wish = {violation ? violation->frame : focus,
                                model->frames ? &frames : NULL, left, notable.frames,
                                notable.count};
    bool packed = write_frames(&json, runs, wish, excerpt);
    free(notable.frames);
    if (!packed)
        return fail(error,
                    "the page has no room for even one frame of so many channels and fields");
    write_end(&json);
    return true;
}

bool page_model_write(struct buffer *out, const struct page_model *model, size_t room,
                      struct coverage *coverage, struct error *error)
{
    struct runs runs;
    struct timeline timeline;
    runs_open(&runs, model->traces[RECORDED], model->traces[ACTUAL], &model->job->rules,
              model->compare_inputs);
    timeline_survey(&timeline, &runs, room / TIMELINE_PART, model->job, model->notes);
    if (model->outcome)
        timeline_adopt_digests(&timeline, &runs, model->outcome);

    size_t before = out->size;
    bool written = write_surveyed(out, model, &runs, &timeline, room, &coverage->excerpt, error);
    coverage->last_frame = runs_frame_count(&runs) - 1;
    coverage->damaged = runs.damaged;
    if (!written)
        out->size = before;

    timeline_free(&timeline, &runs);
    runs_close(&runs);
    return written;
}
