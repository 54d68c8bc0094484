/* A level as a game uses it: triangles, authored edges, named locations, a play area and a start.
 * Meters, Y up. draft.h makes one, and file.h stores it. */
#ifndef KIT_MAP_MAP_H
#define KIT_MAP_MAP_H

#include "collision/mesh.h"

#define RTK_MAP_CATEGORIES 32
#define RTK_MAP_REACH 16384.0f /* m from the origin along any axis, where floats are 1 mm apart */
#define RTK_MAP_MOST_TRIANGLES 50000000
#define RTK_MAP_MOST_LOCATIONS 65535
#define RTK_LOCATION_NAME_SIZE 128

/* Who collides with a triangle. By default all do. */
enum rtk_collision_group {
    RTK_GROUP_SKATER = 1 << 0,
    RTK_GROUP_CHECKPOINT = 1 << 1, /* the ray and the capsule that test a place to come back at */
    RTK_GROUP_CROWD = 1 << 2,
    RTK_ALL_GROUPS = (1 << 3) - 1
};

enum rtk_start_source {
    RTK_START_AUTHORED,
    RTK_START_CHOSEN,
    RTK_START_ONLY,
    RTK_START_GROUND,
    RTK_START_ORIGIN,
    RTK_START_SOURCES
};

typedef struct rtk_location {
    char name[RTK_LOCATION_NAME_SIZE];
    rtk_vec3 position;
    float heading; /* rad */
} rtk_location;

/* Owns its arrays. A zeroed map can be freed. */
typedef struct rtk_map {
    rtk_mesh world;     /* as the skater finds it; see rtk_mesh_for() */
    rtk_mesh play_area; /* empty for everywhere */

    rtk_segment *edges; /* rails and ledges */
    uint32_t edge_count;
    rtk_tree edge_tree;

    rtk_location *locations;
    uint32_t location_count;

    rtk_location start;
    uint8_t start_source;
} rtk_map;

/* Builds the edges' tree, once their array is filled. False if memory ran out. */
bool rtk_map_index_edges(rtk_map *map);
void rtk_map_free(rtk_map *map);

/* Whether the point is over or under the play area's triangles. Where those enclose a height of
 * more than a meter, as a box does, it must also be within that height. */
bool rtk_map_in_play_area(const rtk_map *map, rtk_vec3 point);

static inline bool rtk_map_can_hold(rtk_vec3 point)
{
    return fabsf(point.x) <= RTK_MAP_REACH && fabsf(point.y) <= RTK_MAP_REACH &&
           fabsf(point.z) <= RTK_MAP_REACH;
}

#endif
