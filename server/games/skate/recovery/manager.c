#include "recovery/manager.h"

#include <string.h>

#include "map/surface.h"

static skate_reply at_location(const rtk_location *location, uint8_t stance)
{
    return (skate_reply){location->position, location->heading, stance, false};
}

void skate_manager_begin(skate_manager *manager, const rtk_map *map, enum skate_stance stance)
{
    memset(manager, 0, sizeof *manager);
    manager->reply = at_location(&map->start, stance);
    skate_history_add(&manager->history, (skate_checkpoint){.place = manager->reply});
}

static float riding_heading(const skate_rules *rules, const skate_publication *physical)
{
    float squared = rtk_length_squared(physical->velocity);
    if (squared > rules->heading_speed_squared &&
        rtk_length_squared(rtk_horizontal(physical->velocity)) / squared >
            rules->heading_level_squared)
        return rtk_heading_of(physical->velocity);

    rtk_vec3 nose = rtk_quat_forward(physical->board.rotation);
    return rtk_heading_of(physical->reversed ? rtk_negate(nose) : nose);
}

static uint8_t better_foot(const uint8_t categories[2])
{
    rtk_surface left = rtk_surface_of(categories[0]);
    rtk_surface right = rtk_surface_of(categories[1]);
    return left.excluded || right.score > left.score ? categories[1] : categories[0];
}

skate_checkpoint skate_checkpoint_here(const skate_rules *rules, const skate_publication *physical)
{
    skate_checkpoint here = {.place.stance = physical->stance};
    if (physical->state == SKATE_ON_FOOT) {
        rtk_transform root = skate_unmirrored_root(physical);
        here.place.position = root.position;
        here.place.heading = rtk_heading_of(rtk_quat_forward(root.rotation));
        here.category = better_foot(physical->foot_categories);
    } else {
        here.place.position = rtk_raise(physical->board.position, rules->candidate_lift);
        here.place.heading = riding_heading(rules, physical);
        here.category = physical->category;
    }

    rtk_surface surface = rtk_surface_of(here.category);
    here.score = surface.score;
    here.place.on_foot = surface.rough;
    return here;
}

static bool is_settled(const skate_rules *rules, const skate_publication *physical)
{
    if (physical->teleport || physical->state_age <= (uint32_t)rules->min_state_age)
        return false;
    if (physical->state == SKATE_RIDING)
        return !physical->edge_contact;
    return physical->state == SKATE_ON_FOOT && !physical->contact_correction;
}

static bool may_save(skate_manager *manager, const skate_rules *rules,
                     const skate_publication *physical)
{
    if (manager->measurements < (uint32_t)rules->min_measurements) {
        manager->cooldown = 0;
        return false;
    }
    if (manager->cooldown > 0) {
        manager->cooldown--;
        return false;
    }
    return is_settled(rules, physical) &&
           !skate_history_has_near(&manager->history, physical->root.position, rules->min_spacing);
}

static void save(skate_manager *manager, const skate_level *level,
                 const skate_publication *physical, skate_decisions *decisions)
{
    skate_checkpoint here = skate_checkpoint_here(&level->rules, physical);
    rtk_vec3 point = here.place.position;
    if (!rtk_map_in_play_area(&level->map, point) || !skate_is_clear_of_edges(level, point) ||
        skate_test_ground(level, point).rejected)
        return;

    decisions->saved = skate_history_add(&manager->history, here);
    decisions->saved_count = 1;
    manager->cooldown = (uint32_t)level->rules.save_cooldown;
}

/* Notes a candidate, and takes it as the recovery if nothing rejected it. */
static bool consider(skate_decisions *decisions, skate_recovery option, int32_t rank,
                     skate_verdict verdict)
{
    decisions->candidates[decisions->candidate_count++] =
        (skate_candidate){option.source, option.checkpoint, rank, verdict, option.place.position};
    decisions->recovery = option;
    return !verdict.rejected;
}

