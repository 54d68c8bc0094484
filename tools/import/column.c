#include "column.h"

struct column column_at(const rtk_mesh *world, float x, float z)
{
    return (struct column){.world = world,
                           .from = {x, rtk_tree_bounds(&world->tree).max.y + 1, z},
                           .surface.point.y = INFINITY};
}

bool next_surface(struct column *column)
{
    float depth = column->from.y - rtk_tree_bounds(&column->world->tree).min.y + 1;
    float above = column->surface.point.y;
    if (!rtk_mesh_cast_down(column->world, column->from, depth, &column->surface))
        return false;

    column->headroom = above - column->surface.point.y;
    column->from.y = column->surface.point.y - SAME_SURFACE;
    return true;
}

bool is_floor(const struct column *column)
{
    return column->surface.normal.y >= FLAT_NORMAL_Y && column->headroom >= HEADROOM;
}

bool find_surface_above(const rtk_mesh *world, rtk_vec3 point, rtk_hit *above)
{
    bool found = false;
    struct column column = column_at(world, point.x, point.z);
    while (next_surface(&column) && column.surface.point.y > point.y + SAME_SURFACE) {
        if (column.headroom >= HEADROOM) {
            *above = column.surface;
            found = true;
        }
    }
    return found;
}
