/* What is the same in all of today's runs shows only against the recording: a file that has changed
 * since, or a front end that is not here. */
#include "inquiry.h"

#include <inttypes.h>
#include <sys/stat.h>

static const struct lockstep_options until_difference = {.stop_at_difference = true};

static bool is_same_difference(const struct difference *a, const struct difference *b)
{
    return a->found && a->frame == b->frame && a->field && b->field &&
           strcmp(a->field, b->field) == 0 && value_equal(&a->actual, &b->actual);
}

enum keyframe_state {
    KEYFRAME_AS_REPLAY, /* from it, the game leaves the recording just as it does from frame 0 */
    KEYFRAME_DISTURBED,
    KEYFRAME_UNUSABLE,
};

/* It goes by what the keyframe leads to, as its bytes may differ in padding and pointers. */
static enum keyframe_state try_keyframe(struct job *job, const struct place *keyframe,
                                        const struct difference *first)
{
    struct cursor *cursor = cursor_open(job->trace);
    struct playback playback;
    struct buffer snapshot = {0};
    struct frame frame;
    struct error ignored;
    struct outcome outcome = {0};
    bool restored = job_play(job, job->trace, &job->suite->modules, &playback, &ignored) &&
                    schema_equal(&job->trace->header.schema, &playback.session->header.schema) &&
                    trace_read_keyframe(job->trace, keyframe, &snapshot, &ignored) &&
                    cursor_frame(cursor, keyframe->number, &frame, &ignored) &&
                    session_restore(playback.session, &frame, &snapshot);

    struct source_options range = {.first_frame = keyframe->number + 1,
                                   .frame_count = first->frame + 1};
    if (restored)
        playback_verify(&playback, range, until_difference, &outcome);
    enum keyframe_state state = !restored || outcome.verdict > VERDICT_DIVERGED ? KEYFRAME_UNUSABLE
                                : is_same_difference(&outcome.first, first)     ? KEYFRAME_AS_REPLAY
                                                                            : KEYFRAME_DISTURBED;
    outcome_free(&outcome);
    buffer_free(&snapshot);
    playback_close(&playback);
    cursor_close(cursor);
    return state;
}

/* Between the last keyframe that is as the replay, and the first that is not. */
static void find_disturbance(struct job *job, struct finding *finding)
{
    const struct places *keyframes = &job->trace->index.keyframes;
    const struct place *last =
        finding->first.frame ? places_find(keyframes, finding->first.frame - 1) : NULL;
    size_t count = last ? (size_t)(last - keyframes->items) + 1 : 0;

    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        enum keyframe_state state = try_keyframe(job, &keyframes->items[middle], &finding->first);
        if (state == KEYFRAME_UNUSABLE)
            return;
        if (state == KEYFRAME_DISTURBED)
            high = middle;
        else
            low = middle + 1;
    }

    finding->has_window = count > 0;
    finding->window[0] = low > 0 ? keyframes->items[low - 1].number : 0;
    finding->window[1] = low < count ? keyframes->items[low].number : finding->first.frame;
}

static bool is_newer(const char *path, int file)
{
    struct stat used, trace;
    if (stat(path, &used) != 0 || fstat(file, &trace) != 0 || !S_ISREG(used.st_mode))
        return false;
    return used.st_mtim.tv_sec != trace.st_mtim.tv_sec
               ? used.st_mtim.tv_sec > trace.st_mtim.tv_sec
               : used.st_mtim.tv_nsec > trace.st_mtim.tv_nsec;
}

/* Of the files that the game reads, or NULL. The kernel's own are always new. */
static const char *find_newer_file(const struct inquiry *inquiry)
{
    const struct use_list *files = &inquiry->diagnosis->uses[USE_FILE];
    for (uint32_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].name;
        if (strncmp(path, "/proc/", strlen("/proc/")) != 0 &&
            strncmp(path, "/sys/", strlen("/sys/")) != 0 &&
            is_newer(path, inquiry->bench.job->trace->file))
            return path;
    }
    return NULL;
}

static bool takes_from_outside(const struct inquiry *inquiry)
{
    return has_used(inquiry, USE_FILE) || has_used(inquiry, USE_MISSING_FILE) ||
           has_used(inquiry, USE_FOLDER) || has_used(inquiry, USE_VARIABLE);
}

static void blame_difference(struct inquiry *inquiry, const struct difference *first)
{
    struct job *job = inquiry->bench.job;
    enum embedding embedding = job->trace->header.embedding;
    const char *newer = find_newer_file(inquiry);
    enum mechanism mechanism = embedding && !newer ? BY_FRONT_END : BY_OUTSIDE;

    struct buffer condition = {0};
    buffer_add_text(&condition, embedding ? "against the recording, which an embedded session made"
                                          : "against the recording, which this same build made");
    if (newer)
        buffer_print(&condition, "; %s is newer than that", newer);
    blame_mechanism(inquiry, mechanism, buffer_text(&condition), first, NULL);
    buffer_free(&condition);
    find_disturbance(job, &inquiry->diagnosis->findings[mechanism]);

    struct texts *notes = &inquiry->diagnosis->outcome.notes;
    if (embedding == EMBEDDED_PROGRAM)
        texts_add(notes, "the game was linked into the program that recorded it; if this module "
                         "has other sources or compiler options, that may be the cause");
    if (!embedding && !inquiry->is_program && !takes_from_outside(inquiry))
        texts_add(notes, "the game was seen to read no file or variable; if retick 1.0 recorded it "
                         "in an embedded session, suspect the front end");
}

void compare_with_recording(struct inquiry *inquiry)
{
    struct job *job = inquiry->bench.job;
    struct playback playback;
    struct outcome outcome = {0};
    inquiry->broken = !job_play(job, job->trace, &job->suite->modules, &playback, &inquiry->error);
    if (!inquiry->broken)
        playback_verify(&playback, (struct source_options){0}, until_difference, &outcome);

    /* A program that holds the game has a build id that no module has. */
    bool diverged = outcome.verdict == VERDICT_DIVERGED;
    bool may_be_same = diverged && (job->trace->header.embedding == EMBEDDED_PROGRAM
                                        ? playback_is_same_setup(&playback)
                                        : playback_is_same_build(&playback));
    playback_close(&playback);

    if (may_be_same)
        blame_difference(inquiry, &outcome.first);
    else if (diverged)
        texts_add(&inquiry->diagnosis->outcome.notes,
                  "another build recorded this trace, and differs from frame %" PRIu64
                  ": see retick verify",
                  outcome.first.frame);
    outcome_free(&outcome);
}
