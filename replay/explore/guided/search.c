#include "search.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

#include "os/clock.h"
#include "replay/suite/parallel.h"
#include "retrace.h"
#include "subject.h"

enum {
    VISITS_AHEAD = 32,
    OUTINGS = 4, /* of a visit, so that the way to its cell is worth going */
    LENGTHS = 4, /* of an outing, each twice the one before */
    FRESH_MANNER_CHANCE = 8,
    RECORDED_STEP_FRAMES = 256,

    /* The archive is saved after so many frames; and ever more rarely, so that it costs little. */
    FIRST_SAVE_FRAMES = 1 << 20,
    SAVE_COST_SHARE = 20,
};

#define SHORTEST_OUTING_SECONDS 0.75
#define SHORTEST_OUTING_FRAMES 16
#define LONGEST_SHORT_OUTING_FRAMES 1024
#define CLONING_STRETCH 2 /* where each outing costs a process, there are fewer and longer ones */
#define TELLING_SECONDS 0.25

struct visit {
    struct step *from; /* held */
    bool is_users;     /* it plays a trace of theirs */
    struct outing outings[OUTINGS];
    size_t count;
    struct query_rules rules;
    bool is_made;
};

struct search {
    const struct search_setup *setup;
    const struct guided_request *request;
    struct guided_result *result;
    struct keeper *keeper;
    struct folder *folder;
    struct tree *tree;
    struct traveler *travelers; /* one for each thread */
    atomic_bool is_wanted;

    /* The rest is under the tree's lock. */
    pthread_cond_t progressed;
    struct archive archive;
    struct step *first_root; /* held, for when the archive has nowhere to go on from */
    rtk_random random;
    struct visit *visits; /* a ring */
    size_t ahead;
    uint64_t begun;
    uint64_t taken_in;

    uint64_t next_save;  /* in frames */
    uint64_t next_check; /* in runs */
    double next_telling;
    bool used_snapshots;
    bool has_doubts; /* about the game, of which the user has been told */
    enum keeping keeping;
    struct error *error;
};

static bool has_score(const struct search *search)
{
    return search->first_root->start->level->cells.aim_count > 0;
}

static void plan_outings(struct search *search, struct visit *visit)
{
    struct step *from = visit->from;
    double rate = from->start->level->schema.frames_per_second;
    double shortest = fmin(fmax(rate * SHORTEST_OUTING_SECONDS, SHORTEST_OUTING_FRAMES),
                           LONGEST_SHORT_OUTING_FRAMES);
    shortest *= from->start->level->rewinds ? 1 : CLONING_STRETCH;
    for (visit->count = 0; visit->count < OUTINGS; visit->count++) {
        bool inherits =
            !from->is_recorded && rtk_random_below(&search->random, FRESH_MANNER_CHANCE) > 0;
        uint64_t frames = (uint64_t)shortest << rtk_random_below(&search->random, LENGTHS);
        visit->outings[visit->count].end =
            (struct step){from, from->start, from->frame + frames,
                          .manner = manner_vary(inherits ? &from->manner : NULL, &search->random)};
    }
}

static void plan(struct search *search, struct visit *visit)
{
    struct folder *folder = search->folder;
    visit->is_made = false;
    visit->is_users = false;
    visit->rules.count = 0;
    keeper_choose_rules(search->keeper, &visit->rules);

    if (folder->taken < folder->pending_count) {
        struct pending pending = folder->pending[folder->taken++];
        struct start *start = pending.root->start;
        visit->from = pending.root;
        visit->is_users = pending.is_users;
        visit->outings[0].end =
            (struct step){pending.root, start, start->job.trace->last_frame, .is_recorded = true};
        visit->count = 1;
    } else {
        struct cell *cell = archive_pick(&search->archive, &search->random, has_score(search));
        visit->from = step_hold(cell ? cell->step : search->first_root);
        plan_outings(search, visit);
    }
}

