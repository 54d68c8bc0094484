#include "rerun.h"

struct trace *rerun(struct job *job, const struct trace *trace, const struct modules *modules,
                    uint64_t last_frame, struct outcome *outcome, struct error *error)
{
    struct playback playback;
    struct capture capture;
    struct trace *result = NULL;
    if (job_play(job, trace, modules, &playback, error) &&
        capture_open(&capture, playback.session, NULL, error)) {
        struct source_options range = {
            .frame_count = last_frame < trace->last_frame ? last_frame + 1 : 0,
            .capture = &capture,
            .watch = job_watch,
            .context = job,
        };
        playback_verify(&playback, range, (struct lockstep_options){0}, outcome);

        char *name = format_text("the replay of %s", trace->path);
        result = capture_finish(&capture, playback.session, name, error);
        free(name);
    }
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
