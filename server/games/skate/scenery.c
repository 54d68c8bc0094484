#include "scenery.h"

#include <stdlib.h>

#include "channels.h"

#define FIRST_CELLS_ACROSS 1024
#define COARSENING 1.4f

static rtk_vec3 snap(rtk_vec3 point, float cell)
{
    return (rtk_vec3){floorf(point.x / cell + 0.5f) * cell, floorf(point.y / cell + 0.5f) * cell,
                      floorf(point.z / cell + 0.5f) * cell};
}

/* Moves each corner to the nearest point of a grid. Most small triangles collapse, and those that
 * are left stretch to cover for them. Heights are then put back, or slopes would become stairs. */
static bool coarsen(rtk_triangle *triangle, float cell)
{
    rtk_triangle snapped = {snap(triangle->a, cell), snap(triangle->b, cell),
                            snap(triangle->c, cell)};
    if (rtk_length_squared(rtk_triangle_cross(&snapped)) == 0)
        return false;

    snapped.a.y = triangle->a.y;
    snapped.b.y = triangle->b.y;
    snapped.c.y = triangle->c.y;
    *triangle = snapped;
    return true;
}

/* False as soon as there are too many. A cell of 0 keeps every triangle. */
static bool outline(const rtk_mesh *world, float cell, skate_scenery_row *rows, uint32_t *count)
{
    *count = 0;
    for (uint32_t face = 0; face < world->face_count; face++) {
        rtk_triangle triangle = rtk_mesh_triangle(world, face);
        if (cell > 0 && !coarsen(&triangle, cell))
            continue;
        if (*count == SKATE_MOST_SCENERY)
            return false;
        rows[(*count)++] = (skate_scenery_row){triangle, world->faces[face].category};
    }
    return true;
}

bool skate_publish_scenery(rtk_host *host, const rtk_map *map)
{
    skate_scenery_row *rows = calloc(SKATE_MOST_SCENERY, sizeof *rows);
    if (!rows)
        return false;

    float finest = rtk_length(rtk_box_size(rtk_tree_bounds(&map->world.tree))) / FIRST_CELLS_ACROSS;
    float cell = 0;
    uint32_t count;
    while (!outline(&map->world, cell, rows, &count))
        cell = rtk_maxf(cell * COARSENING, finest + FLT_EPSILON);
    host->publish(host, SKATE_SCENERY, rows, count);
    free(rows);

    host->publish(host, SKATE_EDGE, map->edges,
                  map->edge_count < SKATE_MOST_EDGE_ROWS ? map->edge_count : SKATE_MOST_EDGE_ROWS);
    return true;
}
