#include "keeper.h"

#include <inttypes.h>
#include <unistd.h>

#include "replay/record.h"
#include "replay/report/summary.h"
#include "retrace.h"

/* A rule about what has not happened may hold for a run and not for its parts. */
#define MOST_FALSE_ALARMS 3

/* Adds one to a key's count, and returns that. The object is made when it is first needed. */
static json_int_t count_in(json_t **counts, const char *key)
{
    if (!*counts)
        *counts = json_object();
    json_int_t count = json_integer_value(json_object_get(*counts, key)) + 1;
    json_object_set_new_nocheck(*counts, key, json_integer(count));
    return count;
}

static char *unused_path(const struct keeper *keeper, const char *kind)
{
    const struct explore_request *common = &keeper->request->common;
    for (unsigned number = 1;; number++) {
        char *name = number > 1 ? format_text("%" PRIu64 "-%s-%u", common->first_seed, kind, number)
                                : format_text("%" PRIu64 "-%s", common->first_seed, kind);
        char *path = trace_path_in(common->options.destination.path, keeper->game, name);
        free(name);
        if (access(path, F_OK) != 0)
            return path;
        free(path);
    }
}

/* A run to a step, which is recorded unless it is one that an earlier search kept. */
struct candidate {
    struct retrace retrace;
    char *path;
    bool is_there;
};

static bool candidate_run(struct keeper *keeper, struct candidate *candidate,
                          const struct step *step, const char *kind,
                          const struct query_rules *rules, struct error *error)
{
    const struct trace *trace = step->start->job.trace;
    candidate->is_there =
        step->is_recorded && step->start->is_kept && step->frame == trace->last_frame;
    candidate->path = candidate->is_there ? copy_text(trace->path) : unused_path(keeper, kind);

    struct destination destination = keeper->request->common.options.destination;
    destination.path = candidate->path;
    destination.replace = false;
    keeper->replayed += step->frame;
    return retrace_run(&candidate->retrace, step, candidate->is_there ? NULL : &destination, rules,
                       error);
}

static enum keeping candidate_keep(struct candidate *candidate, struct error *error)
{
    if (candidate->is_there)
        return KEPT;
    if (!retrace_verifies(&candidate->retrace))
        return NOT_REPEATED;
    return retrace_publish(&candidate->retrace, error) ? KEPT : NOT_KEPT;
}

static void candidate_close(struct candidate *candidate)
{
    retrace_close(&candidate->retrace);
    free(candidate->path);
}

static struct step cut_at(const struct outing *outing, uint64_t frame)
{
    struct step step = outing->end;
    step.frame = frame;
    return step;
}

static char *rule_cause(const char *rule)
{
    return format_text("never %s", rule);
}

static struct texts causes_of(const struct outcome *outcome)
{
    struct texts causes = {0};
    if (outcome->fault.found)
        *APPEND(causes.items, causes.count) = general_message(outcome->fault.message);
    for (size_t i = 0; i < outcome->violation_count; i++)
        *APPEND(causes.items, causes.count) = rule_cause(outcome->violations[i].rule);
    return causes;
}

bool keeper_has_news(const struct keeper *keeper, const struct outcome *outcome)
{
    struct texts causes = causes_of(outcome);
    bool any = false;
    for (size_t i = 0; i < causes.count; i++)
        any |= !json_object_get(keeper->causes, causes.items[i]);
    texts_free(&causes);
    return any;
}

static void learn_causes(struct keeper *keeper, const struct outcome *outcome)
{
    struct texts causes = causes_of(outcome);
    for (size_t i = 0; i < causes.count; i++)
        count_in(&keeper->causes, causes.items[i]);
    texts_free(&causes);
}

