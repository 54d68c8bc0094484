#include "rerun.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "files/folders.h"

/* Returns a descriptor from which the recorder's file can still be read, or -1. */
static int record_namelessly(struct recorder *recorder, struct playback *playback,
                             struct error *error)
{
    char *path = format_text("%s/rerun.rtk", temporary_folder());
    struct destination destination = {.path = path, .replace = true};
    bool opened = recorder_open(recorder, &destination, &playback->session->header,
                                &playback->settings, error);
    free(path);
    if (!opened)
        return -1;

    const char *hidden = writer_path(recorder->writer);
    int file = open(hidden, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        error_set(error, VERDICT_ERROR, "cannot read %s: %s", hidden, strerror(errno));
    unlink(hidden);
    return file;
}

static struct trace *open_descriptor(int file, const char *name, struct error *error)
{
    char *described = format_text("the replay of %s", name);
    struct trace *trace = trace_open_descriptor(file, described, error);
    free(described);
    return trace;
}

static struct trace *record(struct job *job, struct playback *playback, uint64_t last_frame,
                            struct outcome *outcome, struct error *error)
{
    struct recorder recorder = {0};
    struct trace *trace = NULL;
    int file = record_namelessly(&recorder, playback, error);
    if (file >= 0) {
        const struct session *session = playback->session;
        struct source_options range = {
            .frame_count = last_frame < playback->trace->last_frame ? last_frame + 1 : 0,
            .recorder = &recorder,
            .watch = job_watch,
            .context = job,
        };
        playback_verify(playback, range, (struct lockstep_options){0}, outcome);
        if (recorder_end(&recorder, session->end, session->fault.message, error))
            trace = open_descriptor(file, playback->trace->path, error);
        close(file);
    }
    recorder_close(&recorder);
    return trace;
}

struct trace *rerun(struct job *job, const struct trace *trace, const struct modules *modules,
                    uint64_t last_frame, struct outcome *outcome, struct error *error)
{
    struct playback playback;
    struct trace *result = NULL;
    if (job_play(job, trace, modules, &playback, error))
        result = record(job, &playback, last_frame, outcome, error);
    playback_close(&playback);
    return result;
}

void note_replayed(const struct trace *lean, bool faithful, struct texts *notes)
{
    if (faithful)
        texts_add(notes, "%s is lean; these are the outputs of a replay, which matches it",
                  lean->path);
    else
        texts_add(
            notes,
            "%s is lean, so there is no recorded run to show: this is what the game does now, "
            "with the frames in which its digests differ",
            lean->path);
}
