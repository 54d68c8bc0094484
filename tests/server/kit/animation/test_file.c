#include <stdlib.h>

#include "animation/file.h"
#include "small_set.h"
#include "test.h"

static rtk_byte_writer write_full_set(void)
{
    rtk_animation_source set = small_set;
    SET_TREES(set, {"top", "space", PARAMETERS("a"), CHILDREN({"short", {-1}}, {"long", {1}}),
                    SIMPLICES({{0, 1}})});
    SET_STATES(set, {"only", ACTIONS(DO("play", {"tree", .text = "top"}, {"speed", .number = 2})),
                     EXITS(TO("only", 0.5f, "time > 0.3"))});
    SET_LIST(set.places, set.place_count, rtk_place, {"trees", 2});
    set.graph_file = "graph.json";

    rtk_byte_writer writer = {0};
    rtk_animation_write(&set, &writer);
    ck_assert(!writer.failed);
    return writer;
}

TEST(a_set_plays_from_its_file_and_is_written_again_to_the_same_bytes)
{
    rtk_byte_writer file = write_full_set();
    rtk_arena arena = {0};
    rtk_refusal refusal;
    const rtk_animation_source *set = rtk_animation_read(file.data, file.size, &arena, &refusal);
    ck_assert_msg(set, "%s", refusal.reason);

    small_game game;
    small_game_open(&game, set);
    small_game_step(&game, 2);
    ck_assert_float_eq_tol(game.player.pose[0].translation.x, 4 * FRAME_TIME, 1e-6);
    small_game_close(&game);

    rtk_byte_writer again = {0};
    rtk_animation_write(set, &again);
    ck_assert_uint_eq(again.size, file.size);
    ck_assert_mem_eq(again.data, file.data, file.size);
    rtk_arena_free(&arena);
    free(again.data);
    free(file.data);
}

/* True if the file loads, in which case it must also play. */
static bool loads_and_plays(const rtk_byte_writer *file)
{
    small_game game = {0};
    rtk_refusal refusal;
    const rtk_animation_source *set =
        rtk_animation_read(file->data, file->size, &game.arena, &refusal);
    const rtk_animation *animation =
        set ? rtk_animation_link(set, &small_vocabulary, &game.arena, &refusal) : NULL;

    if (animation) {
        rtk_player_start(&game.player, animation, FRAME_TIME, &game);
        small_game_step(&game, 12);
        EXPECT(rtk_quat_is_finite(game.player.pose[0].rotation) &&
                   rtk_vec3_is_finite(game.player.pose[0].translation),
               "the pose is not finite");
    }
    small_game_close(&game);
    return animation != NULL;
}

TEST(content_that_is_changed_or_cut_under_a_good_checksum_is_refused_or_plays_safely)
{
    enum {
        HEADER = 20,
        CHECKSUM = 8
    };
    static const uint8_t changes[] = {0x01, 0x40, 0x80, 0xff};
    rtk_byte_writer file = write_full_set();
    size_t end = file.size - CHECKSUM;
    size_t loaded = 0;

    for (size_t place = HEADER; place < end; place++) {
        for (size_t i = 0; i < COUNT(changes); i++) {
            file.data[place] ^= changes[i];
            file.size = end;
            rtk_envelope_seal(&file);
            loaded += loads_and_plays(&file);
            file.data[place] ^= changes[i];
        }
    }
    ck_assert_uint_gt(loaded, 0);

    while (end-- > HEADER) {
        file.size = end;
        rtk_envelope_seal(&file);
        EXPECT(!loads_and_plays(&file), "cut at %zu", end);
    }
    free(file.data);
}
