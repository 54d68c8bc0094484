#include "map/file.h"

#include <inttypes.h>
#include <stdlib.h>

#define VERTEX_SIZE 12
#define FACE_SIZE 13
#define EDGE_SIZE 24
#define SMALLEST_LOCATION_SIZE 20
#define DAMAGED "the map is damaged: "

/* Version 2 ends with the collision groups. A map without any is still written as version 1. */
static const rtk_file_kind map_kind = {"RTKMAP\r\n", 2, "map", "retick-import map"};

static void write_mesh(const rtk_mesh *mesh, rtk_byte_writer *writer)
{
    rtk_append_u32(writer, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        rtk_append_vec3(writer, mesh->vertices[i]);

    rtk_append_u32(writer, mesh->face_count);
    for (uint32_t i = 0; i < mesh->face_count; i++) {
        const rtk_face *face = &mesh->faces[mesh->tree.items[i]];
        for (int corner = 0; corner < 3; corner++)
            rtk_append_u32(writer, face->corners[corner]);
        rtk_append_u8(writer, face->category);
    }

    rtk_append_u32(writer, mesh->tree.node_count);
    for (uint32_t node = 0; node < mesh->tree.node_count; node++)
        rtk_append_u8(writer, rtk_tree_outline(&mesh->tree, node));
}

static void write_location(const rtk_location *location, rtk_byte_writer *writer)
{
    rtk_append_text(writer, location->name);
    rtk_append_vec3(writer, location->position);
    rtk_append_f32(writer, location->heading);
}

static bool has_groups(const rtk_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->face_count; i++) {
        if (mesh->faces[i].hidden_from)
            return true;
    }
    return false;
}

void rtk_map_write(const rtk_map *map, rtk_byte_writer *writer)
{
    const rtk_mesh *world = &map->world;
    bool grouped = has_groups(world);
    rtk_file_kind kind = map_kind;
    kind.version = grouped ? 2 : 1;
    rtk_envelope_begin(writer, &kind);
    write_location(&map->start, writer);
    rtk_append_u8(writer, map->start_source);

    rtk_append_u32(writer, map->location_count);
    for (uint32_t i = 0; i < map->location_count; i++)
        write_location(&map->locations[i], writer);

    rtk_append_u32(writer, map->edge_count);
    for (uint32_t i = 0; i < map->edge_count; i++) {
        rtk_append_vec3(writer, map->edges[i].from);
        rtk_append_vec3(writer, map->edges[i].to);
    }
    write_mesh(world, writer);
    write_mesh(&map->play_area, writer);
    for (uint32_t i = 0; grouped && i < world->face_count; i++)
        rtk_append_u8(writer, world->faces[world->tree.items[i]].hidden_from);
    rtk_envelope_seal(writer);
}

static bool out_of_memory(rtk_refusal *refusal)
{
    return rtk_refuse(refusal, "not enough memory for the map");
}

static bool misplaced(rtk_refusal *refusal, const char *what, uint32_t index)
{
    return rtk_refuse(refusal, DAMAGED "%s %" PRIu32 " is not within %.0f m of the origin", what,
                      index, RTK_MAP_REACH);
}

/* Never NULL for a count of 0, so that NULL always means that memory ran out. */
static void *allocate(uint32_t count, size_t item_size)
{
    return calloc(count ? count : 1, item_size);
}

static bool read_location(rtk_location *location, rtk_byte_reader *reader)
{
    rtk_take_text(reader, location->name, sizeof location->name);
    location->position = rtk_take_vec3(reader);
    location->heading = rtk_take_f32(reader);
    return rtk_map_can_hold(location->position) && fabsf(location->heading) <= 2 * RTK_PI_F;
}

static bool read_locations(rtk_map *map, rtk_byte_reader *reader, rtk_refusal *refusal)
{
    bool placed = read_location(&map->start, reader);
    map->start_source = rtk_take_u8(reader);
    if (!placed || map->start_source >= RTK_START_SOURCES)
        return rtk_refuse(refusal, DAMAGED "its start is out of range");

    map->location_count = rtk_take_count(reader, SMALLEST_LOCATION_SIZE);
    if (map->location_count > RTK_MAP_MOST_LOCATIONS)
        return rtk_refuse(refusal, "the map has over %d locations", RTK_MAP_MOST_LOCATIONS);
    map->locations = allocate(map->location_count, sizeof *map->locations);
    if (!map->locations)
        return out_of_memory(refusal);

    for (uint32_t i = 0; i < map->location_count; i++) {
        if (!read_location(&map->locations[i], reader))
            return rtk_refuse(refusal, DAMAGED "location %" PRIu32 " is out of range", i);
    }
    return true;
}