/* Returns it held. A trace gets steps all along it, which checkpoints can be left at. */
static struct step *step_at(struct tree *tree, const struct outing *outing, struct step *latest,
                            uint64_t frame)
{
    step_hold(latest);
    while (latest->frame < frame) {
        struct step model = outing->end;
        model.frame = frame;
        if (model.is_recorded) {
            model.parent = latest;
            if (frame > latest->frame + RECORDED_STEP_FRAMES)
                model.frame = latest->frame + RECORDED_STEP_FRAMES;
        }

        struct step *next = tree_add_step(tree, &model);
        tree_release(tree, latest);
        latest = next;
    }
    return latest;
}

static void file_sightings(struct search *search, const struct outing *outing)
{
    struct step *latest = step_hold(outing->end.parent);
    for (size_t i = 0; i < outing->sighting_count; i++) {
        struct cell *cell = archive_visit(&search->archive, &outing->sightings[i]);
        if (!cell)
            continue;

        struct step *step = step_at(search->tree, outing, latest, outing->sightings[i].frame);
        archive_settle(&search->archive, cell, step);
        tree_release(search->tree, latest);
        latest = step;
    }
    tree_release(search->tree, latest);
}

static void end_search(struct search *search, enum keeping keeping)
{
    if (search->keeping == KEPT)
        search->keeping = keeping;
    search->is_wanted = false;
    pthread_cond_broadcast(&search->progressed);
}

/* If the game goes another way from frame 0, its snapshots are the first suspects. */
static void heed(struct search *search, enum keeping keeping)
{
    if (keeping == NOT_KEPT || (keeping == NOT_REPEATED && search->used_snapshots)) {
        end_search(search, keeping);
    } else if (keeping == NOT_REPEATED && !search->has_doubts) {
        search->has_doubts = true;
        texts_add(&search->result->exploration.findings.notes,
                  "the game does not always repeat itself, and what it did not repeat was not "
                  "kept; retick check finds the cause");
    }
}

/* Now and then an outing is made again from frame 0, so that bad snapshots show early. */
static enum keeping check_outing(struct search *search, const struct outing *outing)
{
    if (search->result->exploration.runs < search->next_check || outing->outcome.fault.found ||
        outing->end.parent->frame == 0)
        return KEPT;
    search->next_check = 2 * search->result->exploration.runs;

    struct retrace retrace;
    enum keeping keeping = NOT_KEPT;
    if (retrace_run(&retrace, &outing->end, NULL, NULL, search->error)) {
        const struct session *session = retrace.playback.session;
        bool same = session->frame.number == outing->reached &&
                    frame_digest(&session->header.schema, &session->frame) == outing->digest;
        keeping = same ? KEPT : NOT_REPEATED;
    }
    retrace_close(&retrace);
    return keeping;
}

static void take_in_outing(struct search *search, const struct visit *visit,
                           const struct outing *outing)
{
    struct exploration *exploration = &search->result->exploration;
    if (!outing->end.is_recorded) {
        uint64_t frames = outing->took_place ? outing->reached - outing->end.parent->frame : 0;
        exploration->runs++;
        exploration->frames += frames > 0 ? frames : 1; /* so that every search comes to its end */
    }
    if (!outing->took_place) {
        heed(search, NOT_REPEATED);
        return;
    }

    file_sightings(search, outing);
    if (visit->is_users && search->request->keep_new)
        keeper_count_as_reached(search->keeper, outing);

    heed(search, check_outing(search, outing));
    if (search->is_wanted)
        heed(search, keep_finding(search->keeper, outing, search->error));
    if (search->is_wanted && outing->met_goal)
        heed(search, keep_goal(search->keeper, outing, search->error));
    if (search->result->goal_path || exploration->frames >= search->request->frames)
        end_search(search, KEPT);
}

static void save(struct search *search)
{
    uint64_t before = search->keeper->replayed;
    if (search->request->keep_new)
        heed(search, keep_new(search->keeper, &search->archive, search->error));
    if (search->keeping == KEPT)
        heed(search, folder_save(search->folder, &search->archive, search->error));

    uint64_t wait = (search->keeper->replayed - before) * SAVE_COST_SHARE;
    search->next_save =
        search->result->exploration.frames + (wait > FIRST_SAVE_FRAMES ? wait : FIRST_SAVE_FRAMES);
}

