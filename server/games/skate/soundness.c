#include "soundness.h"

/* Takes addresses, since even to read a bool that is neither 0 nor 1 is undefined. */
#define ARE_FLAGS(...) are_flags((const bool *const[]){__VA_ARGS__, NULL})

static bool are_flags(const bool *const *flags)
{
    for (; *flags; flags++) {
        if (*(const uint8_t *)*flags > 1)
            return false;
    }
    return true;
}

static bool place_is_sound(const skate_reply *place)
{
    return ARE_FLAGS(&place->on_foot) && place->stance <= SKATE_GOOFY;
}

static bool input_is_sound(const skate_input *input)
{
    return ARE_FLAGS(&input->controls.ollie) && input->command_count <= SKATE_MOST_COMMANDS;
}

static bool skater_is_sound(const skate_skater *skater, const rtk_map *map)
{
    return ARE_FLAGS(&skater->riding_switch, &skater->reversed, &skater->parked,
                     &skater->overhanging, &skater->stroke.broken_off, &skater->grind.backward,
                     &skater->walk.grounded, &skater->walk.running_out, &skater->bail.ragdoll,
                     &skater->was_on_foot) &&
           skater->state < SKATE_STATES && skater->stance <= SKATE_GOOFY &&
           skater->bail.mishap < SKATE_MISHAPS && skater->teleport <= SKATE_TELEPORT_REPLY &&
           skater->request <= SKATE_TO_DESTINATION && skater->destination <= map->location_count &&
           (skater->state != SKATE_GRIND || skater->grind.edge < map->edge_count) &&
           place_is_sound(&skater->reply);
}

static bool publication_is_sound(const skate_publication *physical)
{
    return ARE_FLAGS(&physical->riding_switch, &physical->mirrored, &physical->reversed,
                     &physical->pushing, &physical->braking, &physical->ollie, &physical->bump,
                     &physical->running_out, &physical->edge_contact, &physical->contact_correction,
                     &physical->ragdoll, &physical->pitched) &&
           physical->state < SKATE_STATES && physical->stance <= SKATE_GOOFY &&
           place_is_sound(&physical->reply);
}

static bool manager_is_sound(const skate_manager *manager)
{
    const skate_history *history = &manager->history;
    bool sound = ARE_FLAGS(&manager->teleporting, &manager->was_current, &manager->has_marker) &&
                 place_is_sound(&manager->reply) && place_is_sound(&manager->marker) &&
                 history->count <= SKATE_HISTORY_SIZE && history->next_id < INT32_MAX / 2;

    int32_t previous = -1;
    for (uint32_t i = 0; sound && i < history->count; i++) {
        const skate_checkpoint *entry = &history->entries[i];
        sound = place_is_sound(&entry->place) && entry->score >= 0 && entry->id > previous &&
                entry->id < history->next_id;
        previous = entry->id;
    }
    return sound;
}

bool skate_world_is_sound(const skate_world *world, const skate_level *level)
{
    return input_is_sound(&world->input) && skater_is_sound(&world->skater, &level->map) &&
           publication_is_sound(&world->physical) && manager_is_sound(&world->manager);
}

static bool tour_is_sound(const skate_tour *tour)
{
    return ARE_FLAGS(&tour->has_room, &tour->yielding, &tour->blocked, &tour->in_stunt) &&
           tour->goal.kind < SKATE_GOAL_KINDS;
}

static bool rehearsal_is_sound(const skate_rehearsal *rehearsal, const skate_level *level)
{
    for (int i = 0; i < SKATE_FORESEEN; i++) {
        if (rehearsal->foreseen[i].state >= SKATE_STATES)
            return false;
    }
    return ARE_FLAGS(&rehearsal->overruled) && input_is_sound(&rehearsal->proposal) &&
           tour_is_sound(&rehearsal->future_tour) &&
           skate_world_is_sound(&rehearsal->future, level);
}

static bool navigator_is_sound(const skate_navigator *navigator)
{
    const skate_path *path = &navigator->path;
    return ARE_FLAGS(&navigator->shut_in) && path->count <= SKATE_MOST_WAYPOINTS &&
           path->next <= path->count;
}

bool skate_pilot_is_sound(const skate_pilot *pilot, const skate_level *level)
{
    return tour_is_sound(&pilot->tour) &&
           (skate_is_first_revision(&level->rules) ? rehearsal_is_sound(&pilot->rehearsal, level)
                                                   : navigator_is_sound(&pilot->navigator));
}
