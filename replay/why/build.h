/* One of the two builds: its files with their debug information, and runs of it at any frame. */
#ifndef WHY_BUILD_H
#define WHY_BUILD_H

#include "debuginfo/debuginfo.h"
#include "session/clone_set.h"
#include "why.h"
#include "wire/inventory.h"

enum {
    MOST_IMAGES = 32,
    CLONE_INTERVAL = 128, /* in frames, at the least */
};

/* The module, which comes first, or a library of the game's that has debug information. */
struct image {
    char *path;
    struct debuginfo *info;
    const struct symbol *symbols;
    size_t symbol_count;
};

/* Where a process has each image. Where addresses cannot be fixed, only clones have the same. */
struct placement {
    struct image_span {
        uint64_t start, end;
    } images[MOST_IMAGES];
    uint64_t inventory;
};

/* A process of a build, at some frame. Zeroed is closed. */
struct run {
    struct build *build;
    struct session *session;
    struct placement placement;
    int memory;
    struct playback *playback; /* that owns the session; NULL for a clone */
};

/* Zeroed is closed. It must stay where it is. */
struct build {
    const struct trace *trace;
    struct playback_options options;
    struct probe_setup setup;
    char *probe;
    double
        trial_timeout; /* for a frame of a run that has been tampered with; 0 until it is known */

    struct image images[MOST_IMAGES];
    size_t image_count;

    struct run first;      /* at frame 0, once opened. Its feed serves all runs */
    struct clone_set past; /* of that run */
};

/* Close it whether this succeeds or not. After a fault in frame 0, run_load() still works. */
bool build_open(struct build *build, const struct trace *trace,
                const struct playback_options *options, struct error *error);
void build_close(struct build *build);

/* A new process that has loaded the game; and its frame 0. Close the run in any case. */
bool run_load(struct run *run, struct build *build, struct error *error);
bool run_create(struct run *run, struct error *error);

/* A run after that frame: from a past clone, or else from the start. */
bool run_at(struct run *run, struct build *build, uint64_t frame, struct error *error);

/* False, with nothing to close, if the game cannot be cloned. */
bool run_clone(struct run *clone, const struct run *run);

/* Its frames from `first`, which is the present one or the next, to `last`. */
struct source run_source(struct run *run, uint64_t first, uint64_t last);

/* It fails if the game crashes, hangs or ends before that frame is over. */
bool run_to(struct run *run, uint64_t frame, struct error *error);

/* Before a run is given values of the other build, which may send it round a loop for ever. */
void run_begin_trial(struct run *run);

bool run_read(const struct run *run, uint64_t address, void *bytes, size_t size);
bool run_write(const struct run *run, uint64_t address, const void *bytes, size_t size);

void run_close(struct run *run);

/* The image that an address lies in, or -1. */
int placement_find(const struct placement *placement, uint64_t address);

/* An address of one process, as another has it. The probe's heap lies alike in all. */
uint64_t placement_move(const struct placement *from, const struct placement *to, uint64_t address);

/* The symbol of an image that an address of its file lies in, or just past; or NULL. */
const struct symbol *image_symbol_at(const struct image *image, uint64_t address);

/* Adds the lines of an address in the game's code, the innermost first. Other code has none. */
void build_lines(const struct build *build, const struct placement *placement, uint64_t address,
                 struct source_lines *lines);

#endif