static struct visit *visit_numbered(const struct search *search, uint64_t number)
{
    return &search->visits[number % search->ahead];
}

static void take_in_what_is_due(struct search *search)
{
    while (search->is_wanted && visit_numbered(search, search->taken_in)->is_made) {
        struct visit *visit = visit_numbered(search, search->taken_in++);
        for (size_t i = 0; search->is_wanted && i < visit->count; i++)
            take_in_outing(search, visit, &visit->outings[i]);
        tree_release(search->tree, visit->from);

        if (search->is_wanted && search->result->exploration.frames >= search->next_save) {
            save(search);
            folder_look(search->folder);
        }
        plan(search, visit);
        pthread_cond_broadcast(&search->progressed);
    }
}

static size_t count_cells(const struct archive *archive)
{
    return archive->shelves[CELL_PLACE].count + archive->shelves[CELL_FEATURE].count;
}

static void tell_progress(struct search *search, double seconds)
{
    const struct exploration *exploration = &search->result->exploration;
    struct buffer line = {0};
    buffer_print(&line, "%.0f s, %" PRIu64 " frames, %zu cells, %zu went wrong", seconds,
                 exploration->frames, count_cells(&search->archive), exploration->findings.count);
    const struct cell *best = archive_best(&search->archive);
    for (size_t i = 0; best && i < search->request->wishes.aim_count; i++)
        buffer_print(&line, "%s%g", i ? ", " : "; best ",
                     score_value(&search->request->wishes, &best->score, i));
    search->request->tell(buffer_text(&line));
    buffer_free(&line);
    search->next_telling = seconds + TELLING_SECONDS;
}

static bool is_wanted(void *context)
{
    const struct search *search = context;
    return search->is_wanted && !*search->request->common.stop &&
           clock_seconds() - search->setup->began < search->request->seconds;
}

static bool make_visit(struct search *search, struct visit *visit, struct traveler *traveler,
                       struct error *error)
{
    struct permission permission = {is_wanted, search};
    bool good = true;
    for (size_t i = 0; good && i < visit->count && is_wanted(search); i++)
        good = outing_make(&visit->outings[i], traveler, &visit->rules, permission, error);
    return good;
}

/* A visit that ends after the search's time may have been cut short, so it is dropped. */
static void hand_in(struct search *search, struct visit *visit, const struct traveler *traveler)
{
    if (!is_wanted(search))
        end_search(search, KEPT);

    visit->is_made = true;
    search->used_snapshots |= traveler->used_snapshots;
    take_in_what_is_due(search);

    double seconds = clock_seconds() - search->setup->began;
    if (seconds >= search->next_telling)
        tell_progress(search, seconds);
}

static bool work(void *context, uint64_t number)
{
    struct search *search = context;
    struct traveler *traveler = &search->travelers[number];
    struct error error;
    pthread_mutex_lock(&search->tree->lock);
    while (search->is_wanted) {
        if (search->begun == search->taken_in + search->ahead) {
            pthread_cond_wait(&search->progressed, &search->tree->lock);
            continue;
        }

        struct visit *visit = visit_numbered(search, search->begun++);
        pthread_mutex_unlock(&search->tree->lock);
        bool made = make_visit(search, visit, traveler, &error);
        pthread_mutex_lock(&search->tree->lock);

        if (!made && search->keeping == KEPT)
            *search->error = error;
        if (made)
            hand_in(search, visit, traveler);
        else
            end_search(search, NOT_KEPT);
    }
    pthread_mutex_unlock(&search->tree->lock);
    return true;
}

static bool choose_all_cells(struct search *search)
{
    const struct folder *folder = search->folder;
    bool good = true;
    for (size_t i = 0; good && i < folder->pending_count; i++) {
        struct step *root = folder->pending[i].root;
        if (!root->start->level->cells.are_chosen)
            good = choose_cells(search->travelers, root, search->error);
    }
    return good;
}

