#include "excerpt.h"

/* Shares of the room, and of the window. */
#define FIRST_FRAME_SHARE 0.6 /* it has the scenery, which the others do not repeat */
#define TABLE_SHARE 0.9       /* of that */
#define WINDOW_SHARE 0.6      /* of what the first frame leaves */
#define ASKED_WINDOW_SHARE 0.85
#define LEAD_SHARE 0.25 /* before the focus */
#define STRIDE_MARGIN 1.15

enum {
    MOST_OVERVIEW_FRAMES = 4000
};

static const struct reel_position start;

/* Cuts the largest tables until the frame fits, and leaves it on the reel. */
static bool fit_first_frame(struct reel *reel, struct runs *runs, uint64_t frame, size_t room)
{
    size_t limit = (size_t)((double)room * FIRST_FRAME_SHARE);
    for (reel->table_limit = (size_t)((double)limit * TABLE_SHARE); reel->table_limit > 0;
         reel->table_limit /= 2) {
        if (reel_add(reel, runs, frame, limit))
            return true;
    }
    return false;
}

/* Starts the reel afresh, and returns how many of the frames went on it. */
static uint64_t pack_window(struct reel *reel, struct runs *runs, struct range frames, size_t limit)
{
    reel_rewind(reel, start);
    uint64_t frame = frames.first;
    while (frame <= frames.last && reel_add(reel, runs, frame, limit))
        frame++;
    return frame - frames.first;
}

/* `length` is a guess at how many frames will fit. */
static struct range pack_around(struct reel *reel, struct runs *runs, uint64_t focus,
                                uint64_t length, size_t limit)
{
    uint64_t last = runs_frame_count(runs) - 1;
    uint64_t lead = (uint64_t)((double)length * LEAD_SHARE);
    if (length > last - focus + lead)
        lead = length - (last - focus) - 1;

    for (lead = lead < focus ? lead : focus;; lead /= 2) {
        struct range window = {focus - lead, last};
        uint64_t count = pack_window(reel, runs, window, limit);
        bool reaches_end = count > last - window.first;
        if (reaches_end || count > 2 * lead || lead == 0)
            return (struct range){window.first, window.first + (count ? count - 1 : 0)};
    }
}

/* Returns the first frame for which there was no room, or NEVER. */
static uint64_t try_overview(struct reel *reel, struct runs *runs, struct range window,
                             uint64_t stride, size_t limit)
{
    uint64_t last = runs_frame_count(runs) - 1;
    for (uint64_t step = 0; step < last + stride; step += stride) {
        uint64_t frame = step < last ? step : last;
        if ((frame < window.first || frame > window.last) && !reel_add(reel, runs, frame, limit))
            return frame;
    }
    return NEVER;
}

static uint64_t pack_overview(struct reel *reel, struct runs *runs, struct range window,
                              size_t limit)
{
    struct reel_position after_window = reel_tell(reel);
    uint64_t count = runs_frame_count(runs);
    uint64_t outside = count - (window.last - window.first + 1);

    for (uint64_t stride = 2 + count / MOST_OVERVIEW_FRAMES; outside > 0 && stride <= 2 * count;) {
        uint64_t stopped = try_overview(reel, runs, window, stride, limit);
        if (stopped == NEVER)
            return stride;

        uint64_t covered = stopped > window.last ? stopped - (count - outside) : stopped;
        double shortfall = (double)outside / (double)(covered + stride);
        stride = 1 + (uint64_t)((double)stride * (shortfall > 1 ? shortfall : 1) * STRIDE_MARGIN);
        reel_rewind(reel, after_window);
    }
    return 0;
}

bool excerpt_pack(struct excerpt *excerpt, struct reel *reel, struct runs *runs,
                  struct excerpt_wish wish)
{
    if (!fit_first_frame(reel, runs, wish.frames ? wish.frames->first : wish.focus, wish.room))
        return false;

    double share = wish.frames ? ASKED_WINDOW_SHARE : WINDOW_SHARE;
    size_t limit = reel_size(reel) + (size_t)((double)(wish.room - reel_size(reel)) * share);
    struct range window = {0, runs_frame_count(runs) - 1};
    if (wish.frames) {
        window = *wish.frames;
        window.last = window.first + pack_window(reel, runs, window, limit) - 1;
    } else {
        uint64_t count = pack_window(reel, runs, window, wish.room);
        if (count <= window.last)
            window = pack_around(reel, runs, wish.focus, (uint64_t)((double)count * share), limit);
    }

    *excerpt = (struct excerpt){window, pack_overview(reel, runs, window, wish.room)};
    return reel_size(reel) > 0;
}
