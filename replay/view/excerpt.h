/* Chooses the frames that a page has room for: all of them, or else a window at the full rate and
 * an overview of the rest, which has the notable frames too. What a frame costs is known only once
 * it is packed, so it goes by trial. */
#ifndef VIEW_EXCERPT_H
#define VIEW_EXCERPT_H

#include "frame_data.h"
#include "ranges.h"

struct excerpt_wish {
    uint64_t focus;             /* a frame of the runs, which the window is put around */
    const struct range *frames; /* or else the window itself, within the runs; or NULL */
    size_t room;                /* in bytes */
    const uint64_t *notable;    /* frames of the runs, the most wanted first; some may repeat */
    size_t notable_count;
};

struct excerpt {
    struct range window;
    uint64_t stride; /* of the overview; 0 if there is none */
};

/* Fills an empty frame data. False if there is no room for even one frame. */
bool excerpt_pack(struct excerpt *excerpt, struct frame_data *frame_data, struct excerpt_wish wish);

#endif
