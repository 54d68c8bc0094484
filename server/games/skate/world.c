#include "world.h"

#include <string.h>

#include "motion/skater.h"

static void end_frame(skate_world *world, const skate_level *level, skate_decisions *decisions)
{
    skate_skater_publish(&world->skater, &world->physical);
    skate_manager_update(&world->manager, level, world->frame, &world->physical, decisions);
}

void skate_world_begin(skate_world *world, const skate_level *level, enum skate_stance stance,
                       skate_decisions *decisions)
{
    memset(world, 0, sizeof *world);
    skate_manager_begin(&world->manager, &level->map, stance);
    skate_skater_place(&world->skater, &level->map, world->manager.reply);
    end_frame(world, level, decisions);
}

static void obey(skate_world *world, const skate_level *level, skate_command command)
{
    if (command.action == SKATE_DO_SET_MARKER)
        skate_manager_set_marker(&world->manager, &level->rules, &world->physical);
    else if (command.action == SKATE_DO_TO_MARKER && world->manager.has_marker)
        skate_skater_request(&world->skater, SKATE_TO_MARKER, 0);
    else
        skate_skater_obey(&world->skater, level, command);
}

void skate_world_step(skate_world *world, const skate_level *level, const skate_input *input,
                      skate_decisions *decisions)
{
    world->frame++;
    world->input = *input;

    /* The frame that ends a teleport shows the skater at the new place, whatever is asked. */
    bool arriving = world->physical.teleport == SKATE_TELEPORT_REPLY;
    skate_skater_begin_frame(&world->skater, &level->map, &world->manager.reply);
    if (!arriving) {
        for (uint32_t i = 0; i < input->command_count; i++)
            obey(world, level, input->commands[i]);
        skate_skater_move(&world->skater, level, input->controls, world->frame);
    }
    end_frame(world, level, decisions);
}
