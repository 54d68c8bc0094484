#include "pairing.h"

struct run {
    const struct pairing *pairing;
    struct pairing_result *result;
    struct playback leader;
    struct playback follower;
};

static void compare_snapshots(struct run *run, uint64_t frame)
{
    const struct pairing *pairing = run->pairing;
    if (pairing->states && !yardstick_flipped_in(pairing->yardstick, frame))
        state_gauge_add(pairing->states, pairing->lesson, frame, &run->leader.session->snapshot,
                        &run->follower.session->snapshot);
}

static bool resync(void *context, uint64_t frame)
{
    struct run *run = context;
    const struct buffer *snapshot = &run->leader.session->snapshot;
    compare_snapshots(run, frame);
    if (snapshot->size == 0)
        return true;

    if (run->result->loads++ == 0) {
        run->result->snapshot_sizes[0] = snapshot->size;
        run->result->snapshot_sizes[1] = run->follower.session->snapshot.size;
    }
    session_reload(run->follower.session, snapshot);
    return true;
}

static void run_both(struct run *run, struct capture *capture)
{
    const struct pairing *pairing = run->pairing;
    struct source_options leading = {
        .frame_count = pairing->frame_count,
        .snapshot_every = !pairing->runs_freely,
        .watch = job_watch,
        .context = pairing->job,
    };
    struct source_options following = leading;
    following.pause_every = !pairing->runs_freely;
    following.capture = capture;

    struct source leader = playback_source(&run->leader, leading);
    struct source follower = playback_source(&run->follower, following);
    struct lockstep_options options = {
        .rules = &pairing->job->rules,
        .excuser = pairing->excuser,
        .stop_at_difference = pairing->stop_at_difference,
        .stop_with_expected = true,
        .faults_must_repeat = true,
        .between_frames = pairing->runs_freely ? NULL : resync,
        .context = run,
    };
    lockstep_compare(&leader, &follower, options, &run->result->outcome);
    run->result->load_refused = run->follower.session->reload_refused;
}

struct pairing_result pairing_run(const struct pairing *pairing)
{
    struct job *job = pairing->job;
    struct pairing_result result = {0};
    struct run run = {.pairing = pairing, .result = &result};
    struct playback_options leading = job_playback_options(job);
    leading.launch.quiet = true; /* the game has had its say in the free run */
    struct playback_options following = leading;
    following.launch.rounding = pairing->rounding;

    struct capture capture = {0};
    struct error error;
    bool good =
        job_play_with(job, job->trace, pairing->leader, leading, &run.leader, &error) &&
        job_play_with(job, job->trace, pairing->follower, following, &run.follower, &error) &&
        (!pairing->capture || capture_open(&capture, run.follower.session, NULL, &error));
    if (good)
        run_both(&run, pairing->capture ? &capture : NULL);
    if (good && pairing->capture) {
        *pairing->capture =
            capture_finish(&capture, run.follower.session, job->trace->path, &error);
        good = *pairing->capture != NULL;
    }
    if (!good)
        outcome_fail(&result.outcome, &error);

    playback_close(&run.leader);
    playback_close(&run.follower);
    return result;
}
