#include "inquiry.h"

enum {
    /* A difference is blamed only if it comes again so often, and never without the variation.
     * Where addresses cannot be fixed, chance has more ways to act. */
    CONFIRMATIONS = 4,
    CONFIRMATIONS_AT_RANDOM_ADDRESSES = 8,

    EXPECTED_TRIALS = 8, /* of a game that is deterministic, for the progress bar */
};

struct trial whole_trial(const struct inquiry *inquiry, struct probe_setup varied)
{
    /* A hang is waited for only once. */
    bool hangs = inquiry->baseline.fault_verdict == VERDICT_HUNG;
    uint64_t last = hangs ? inquiry->bench.sound_frames : inquiry->bench.job->trace->last_frame;
    return (struct trial){.varied = varied, .last_frame = last};
}

struct trial trial_up_to(struct trial trial, const struct difference *difference)
{
    trial.last_frame = difference->frame + (difference->frame < trial.last_frame);
    return trial;
}

struct trial_result run_trial(struct inquiry *inquiry, const struct trial *trial)
{
    struct trial_result result = {0};
    if (!inquiry->broken)
        inquiry->broken = !trial_run(&inquiry->bench, trial, &result, &inquiry->error);

    struct job *job = inquiry->bench.job;
    job_progress(job, job->trace->last_frame * ++inquiry->trials / EXPECTED_TRIALS);
    return result;
}

bool repeats_difference(struct inquiry *inquiry, const struct trial *trial,
                        const struct difference *difference)
{
    struct trial_result result = run_trial(inquiry, trial);
    bool repeats = result.first.found && result.first.frame == difference->frame;
    trial_result_free(&result);
    return repeats;
}

static bool differs(struct inquiry *inquiry, const struct trial *trial)
{
    struct trial_result result = run_trial(inquiry, trial);
    bool found = result.first.found;
    trial_result_free(&result);
    return found;
}

void blame_mechanism(struct inquiry *inquiry, enum mechanism mechanism, const char *condition,
                     const struct difference *first, const struct trial *trial)
{
    struct finding *finding = &inquiry->diagnosis->findings[mechanism];
    finding->tried = true;
    if (finding->first.found && finding->first.frame <= first->frame)
        return;

    difference_free(&finding->first);
    free(finding->condition);
    difference_copy(&finding->first, first);
    finding->condition = copy_text(condition);
    finding->has_trial = trial != NULL;
    if (trial)
        finding->trial = trial_up_to(*trial, first);
}

void blame_chance(struct inquiry *inquiry, const struct difference *first)
{
    enum mechanism mechanism = inquiry->is_program                  ? BY_PROGRAM_CHANCE
                               : inquiry->baseline.addresses_differ ? BY_ADDRESSES_OR_CHANCE
                               : has_used(inquiry, USE_THREADS)     ? BY_THREADS
                                                                    : BY_CHANCE;
    inquiry->erratic = true;
    blame_mechanism(inquiry, mechanism, "from one run to the next, with nothing varied", first,
                    NULL);
}

/* Chance can make any variation look guilty once. A real cause acts in the same frame every time;
 * but other addresses are partly random themselves, and need only act again. */
static bool is_repeatable(struct inquiry *inquiry, struct trial trial, bool is_steady,
                          const struct difference *first)
{
    trial = trial_up_to(trial, first);
    struct trial still = {
        .control = trial.control,
        .varied = trial.control,
        .environments = {trial.environments[0], trial.environments[0]},
        .add_pilot = trial.add_pilot,
        .last_frame = trial.last_frame,
    };

    bool is_random = !is_steady || inquiry->baseline.addresses_differ;
    for (int i = 0; i < (is_random ? CONFIRMATIONS_AT_RANDOM_ADDRESSES : CONFIRMATIONS); i++) {
        if ((is_steady && !repeats_difference(inquiry, &trial, first)) || differs(inquiry, &still))
            return false;
    }

    for (int i = 0; !is_steady && i < 2 * CONFIRMATIONS_AT_RANDOM_ADDRESSES; i++) {
        if (differs(inquiry, &trial))
            return true;
    }
    return is_steady;
}

bool experiment(struct inquiry *inquiry, enum mechanism mechanism, const char *condition,
                const struct trial *trial)
{
    if (!can_go_on(inquiry))
        return false;

    struct trial_result result = run_trial(inquiry, trial);
    const struct difference *known = &inquiry->diagnosis->findings[mechanism].first;
    bool found = result.first.found;
    bool is_news = found && (!known->found || result.first.frame < known->frame);
    inquiry->diagnosis->findings[mechanism].tried |= !result.inconclusive;

    if (is_news && is_repeatable(inquiry, *trial, mechanism != BY_ADDRESSES, &result.first))
        blame_mechanism(inquiry, mechanism, condition, &result.first, trial);
    else if (is_news && !inquiry->broken && !known->found)
        blame_chance(inquiry, &result.first);
    trial_result_free(&result);
    return found;
}
