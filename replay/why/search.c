/* Finds the frame in which the two runs began to differ in a way that matters. */
#include "search.h"

#include <sys/stat.h>

#include "os/clock.h"

/* A trial hangs if one frame takes so many times as long as all did at first, and a second more. */
#define TRIAL_PATIENCE 4

enum {
    MOST_ORIGINS = 4,
    MOST_OF_A_FRAME = 3,
    MOST_ROUNDS = 3,
    FRAMES_PAST_END = 64, /* a value that went wrong in the diverging frame may show only later */
    SAMPLES = 16,         /* frames that are looked at, where the last one has no difference */
};

static bool is_ignored(const struct search *search, uint64_t group)
{
    for (size_t i = 0; i < search->ignored_count; i++) {
        if (search->ignored[i] == group)
            return true;
    }
    return false;
}

static void ignore_changes(struct search *search)
{
    for (size_t i = 0; i < search->comparison.change_count; i++) {
        if (!is_ignored(search, search->comparison.changes[i].group))
            *APPEND(search->ignored, search->ignored_count) = search->comparison.changes[i].group;
    }
}

bool search_compare(struct search *search, const struct run runs[SIDES], struct error *error)
{
    struct comparison *comparison = &search->comparison;
    if (!comparison_run(comparison, runs, error))
        return false;

    size_t kept = 0;
    for (size_t i = 0; i < comparison->change_count; i++) {
        if (!is_ignored(search, comparison->changes[i].group))
            comparison->changes[kept++] = comparison->changes[i];
    }
    comparison->change_count = kept;
    return true;
}

static struct lockstep_options until_difference(const struct search *search)
{
    return (struct lockstep_options){
        .rules = search->builds[AFTER].options.rules,
        .stop_at_difference = true,
        .faults_must_repeat = true,
    };
}

bool search_try(struct search *search, struct run *tampered, uint64_t frame, uint64_t last,
                uint64_t *moved, struct error *error)
{
    struct run plain;
    struct outcome outcome = {0};
    bool good = run_at(&plain, &search->builds[BEFORE], frame, error);
    if (good) {
        struct source expected = run_source(&plain, frame, last);
        struct source actual = run_source(tampered, frame, last);
        lockstep_compare(&expected, &actual, until_difference(search), &outcome);
        *moved = outcome.first.found ? outcome.first.frame : NO_FRAME;
    }
    outcome_free(&outcome);
    run_close(&plain);
    return good;
}

uint64_t search_horizon(const struct search *search, uint64_t frame)
{
    uint64_t last = frame == search->diverged ? frame + FRAMES_PAST_END : search->diverged;
    return last < search->builds->trace->last_frame ? last : search->builds->trace->last_frame;
}

bool search_try_stage(struct search *search, const struct stage *stage, struct run *tampered,
                      bool *moves, struct error *error)
{
    uint64_t moved = 0;
    bool has_started = !tampered->playback || tampered->playback->inputs;
    bool good = !has_started || search_try(search, tampered, stage->frame,
                                           search_horizon(search, stage->frame), &moved, error);
    *moves = moved != NO_FRAME;
    return good;
}

static bool keep_clones(void *context, uint64_t frame)
{
    struct build *builds = context;
    (void)frame;
    for (int side = 0; side < SIDES; side++)
        clone_set_offer(&builds[side].past, builds[side].first.session);
    return true;
}

static bool find_divergence(struct search *search, struct error *error)
{
    struct source sources[SIDES];
    for (int side = 0; side < SIDES; side++) {
        struct build *build = &search->builds[side];
        sources[side] = playback_source(build->first.playback,
                                        (struct source_options){.pause_every = CLONE_INTERVAL});
    }

    struct lockstep_options options = until_difference(search);
    options.between_frames = keep_clones;
    options.context = search->builds;
    double start = clock_seconds();
    lockstep_compare(&sources[BEFORE], &sources[AFTER], options, &search->outcome);
    search->builds[BEFORE].trial_timeout = 1 + TRIAL_PATIENCE * (clock_seconds() - start);
    if (!search->outcome.first.found && search->outcome.verdict != VERDICT_MATCH)
        return fail(error, "%s", search->outcome.message);

    search->diverged = search->outcome.first.found ? search->outcome.first.frame : NO_FRAME;
    search->last = search->outcome.first.found ? search->diverged : sources[AFTER].number;
    bool is_lost = false;
    for (int side = 0; side < SIDES; side++) {
        const struct session *session = sources[side].session;
        is_lost |= session->frame.number == search->last &&
                   (session->end == END_CRASHED || session->end == END_HUNG);
    }
    search->last -= is_lost;
    return true;
}

