#include "runs.h"

static void add_run(struct runs *runs, const struct trace *trace)
{
    runs->damaged |= !trace->whole && trace->flaw.verdict == VERDICT_DAMAGED;
    runs->items[runs->count++] = (struct run){
        .trace = trace,
        .schema = &trace->header.schema,
        .cursor = cursor_open(trace),
        .frame_count = trace->last_frame + 1,
    };
}

void runs_open(struct runs *runs, const struct trace *recorded, const struct trace *actual,
               const struct rules *rules, bool compare_inputs)
{
    *runs = (struct runs){0};
    add_run(runs, recorded);
    if (!actual)
        return;

    struct error nothing_to_compare; /* the verdict has said so already */
    add_run(runs, actual);
    if (differ_init(&runs->differ, &recorded->header.schema, &actual->header.schema,
                    (struct differ_options){.rules = rules, .compare_inputs = compare_inputs},
                    &nothing_to_compare))
        runs->items[RECORDED].schema = &runs->differ.recorded;
}

void runs_close(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        cursor_close(runs->items[i].cursor);
    differ_free(&runs->differ);
}

uint64_t runs_frame_count(const struct runs *runs)
{
    uint64_t recorded = runs->items[RECORDED].frame_count;
    uint64_t actual = runs->items[ACTUAL].frame_count;
    return recorded > actual ? recorded : actual;
}

bool runs_read(struct runs *runs, uint64_t frame, struct error *error)
{
    bool sound = true;
    for (struct run *run = runs->items; run < runs->items + runs->count; run++) {
        run->frame = (struct frame){frame, NULL};
        if (frame < run->frame_count && !cursor_frame(run->cursor, frame, &run->frame, error)) {
            run->frame_count = frame;
            runs->damaged = true;
            sound = fail_in(error, "%s", run->trace->path);
        }
    }
    return sound;
}

const struct rows *run_rows(const struct run *run, const struct channel *channel)
{
    bool complete = run->frame.number <= trace_last_complete_frame(run->trace);
    if (!run->frame.channels || !header_stores(&run->trace->header, channel) ||
        (!complete && channel->kind != CHANNEL_INPUT))
        return NULL;
    return &run->frame.channels[channel->index];
}

bool runs_differ(const struct runs *runs, struct pair *pair, struct mismatch_listener listener)
{
    const struct rows *recorded = run_rows(&runs->items[RECORDED], pair->recorded);
    const struct rows *actual = pair->actual ? run_rows(&runs->items[ACTUAL], pair->actual) : NULL;
    return recorded && actual && pair_inspect(pair, recorded, actual, listener);
}