static void describe_search(const struct search *search)
{
    struct guided_result *result = search->result;
    struct texts *notes = &result->exploration.findings.notes;
    const struct cells *cells = &search->first_root->start->level->cells;
    result->cells = count_cells(&search->archive);
    for (size_t i = 0; i < cells->axis_count; i++) {
        struct buffer axis = {0};
        axis_print(&axis, &cells->axes[i]);
        *APPEND(result->axes.items, result->axes.count) = buffer_text(&axis);
    }

    const struct error *obstacle = NULL;
    for (unsigned i = 0; i < search->request->common.jobs; i++)
        obstacle = search->travelers[i].cannot_clone ? &search->travelers[i].obstacle : obstacle;
    const struct session *session = search->travelers[0].session;
    bool by_snapshot =
        session && session->description.has_snapshots && !search->setup->shuns_snapshots;
    result->returned_by = by_snapshot || search->used_snapshots ? "snapshot"
                          : obstacle                            ? "replay"
                                                                : "clone";
    if (obstacle && !by_snapshot && !search->used_snapshots)
        texts_add(notes, "each try was replayed from frame 0, as %s", obstacle->message);
    if (search->archive.was_full)
        texts_add(notes, "the archive was full, and took no more cells; give it more --memory, or "
                         "larger cells");
}

static void conclude(struct search *search)
{
    const struct cell *best = archive_best(&search->archive);
    pthread_mutex_lock(&search->tree->lock);
    if (search->keeping == KEPT && best && search->request->wishes.aim_count > 0 &&
        !search->result->goal_path)
        heed(search, keep_best(search->keeper, best, search->error));
    if (search->keeping == KEPT)
        save(search);
    pthread_mutex_unlock(&search->tree->lock);

    if (search->keeping != NOT_REPEATED)
        describe_search(search);
}

static void search_free(struct search *search)
{
    for (size_t i = 0; i < search->ahead; i++) {
        tree_release(search->tree, search->visits[i].from);
        query_rules_free(&search->visits[i].rules);
        for (size_t j = 0; j < OUTINGS; j++)
            outing_free(&search->visits[i].outings[j]);
    }
    for (unsigned i = 0; i < search->request->common.jobs; i++)
        traveler_free(&search->travelers[i]);
    archive_free(&search->archive);
    tree_release(search->tree, search->first_root);
    free(search->visits);
    free(search->travelers);
    pthread_cond_destroy(&search->progressed);
}

enum keeping search_run(const struct search_setup *setup, struct error *error)
{
    struct folder *folder = setup->folder;
    const struct guided_request *request = folder->keeper->request;
    struct guided_result *result = folder->keeper->result;
    unsigned jobs = request->common.jobs;
    assert(folder->taken == 0 && folder->pending_count > 0);

    struct search search = {
        .setup = setup,
        .request = request,
        .result = result,
        .keeper = folder->keeper,
        .folder = folder,
        .tree = folder->tree,
        .travelers = allocate(jobs, sizeof *search.travelers),
        .is_wanted = true,
        .progressed = PTHREAD_COND_INITIALIZER,
        .archive = {.tree = folder->tree, .most_bytes = request->memory - folder->tree->most_bytes},
        .first_root = step_hold(folder->pending[0].root),
        .random = rtk_random_seed(request->common.first_seed, folder->found),
        .ahead = jobs > VISITS_AHEAD ? jobs : VISITS_AHEAD,
        .next_save = result->exploration.frames + FIRST_SAVE_FRAMES,
        .error = error,
    };
    search.visits = allocate(search.ahead, sizeof *search.visits);
    for (unsigned i = 0; i < jobs; i++)
        search.travelers[i] =
            (struct traveler){folder->tree, .shuns_snapshots = setup->shuns_snapshots};

    if (choose_all_cells(&search)) {
        for (size_t i = 0; i < search.ahead; i++)
            plan(&search, &search.visits[i]);
        run_in_parallel(jobs, jobs, work, &search);
        conclude(&search);
    } else {
        search.keeping = NOT_KEPT;
    }
    search_free(&search);
    return search.keeping;
}
