#include "arrivals.h"

#include "chain.h"
#include "enemies.h"
#include "roster.h"
#include "stock.h"

enum {
    FIXTURE_LEAD = 64, /* how far above the screen a fixture wakes */
    BOSS_LEAD = 192,   /* and a boss, whose limbs are long, before its arena */
    WAVE_MARGIN = 32,
    WAVE_DELAYS = 32,
    PATROL_FRAMES = 240,
    PAIR_SPACING = 16,
};

void arrivals_skip(world *it)
{
    const level *plan = it->level;
    world_state *now = &it->now;
    while (now->next_fixture < plan->fixture_count &&
           plan->fixtures[now->next_fixture].y > now->furthest)
        now->next_fixture++;
    while (now->next_cue < plan->cue_count && plan->cues[now->next_cue].scroll > now->furthest)
        now->next_cue++;
}

static void place_fixture(world *it, const fixture *waiting)
{
    body placed = roster_recruit(it, waiting->kind, (point){waiting->x, waiting->y});
    placed.mirrored = waiting->x > SCREEN_WIDTH / 2;
    placed.script.tape = MINION_TAPE;

    if (waiting->kind == KIND_MINE)
        placed.motion = MOTION_TREMBLE;
    if (waiting->kind == KIND_EDGE_GUN) {
        placed.arc.phase = SOUTH;
        placed.arc.step = STEP_PIXEL;
    }
    if (waiting->kind == KIND_SHOP)
        roster_make_room(it, 1);
    roster_add(it, &placed);
}

static void place_boss(world *it, const stage_plan *arena)
{
    point origin = {arena->boss_x, arena->end};
    uint32_t first_id = 0;
    body previous = {0};

    roster_make_room(it, arena->boss->part_count);
    for (int32_t i = 0; i < arena->boss->part_count; i++) {
        const boss_part *each = &arena->boss->parts[i];
        body placed = roster_recruit(it, each->kind, point_plus(each->at, origin));
        if (i == 0)
            first_id = placed.id;

        placed.motion = each->motion;
        placed.turns = kind_has(each->kind, TRAIT_TURNS) && it->revision > REVISION_FIRST;
        placed.owner = first_id + (uint32_t)each->owner * ID_SPACING;
        if (each->motion == MOTION_LINK || each->motion == MOTION_COPY)
            placed.parent = previous.id;
        if (each->motion == MOTION_SWING)
            placed.phase = SWING_PHASES - 1;

        enemies_pose(it, &placed, &previous);
        roster_add(it, &placed);
        previous = placed;
    }
}

static void place_due_boss(world *it)
{
    world_state *now = &it->now;
    for (stage each = now->stage; each < STAGE_COMPLETE; each++) {
        const stage_plan *plan = &it->level->stages[each];
        if (plan->task == TASK_BOSS && each > now->boss_stage &&
            now->furthest <= plan->start + BOSS_LEAD) {
            now->boss_stage = each;
            place_boss(it, plan);
        }
    }
}

static void call_wave(world *it, int32_t index)
{
    const wave *called = &it->level->waves[index];
    rtk_random *random = &it->now.waves;
    uint32_t places = (uint32_t)(called->most_x - called->least_x + 1);

    arrival coming = {.wave = index, .left = called->count};
    coming.wait = (int32_t)rtk_random_below(random, WAVE_DELAYS);
    coming.x = called->least_x + (int32_t)rtk_random_below(random, places);
    coming.mirrored = rtk_random_below(random, 2);

    for (int32_t i = 0; i < MAX_ARRIVALS; i++) {
        if (it->now.arrivals[i].left == 0) {
            it->now.arrivals[i] = coming;
            return;
        }
    }
}

static body wave_member(world *it, const arrival *coming, int32_t x)
{
    const wave *plan = &it->level->waves[coming->wave];
    int32_t screen_y = plan->from_behind ? SCREEN_HEIGHT + WAVE_MARGIN : -WAVE_MARGIN;
    point at = {coming->mirrored ? SCREEN_WIDTH - x : x, it->now.ship.flight.scroll + screen_y};

    body member = roster_recruit(it, plan->kind, at);
    member.motion = MOTION_SCRIPT;
    member.script.tape = plan->tape;
    member.mirrored = coming->mirrored;
    return member;
}

static void send_member(world *it, arrival *coming)
{
    body member = wave_member(it, coming, coming->x);
    roster_add(it, &member);
    if (member.kind == KIND_PAIR) {
        body twin = wave_member(it, coming, coming->x + PAIR_SPACING);
        twin.owner = member.id;
        twin.health = 0;
        roster_add(it, &twin);
    }
    coming->left--;
    coming->wait = it->level->waves[coming->wave].interval;
}

void arrivals_step(world *it)
{
    const level *plan = it->level;
    world_state *now = &it->now;

    while (now->next_fixture < plan->fixture_count &&
           plan->fixtures[now->next_fixture].y >= now->furthest - FIXTURE_LEAD)
        place_fixture(it, &plan->fixtures[now->next_fixture++]);
    place_due_boss(it);

    while (now->next_cue < plan->cue_count && plan->cues[now->next_cue].scroll >= now->furthest)
        call_wave(it, plan->cues[now->next_cue++].wave);
    if (++now->idle >= PATROL_FRAMES) {
        now->idle = 0;
        call_wave(it, plan->stages[now->stage].patrol);
    }

    for (int32_t i = 0; i < MAX_ARRIVALS; i++) {
        arrival *coming = &now->arrivals[i];
        if (coming->left > 0 && --coming->wait <= 0)
            send_member(it, coming);
    }
}
