#include "snapshot.h"

#include <stdlib.h>
#include <string.h>

typedef struct snapshot {
    race_state state;
    uint64_t checksum;
} snapshot;

size_t snapshot_save(const race *game, void *buffer, size_t capacity)
{
    if (capacity >= sizeof(snapshot)) {
        snapshot saved;
        memcpy(&saved.state, &game->state, sizeof(race_state));
        saved.checksum = rtk_checksum(&saved.state, sizeof(race_state));
        memcpy(buffer, &saved, sizeof(saved));
    }
    return sizeof(snapshot);
}

/* Looks at the byte, since reading a bool that is neither 0 nor 1 is undefined. */
static bool is_bool(const bool *flag)
{
    return *(const uint8_t *)flag <= 1;
}

static bool is_order_of(const uint8_t *ids, int count)
{
    for (int id = 0; id < count; id++) {
        if (!memchr(ids, id, (size_t)count))
            return false;
    }
    return true;
}

static bool is_sound_car(const car *self, const circuit *track)
{
    return self->at.station >= 0 && self->at.station < track->count &&
           self->crossings > INT32_MIN / 2 && self->crossings < INT32_MAX / 2 &&
           is_bool(&self->finished) && is_bool(&self->spinning) && is_bool(&self->surface.on_dirt);
}

static bool is_sound_driver(const driver *mind)
{
    return mind->wish.tactic < TACTIC_COUNT && abs(mind->wish.side) <= 1 && fabsf(mind->lane) <= 1;
}

static bool is_sound(const race_state *state, const race *game)
{
    const field *all = &state->all;
    if (all->count != game->car_count || !is_bool(&state->paused))
        return false;

    for (int id = 0; id < all->count; id++) {
        if (!is_sound_car(&all->cars[id], &game->track) || !is_sound_driver(&state->drivers[id]))
            return false;
    }
    return is_order_of(all->around_lap, all->count) && is_order_of(all->slot, all->count) &&
           is_order_of(all->standings, all->count);
}

bool snapshot_load(race *game, const void *buffer, size_t size)
{
    snapshot saved;
    if (size != sizeof(saved))
        return false;

    memcpy(&saved, buffer, sizeof(saved));
    if (saved.checksum != rtk_checksum(&saved.state, sizeof(race_state)) ||
        !is_sound(&saved.state, game))
        return false;
    memcpy(&game->state, &saved.state, sizeof(race_state));
    return true;
}