/* `expected` is the verdict that the trace is named by. */
static enum keeping keep_wrong(struct keeper *keeper, const struct step *step,
                               enum verdict expected, bool *has_fault, struct error *error)
{
    struct candidate candidate;
    struct outcome *outcome = &candidate.retrace.outcome;
    enum keeping keeping = KEPT;
    if (!candidate_run(keeper, &candidate, step, verdict_name(expected), keeper->rules, error))
        keeping = NOT_KEPT;
    *has_fault = outcome->fault.found;

    bool is_news = keeping == KEPT && keeper_has_news(keeper, outcome);
    if (is_news)
        keeping = candidate_keep(&candidate, error);
    if (is_news && keeping == KEPT) {
        learn_causes(keeper, outcome);
        outcome->path = copy_text(candidate.path);
        if (candidate.is_there)
            texts_add(&outcome->notes, "an earlier search kept it");
        exploration_add(&keeper->result->exploration, step->start->job.trace->header.seed, outcome);
    }
    candidate_close(&candidate);
    return keeping;
}

enum keeping keep_finding(struct keeper *keeper, const struct outing *outing, struct error *error)
{
    const struct outcome *seen = &outing->outcome;
    if (!keeper_has_news(keeper, seen))
        return KEPT;

    struct step step = cut_at(outing, outing->reached);
    bool has_fault;
    enum keeping keeping = keep_wrong(keeper, &step, seen->verdict, &has_fault, error);
    for (size_t i = 0; i < seen->violation_count; i++)
        count_in(&keeper->false_alarms, seen->violations[i].rule);
    return keeping == KEPT && seen->fault.found && !has_fault ? NOT_REPEATED : keeping;
}

enum keeping keep_violation(struct keeper *keeper, const struct step *step, struct error *error)
{
    bool has_fault;
    return keep_wrong(keeper, step, VERDICT_VIOLATED, &has_fault, error);
}

void keeper_choose_rules(const struct keeper *keeper, struct query_rules *chosen)
{
    chosen->borrowed = true;
    for (size_t i = 0; i < keeper->rules->count; i++) {
        struct query_rule *rule = keeper->rules->items[i];
        char *cause = rule_cause(rule->name);
        json_int_t alarms = json_integer_value(json_object_get(keeper->false_alarms, rule->name));
        if (!rule->sometimes && !json_object_get(keeper->causes, cause) &&
            alarms < MOST_FALSE_ALARMS)
            *APPEND(chosen->items, chosen->count) = rule;
        free(cause);
    }
}

enum keeping keep_goal(struct keeper *keeper, const struct outing *outing, struct error *error)
{
    struct step step = cut_at(outing, outing->goal_frame);
    struct candidate candidate;
    enum keeping keeping = NOT_KEPT;
    if (candidate_run(keeper, &candidate, &step, "goal", NULL, error))
        keeping = candidate.retrace.met_goal ? candidate_keep(&candidate, error) : NOT_REPEATED;

    if (keeping == KEPT) {
        keeper->result->goal_path = copy_text(candidate.path);
        keeper->result->goal_frame = candidate.retrace.outcome.frames;
    }
    candidate_close(&candidate);
    return keeping;
}

enum keeping keep_best(struct keeper *keeper, const struct cell *best, struct error *error)
{
    const struct cells *cells = &best->step->start->level->cells;
    struct candidate candidate;
    enum keeping keeping = NOT_KEPT;
    if (candidate_run(keeper, &candidate, best->step, "best", NULL, error)) {
        struct score score = cells_score(cells, &candidate.retrace.playback.session->frame);
        keeping = score_order(&score, &best->score) == 0 ? candidate_keep(&candidate, error)
                                                         : NOT_REPEATED;
    }

    if (keeping == KEPT) {
        keeper->result->best_path = copy_text(candidate.path);
        keeper->result->best_frame = best->step->frame;
        keeper->result->best = best->score;
    }
    candidate_close(&candidate);
    return keeping;
}

