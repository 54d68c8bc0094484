#include <stdlib.h>

#include "map/draft.h"
#include "map/file.h"
#include "test.h"

#define CONTENT_OFFSET 20
#define CHECKSUM_SIZE 8

static rtk_map sample(void)
{
    rtk_draft draft = {.map.start = {"start", {1, 2, 3}, 0.5f}, .map.start_source = RTK_START_ONLY};
    rtk_draft_quad(&draft, (rtk_vec3[]){{0, 0, 0}, {0, 0, 4}, {4, 0, 4}, {4, 0, 0}}, 31);
    rtk_draft_edge(&draft, (rtk_segment){{0, 1, 0}, {0, 1, 4}});
    rtk_draft_location(&draft, "caf\xc3\xa9", (rtk_vec3){2, 0, 2}, -1);
    ck_assert(rtk_draft_finish(&draft));
    return draft.map;
}

static const char *refusal_of(rtk_map *map, rtk_refusal *refusal)
{
    rtk_byte_writer file = {0};
    rtk_map_write(map, &file);
    rtk_map_free(map);
    bool read = rtk_map_read(map, file.data, file.size, refusal);
    rtk_map_free(map);
    free(file.data);
    return read ? "" : refusal->reason;
}

TEST(a_map_comes_back_as_it_was_written)
{
    rtk_map map = sample();
    rtk_byte_writer file = {0};
    rtk_map_write(&map, &file);
    rtk_map_free(&map);

    rtk_refusal refusal;
    ck_assert(rtk_map_read(&map, file.data, file.size, &refusal));
    ck_assert(map.start.position.z == 3 && map.start.heading == 0.5f);
    ck_assert(map.start_source == RTK_START_ONLY && map.edge_count == 1 && map.edges[0].to.z == 4);
    ck_assert_str_eq(map.locations[0].name, "caf\xc3\xa9");
    rtk_hit hit;
    ck_assert(rtk_mesh_cast_down(&map.world, map.start.position, 5, &hit) && hit.category == 31);
    rtk_map_free(&map);
    free(file.data);
}

TEST(a_wrong_index_category_or_number_is_refused_with_its_place)
{
    rtk_refusal refusal;
    rtk_map map = sample();
    map.world.faces[1].corners[2] = map.world.vertex_count;
    ck_assert_ptr_nonnull(strstr(refusal_of(&map, &refusal), "triangle 1 lacks a vertex"));

    map = sample();
    map.world.faces[0].category = 32;
    ck_assert_ptr_nonnull(strstr(refusal_of(&map, &refusal), "triangle 0 has the category 32"));

    map = sample();
    map.world.vertices[3].y = NAN;
    ck_assert_ptr_nonnull(strstr(refusal_of(&map, &refusal), "vertex 3"));

    map = sample();
    map.edges[0].to.x = 16385;
    ck_assert_ptr_nonnull(strstr(refusal_of(&map, &refusal), "edge 0"));

    map = sample();
    map.world.face_count = 1;
    ck_assert_ptr_nonnull(strstr(refusal_of(&map, &refusal), "its tree does not fit"));

    map = sample();
    rtk_mesh_free(&map.world);
    ck_assert_ptr_nonnull(strstr(refusal_of(&map, &refusal), "no triangles"));
}

/* The checksum is made right again, so that the reader's own checks are what is tried. */
TEST(no_changed_byte_leads_the_reader_astray)
{
    rtk_map map = sample();
    rtk_byte_writer file = {0};
    rtk_map_write(&map, &file);
    rtk_map_free(&map);

    int refused = 0;
    for (size_t i = 2 * CONTENT_OFFSET; i < 2 * (file.size - CHECKSUM_SIZE); i++) {
        uint8_t kept = file.data[i / 2];
        file.data[i / 2] = i % 2 ? 0xff : kept + 1;
        file.size -= CHECKSUM_SIZE;
        rtk_envelope_seal(&file);

        rtk_refusal refusal;
        rtk_hit hit;
        if (rtk_map_read(&map, file.data, file.size, &refusal))
            rtk_mesh_cast_down(&map.world, map.start.position, 5, &hit);
        else
            refused++;
        rtk_map_free(&map);
        file.data[i / 2] = kept;
    }
    ck_assert_int_gt(refused, 100);
    free(file.data);
}

TEST(a_long_name_is_cut_between_characters)
{
    char name[RTK_LOCATION_NAME_SIZE + 2] = {0};
    memset(name, 'a', RTK_LOCATION_NAME_SIZE);
    name[RTK_LOCATION_NAME_SIZE - 2] = (char)0xc3;
    name[RTK_LOCATION_NAME_SIZE - 1] = (char)0xa9;
    rtk_draft draft = {0};
    rtk_draft_location(&draft, name, RTK_ZERO, 0);
    ck_assert_uint_eq(strlen(draft.map.locations[0].name), RTK_LOCATION_NAME_SIZE - 2);
    rtk_map_free(&draft.map);
}
