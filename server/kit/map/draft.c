#include "map/draft.h"

#include <stdlib.h>
#include <string.h>

/* Makes room for one more item. An array's capacity is the power of two at or above its count, so
 * it needs no record of its own. */
static void *grow(rtk_draft *draft, void *items, uint32_t count, size_t item_size)
{
    bool full = (count & (count - 1)) == 0;
    if (draft->failed || !full)
        return items;

    size_t capacity = count ? 2 * (size_t)count : 1;
    void *grown = capacity <= UINT32_MAX ? realloc(items, capacity * item_size) : NULL;
    draft->failed = !grown;
    return grown ? grown : items;
}

uint32_t rtk_draft_vertex(rtk_draft *draft, rtk_mesh *mesh, rtk_vec3 vertex)
{
    mesh->vertices = grow(draft, mesh->vertices, mesh->vertex_count, sizeof vertex);
    if (draft->failed)
        return 0;

    mesh->vertices[mesh->vertex_count] = vertex;
    return mesh->vertex_count++;
}

void rtk_draft_face(rtk_draft *draft, rtk_mesh *mesh, rtk_face face)
{
    mesh->faces = grow(draft, mesh->faces, mesh->face_count, sizeof face);
    if (!draft->failed)
        mesh->faces[mesh->face_count++] = face;
}

void rtk_draft_triangle(rtk_draft *draft, rtk_triangle triangle, uint8_t category)
{
    rtk_mesh *world = &draft->map.world;
    uint32_t first = rtk_draft_vertex(draft, world, triangle.a);
    rtk_draft_vertex(draft, world, triangle.b);
    rtk_draft_vertex(draft, world, triangle.c);
    rtk_draft_face(draft, world,
                   (rtk_face){.corners = {first, first + 1, first + 2}, .category = category});
}

void rtk_draft_quad(rtk_draft *draft, const rtk_vec3 corners[4], uint8_t category)
{
    rtk_draft_triangle(draft, (rtk_triangle){corners[0], corners[1], corners[2]}, category);
    rtk_draft_triangle(draft, (rtk_triangle){corners[0], corners[2], corners[3]}, category);
}

void rtk_draft_edge(rtk_draft *draft, rtk_segment edge)
{
    rtk_map *map = &draft->map;
    map->edges = grow(draft, map->edges, map->edge_count, sizeof edge);
    if (!draft->failed)
        map->edges[map->edge_count++] = edge;
}

static bool continues_a_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

void rtk_draft_location(rtk_draft *draft, const char *name, rtk_vec3 position, float heading)
{
    rtk_location location = {.position = position, .heading = heading};
    size_t length = strnlen(name, sizeof location.name - 1);
    while (length > 0 && continues_a_character(name[length]))
        length--;
    memcpy(location.name, name, length);

    rtk_map *map = &draft->map;
    map->locations = grow(draft, map->locations, map->location_count, sizeof location);
    if (!draft->failed)
        map->locations[map->location_count++] = location;
}

bool rtk_draft_finish(rtk_draft *draft)
{
    draft->map.world.group = RTK_GROUP_SKATER;
    rtk_map *map = &draft->map;
    return !draft->failed && rtk_mesh_index(&map->world) && rtk_mesh_index(&map->play_area) &&
           rtk_map_index_edges(map);
}
