#include "outing.h"

#include "replay/explore/nan.h"
#include "trace/digest.h"

#define NO_SIGHTING SIZE_MAX
#define PERMISSION_FRAMES 64

struct lookout {
    struct outing *outing;
    const struct level *level;
    struct feature_scan *scan;
    struct permission permission;
    size_t present[2]; /* the sightings of the cells that the game is in */
};

static void add_sighting(struct outing *outing, struct sighting sighting)
{
    if (outing->sighting_count == outing->capacity) {
        outing->capacity = 2 * outing->capacity + 1;
        outing->sightings = reallocate(outing->sightings, outing->capacity, sizeof sighting);
    }
    outing->sightings[outing->sighting_count++] = sighting;
}

static void add_feature(struct outing *outing, uint32_t feature, uint64_t frame, bool is_end)
{
    uint64_t hash = hash_add(outing->end.start->level->id, feature);
    add_sighting(outing, (struct sighting){CELL_FEATURE, feature, hash, frame, .is_end = is_end});
}

/* A stay in a cell is one sighting, at its best frame. */
static void sight_places(struct lookout *lookout, const struct frame *frame, bool is_end)
{
    struct outing *outing = lookout->outing;
    const struct cells *cells = &lookout->level->cells;
    uint64_t hashes[2];
    size_t count = cells_locate(cells, frame, lookout->level->id, hashes);
    struct score score = cells_score(cells, frame);

    for (size_t i = 0; i < count; i++) {
        struct sighting now = {CELL_PLACE, 0, hashes[i], frame->number, score, is_end};
        size_t present = lookout->present[i];
        if (present == NO_SIGHTING || outing->sightings[present].hash != now.hash) {
            lookout->present[i] = outing->sighting_count;
            add_sighting(outing, now);
        } else if (score_order(&score, &outing->sightings[present].score) > 0) {
            outing->sightings[present] = now;
        }
    }
}

static bool may_go_on(struct permission permission)
{
    return permission.ask(permission.context);
}

static bool look(void *context, const struct session *session, bool new_frame)
{
    struct lookout *lookout = context;
    struct outing *outing = lookout->outing;
    const struct frame *frame = &session->frame;
    if (!new_frame || end_is_fault(session->end))
        return may_go_on(lookout->permission);
    if (!watch_for_nans(&outing->outcome, session, true))
        return false;

    bool is_end = session->end != END_NONE;
    sight_places(lookout, frame, is_end);

    struct feature_scan *scan = lookout->scan;
    uint32_t known = scan->found_count;
    feature_scan_add(scan, frame);
    for (; known < scan->found_count; known++)
        add_feature(outing, scan->found[known], frame->number, is_end);

    const struct cells *cells = &lookout->level->cells;
    if (cells->has_goal && !outing->met_goal && condition_holds(&cells->goal, frame)) {
        outing->met_goal = true;
        outing->goal_frame = frame->number;
    }
    return frame->number % PERMISSION_FRAMES != 0 || may_go_on(lookout->permission);
}

static void forget_edges(struct edges *edges)
{
    if (edges->count > 0)
        memset(edges->taken, 0, sizeof edges->taken);
    edges->count = 0;
}

static void sight_edges(struct outing *outing, const struct session *session)
{
    const struct edges *edges = session_edges(session);
    uint64_t begin = outing->end.parent->frame;
    uint64_t last =
        outing->reached - (outing->outcome.verdict == VERDICT_FAILED || end_is_fault(session->end));
    uint32_t count = edges->count;
    for (uint32_t i = 0; i < count && i < EDGES; i++) {
        struct first_edge first = edges->firsts[i];
        uint64_t frame = begin + (uint32_t)(first.frame - begin);
        if (frame > begin && frame <= last)
            add_feature(outing, outing->end.start->level->features.count + first.edge % EDGES,
                        frame, frame == outing->reached && session->end != END_NONE);
    }
}

static int by_frame(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

uint64_t frame_digest(const struct schema *schema, const struct frame *frame)
{
    uint64_t digest = 0;
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        const struct rows *rows = &frame->channels[i];
        if (rows->count > 0 && (rows->fresh || !channel->held))
            digest = digest_bytes(digest, rows->data, rows_size(channel, rows));
    }
    return digest;
}

static bool play(struct outing *outing, struct traveler *traveler, const struct query_rules *rules,
                 struct permission permission, struct error *error)
{
    struct session *session = traveler->session;
    struct outcome *outcome = &outing->outcome;
    uint64_t begin = session->frame.number;
    struct lookout lookout = {
        outing, traveler->level, &traveler->scan, permission, {NO_SIGHTING, NO_SIGHTING}};
    struct source_options options = {begin + (begin > 0), .watch = look, .context = &lookout};
    forget_edges(session_edges(session));
    feature_scan_restart(&traveler->scan, &session->frame);

    struct rule_run judged;
    options.capture = rule_run_begin(&judged, rules, session, outcome);
    if (options.capture && begin > 0 && !capture_add(options.capture, session, error))
        outcome_fail(outcome, error);
    step_play(&outing->end, session, traveler->inputs, options, outcome, error);
    rule_run_end(&judged, outcome);
    return !outcome->message || fail_as(error, outcome->verdict, "%s", outcome->message);
}

bool outing_make(struct outing *outing, struct traveler *traveler, const struct query_rules *rules,
                 struct permission permission, struct error *error)
{
    outcome_free(&outing->outcome);
    *outing = (struct outing){outing->end, outing->sightings, .capacity = outing->capacity};

    enum arrival arrival = travel_to(traveler, outing->end.parent, error);
    outing->took_place = arrival == ARRIVED;
    if (arrival != ARRIVED)
        return arrival == LOST;
    if (!play(outing, traveler, rules, permission, error))
        return false;

    const struct session *session = traveler->session;
    outing->reached = session->frame.number;
    outing->digest = frame_digest(&session->header.schema, &session->frame);
    sight_edges(outing, session);
    if (outing->sighting_count > 1)
        qsort(outing->sightings, outing->sighting_count, sizeof *outing->sightings, by_frame);
    return true;
}

void outing_free(struct outing *outing)
{
    outcome_free(&outing->outcome);
    free(outing->sightings);
}
