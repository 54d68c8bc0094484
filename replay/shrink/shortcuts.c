#include "shortcuts.h"

#include "replay/explore/nan.h"

enum {
    MOST_CLONES = 16,
    CLONE_INTERVAL = 256,
};

static bool open_build(struct shortcuts *shortcuts, const struct modules *modules,
                       struct error *error)
{
    struct job *job = shortcuts->job;
    struct shortcut_build *build = &shortcuts->builds[shortcuts->count++];
    build->all = shortcuts;
    clone_set_init(&build->clones, MOST_CLONES, CLONE_INTERVAL);

    struct playback_options options = job_playback_options(job);
    options.inputs = player_inputs;
    options.inputs_context = &build->player;
    if (!job_play_with(job, job->trace, modules, options, &build->playback, error))
        return false;

    clone_set_offer(&build->clones, build->playback.session);
    return build->clones.count > 0 ||
           fail(error, "%s", build->clones.refused ? build->clones.reason.message : "it has ended");
}

bool shortcuts_open(struct shortcuts *shortcuts, struct job *job, const struct modules *baseline,
                    bool minds_nans, struct error *error)
{
    *shortcuts = (struct shortcuts){.job = job, .minds_nans = minds_nans};
    bool opened = open_build(shortcuts, &job->suite->modules, error) &&
                  (!baseline || open_build(shortcuts, baseline, error));
    if (!opened)
        shortcuts_close(shortcuts);
    return opened;
}

void shortcuts_close(struct shortcuts *shortcuts)
{
    for (size_t i = 0; i < shortcuts->count; i++) {
        clone_set_free(&shortcuts->builds[i].clones);
        playback_close(&shortcuts->builds[i].playback);
    }
    changes_free(&shortcuts->previous);
    *shortcuts = (struct shortcuts){0};
}

static bool is_same_change(const struct change *a, const struct change *b)
{
    return a->frame == b->frame && a->channel == b->channel && a->rows == b->rows &&
           a->field == b->field && a->index == b->index;
}

static uint64_t last_shared_frame(const struct changes *a, const struct changes *b)
{
    size_t same = 0;
    while (same < a->count && same < b->count && is_same_change(&a->items[same], &b->items[same]))
        same++;

    uint64_t last = a->last_frame < b->last_frame ? a->last_frame : b->last_frame;
    const struct changes *lists[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (same < lists[i]->count && lists[i]->items[same].frame <= last)
            last = lists[i]->items[same].frame ? lists[i]->items[same].frame - 1 : 0;
    }
    return last;
}

/* A frame that two lists in a row have shared is likely to be shared by the next. */
static bool watch(void *context, const struct session *session, bool new_frame)
{
    struct shortcut_build *build = context;
    struct shortcuts *shortcuts = build->all;
    if (shortcuts->minds_nans && !watch_for_nans(shortcuts->outcome, session, new_frame))
        return false;

    uint64_t frame = session->frame.number;
    if (new_frame && frame % CLONE_INTERVAL == 0 && frame <= shortcuts->shared_until)
        clone_set_offer(&build->clones, build->running);
    return true;
}

/* The latest frame, up to the shared one, at which every build has a clone. */
static uint64_t choose_start(const struct shortcuts *shortcuts)
{
    uint64_t frame = shortcuts->shared_until;
    for (size_t agreeing = 0, i = 0; agreeing < shortcuts->count; i = (i + 1) % shortcuts->count) {
        const struct session *clone = clone_set_find(&shortcuts->builds[i].clones, frame);
        uint64_t found = clone ? clone->frame.number : 0;
        agreeing = found == frame ? agreeing + 1 : 1;
        frame = found;
    }
    return frame;
}

static struct source source_from(struct shortcut_build *build, const struct changes *changes)
{
    uint64_t start = build->running->frame.number;
    player_init(&build->player, changes, &build->all->job->trace->header.schema);
    for (uint64_t frame = 1; frame <= start; frame++)
        player_inputs(&build->player, frame);

    struct source_options options = {
        .first_frame = start,
        .frame_count = changes->last_frame + 1,
        .pause_every = CLONE_INTERVAL,
        .watch = watch,
        .context = build,
    };
    return source_of_game(build->running, build->playback.feed, options);
}

static void run_clones(struct shortcuts *shortcuts, const struct changes *changes)
{
    struct source game = source_from(&shortcuts->builds[0], changes);
    if (shortcuts->count == 1) {
        run_alone(&game, shortcuts->outcome);
    } else {
        struct source baseline = source_from(&shortcuts->builds[1], changes);
        struct lockstep_options options = {&shortcuts->job->rules, .stop_at_difference = true};
        lockstep_compare(&baseline, &game, options, shortcuts->outcome);
    }
    for (size_t i = 0; i < shortcuts->count; i++)
        player_free(&shortcuts->builds[i].player);
}

bool shortcuts_run(struct shortcuts *shortcuts, const struct changes *changes,
                   struct outcome *outcome)
{
    if (shortcuts->count == 0)
        return false;

    shortcuts->outcome = outcome;
    shortcuts->shared_until = last_shared_frame(&shortcuts->previous, changes);
    changes_free(&shortcuts->previous);
    shortcuts->previous = changes_without(changes, 0, 0);

    bool forked = true;
    uint64_t start = choose_start(shortcuts);
    for (size_t i = 0; i < shortcuts->count; i++) {
        struct shortcut_build *build = &shortcuts->builds[i];
        clone_set_drop_after(&build->clones, shortcuts->shared_until);
        build->running = clone_set_fork(&build->clones, start);
        forked &= build->running != NULL;
    }

    if (forked)
        run_clones(shortcuts, changes);
    for (size_t i = 0; i < shortcuts->count; i++)
        session_close(shortcuts->builds[i].running);
    return forked;
}
