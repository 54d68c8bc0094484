#include "field.h"

#include <string.h>

#define GRID_SPACING 8.0f
#define GRID_OFFSET 2.0f
#define GRID_MARGIN 1.3f

void car_locate(car *self, const circuit *track, int from_station)
{
    float before = self->at.distance;
    self->at = circuit_locate(track, self->body.position, from_station);

    float jump = self->at.distance - before;
    if (fabsf(jump) > track->length / 2)
        self->crossings += jump < 0 ? 1 : -1;
    self->progress = (self->crossings - 1.0) * track->length + self->at.distance;
}

static void put_on_grid(car *self, const circuit *track, int id)
{
    int index = circuit_advance(track, 0, -GRID_SPACING * (id + 1));
    const station *box = &track->stations[index];
    float offset = station_keep_on_road(box, id % 2 ? -GRID_OFFSET : GRID_OFFSET, GRID_MARGIN);

    self->body = chassis_at_rest(station_point(box, offset), box->tangent);
    self->surface.grip = self->damage.grip = 1;
    self->at.distance = index * track->spacing;
    car_locate(self, track, index);
}

void field_line_up(field *all, const circuit *track, int count)
{
    memset(all, 0, sizeof(*all));
    all->count = count;
    all->lap_length = track->length;
    for (int id = 0; id < count; id++) {
        put_on_grid(&all->cars[id], track, id);
        all->around_lap[id] = all->standings[id] = (uint8_t)id;
    }
    field_sort(all);
}

static bool lies_before(const car *a, const car *b)
{
    return a->at.distance < b->at.distance;
}

static bool ranks_above(const car *a, const car *b)
{
    if (a->finished && b->finished)
        return a->lap_started < b->lap_started;
    return a->finished || (!b->finished && a->progress > b->progress);
}

/* An insertion sort, since from one frame to the next the order hardly changes. */
static inline void sort_ids(const field *all, uint8_t *ids,
                            bool (*before)(const car *, const car *))
{
    for (int i = 1; i < all->count; i++) {
        uint8_t id = ids[i];
        int to = i;
        for (; to > 0 && before(&all->cars[id], &all->cars[ids[to - 1]]); to--)
            ids[to] = ids[to - 1];
        ids[to] = id;
    }
}

void field_sort(field *all)
{
    sort_ids(all, all->around_lap, lies_before);
    sort_ids(all, all->standings, ranks_above);
    for (int i = 0; i < all->count; i++)
        all->slot[all->around_lap[i]] = (uint8_t)i;
}
