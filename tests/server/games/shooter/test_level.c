/* Reading and generating levels, and what a level's own shape does to the game. */
#include "level/generator.h"
#include "scene.h"
#include "test.h"
#include "world/roster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "thing,x,y,width,height,count,interval\n"
#define START HEADER "start,160,2150\n"

/* The reason, or "" if the level is read. It lasts until the next call. */
static const char *refusal_of(const char *text)
{
    static rtk_refusal refusal;
    level_file *file = calloc(1, sizeof *file);
    refusal.reason[0] = '\0';
    bool read = level_read(file, text, strlen(text), &refusal);
    ck_assert(read == (refusal.reason[0] == '\0'));
    free(file);
    return refusal.reason;
}

static void assert_refused(const char *text, const char *reason)
{
    const char *given = refusal_of(text);
    EXPECT(strstr(given, reason), "\"%s\" lacks \"%s\"", given, reason);
}

TEST(bad_level_is_refused_with_its_place_and_cause)
{
    const char *const cases[][2] = {
        {"x,y\n1,2\n", "thing"},
        {HEADER "wall,0,0,8,8\n", "no row gives the start"},
        {START "start,160,900\n", "level:3:1: start is already on line 2"},
        {START "dragon,10,10\n", "level:3:1: thing is \"dragon\""},
        {START "wall,0,100,8,8\n", "level:3:3: y is 100, but a wall's must be a multiple of 8"},
        {START "wall,304,96,24,8\n", "level:3:4: width is 24, but must be between 8 and 16"},
        {START "wall,0,96,24\n", "level:3:5: wall needs a value for height"},
        {START "mine,10,10,5\n", "level:3:4: mine takes no width"},
        {START "mine,ten,10\n", "level:3:2: x is \"ten\""},
        {START "hooks,,100,,,33\n", "level:3:6: count is 33, but must be between 1 and 32"},
        {START "mine,10,2001\n", "level:3: y is 2001, but must be at most 2000"},
        {START "hooks,,2001\n", "level:3: y is 2001, but must be at most 2000"},
        {HEADER "start,160,30001\n", "must be between 150 and 30000"},
        {START "first_boss,160,1633\n", "at most 1632 for first_boss to come after start"},
        {START "first_boss,160,1000\nfinal_boss,160,569\n",
         "level:4: y is 569, but must be at most 568"},
        {START "wall,168,2136,8,8\n", "level:2: the ship, which is 20 pixels square, starts in"},
        {START "wall,0,800,152,16\nwall,168,800,152,16\n", "close every way at y = 816"},
        {START "wall,0,800,152,16\nwall,152,832,168,16\n", "close every way at y = 816"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static char *repeated(const char *format, int count, int spacing)
{
    enum {
        ROOM = 32768
    };
    char *text = malloc(ROOM);
    int size = snprintf(text, ROOM, HEADER "start,160,30000\n");
    for (int i = 0; i < count; i++) {
        const char *y = strchr(format, 'Y');
        size += snprintf(text + size, ROOM - (size_t)size, "%.*s%d%s\n", (int)(y - format), format,
                         i * spacing, y + 1);
    }
    return text;
}

TEST(level_is_read_at_each_limit_and_refused_past_it)
{
    const struct {
        const char *row;
        int limit, spacing;
        const char *reason;
    } cases[] = {
        {"wall,0,Y,8,8", 256, 16, "level:259: a level holds at most 256 walls"},
        {"mine,8,Y", 1024, 16, "at most 1024 guns, mines and pickups"},
        {"hooks,,Y,,,3", 1024, 16, "at most 1024 waves"},
        {"cash,8,Y", 48, 6, "over 48 guns, mines and pickups lie between y = 0 and 288"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *full = repeated(cases[i].row, cases[i].limit, cases[i].spacing);
        char *over = repeated(cases[i].row, cases[i].limit + 1, cases[i].spacing);
        ck_assert_str_eq(refusal_of(full), "");
        assert_refused(over, cases[i].reason);
        free(full);
        free(over);
    }
}

TEST(rows_and_columns_may_come_in_any_order_and_a_wave_changes_only_what_it_gives)
{
    scene *it = scene_of_text("Y;Note;Thing;Count;X\r\n100;;Mine;;7\r\n300;late;Hooks;3;\r\n"
                              "900;;Edge gun;;14\r\n700;;hooks;;50\r\n2150;;start\r\n",
                              STAGE_ENTRY);
    const level *plan = &it->file.level;
    ck_assert_int_eq(plan->fixtures[0].kind, KIND_EDGE_GUN);
    ck_assert_int_eq(plan->fixtures[1].x, 7);

    wave moved = plan->waves[plan->cues[0].wave];
    wave fewer = plan->waves[plan->cues[1].wave];
    ck_assert(moved.least_x == 50 && moved.most_x == 50 && moved.count == 8);
    ck_assert(fewer.least_x == 40 && fewer.most_x == 150 && fewer.count == 3);
    free(it);
}

static int fly_to_the_end(scene *it, int most_frames)
{
    int frame = 0;
    for (; frame < most_frames && !world_is_over(&it->world); frame++)
        scene_fly(it);
    return frame;
}

TEST(stages_that_a_level_lacks_are_passed_over)
{
    scene *it = scene_of_text(HEADER "start,160,250\n", STAGE_ENTRY);
    ck_assert_int_eq(fly_to_the_end(it, 200), 100);
    ck_assert_int_eq(it->world.now.stage, STAGE_COMPLETE);
    free(it);
}

TEST(pickup_that_lies_in_an_arena_does_not_keep_the_fight_from_ending)
{
    scene *it = scene_of_text(START "final_boss,160,240\nrear_shot,20,230\n", STAGE_FINAL_BOSS);
    ck_assert_ptr_nonnull(scene_first(it, KIND_REAR_SHOT));
    roster_kill(&it->world, scene_first(it, KIND_MOUTH)->id, EVENT_RAMMED);
    scene_step(it, (stick){0}, false);
    ck_assert_int_eq(it->world.now.stage, STAGE_LAST_SHOP);
    free(it);
}

TEST(boss_comes_whole_into_a_world_that_is_full)
{
    scene *it = scene_of_text(START "final_boss,128,1807\n", STAGE_ENTRY);
    while (it->world.now.body_count < MAX_BODIES)
        scene_add(it, KIND_MINE, 20, 20);
    scene_step(it, (stick){0}, false);
    ck_assert_int_eq(body_position(scene_first(it, KIND_MOUTH)).x, 128);
    ck_assert_ptr_nonnull(scene_first(it, KIND_TAIL));
    free(it);
}

TEST(shop_and_entrance_move_aside_for_a_wall)
{
    scene *it = scene_of_text(START "final_boss,160,240\nwall,120,64,104,400\n", STAGE_LAST_SHOP);
    ck_assert_int_eq(it->world.now.ship.flight.at.x, 108);
    ck_assert_int_eq(it->file.level.fixtures[0].x, 108);
    fly_to_the_end(it, 600);
    ck_assert_int_eq(it->world.now.stage, STAGE_COMPLETE);
    free(it);
}

/* The ship faces the mouth of a pocket that is deeper than the camera can ever go back. */
static const char deep_pocket[] =
    HEADER "start,100,1400\nwall,208,200,16,1000\nwall,0,200,208,16\n";

TEST(pilot_keeps_out_of_a_pocket_whose_end_is_out_of_sight)
{
    for (revision each = REVISION_FIRST; each <= REVISION_NEWEST; each++) {
        scene *it = scene_of_text(deep_pocket, STAGE_ENTRY);
        it->world.revision = each;
        fly_to_the_end(it, 1400);
        ck_assert_int_eq(it->world.now.stage == STAGE_COMPLETE, each == REVISION_NEWEST);
        free(it);
    }
}

TEST(pilot_takes_a_way_that_turns_back_and_a_gap_of_24_pixels)
{
    scene *it = scene_of_text(HEADER "start,50,900\nwall,96,400,16,672\nwall,0,296,224,16\n"
                                     "wall,208,312,16,288\nwall,112,680,208,16\n"
                                     "wall,0,96,40,32\nwall,64,96,256,32\n",
                              STAGE_ENTRY);
    fly_to_the_end(it, 2500);
    ck_assert_int_eq(it->world.now.stage, STAGE_COMPLETE);
    free(it);
}

TEST(pilot_does_not_dither_over_bait_just_inside_a_pocket)
{
    scene *it = scene_of_text(HEADER "start,244,800\nwall,136,304,32,200\nwall,168,304,152,40\n"
                                     "cash,250,474\n",
                              STAGE_ENTRY);
    ck_assert_int_lt(fly_to_the_end(it, 2000), 750);
    free(it);
}

TEST(pilot_aims_off_center_at_a_head_that_is_in_line_with_a_wall)
{
    scene *it = scene_of_text(START "first_boss,126,240\nwall,96,432,48,176\n", STAGE_FIRST_BOSS);
    uint32_t shielded = scene_first(it, KIND_FIXED_HEAD)->id;
    for (int frame = 0; frame < 3000 && scene_body(it, shielded); frame++)
        scene_fly(it);
    ck_assert_ptr_null(scene_body(it, shielded));
    free(it);
}

/* Spreads from the top, a pixel of the ship's position at a time, until nothing changes. */
static void flood_slowly(const box *blocks, int count, bool leads_on[][SCREEN_WIDTH], int height)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int y = SHIP_HALF; y < height - 1; y++) {
            for (int x = SHIP_HALF; x <= SCREEN_WIDTH - SHIP_HALF; x++) {
                bool reached = y == SHIP_HALF || leads_on[y - 1][x] || leads_on[y + 1][x] ||
                               leads_on[y][x - 1] || leads_on[y][x + 1];
                if (!reached || leads_on[y][x])
                    continue;
                for (int i = 0; i < count; i++)
                    reached &= !box_overlaps(blocks[i], ship_hull((point){x, y}));
                leads_on[y][x] = reached;
                changed |= reached;
            }
        }
    }
}

TEST(terrain_agrees_with_a_search_by_pixels)
{
    enum {
        HEIGHT = 200,
        BLOCKS = 24
    };
    rtk_random random = rtk_random_seed(1, 0);
    int verdicts[2] = {0};

    for (int trial = 0; trial < 6; trial++) {
        box blocks[BLOCKS];
        for (int i = 0; i < BLOCKS; i++) {
            int32_t x = (int32_t)rtk_random_below(&random, TILE_COLUMNS - 4) * TILE;
            int32_t y = (int32_t)rtk_random_below(&random, 17) * TILE;
            blocks[i] = (box){x, y, x + (i % 2 ? 40 : 8), y + (i % 2 ? 8 : 32)};
        }
        terrain *land = calloc(1, sizeof *land);
        bool(*expected)[SCREEN_WIDTH] = calloc(HEIGHT, sizeof *expected);
        terrain_survey(land, blocks, BLOCKS, HEIGHT);
        flood_slowly(blocks, BLOCKS, expected, HEIGHT);

        for (point at = {12, 12}; at.y < HEIGHT - 16; at.y += TILE) {
            for (at.x = 12; at.x < SCREEN_WIDTH - SHIP_HALF; at.x += TILE) {
                EXPECT(terrain_leads_on(land, at) == expected[at.y][at.x], "%d, %d", at.x, at.y);
                verdicts[expected[at.y][at.x]]++;
            }
        }
        free(expected);
        free(land);
    }
    ck_assert(verdicts[0] > 500 && verdicts[1] > 500);
}

TEST(every_generated_level_is_read_and_has_all_its_parts)
{
    const char *const parts[] = {"\nwall,",       "\nwall_shooter,", "\nbends,",
                                 "\nfirst_boss,", "\nfinal_boss,",   "# Waves"};
    level_text last = {0};
    for (uint32_t seed = 1; seed <= 300; seed++) {
        level_text text;
        level_generate(&text, seed * 7158271);
        EXPECT(!*refusal_of(text.bytes), "seed %u: %s", seed, refusal_of(text.bytes));
        EXPECT(text.size < LEVEL_TEXT_ROOM / 3, "seed %u fills its text", seed);
        ck_assert(strcmp(text.bytes, last.bytes) != 0);
        for (size_t i = 0; i < COUNT(parts); i++)
            EXPECT(strstr(text.bytes, parts[i]), "seed %u lacks %s", seed, parts[i]);
        last = text;
    }
}
