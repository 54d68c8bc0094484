#include "scene.h"
#include "test.h"

#include <retick/random.h>
#include <stdlib.h>
#include <string.h>

static int32_t scroll_of(const scene *it)
{
    return it->world.now.ship.flight.scroll;
}

static bool gets_past(scene *it, int32_t screen_y, int frames)
{
    for (int i = 0; i < frames && it->world.now.ship.flight.at.y > SCENE_SCROLL + screen_y; i++)
        scene_fly(it);
    return it->world.now.ship.flight.at.y <= SCENE_SCROLL + screen_y;
}

TEST(route_keeps_extra_clearance_and_takes_the_bare_hull_through_a_narrow_gap)
{
    for (int gap = 24; gap <= 48; gap += 24) {
        scene *it = scene_open();
        scene_add_wall(it, (box){0, 0, 64, 32});
        scene_add_wall(it, (box){64 + gap, 0, 320, 32});
        scene_decide(it);

        ck_assert_int_eq(it->pilot.guide.onward.map->radius > BARE_HULL, gap == 48);
        ck_assert(gets_past(it, -20, 250));
        free(it);
    }
}

TEST(dogleg_is_flown_across_and_then_along_without_meeting_a_wall)
{
    scene *it = scene_still();
    scene_add_wall(it, (box){0, 64, 240, 96});
    scene_put_ship(it, 40, 170);
    scene_decide(it);
    const route *way = navigator_route_to(&it->pilot.guide, (point){40, SCENE_SCROLL + 42});

    flight now = it->seen.ship.flight;
    for (int frame = 0; frame < 220; frame++) {
        stick held = route_steer(way, now);
        flight next = fly(now, held, &it->seen.walls, it->seen.camera);
        EXPECT(next.at.x == now.at.x + 3 * held.x && next.at.y == now.at.y + 3 * held.y,
               "blocked at %d, %d", now.at.x, now.at.y);
        EXPECT(frame > 60 || held.y == 0, "a diagonal in frame %d", frame);
        now = next;
    }
    ck_assert_int_le(magnitude(now.at.x - 40), 2);
    ck_assert_int_le(magnitude(now.at.y - SCENE_SCROLL - 42), 2);
    free(it);
}

TEST(arrival_is_judged_by_axis_and_not_by_the_sum)
{
    scene *it = scene_still();
    scene_decide(it);
    const route *way = navigator_route_to(&it->pilot.guide, (point){60, SCENE_SCROLL + 40});

    stick there = route_steer(way, (flight){{62, SCENE_SCROLL + 42}, SCENE_SCROLL});
    stick short_of_it = route_steer(way, (flight){{63, SCENE_SCROLL + 40}, SCENE_SCROLL});
    ck_assert(there.x == 0 && there.y == 0);
    ck_assert(short_of_it.x == -1 && short_of_it.y == 0);
    free(it);
}

TEST(ship_flies_into_a_pocket_whose_end_it_cannot_see_and_backs_out)
{
    scene *it = scene_open();
    scene_add_wall(it, (box){96, -240, 120, 200});
    scene_add_wall(it, (box){120, -240, 320, -208});

    int backing = 0;
    for (int i = 0; i < 900 && scroll_of(it) > SCENE_SCROLL - 420; i++) {
        int32_t before = scroll_of(it);
        scene_fly(it);
        backing += scroll_of(it) > before;
    }
    ck_assert_int_gt(backing, 40);
    ck_assert_int_eq(scroll_of(it), SCENE_SCROLL - 420);
    free(it);
}

TEST(walls_out_of_sight_are_not_observed)
{
    scene *it = scene_open();
    scene_add_wall(it, (box){0, -SIGHT - 40, 320, -SIGHT - 8});
    scene_decide(it);

    const walls none = {0};
    ck_assert_mem_eq(it->seen.walls.rows, none.rows, sizeof none.rows);
    free(it);
}

enum {
    MAZE_TOP = -120,
    MAZE_BOTTOM = 120,
    MAZE_ROWS = 80
};

/* The slow way: whether a hull three tiles square can be pushed from the ship's row to the top. */
static bool is_open(const walls *maze, bool tried[MAZE_ROWS][TILE_COLUMNS], int row, int column)
{
    int32_t top = maze->top + row * TILE;
    box hull = {column * TILE, top, (column + 3) * TILE, top + 3 * TILE};
    if (row >= MAZE_ROWS || walls_block(maze, hull) || tried[row][column])
        return false;

    tried[row][column] = true;
    return row == 0 || is_open(maze, tried, row - 1, column) ||
           is_open(maze, tried, row, column - 1) || is_open(maze, tried, row, column + 1) ||
           is_open(maze, tried, row + 1, column);
}

static void add_random_walls(scene *it, rtk_random *random)
{
    for (int i = 0; i < 14; i++) {
        box wall;
        wall.left = TILE * (int32_t)rtk_random_below(random, TILE_COLUMNS) - 4 * TILE;
        wall.top = MAZE_TOP + TILE * (int32_t)rtk_random_below(random, 28);
        wall.right = wall.left + TILE * (1 + (int32_t)rtk_random_below(random, 14));
        wall.bottom = wall.top + TILE * (1 + (int32_t)rtk_random_below(random, 5));
        wall.bottom = lesser(wall.bottom, MAZE_BOTTOM);
        scene_add_wall(it, wall);
    }
}

TEST(ship_gets_through_every_random_maze_that_has_a_way)
{
    int open = 0;
    for (int seed = 0; seed < 60; seed++) {
        scene *it = scene_open();
        rtk_random random = rtk_random_seed(seed, 0);
        add_random_walls(it, &random);
        scene_decide(it);

        bool tried[MAZE_ROWS][TILE_COLUMNS] = {0};
        if (is_open(&it->seen.walls, tried, (SIGHT + 144) / TILE, 18)) {
            open++;
            EXPECT(gets_past(it, MAZE_TOP - 20, 1200), "stuck in maze %d", seed);
        }
        free(it);
    }
    ck_assert_int_gt(open, 30);
}