static bool compare_at(struct search *search, uint64_t frame, bool *differs, struct error *error)
{
    struct run runs[SIDES] = {0};
    bool good = run_at(&runs[BEFORE], &search->builds[BEFORE], frame, error) &&
                run_at(&runs[AFTER], &search->builds[AFTER], frame, error) &&
                search_compare(search, runs, error);
    *differs = good && search->comparison.change_count > 0;
    run_close(&runs[BEFORE]);
    run_close(&runs[AFTER]);
    return good;
}

static void transplant_all(struct transplant *transplant, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->change_count; i++)
        transplant_add(transplant, comparison, &comparison->changes[i],
                       comparison->changes[i].sides[AFTER].word);
}

/* What comes of giving the earlier build all that differs after a frame. */
struct trial {
    uint64_t moved; /* the frame in which its output then moves, or NO_FRAME */
    bool has_gaps;
};

static bool try_frame(struct search *search, uint64_t frame, struct trial *trial,
                      struct error *error)
{
    bool differs;
    *trial = (struct trial){.moved = NO_FRAME};
    if (!compare_at(search, frame, &differs, error))
        return false;
    if (!differs)
        return true;

    struct transplant transplant = {0};
    struct run run;
    transplant_all(&transplant, &search->comparison);
    trial->has_gaps = transplant.has_gaps;
    bool good = run_at(&run, &search->builds[BEFORE], frame, error);
    if (good) {
        run_begin_trial(&run);
        transplant_apply(&transplant, &run);
    }
    good = good && search_try(search, &run, frame, search->diverged, &trial->moved, error);
    run_close(&run);
    transplant_free(&transplant);
    return good;
}

static bool matters_at(struct search *search, uint64_t frame, bool *matters, struct error *error)
{
    struct trial trial;
    bool good = try_frame(search, frame, &trial, error);
    *matters = trial.moved != NO_FRAME || trial.has_gaps;
    return good;
}

typedef bool frame_test(struct search *search, uint64_t frame, bool *holds, struct error *error);

/* Moves a frame of which the test holds back to one, no earlier than `low`, before which it does
 * not. Most faults show at once, or are there from the start, so it looks at both ends first. */
static bool find_onset(struct search *search, frame_test *test, uint64_t low, uint64_t *high,
                       struct error *error)
{
    for (int look = 0; low < *high; look++) {
        uint64_t frame = look == 0 ? *high - 1 : low < 2 ? low : low + (*high - low) / 2;
        bool holds;
        if (!test(search, frame, &holds, error))
            return false;
        if (holds)
            *high = frame;
        else
            low = frame + 1;
    }
    return true;
}

/* NO_FRAME if none is found. */
static bool find_first_difference(struct search *search, uint64_t *frame, struct error *error)
{
    uint64_t samples = search->diverged == NO_FRAME ? SAMPLES : 1;
    bool differs = false;
    for (uint64_t i = 0; i < samples && !differs; i++) {
        *frame = search->last - search->last * i / samples;
        if (!compare_at(search, *frame, &differs, error))
            return false;
    }
    if (!differs)
        *frame = NO_FRAME;
    return !differs || find_onset(search, compare_at, 0, frame, error);
}

static bool examine(struct search *search, uint64_t frame, enum effect effect, size_t most,
                    struct error *error)
{
    struct stage stage = {.builds = search->builds, .frame = frame};
    bool good = add_origins_of_frame(search, &stage, effect, most, error);
    stage_close(&stage);
    return good;
}