static bool read_edges(rtk_map *map, rtk_byte_reader *reader, rtk_refusal *refusal)
{
    map->edge_count = rtk_take_count(reader, EDGE_SIZE);
    map->edges = allocate(map->edge_count, sizeof *map->edges);
    if (!map->edges)
        return out_of_memory(refusal);

    for (uint32_t i = 0; i < map->edge_count; i++) {
        rtk_segment *edge = &map->edges[i];
        edge->from = rtk_take_vec3(reader);
        edge->to = rtk_take_vec3(reader);
        if (!rtk_map_can_hold(edge->from) || !rtk_map_can_hold(edge->to))
            return misplaced(refusal, "edge", i);
    }
    return true;
}

static bool read_vertices(rtk_mesh *mesh, rtk_byte_reader *reader, rtk_refusal *refusal)
{
    mesh->vertex_count = rtk_take_count(reader, VERTEX_SIZE);
    mesh->vertices = allocate(mesh->vertex_count, sizeof *mesh->vertices);
    if (!mesh->vertices)
        return out_of_memory(refusal);

    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i] = rtk_take_vec3(reader);
        if (!rtk_map_can_hold(mesh->vertices[i]))
            return misplaced(refusal, "vertex", i);
    }
    return true;
}

static bool read_faces(rtk_mesh *mesh, rtk_byte_reader *reader, rtk_refusal *refusal)
{
    mesh->face_count = rtk_take_count(reader, FACE_SIZE);
    if (mesh->face_count > RTK_MAP_MOST_TRIANGLES)
        return rtk_refuse(refusal, "the map has over %d triangles", RTK_MAP_MOST_TRIANGLES);
    mesh->faces = allocate(mesh->face_count, sizeof *mesh->faces);
    if (!mesh->faces)
        return out_of_memory(refusal);

    for (uint32_t i = 0; i < mesh->face_count; i++) {
        rtk_face *face = &mesh->faces[i];
        for (int corner = 0; corner < 3; corner++) {
            face->corners[corner] = rtk_take_u32(reader);
            if (face->corners[corner] >= mesh->vertex_count)
                return rtk_refuse(refusal, DAMAGED "triangle %" PRIu32 " lacks a vertex", i);
        }
        face->category = rtk_take_u8(reader);
        if (face->category >= RTK_MAP_CATEGORIES)
            return rtk_refuse(refusal, DAMAGED "triangle %" PRIu32 " has the category %d", i,
                              face->category);
    }
    return true;
}

static bool read_tree(rtk_mesh *mesh, rtk_byte_reader *reader, rtk_refusal *refusal)
{
    uint32_t node_count = rtk_take_count(reader, 1);
    if (node_count > 2 * mesh->face_count ||
        !rtk_mesh_restore_index(mesh, rtk_take_bytes(reader, node_count), node_count))
        return rtk_refuse(refusal,
                          DAMAGED "its tree does not fit its triangles, or memory ran out");
    return true;
}

static bool read_mesh(rtk_mesh *mesh, rtk_byte_reader *reader, rtk_refusal *refusal)
{
    return read_vertices(mesh, reader, refusal) && read_faces(mesh, reader, refusal) &&
           read_tree(mesh, reader, refusal);
}

static bool read_groups(rtk_mesh *world, rtk_byte_reader *reader, rtk_refusal *refusal)
{
    world->group = RTK_GROUP_SKATER;
    if (reader->left != world->face_count)
        return true;

    for (uint32_t i = 0; i < world->face_count; i++) {
        world->faces[i].hidden_from = rtk_take_u8(reader);
        if (world->faces[i].hidden_from > RTK_ALL_GROUPS)
            return rtk_refuse(refusal, DAMAGED "triangle %" PRIu32 " has an unknown group", i);
    }
    return true;
}

static bool read_content(rtk_map *map, rtk_byte_reader *reader, rtk_refusal *refusal)
{
    if (!read_locations(map, reader, refusal) || !read_edges(map, reader, refusal) ||
        !read_mesh(&map->world, reader, refusal) || !read_mesh(&map->play_area, reader, refusal) ||
        !read_groups(&map->world, reader, refusal))
        return false;
    if (reader->overrun || reader->left > 0)
        return rtk_refuse(refusal, DAMAGED "its counts do not add up to its size");
    if (map->world.face_count == 0)
        return rtk_refuse(refusal, "the map has no triangles");
    return rtk_map_index_edges(map) || out_of_memory(refusal);
}

bool rtk_map_read(rtk_map *map, const void *data, size_t size, rtk_refusal *refusal)
{
    *map = (rtk_map){0};
    rtk_byte_reader reader;
    if (rtk_envelope_open(&map_kind, data, size, &reader, refusal) &&
        read_content(map, &reader, refusal))
        return true;

    rtk_map_free(map);
    return false;
}