/* For the caller to free. */
static char *name_of(const struct level *level, uint32_t feature)
{
    enum feature_kind kind;
    char *name = feature < level->features.count
                     ? feature_name(&level->features, feature, &kind)
                     : format_text("edge %" PRIu32, feature - level->features.count);
    return name ? name : copy_text("");
}

static bool is_new(const struct keeper *keeper, const struct level *level, uint32_t feature)
{
    char *name = name_of(level, feature);
    bool unknown = *name && !json_object_get(keeper->reached, name);
    free(name);
    return unknown;
}

/* True if it was new. */
static bool reach(struct keeper *keeper, const struct level *level, uint32_t feature)
{
    char *name = name_of(level, feature);
    bool unknown = *name && count_in(&keeper->reached, name) == 1;
    free(name);
    return unknown;
}

void keeper_count_as_reached(struct keeper *keeper, const struct outing *outing)
{
    for (size_t i = 0; i < outing->sighting_count; i++) {
        if (outing->sightings[i].kind == CELL_FEATURE)
            reach(keeper, outing->end.start->level, outing->sightings[i].feature);
    }
}

static void reach_all(struct keeper *keeper, const struct retrace *retrace)
{
    const struct level *level = retrace->start->level;
    const struct edges *edges = session_edges(retrace->playback.session);
    for (uint32_t i = 0; i < retrace->scan.found_count; i++)
        keeper->result->new_features += reach(keeper, level, retrace->scan.found[i]);
    for (uint32_t edge = 0; edges->count > 0 && edge < EDGES; edge++) {
        if (edges->taken[edge])
            keeper->result->new_features += reach(keeper, level, level->features.count + edge);
    }
}

static bool has_reached(const struct retrace *retrace, uint32_t feature)
{
    uint32_t count = retrace->start->level->features.count;
    return feature < count ? retrace->scan.seen[feature]
                           : session_edges(retrace->playback.session)->taken[feature - count];
}

static enum keeping keep_feature(struct keeper *keeper, const struct cell *cell,
                                 struct error *error)
{
    struct candidate candidate;
    enum keeping keeping = NOT_KEPT;
    if (candidate_run(keeper, &candidate, cell->step, "new", NULL, error))
        keeping = KEPT;

    /* A cache that a snapshot leaves out makes a game take other edges, and does no harm. */
    if (keeping == KEPT && has_reached(&candidate.retrace, cell->feature)) {
        keeping = candidate_keep(&candidate, error);
        if (keeping == KEPT) {
            reach_all(keeper, &candidate.retrace);
            texts_add(&keeper->result->new_paths, "%s", candidate.path);
        }
    }
    candidate_close(&candidate);
    return keeping;
}

static int latest_first(const void *left, const void *right)
{
    const struct cell *a = *(const struct cell *const *)left;
    const struct cell *b = *(const struct cell *const *)right;
    if (a->step->frame != b->step->frame)
        return a->step->frame > b->step->frame ? -1 : 1;
    return (a > b) - (a < b);
}

/* The way to a late feature passes many earlier ones. */
enum keeping keep_new(struct keeper *keeper, const struct archive *archive, struct error *error)
{
    const struct shelf *shelf = &archive->shelves[CELL_FEATURE];
    const struct cell **cells = allocate(shelf->count, sizeof(const struct cell *));
    for (size_t i = 0; i < shelf->count; i++)
        cells[i] = &shelf->cells[i];
    qsort(cells, shelf->count, sizeof(const struct cell *), latest_first);

    enum keeping keeping = KEPT;
    for (size_t i = 0; keeping == KEPT && i < shelf->count; i++) {
        if (is_new(keeper, cells[i]->step->start->level, cells[i]->feature))
            keeping = keep_feature(keeper, cells[i], error);
    }
    free(cells);
    return keeping;
}

void keeper_free(struct keeper *keeper)
{
    json_decref(keeper->reached);
    json_decref(keeper->false_alarms);
    json_decref(keeper->causes);
}
