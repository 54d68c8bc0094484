#include "folder.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "files/folders.h"
#include "files/sources.h"
#include "replay/record.h"
#include "retrace.h"

enum {
    DRAWN_CANDIDATES = 8 * ARCHIVE_TRACES,
    MOST_NEW_GAMES = 256,

    /* Each trace is played from frame 0, so a short search of long ones saves fewer. */
    SAVING_FRAMES = 100000,
    SAVING_SHARE = 16,
};

static const char *folder_path(const struct folder *folder)
{
    return folder->keeper->request->common.options.destination.path;
}

/* A suite passes over a hidden folder, so `verify DIR` is about the traces that were kept. */
static char *archive_path(const struct folder *folder)
{
    const char *path = folder_path(folder);
    return format_text("%s%s.archive", path, path[strlen(path) - 1] == '/' ? "" : "/");
}

static char *slot_path(const struct folder *folder, uint64_t seed, size_t slot)
{
    char *archive = archive_path(folder);
    char *name = format_text("%" PRIu64 "-%zu", seed, slot);
    char *path = trace_path_in(archive, folder->starts->game, name);
    free(archive);
    free(name);
    return path;
}

/* True the first time that it is asked of a file as it now is. */
static bool is_news(struct folder *folder, const char *path)
{
    struct stat status = {0};
    bool exists = stat(path, &status) == 0;
    char *key = format_text("%ju %ju %jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                            (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    bool known = exists && json_object_get(folder->known, key);
    json_object_set_new(folder->known, key, json_null());
    free(key);
    return !known;
}

enum provenance {
    FROM_USER,
    FROM_NEW_GAME,
    FROM_KEPT,
    FROM_ARCHIVE,
};

static bool lies_in_folder(const struct folder *folder, const char *trace)
{
    char *own = absolute_path(folder_path(folder));
    char *path = absolute_path(trace);
    const char *rest = path_within(own, path);
    bool within = rest && !strchr(rest, '/');
    free(own);
    free(path);
    return within;
}

static enum admission add_entry(struct folder *folder, const struct suite_entry *entry,
                                enum provenance provenance, struct error *error)
{
    struct start *start;
    if (!is_news(folder, entry->path))
        return PASSED_OVER;
    enum admission admission =
        start_open(&start, folder->starts, entry, provenance <= FROM_NEW_GAME, error);
    if (admission != ADMITTED)
        return admission;

    start->is_kept = lies_in_folder(folder, entry->path);
    *APPEND(folder->pending, folder->pending_count) = (struct pending){
        tree_add_root(folder->tree, start), provenance == FROM_USER || provenance == FROM_KEPT};
    folder->found += provenance >= FROM_KEPT && start->job.trace->last_frame > 0;
    return ADMITTED;
}

/* What lies in the folder may be of an older build, or be replaced as it is read. */
static bool add_traces(struct folder *folder, const char *path, enum provenance provenance,
                       struct error *error)
{
    struct suite *suite = folder->starts->suite;
    size_t first = suite->count;
    bool is_strict = provenance <= FROM_NEW_GAME;
    bool good = suite_add(suite, path, error);
    for (size_t i = first; good && i < suite->count; i++)
        good = add_entry(folder, &suite->entries[i], provenance, error) != REFUSED || !is_strict;
    return good;
}

/* Its trace is the first of the seed's own in the archive. */
static bool add_new_game(struct folder *folder, uint64_t seed, struct error *error)
{
    char *path = slot_path(folder, seed, 0);
    struct live_session_options options = folder->keeper->request->common.options;
    options.destination = (struct destination){path, .replace = true, .lean = true};
    options.seed = seed;

    struct live_session live;
    bool good = live_session_start(&live, &options, error) && live_session_end(&live, error) &&
                writer_publish(live.recorder.writer, error);
    live_session_close(&live);
    good = good && add_traces(folder, path, FROM_NEW_GAME, error);
    free(path);
    return good;
}

static bool add_new_games(struct folder *folder, struct error *error)
{
    const struct explore_request *common = &folder->keeper->request->common;
    uint64_t span = common->last_seed - common->first_seed;
    bool good = span < MOST_NEW_GAMES ||
                fail(error, "a guided search takes %d seeds at most", MOST_NEW_GAMES);
    for (uint64_t i = 0; good && i <= span; i++)
        good = add_new_game(folder, common->first_seed + i, error);
    return good;
}

void folder_look(struct folder *folder)
{
    char *archive = archive_path(folder);
    add_traces(folder, archive, FROM_ARCHIVE, &(struct error){0});
    free(archive);
}

bool folder_open(struct folder *folder, struct error *error)
{
    const struct texts *from = folder->keeper->request->from;
    folder->known = json_object();
    for (size_t i = 0; i < from->count; i++) {
        if (!add_traces(folder, from->items[i], FROM_USER, error))
            return fail_in(error, "--from");
    }
    if (from->count > 0 && folder->pending_count == 0)
        return fail(error, "--from has no trace of %s", folder->starts->game);
    if (from->count == 0 && !add_new_games(folder, error))
        return false;

    add_traces(folder, folder_path(folder), FROM_KEPT, &(struct error){0});
    folder_look(folder);
    return true;
}

/* The frames on the way to a step that are not on the way to another. */
static uint64_t frames_apart(const struct step *step, const struct step *other)
{
    const struct step *own = step;
    while (own != other && own->start == other->start) {
        if (own->frame > other->frame)
            own = own->parent;
        else
            other = other->parent;
    }
    return step->frame - (own == other ? own->frame : 0);
}

/* The best, and then of some promising ones each time the one that adds the most. */
static size_t choose_steps(const struct archive *archive, bool has_score,
                           const struct step *chosen[ARCHIVE_TRACES])
{
    const struct cell *drawn[DRAWN_CANDIDATES];
    uint64_t apart[DRAWN_CANDIDATES];
    rtk_random random = rtk_random_seed(0, 0);
    for (size_t i = 0; i < DRAWN_CANDIDATES; i++) {
        drawn[i] = archive_draw(archive, &random, has_score);
        apart[i] = drawn[i] ? drawn[i]->step->frame : 0;
    }

    size_t count = 0;
    const struct cell *next = has_score ? archive_best(archive) : drawn[0];
    while (next && count < ARCHIVE_TRACES) {
        chosen[count++] = next->step;
        next = NULL;
        for (uint64_t most = 0, i = 0; i < DRAWN_CANDIDATES; i++) {
            uint64_t frames = apart[i] ? frames_apart(drawn[i]->step, chosen[count - 1]) : 0;
            apart[i] = frames < apart[i] ? frames : apart[i];
            next = apart[i] > most ? drawn[i] : next;
            most = apart[i] > most ? apart[i] : most;
        }
    }
    return count;
}

static enum keeping save_step(struct folder *folder, const struct step *step, size_t slot,
                              struct error *error)
{
    struct keeper *keeper = folder->keeper;
    char *path = slot_path(folder, keeper->request->common.first_seed, slot);
    char *absolute = absolute_path(path);
    source_forget(absolute); /* it may have been read, and written since */
    free(absolute);

    struct retrace retrace;
    struct destination destination = {path, .replace = true, .lean = true};
    bool saved = retrace_run(&retrace, step, &destination, keeper->rules, error) &&
                 retrace_publish(&retrace, error);
    bool is_wrong = saved && keeper_has_news(keeper, &retrace.outcome);
    keeper->replayed += step->frame;
    retrace_close(&retrace);
    is_news(folder, path);
    free(path);

    if (is_wrong)
        return keep_violation(keeper, step, error);
    return saved ? KEPT : NOT_KEPT;
}

enum keeping folder_save(struct folder *folder, const struct archive *archive, struct error *error)
{
    const struct step *chosen[ARCHIVE_TRACES];
    size_t count = choose_steps(archive, folder->starts->levels[0]->cells.aim_count > 0, chosen);
    enum keeping keeping = KEPT;
    uint64_t most = folder->keeper->result->exploration.frames / SAVING_SHARE + SAVING_FRAMES;
    for (uint64_t frames = 0, i = 0; keeping == KEPT && i < count && frames < most; i++) {
        keeping = save_step(folder, chosen[i], i + 1, error);
        frames += chosen[i]->frame;
    }
    return keeping;
}

void folder_free(struct folder *folder)
{
    for (size_t i = folder->taken; i < folder->pending_count; i++)
        tree_release(folder->tree, folder->pending[i].root);
    free(folder->pending);
    json_decref(folder->known);
}