static bool has_cause(const struct origins *origins, size_t first)
{
    return first < origins->count && origins->items[first].effect != EFFECT_NONE;
}

/* What differed before this frame was harmless. The earlier build is given all that first, so that
 * whatever differs afterwards is this frame's doing. */
static bool examine_culprit(struct search *search, uint64_t frame, bool differed_before,
                            struct error *error)
{
    struct stage stage = {.builds = search->builds, .frame = frame};
    size_t first = search->origins->count;
    bool good = !differed_before || compare_at(search, frame - 1, &differed_before, error);
    if (differed_before)
        transplant_all(&stage.transplant, &search->comparison);
    if (good && frame <= search->last)
        good = add_origins_of_frame(search, &stage, EFFECT_MOVES_OUTPUT, MOST_OF_A_FRAME, error);
    if (good && frame == search->diverged && !has_cause(search->origins, first))
        add_origin_of_output(search, &stage);
    stage_close(&stage);
    return good;
}

static bool explain_divergence(struct search *search, struct error *error)
{
    for (int round = 1;; round++) {
        uint64_t frame;
        struct trial trial;
        if (!find_first_difference(search, &frame, error))
            return false;
        if (frame >= search->diverged)
            return examine_culprit(search, search->diverged, false, error);
        if (!try_frame(search, frame, &trial, error))
            return false;

        if (trial.moved == NO_FRAME && !trial.has_gaps) {
            uint64_t culprit = search->diverged;
            return examine(search, frame, EFFECT_NONE, 1, error) &&
                   find_onset(search, matters_at, frame + 1, &culprit, error) &&
                   examine_culprit(search, culprit, true, error);
        }
        if (trial.moved >= search->diverged || trial.has_gaps || round == MOST_ROUNDS)
            return examine_culprit(search, frame, false, error);

        /* The later build had these values too, and its output did not move so soon. So they mean
         * something else to it, as when a table has another order. */
        if (!examine(search, frame, EFFECT_UNKNOWN, 1, error))
            return false;
        ignore_changes(search);
    }
}

static bool explain_match(struct search *search, struct error *error)
{
    for (int round = 0; round < MOST_ROUNDS && search->origins->count < MOST_ORIGINS; round++) {
        uint64_t frame;
        if (!find_first_difference(search, &frame, error))
            return false;
        if (frame == NO_FRAME)
            break;
        if (!examine(search, frame, EFFECT_NONE, MOST_OF_A_FRAME, error))
            return false;
        ignore_changes(search);
    }
    return true;
}

static bool open_builds(struct search *search, const struct why_request *request,
                        struct error *error)
{
    for (int side = 0; side < SIDES; side++) {
        struct build *build = &search->builds[side];
        if (!build_open(build, request->trace, &request->sides[side], error))
            return false;

        const struct image *module = &build->images[0];
        bool is_repeat =
            side == AFTER && !strcmp(module->path, search->builds[BEFORE].images->path);
        if (!debuginfo_has_types(module->info) && !is_repeat)
            texts_add(&search->origins->notes,
                      "%s has no debug information: build it with -g for members, types and lines",
                      basename(module->path));
    }

    struct stat module;
    if (stat(search->builds[AFTER].images->path, &module) == 0)
        search->origins->built = module.st_mtime;

    const struct clone_set *past = &search->builds[AFTER].past;
    if (past->refused)
        texts_add(&search->origins->notes, "each look was a replay from frame 0: %s",
                  past->reason.message);
    return true;
}

static void explain_failed_start(struct search *search, const struct error *error)
{
    struct stage stage = {.builds = search->builds, .frame = 0};
    outcome_fail(&search->outcome, error);
    search->diverged = 0;

    /* Only for their code, which is all that they have yet. */
    struct run runs[SIDES] = {0};
    struct error unread;
    if (run_load(&runs[BEFORE], &search->builds[BEFORE], &unread) &&
        run_load(&runs[AFTER], &search->builds[AFTER], &unread))
        comparison_run(&search->comparison, runs, &unread);
    run_close(&runs[BEFORE]);
    run_close(&runs[AFTER]);

    add_origin_of_output(search, &stage);
    stage_close(&stage);
}

