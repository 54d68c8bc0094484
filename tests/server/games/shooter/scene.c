#include "scene.h"

#include "world/roster.h"

#include <stdlib.h>

static const wave no_waves[] = {{.count = 0}};

static scene *scene_on(level plan, uint64_t seed, stage first)
{
    scene *it = calloc(1, sizeof *it);
    it->level = plan;
    it->level.waves = no_waves;
    it->level.wave_count = 1;
    it->level.cue_count = 0;
    for (stage each = 0; each < STAGE_COMPLETE; each++)
        it->level.stages[each].patrol = 0;

    pilot_init(&it->pilot, PREDICTOR_MODEL);
    world_start(&it->world, &it->level, seed, first, LOADOUT_CENTER);
    return it;
}

static scene *scene_empty(stage_plan only)
{
    level plan = {.height = 2 * SCENE_SCROLL, .stages = {only}};
    plan.tapes = the_level.tapes;
    plan.tape_count = the_level.tape_count;

    scene *it = scene_on(plan, 1, STAGE_ENTRY);
    it->level.walls = it->walls;
    return it;
}

scene *scene_open(void)
{
    return scene_empty((stage_plan){TASK_TRAVEL, SCENE_SCROLL, 0, .entrance = {160, 150}});
}

scene *scene_still(void)
{
    scene *it =
        scene_empty((stage_plan){TASK_BOSS, SCENE_SCROLL, SCENE_SCROLL, .entrance = {160, 150}});

    /* An arena lasts as long as a pickup lies about. This one is out of sight, and of no use. */
    scene_add(it, KIND_REAR_SHOT, 0, -500);
    return it;
}

scene *scene_boss(stage which, uint64_t seed)
{
    return scene_on(the_level, seed, which);
}

uint32_t scene_add(scene *it, kind which, int32_t x, int32_t y)
{
    body added =
        roster_recruit(&it->world, which, (point){x, it->world.now.ship.flight.scroll + y});
    added.charge = 0;
    added.script.tape = the_level.minion_tape;
    roster_add(&it->world, &added);
    return added.id;
}

void scene_add_wall(scene *it, box on_screen)
{
    it->walls[it->level.wall_count++] = box_plus(on_screen, box_at((point){0, SCENE_SCROLL}));
}

void scene_put_ship(scene *it, int32_t x, int32_t y)
{
    flight *now = &it->world.now.ship.flight;
    now->at = (point){x, now->scroll + y};
}

body *scene_body(scene *it, uint32_t id)
{
    int32_t index = body_index(it->world.now.bodies, it->world.now.body_count, id);
    return index < 0 ? NULL : &it->world.now.bodies[index];
}

body *scene_first(scene *it, kind which)
{
    for (int32_t i = 0; i < it->world.now.body_count; i++) {
        if (it->world.now.bodies[i].kind == which)
            return &it->world.now.bodies[i];
    }
    return NULL;
}

const track *scene_track(const scene *it, uint32_t id)
{
    for (int32_t i = 0; i < it->pilot.future.track_count; i++) {
        if (it->pilot.future.tracks[i].id == id)
            return &it->pilot.future.tracks[i];
    }
    return NULL;
}

decision scene_decide(scene *it)
{
    world_observe(&it->world, &it->seen);
    return pilot_decide(&it->pilot, &it->seen);
}

void scene_step(scene *it, stick held, bool fire)
{
    world_step(&it->world, (controls){held, fire, ORDER_NONE});
}

decision scene_fly(scene *it)
{
    decision made = scene_decide(it);
    world_step(&it->world, made.controls);
    return made;
}

int scene_events(const scene *it, event_type type)
{
    int count = 0;
    for (int32_t i = 0; i < it->world.event_count; i++)
        count += it->world.events[i].type == type;
    return count;
}

void scene_kill_guards(scene *it)
{
    const body *guard;
    while ((guard = roster_find(&it->world, TRAIT_GUARD)))
        roster_kill(&it->world, guard->id, EVENT_KILLED);
}
