/* The search is Dijkstra's, by time. Of the spots that it settles, the one is taken whose way
 * passes the most new cells for the time. It never looks at a spot's number, which depends on what
 * was measured before. */
#include "pilot/planner.h"

#include <stdlib.h>
#include <string.h>

#include "map/surface.h"
#include "map/survey.h"

#define CELL 2.0f /* m */

/* In spots, of which there are four to a square meter. */
#define USUAL_SEARCH 1500
#define LONGEST_SEARCH 30000
#define ROOM_TO_STAY 4000 /* with less, the pilot leaves by a way that has no way back */
#define MOST_QUEUED (8 * LONGEST_SEARCH + 1)

#define STEEPEST_RIDE 0.96f  /* Y of the normal */
#define STEEPEST_CLIMB 0.2f  /* m for each m */
#define LANE_HALF_WIDTH 2.0f /* m */
#define SNAG_RADIUS 0.7f

/* In seconds. */
#define SETTING_OUT 3.0f /* on every plan, so that a long one beats a short one that is as good */
#define TURNING 0.15f    /* a step, for each m/s, at right angles to how the skater is going */
#define STEPPING_OFF 1.5f
#define SNAG_COST 20.0f
#define DROP_COST 10000.0f
#define LANE_FACTOR 5
#define EDGE_FACTOR 1.5f  /* so that a walker keeps off walls and brinks */
#define TURNING_ROOM 2.5f /* m */

/* What is known of a spot. */
typedef struct note {
    uint8_t going; /* 0 until it is judged */
    bool on_edge;
    bool in_lane;

    uint32_t round; /* of the search that the rest is from */
    uint32_t from;
    float cost;
    uint16_t steps, new_cells;
} note;

typedef struct entry {
    float cost;
    uint32_t spot;
} entry;

struct skate_planner {
    const skate_level *level;
    uint32_t round;
    uint32_t queued;
    rtk_survey survey;
    note notes[RTK_MOST_SPOTS + 1];
    entry queue[MOST_QUEUED]; /* a binary heap */
};

typedef struct search {
    const skate_memory *memory;
    rtk_vec3 origin, velocity;
    uint32_t settled;
    bool home;    /* the map's start is in reach */
    bool dropped; /* all the ground that has a way back is settled */
    uint32_t best;
    float best_rate;
} search;

skate_planner *skate_planner_new(const skate_level *level)
{
    skate_planner *planner = calloc(1, sizeof *planner);
    if (planner) {
        planner->level = level;
        planner->survey.world = &level->map.world;
    }
    return planner;
}

static uint32_t cell_along(float coordinate)
{
    return (uint32_t)rtk_to_int(floorf(coordinate / CELL)) % SKATE_MEMORY_CELLS;
}

void skate_note_visit(skate_memory *memory, rtk_vec3 point)
{
    uint32_t x = cell_along(point.x);
    memory->visited[cell_along(point.z)][x / 8] |= (uint8_t)(1 << x % 8);
}

void skate_note_snag(skate_memory *memory, rtk_vec3 point)
{
    memory->snags[memory->snag_count++ % SKATE_MOST_SNAGS] = point;
}

static bool enters_a_new_cell(const skate_memory *memory, rtk_vec3 from, rtk_vec3 to)
{
    uint32_t x = cell_along(to.x);
    uint32_t z = cell_along(to.z);
    return !(memory->visited[z][x / 8] >> x % 8 & 1) &&
           (x != cell_along(from.x) || z != cell_along(from.z));
}

static bool is_near_a_snag(const skate_memory *memory, rtk_vec3 point)
{
    for (uint32_t i = 0; i < memory->snag_count && i < SKATE_MOST_SNAGS; i++) {
        if (rtk_distance_squared(memory->snags[i], point) < SNAG_RADIUS * SNAG_RADIUS)
            return true;
    }
    return false;
}

static bool is_in_a_lane(const skate_crowd *crowd, rtk_vec3 point)
{
    for (const skate_route *route = crowd->routes; route < crowd->routes + crowd->count; route++) {
        rtk_segment lane = {route->points[0], route->points[route->strides]};
        if (route->vehicle &&
            rtk_distance(rtk_nearest_on_segment(lane, point), point) < LANE_HALF_WIDTH)
            return true;
    }
    return false;
}

static bool is_smooth_all_round(rtk_survey *survey, uint32_t spot)
{
    for (int side = 0; side < RTK_SIDES; side++) {
        if (rtk_survey_link(survey, spot, side).way != RTK_WAY_SMOOTH)
            return false;
    }
    return true;
}

static enum skate_going going_at(rtk_survey *survey, uint32_t spot)
{
    const rtk_spot *here = &survey->spots[spot];
    if (!is_smooth_all_round(survey, spot) || here->normal.y < STEEPEST_RIDE ||
        rtk_surface_of(here->category).rough)
        return SKATE_ON_FOOT_ONLY;

    for (int side = 0; side < RTK_SIDES; side++) {
        if (!is_smooth_all_round(survey, here->neighbors[side]))
            return SKATE_NARROW;
    }
    return SKATE_OPEN;
}

