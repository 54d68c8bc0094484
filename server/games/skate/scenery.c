#include "scenery.h"

#include <stdlib.h>

#include "channels.h"

#define FINEST_CELLS_ACROSS 1024
#define COARSENING 1.25f
#define SAMPLE_STRIDE 31

/* A cell of 0 leaves the triangles as they are. */
typedef struct grid {
    rtk_vec3 origin;
    float cell;
} grid;

/* No point lies below the origin or far beyond it, so the casts round down and are in range. */
static inline rtk_vec3 snap(rtk_vec3 point, grid to)
{
    rtk_vec3 cells = rtk_scale(rtk_sub(point, to.origin), 1 / to.cell);
    return (rtk_vec3){(float)(int32_t)(cells.x + 0.5f), (float)(int32_t)(cells.y + 0.5f),
                      (float)(int32_t)(cells.z + 0.5f)};
}

static rtk_vec3 at_height(rtk_vec3 cells, grid on, float y)
{
    return (rtk_vec3){on.origin.x + cells.x * on.cell, y, on.origin.z + cells.z * on.cell};
}

/* Moves each corner to the nearest point of the grid. Most small triangles collapse, and those that
 * are left stretch to cover for them. They keep their heights, or slopes would become stairs. */
static bool coarsen(rtk_triangle *triangle, grid to)
{
    rtk_triangle cells = {snap(triangle->a, to), snap(triangle->b, to), snap(triangle->c, to)};
    if (rtk_length_squared(rtk_triangle_cross(&cells)) == 0)
        return false;

    *triangle =
        (rtk_triangle){at_height(cells.a, to, triangle->a.y), at_height(cells.b, to, triangle->b.y),
                       at_height(cells.c, to, triangle->c.y)};
    return true;
}

/* Looks at every `stride`th triangle. False as soon as that shows that there are too many. */
static bool outline(const rtk_mesh *world, grid to, uint32_t stride, skate_scenery_row *rows,
                    uint32_t *count)
{
    *count = 0;
    for (uint32_t face = 0; face < world->face_count; face += stride) {
        if (!rtk_mesh_sees(world, face))
            continue;

        rtk_triangle triangle = rtk_mesh_triangle(world, face);
        if (to.cell > 0 && !coarsen(&triangle, to))
            continue;
        if (*count * stride >= SKATE_MOST_SCENERY)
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

    const rtk_mesh *world = &map->world;
    rtk_box bounds = rtk_tree_bounds(&world->tree);
    float finest = rtk_length(rtk_box_size(bounds)) / FINEST_CELLS_ACROSS + FLT_EPSILON;
    grid to = {bounds.min, 0};
    uint32_t count;
    while (!outline(world, to, SAMPLE_STRIDE, rows, &count) || !outline(world, to, 1, rows, &count))
        to.cell = rtk_maxf(to.cell * COARSENING, finest);
    host->publish(host, SKATE_SCENERY, rows, count);
    free(rows);

    host->publish(host, SKATE_EDGE, map->edges,
                  map->edge_count < SKATE_MOST_EDGE_ROWS ? map->edge_count : SKATE_MOST_EDGE_ROWS);
    return true;
}
