#include "excerpt.h"

/* Shares of the room, and of the window. */
#define FIRST_FRAME_SHARE 0.6 /* it has the scenery, which the others do not repeat */
#define TABLE_SHARE 0.9       /* of that */
#define WINDOW_SHARE 0.6      /* of what the first frame leaves */
#define ASKED_WINDOW_SHARE 0.85
#define LEAD_SHARE 0.25   /* before the focus */
#define NOTABLE_SHARE 0.6 /* of what the window leaves */
#define STRIDE_MARGIN 1.15

enum {
    MOST_OVERVIEW_FRAMES = 4000
};

static const struct frame_data_position start;

/* Cuts the largest tables until the frame fits, and leaves it in the frame data. */
static bool fit_first_frame(struct frame_data *frame_data, uint64_t frame, size_t room)
{
    size_t limit = (size_t)((double)room * FIRST_FRAME_SHARE);
    for (frame_data->table_limit = (size_t)((double)limit * TABLE_SHARE);
         frame_data->table_limit > 0; frame_data->table_limit /= 2) {
        if (frame_data_add(frame_data, frame, limit))
            return true;
    }
    return false;
}

/* Starts the frame data afresh, and returns how many of the frames went in. */
static uint64_t pack_window(struct frame_data *frame_data, struct range frames, size_t limit)
{
    frame_data_rewind(frame_data, start);
    uint64_t frame = frames.first;
    while (frame <= frames.last && frame_data_add(frame_data, frame, limit))
        frame++;
    return frame - frames.first;
}

/* `length` is a guess at how many frames will fit. */
static struct range pack_around(struct frame_data *frame_data, uint64_t focus, uint64_t length,
                                size_t limit)
{
    uint64_t last = runs_frame_count(frame_data->runs) - 1;
    uint64_t lead = (uint64_t)((double)length * LEAD_SHARE);
    if (length > last - focus + lead)
        lead = length - (last - focus) - 1;

    for (lead = lead < focus ? lead : focus;; lead /= 2) {
        struct range window = {focus - lead, last};
        uint64_t count = pack_window(frame_data, window, limit);
        bool reaches_end = count > last - window.first;
        if (reaches_end || count > 2 * lead || lead == 0)
            return (struct range){window.first, window.first + (count ? count - 1 : 0)};
    }
}

static size_t room_taken(struct frame_data *frame_data)
{
    return frame_data_room(frame_data_tell(frame_data));
}

/* What is taken already, and a share of the rest. */
static size_t limit_with_share(struct frame_data *frame_data, size_t room, double share)
{
    size_t taken = room_taken(frame_data);
    return taken + (size_t)((double)(taken < room ? room - taken : 0) * share);
}

/* The frames that are packed already. */
struct packed {
    struct range window;
    uint64_t *notable; /* in order */
    size_t notable_count;
};

static int compare_frames(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static bool is_within(struct range range, uint64_t frame)
{
    return frame >= range.first && frame <= range.last;
}

static bool try_notable(struct frame_data *frame_data, const struct packed *packed, size_t limit)
{
    for (size_t i = 0; i < packed->notable_count; i++) {
        uint64_t frame = packed->notable[i];
        bool is_new = !is_within(packed->window, frame) && (!i || packed->notable[i - 1] != frame);
        if (is_new && !frame_data_add(frame_data, frame, limit))
            return false;
    }
    return true;
}

/* Gives up the less wanted half, until the rest fit. */
static void pack_notable(struct frame_data *frame_data, struct excerpt_wish wish,
                         struct packed *packed)
{
    struct frame_data_position after_window = frame_data_tell(frame_data);
    size_t limit = limit_with_share(frame_data, wish.room, NOTABLE_SHARE);
    packed->notable = allocate(wish.notable_count, sizeof *packed->notable);
    for (packed->notable_count = wish.notable_count; packed->notable_count > 0;
         packed->notable_count /= 2) {
        memcpy(packed->notable, wish.notable, packed->notable_count * sizeof *packed->notable);
        qsort(packed->notable, packed->notable_count, sizeof *packed->notable, compare_frames);
        if (try_notable(frame_data, packed, limit))
            return;
        frame_data_rewind(frame_data, after_window);
    }
}

static bool is_packed(const struct packed *packed, uint64_t frame)
{
    return is_within(packed->window, frame) ||
           bsearch(&frame, packed->notable, packed->notable_count, sizeof frame, compare_frames);
}

/* Returns the first frame for which there was no room, or NEVER. */
static uint64_t try_overview(struct frame_data *frame_data, const struct packed *packed,
                             uint64_t stride, size_t limit)
{
    uint64_t last = runs_frame_count(frame_data->runs) - 1;
    for (uint64_t step = 0; step < last + stride; step += stride) {
        uint64_t frame = step < last ? step : last;
        if (!is_packed(packed, frame) && !frame_data_add(frame_data, frame, limit))
            return frame;
    }
    return NEVER;
}

static uint64_t pack_overview(struct frame_data *frame_data, const struct packed *packed,
                              size_t limit)
{
    struct frame_data_position before = frame_data_tell(frame_data);
    struct range window = packed->window;
    uint64_t count = runs_frame_count(frame_data->runs);
    uint64_t outside = count - (window.last - window.first + 1);

    for (uint64_t stride = 2 + count / MOST_OVERVIEW_FRAMES; outside > 0 && stride <= 2 * count;) {
        uint64_t stopped = try_overview(frame_data, packed, stride, limit);
        if (stopped == NEVER)
            return stride;

        uint64_t covered = stopped > window.last ? stopped - (count - outside) : stopped;
        double shortfall = (double)outside / (double)(covered + stride);
        stride = 1 + (uint64_t)((double)stride * (shortfall > 1 ? shortfall : 1) * STRIDE_MARGIN);
        frame_data_rewind(frame_data, before);
    }
    return 0;
}

bool excerpt_pack(struct excerpt *excerpt, struct frame_data *frame_data, struct excerpt_wish wish)
{
    if (!fit_first_frame(frame_data, wish.frames ? wish.frames->first : wish.focus, wish.room))
        return false;

    double share = wish.frames ? ASKED_WINDOW_SHARE : WINDOW_SHARE;
    size_t limit = limit_with_share(frame_data, wish.room, share);
    struct range window = {0, runs_frame_count(frame_data->runs) - 1};
    if (wish.frames) {
        window = *wish.frames;
        window.last = window.first + pack_window(frame_data, window, limit) - 1;
    } else {
        uint64_t count = pack_window(frame_data, window, wish.room);
        if (count <= window.last)
            window = pack_around(frame_data, wish.focus, (uint64_t)((double)count * share), limit);
    }

    struct packed packed = {.window = window};
    pack_notable(frame_data, wish, &packed);
    *excerpt = (struct excerpt){window, pack_overview(frame_data, &packed, wish.room)};
    free(packed.notable);
    return frame_data_tell(frame_data).frame_count > 0;
}
