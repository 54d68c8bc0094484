#include "scene.h"

#include "level/built_in.h"
#include "test.h"
#include "world/roster.h"

#include <stdlib.h>
#include <string.h>

static const wave no_waves[] = {{.count = 0}};

static scene *scene_reading(const char *text)
{
    rtk_refusal refusal;
    scene *it = calloc(1, sizeof *it);
    EXPECT(level_read(&it->file, text, strlen(text), &refusal), "%s", refusal.reason);
    pilot_init(&it->pilot, PREDICTOR_MODEL);
    return it;
}

static scene *start(scene *it, uint64_t seed, stage first)
{
    world_start(&it->world, &it->file.level,
                (world_setup){seed, first, LOADOUT_CENTER, REVISION_NEWEST});
    return it;
}

static scene *without_waves(scene *it)
{
    level *plan = &it->file.level;
    plan->waves = no_waves;
    plan->wave_count = 1;
    plan->cue_count = 0;
    for (stage each = 0; each < STAGE_COMPLETE; each++)
        plan->stages[each].patrol = 0;
    return it;
}

static scene *scene_empty(stage_plan only)
{
    scene *it = scene_reading("thing,y\nstart,1830\n");
    it->file.level.stages[STAGE_ENTRY] = only;
    return start(without_waves(it), 1, STAGE_ENTRY);
}

scene *scene_of_text(const char *text, stage first)
{
    return start(scene_reading(text), 1, first);
}

scene *scene_open(void)
{
    return scene_empty((stage_plan){TASK_TRAVEL, SCENE_SCROLL, 0, .entrance = {160, 150}});
}

scene *scene_still(void)
{
    scene *it =
        scene_empty((stage_plan){TASK_BOSS, SCENE_SCROLL, SCENE_SCROLL, .entrance = {160, 150}});

    /* An arena lasts as long as a pickup falls. This one is of no use, and far out of sight. */
    body *falling = scene_body(it, scene_add(it, KIND_REAR_SHOT, 0, -900));
    falling->arc.phase = SOUTH;
    falling->arc.step = 1;
    return it;
}

scene *scene_boss(stage which, uint64_t seed)
{
    return start(without_waves(scene_reading(built_in_level)), seed, which);
}

uint32_t scene_add(scene *it, kind which, int32_t x, int32_t y)
{
    body added =
        roster_recruit(&it->world, which, (point){x, it->world.now.ship.flight.scroll + y});
    added.charge = 0;
    added.script.tape = MINION_TAPE;
    roster_add(&it->world, &added);
    return added.id;
}

void scene_add_wall(scene *it, box on_screen)
{
    level *plan = &it->file.level;
    it->file.walls[plan->wall_count++] = box_plus(on_screen, box_at((point){0, SCENE_SCROLL}));
    memset(&it->file.terrain, 0, sizeof it->file.terrain);
    terrain_survey(&it->file.terrain, plan->walls, plan->wall_count, plan->height);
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
