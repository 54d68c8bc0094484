#include "rig.h"

#include <stdlib.h>
#include <string.h>

#include "motion/bail.h"
#include "park.h"

rig *rig_new(void)
{
    rig *test = calloc(1, sizeof *test);
    test->level.rules = skate_default_rules();
    test->level.ragdoll = skate_build_ragdoll(&test->level.rules);
    test->seen = &test->world.physical;
    return test;
}

void rig_free(rig *test)
{
    skate_level_close(&test->level);
    free(test);
}

void rig_floor(rig *test, float min_x, float min_z, float max_x, float max_z, float y,
               uint8_t category)
{
    rtk_vec3 corners[] = {
        {min_x, y, min_z}, {min_x, y, max_z}, {max_x, y, max_z}, {max_x, y, min_z}};
    rtk_draft_quad(&test->draft, corners, category);
}

void rig_strip(rig *test, float from_z, float from_y, float to_z, float to_y)
{
    rtk_vec3 corners[] = {
        {-20, from_y, from_z}, {-20, to_y, to_z}, {20, to_y, to_z}, {20, from_y, from_z}};
    rtk_draft_quad(&test->draft, corners, 1);
}

void rig_play_area(rig *test, float min_x, float min_z, float max_x, float max_z, float y)
{
    rtk_draft *draft = &test->draft;
    rtk_mesh *area = &draft->map.play_area;
    uint32_t first = rtk_draft_vertex(draft, area, (rtk_vec3){min_x, y, min_z});
    rtk_draft_vertex(draft, area, (rtk_vec3){min_x, y, max_z});
    rtk_draft_vertex(draft, area, (rtk_vec3){max_x, y, max_z});
    rtk_draft_vertex(draft, area, (rtk_vec3){max_x, y, min_z});
    rtk_draft_face(draft, area, (rtk_face){.corners = {first, first + 1, first + 2}});
    rtk_draft_face(draft, area, (rtk_face){.corners = {first, first + 2, first + 3}});
}

void rig_occupant(rig *test, rtk_vec3 position, bool vehicle)
{
    skate_crowd *crowd = &test->level.crowd;
    crowd->routes[crowd->count++] = (skate_route){
        .vehicle = vehicle,
        .points = {position, position},
        .strides = 1,
        .stride_frames = 1,
        .facing = RTK_NO_ROTATION,
        .swept = rtk_box_grow((rtk_box){position, position}, 2),
    };
}

void rig_start(rig *test, rtk_vec3 position, float heading)
{
    ck_assert(rtk_draft_finish(&test->draft));
    test->level.map = test->draft.map;
    test->level.map.start = (rtk_location){.position = position, .heading = heading};
    skate_world_begin(&test->world, &test->level, SKATE_REGULAR, &test->decisions);
}

rig *rig_on_flat(uint8_t category)
{
    rig *test = rig_new();
    rig_floor(test, -200, -200, 200, 200, 0, category);
    rig_start(test, RTK_ZERO, 0);
    return test;
}

rig *rig_in_park(const char *location)
{
    rig *test = rig_new();
    rtk_map *map = &test->level.map;
    ck_assert(skate_build_park(map));
    for (uint32_t i = 0; i < map->location_count; i++) {
        if (strcmp(map->locations[i].name, location) == 0)
            map->start = map->locations[i];
    }
    ck_assert_str_eq(map->start.name, location);
    skate_world_begin(&test->world, &test->level, SKATE_REGULAR, &test->decisions);
    return test;
}

void rig_throw(rig *test, rtk_vec3 velocity)
{
    test->world.skater.parked = false;
    test->world.skater.board.velocity = velocity;
}

void rig_run(rig *test, skate_controls controls, int frames)
{
    for (int i = 0; i < frames; i++)
        skate_world_step(&test->world, &test->level, &(skate_input){.controls = controls},
                         &test->decisions);
}

void rig_command(rig *test, enum skate_action action)
{
    skate_input input = {.commands = {{.action = action}}, .command_count = 1};
    skate_world_step(&test->world, &test->level, &input, &test->decisions);
}

int rig_run_until(rig *test, skate_controls controls, enum skate_state state)
{
    int frames = 0;
    for (; test->seen->state != state; frames++) {
        EXPECT(frames < 20 * SKATE_FRAME_RATE, "state %d never came; it is %d", state,
               test->seen->state);
        rig_run(test, controls, 1);
    }
    return frames;
}