static bool try_current(const skate_manager *manager, const skate_level *level, uint32_t frame,
                        const skate_publication *physical, skate_decisions *decisions)
{
    bool repeat = manager->was_current && manager->bail_frame - manager->recovery_frame <=
                                              (uint32_t)level->rules.repeat_frames;
    skate_verdict verdict = repeat ? (skate_verdict){.rejected = SKATE_BY_REPEAT}
                                   : skate_test_place(level, frame, physical->com);
    skate_reply place = {physical->com, physical->riding_heading, physical->stance,
                         rtk_surface_of(verdict.category).rough};
    return consider(decisions, (skate_recovery){SKATE_FROM_CURRENT, SKATE_NO_CHECKPOINT, place}, 0,
                    verdict);
}

static bool try_history(skate_manager *manager, const skate_level *level, uint32_t frame,
                        skate_decisions *decisions)
{
    skate_checkpoint best;
    int32_t rank;
    while (skate_history_take_best(&manager->history, &level->rules, &best, &rank)) {
        skate_verdict verdict = {.rejected = skate_retest_place(level, frame, best.place.position)};
        if (consider(decisions, (skate_recovery){SKATE_FROM_HISTORY, best.id, best.place}, rank,
                     verdict))
            return true;
    }
    return false;
}

static void recover(skate_manager *manager, const skate_level *level, uint32_t frame,
                    const skate_publication *physical, skate_decisions *decisions)
{
    if (try_current(manager, level, frame, physical, decisions)) {
        manager->was_current = true;
        manager->recovery_frame = frame;
    } else if (!try_history(manager, level, frame, decisions)) {
        skate_reply start = at_location(&level->map.start, physical->stance);
        consider(decisions, (skate_recovery){SKATE_FROM_FALLBACK, SKATE_NO_CHECKPOINT, start}, 0,
                 (skate_verdict){0});
    }
}

static void answer(skate_manager *manager, const skate_level *level, uint32_t frame,
                   const skate_publication *physical, skate_decisions *decisions)
{
    const rtk_map *map = &level->map;
    if (physical->request == SKATE_AFTER_BAIL) {
        recover(manager, level, frame, physical, decisions);
    } else if (physical->request == SKATE_TO_MARKER) {
        decisions->recovery =
            (skate_recovery){SKATE_FROM_MARKER, SKATE_NO_CHECKPOINT, manager->marker};
    } else {
        const rtk_location *location =
            physical->destination ? &map->locations[physical->destination - 1] : &map->start;
        decisions->recovery = (skate_recovery){SKATE_FROM_DESTINATION, SKATE_NO_CHECKPOINT,
                                               at_location(location, physical->stance)};
    }
    decisions->recovery_count = 1;
    manager->reply = decisions->recovery.place;
}

void skate_manager_update(skate_manager *manager, const skate_level *level, uint32_t frame,
                          const skate_publication *physical, skate_decisions *decisions)
{
    decisions->saved_count = 0;
    decisions->candidate_count = 0;
    decisions->recovery_count = 0;

    manager->measurements = manager->teleporting ? 1 : manager->measurements + 1;
    manager->teleporting = physical->teleport == SKATE_TELEPORT_REPLY;
    if (physical->state == SKATE_BAIL && physical->state_age == 0)
        manager->bail_frame = frame;

    if (may_save(manager, &level->rules, physical))
        save(manager, level, physical, decisions);
    if (physical->teleport == SKATE_TELEPORT_REQUEST)
        answer(manager, level, frame, physical, decisions);
}

void skate_manager_set_marker(skate_manager *manager, const skate_rules *rules,
                              const skate_publication *physical)
{
    bool standing = physical->state == SKATE_ON_FOOT && !physical->contact_correction;
    if (physical->state != SKATE_RIDING && !standing)
        return;

    manager->marker = skate_checkpoint_here(rules, physical).place;
    manager->marker.on_foot = standing;
    manager->has_marker = true;
}