static void free_stack(struct origin_write *write)
{
    for (size_t i = 0; i < write->depth; i++) {
        free(write->stack[i].function);
        free(write->stack[i].file);
    }
    free(write->stack);
}

static void origin_free(struct origin *origin)
{
    free(origin->name);
    for (size_t i = 0; i < origin->changed_count; i++)
        free_stack(&origin->changed[i].place);
    free(origin->changed);
    for (int side = 0; side < SIDES; side++) {
        free_stack(&origin->writes[side]);
        value_free(&origin->values[side]);
    }
}

static bool same_line(const struct origin *a, const struct origin *b)
{
    for (int side = 0; side < SIDES; side++) {
        const struct call *one = a->writes[side].stack, *other = b->writes[side].stack;
        if (one && other && one->file && other->file && one->line == other->line &&
            strcmp(one->file, other->file) == 0)
            return true;
    }
    return false;
}

/* A faulty line may run many times before it does harm. The first time is where the fault began. */
static void put_first_time_first(struct origins *origins)
{
    for (size_t i = 1; i < origins->count && origins->has_diverged; i++) {
        struct origin earlier = origins->items[i];
        if (earlier.frame < origins->items->frame && same_line(&earlier, origins->items)) {
            memmove(origins->items + 1, origins->items, i * sizeof earlier);
            earlier.shares_line = true;
            origins->items[0] = earlier;
            return;
        }
    }
}

/* What moves the output comes first, and what does not last. Among equals the order stays. */
static void rank(struct origins *origins)
{
    for (size_t sorted = 1; sorted < origins->count; sorted++) {
        struct origin moving = origins->items[sorted];
        size_t place = sorted;
        for (; place > 0 && origins->items[place - 1].effect < moving.effect; place--)
            origins->items[place] = origins->items[place - 1];
        origins->items[place] = moving;
    }
    put_first_time_first(origins);
    while (origins->count > MOST_ORIGINS)
        origin_free(&origins->items[--origins->count]);
}

void why_explain(const struct why_request *request, struct origins *origins)
{
    struct search *search = allocate(1, sizeof *search);
    struct error error;
    *origins = (struct origins){0};
    search->origins = origins;
    search->diverged = NO_FRAME;

    bool good = open_builds(search, request, &error);
    if (good) {
        good = find_divergence(search, &error) &&
               (search->diverged == NO_FRAME ? explain_match : explain_divergence)(search, &error);
    } else if (search->builds[AFTER].first.session && verdict_exit_code(error.verdict) == 1) {
        explain_failed_start(search, &error);
        good = true;
    }
    if (!good)
        texts_add(&origins->notes, "the search for the origin stopped: %s", error.message);

    origins->is_complete = good;
    origins->has_diverged = search->diverged != NO_FRAME;
    origins->diverged_frame = search->diverged;
    rank(origins);

    comparison_free(&search->comparison);
    build_close(&search->builds[BEFORE]);
    build_close(&search->builds[AFTER]);
    outcome_free(&search->outcome);
    free(search->ignored);
    free(search);
}

void why_explain_job(struct job *job, const struct modules *before, const struct modules *after,
                     struct origins *origins)
{
    struct why_request request = {job->trace,
                                  {job_playback_options(job), job_playback_options(job)}};
    struct error error;
    char *earlier = modules_find(before, job->trace->header.game, &error);
    char *later = earlier ? modules_find(after, job->trace->header.game, &error) : NULL;
    request.sides[BEFORE].launch.module = earlier;
    request.sides[AFTER].launch.module = later;

    *origins = (struct origins){0};
    if (later)
        why_explain(&request, origins);
    else
        texts_add(&origins->notes, "%s", error.message);
    free(earlier);
    free(later);
}

void origins_free(struct origins *origins)
{
    for (size_t i = 0; i < origins->count; i++)
        origin_free(&origins->items[i]);
    free(origins->items);
    texts_free(&origins->notes);
    *origins = (struct origins){0};
}