static note *note_on(skate_planner *planner, uint32_t spot)
{
    note *known = &planner->notes[spot];
    if (!known->going) {
        known->going = (uint8_t)going_at(&planner->survey, spot);
        known->on_edge = !is_smooth_all_round(&planner->survey, spot);
        known->in_lane = is_in_a_lane(&planner->level->crowd, planner->survey.spots[spot].position);
    }
    return known;
}

static rtk_vec3 place_of(const skate_planner *planner, uint32_t spot)
{
    return planner->survey.spots[spot].position;
}

static enum skate_going going_between(skate_planner *planner, uint32_t from, uint32_t to)
{
    rtk_vec3 step = rtk_sub(place_of(planner, to), place_of(planner, from));
    bool steep = step.y > 0 && step.y > STEEPEST_CLIMB * rtk_length(step);
    return steep ? SKATE_ON_FOOT_ONLY : note_on(planner, to)->going;
}

static void enqueue(skate_planner *planner, entry added)
{
    uint32_t place = planner->queued++;
    for (; place > 0 && planner->queue[(place - 1) / 2].cost > added.cost; place = (place - 1) / 2)
        planner->queue[place] = planner->queue[(place - 1) / 2];
    planner->queue[place] = added;
}

static entry dequeue(skate_planner *planner)
{
    entry *queue = planner->queue;
    entry first = queue[0];
    entry last = queue[--planner->queued];
    uint32_t place = 0;
    for (uint32_t child = 1; child < planner->queued; child = 2 * place + 1) {
        child += child + 1 < planner->queued && queue[child + 1].cost < queue[child].cost;
        if (queue[child].cost >= last.cost)
            break;
        queue[place] = queue[child];
        place = child;
    }
    queue[place] = last;
    return first;
}

static float cost_of_step(skate_planner *planner, const search *state, uint32_t from, rtk_link to)
{
    const note *there = note_on(planner, to.spot);
    rtk_vec3 place = place_of(planner, to.spot);
    rtk_vec3 step = rtk_sub(place, place_of(planner, from));
    float length = rtk_length(step);
    enum skate_going going = going_between(planner, from, to.spot);
    float cost = length / skate_pace_of(going);
    cost *= (there->in_lane ? LANE_FACTOR : 1) * (there->on_edge ? EDGE_FACTOR : 1);

    if (there->going == SKATE_ON_FOOT_ONLY && planner->notes[from].going != SKATE_ON_FOOT_ONLY)
        cost += STEPPING_OFF;
    if (rtk_distance_squared(place, state->origin) < TURNING_ROOM * TURNING_ROOM)
        cost += TURNING *
                rtk_maxf(rtk_length(state->velocity) - rtk_dot(state->velocity, step) / length, 0);
    if (is_near_a_snag(state->memory, place))
        cost += SNAG_COST;
    return to.way == RTK_WAY_DOWN ? cost + DROP_COST : cost;
}

static void reach(skate_planner *planner, const search *state, uint32_t from, rtk_link to)
{
    const note *here = &planner->notes[from];
    note *there = &planner->notes[to.spot];
    bool known = there->round == planner->round;
    if (to.way == RTK_NO_WAY || (known && there->cost <= here->cost))
        return;

    float cost = here->cost + cost_of_step(planner, state, from, to);
    if (known && there->cost <= cost)
        return;

    rtk_vec3 place = place_of(planner, to.spot);
    bool gains = enters_a_new_cell(state->memory, place_of(planner, from), place) &&
                 !there->in_lane && rtk_map_in_play_area(&planner->level->map, place);
    there->round = planner->round;
    there->from = from;
    there->cost = cost;
    there->steps = (uint16_t)(here->steps + 1);
    there->new_cells = (uint16_t)(here->new_cells + gains);
    enqueue(planner, (entry){cost, to.spot});
}

static rtk_link round_the_corner(rtk_survey *survey, uint32_t spot, int first, int second)
{
    rtk_link half = rtk_survey_link(survey, spot, first);
    rtk_link whole =
        half.way >= RTK_WAY_ON_FOOT ? rtk_survey_link(survey, half.spot, second) : half;
    return whole.way >= RTK_WAY_ON_FOOT ? whole : (rtk_link){RTK_NO_SPOT, RTK_NO_WAY};
}

/* A diagonal is open if both ways round its corner are. */
static void spread_from(skate_planner *planner, const search *state, uint32_t spot)
{
    for (int side = 0; side < RTK_SIDES; side++) {
        int other = (side + 1) % RTK_SIDES;
        reach(planner, state, spot, rtk_survey_link(&planner->survey, spot, side));
        rtk_link diagonal = round_the_corner(&planner->survey, spot, side, other);
        if (diagonal.spot == round_the_corner(&planner->survey, spot, other, side).spot)
            reach(planner, state, spot, diagonal);
    }
}

