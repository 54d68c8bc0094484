#include "map/map.h"

#include <stdlib.h>

#define THICKEST_SHEET 1.0f /* m */
#define FLOOR_SLACK 0.05f   /* m, for who stands on the very bottom of a volume */

static rtk_box edge_box(const void *edges, uint32_t edge)
{
    return rtk_segment_box(((const rtk_segment *)edges)[edge]);
}

bool rtk_map_index_edges(rtk_map *map)
{
    return rtk_tree_build(&map->edge_tree, map->edge_count, edge_box, map->edges);
}

void rtk_map_free(rtk_map *map)
{
    rtk_mesh_free(&map->world);
    rtk_mesh_free(&map->play_area);
    rtk_tree_free(&map->edge_tree);
    free(map->edges);
    free(map->locations);
    *map = (rtk_map){0};
}

bool rtk_map_in_play_area(const rtk_map *map, rtk_vec3 point)
{
    const rtk_mesh *area = &map->play_area;
    if (area->face_count == 0)
        return true;

    rtk_box bounds = rtk_box_grow(rtk_tree_bounds(&area->tree), 1);
    rtk_vec3 above = {point.x, bounds.max.y, point.z};
    rtk_vec3 below = {point.x, bounds.min.y, point.z};
    rtk_hit top, bottom;
    if (!rtk_mesh_cast(area, above, below, &top) || !rtk_mesh_cast(area, below, above, &bottom))
        return false;

    return top.point.y - bottom.point.y <= THICKEST_SHEET ||
           (point.y >= bottom.point.y - FLOOR_SLACK && point.y <= top.point.y);
}
