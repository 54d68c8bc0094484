/* The map file, and the skate game on whatever loads. */
#include "core/memory.h"
#include "fuzz.h"
#include "map/draft.h"
#include "map/file.h"
#include "park.h"
#include "play.h"

static void add_map(const char *folder, rtk_map *map)
{
    rtk_byte_writer writer = {0};
    rtk_map_write(map, &writer);
    fuzz_add_seed(folder, writer.data, writer.size);
    free(writer.data);
    rtk_map_free(map);
}

void fuzz_make_seeds(const char *folder)
{
    rtk_map park;
    fuzz_require(skate_build_park(&park), "the park can be built");
    add_map(folder, &park);

    /* So small that most changes to it are under the skater's feet. */
    static const rtk_vec3 ground[] = {{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}};
    rtk_draft yard = {0};
    rtk_draft_quad(&yard, ground, 0);
    rtk_draft_edge(&yard, (rtk_segment){ground[0], ground[2]});
    rtk_draft_location(&yard, "middle", (rtk_vec3){1, 0, 1}, 0);
    fuzz_require(rtk_draft_finish(&yard), "the yard can be built");
    add_map(folder, &yard.map);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    play_resealed(retick_game(), "map", data, size);
}