static void consider(const skate_planner *planner, search *state, uint32_t spot)
{
    const note *here = &planner->notes[spot];
    float rate = (float)here->new_cells / (here->cost + SETTING_OUT);
    if (rate > state->best_rate && planner->survey.spots[spot].has_room) {
        state->best = spot;
        state->best_rate = rate;
    }
}

/* False if there is no spot to start from. */
static bool explore(skate_planner *planner, search *state)
{
    uint32_t first = rtk_survey_enter(&planner->survey, state->origin);
    if (first == RTK_NO_SPOT)
        return false;

    note *start = note_on(planner, first);
    *start = (note){start->going, start->on_edge, start->in_lane, .round = ++planner->round};
    rtk_vec3 home = planner->level->map.start.position;
    planner->queued = 0;
    enqueue(planner, (entry){0, first});
    while (planner->queued > 0 && state->settled < (state->best ? USUAL_SEARCH : LONGEST_SEARCH)) {
        entry nearest = dequeue(planner);
        bool first_drop = nearest.cost >= DROP_COST && !state->dropped;
        if (first_drop && (state->best || state->settled >= ROOM_TO_STAY))
            break;
        if (nearest.cost > planner->notes[nearest.spot].cost)
            continue;

        state->dropped |= first_drop;
        state->settled++;
        consider(planner, state, nearest.spot);
        spread_from(planner, state, nearest.spot);
        state->home |= rtk_distance_squared(place_of(planner, nearest.spot), home) < CELL * CELL;
    }
    return true;
}

/* A survey that has run full gives answers that depend on what it held. An empty one does not. */
static bool start_afresh_if_full(skate_planner *planner)
{
    if (!planner->survey.full)
        return false;

    rtk_survey_clear(&planner->survey);
    memset(planner->notes, 0, sizeof planner->notes);
    return true;
}

/* Takes as much of the way to a spot as fits. The first spot is where the path already ends. */
static void append(skate_planner *planner, uint32_t spot, skate_memory *memory, skate_path *path)
{
    skate_path_shed(path);
    uint32_t room = SKATE_MOST_WAYPOINTS - path->count;
    while (planner->notes[spot].steps > room)
        spot = planner->notes[spot].from;

    skate_waypoint *added = path->points + path->count;
    path->count += planner->notes[spot].steps;
    for (const note *here; (here = &planner->notes[spot])->steps > 0; spot = here->from) {
        added[here->steps - 1] = (skate_waypoint){
            .position = place_of(planner, spot),
            .going = (uint8_t)going_between(planner, here->from, spot),
            .in_lane = here->in_lane,
        };
        skate_note_visit(memory, place_of(planner, spot));
    }
    skate_path_set_paces(path);
}

enum skate_plan skate_plan_ahead(skate_planner *planner, skate_memory *memory, rtk_vec3 from,
                                 rtk_vec3 velocity, skate_path *path)
{
    const search fresh = {.memory = memory, .origin = from, .velocity = velocity};
    search state = fresh;
    bool footing = explore(planner, &state);
    if (start_afresh_if_full(planner)) {
        state = fresh;
        footing = explore(planner, &state);
    }
    if (state.best)
        append(planner, state.best, memory, path);
    start_afresh_if_full(planner);

    if (!footing)
        return SKATE_NO_FOOTING;
    if (state.best)
        return SKATE_PLANNED;
    return state.settled < ROOM_TO_STAY && !state.home ? SKATE_SHUT_IN : SKATE_NOTHING_NEW;
}

/* Steps along X or along Z, whichever keeps nearer to the line. */
static int side_along(rtk_segment line, rtk_vec3 place)
{
    rtk_vec3 span = rtk_segment_span(line);
    rtk_vec3 gone = rtk_sub(place, line.from);
    float x_first = (fabsf(gone.x) + RTK_SPOT_SPACING / 2) * fabsf(span.z);
    float z_first = (fabsf(gone.z) + RTK_SPOT_SPACING / 2) * fabsf(span.x);
    if (x_first < z_first)
        return span.x > 0 ? 0 : 2;
    return span.z > 0 ? 1 : 3;
}

static bool follow_line(skate_planner *planner, rtk_vec3 from, rtk_vec3 to)
{
    uint32_t spot = rtk_survey_enter(&planner->survey, from);
    if (spot == RTK_NO_SPOT)
        return false;

    rtk_segment line = {place_of(planner, spot), to};
    rtk_vec3 span = rtk_segment_span(line);
    int steps = rtk_to_int((fabsf(span.x) + fabsf(span.z)) / RTK_SPOT_SPACING);
    for (int i = 0; i <= steps; i++) {
        const note *here = note_on(planner, spot);
        if (here->going == SKATE_ON_FOOT_ONLY || here->in_lane)
            return false;
        spot = planner->survey.spots[spot].neighbors[side_along(line, place_of(planner, spot))];
    }
    return fabsf(place_of(planner, spot).y - to.y) < RTK_STEP_HEIGHT;
}

bool skate_is_open_line(skate_planner *planner, rtk_vec3 from, rtk_vec3 to)
{
    bool open = follow_line(planner, from, to);
    return start_afresh_if_full(planner) ? follow_line(planner, from, to) : open;
}
