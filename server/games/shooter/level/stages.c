#include "stages.h"

#include "flight.h"

enum {
    MIDDLE = SCREEN_WIDTH / 2,
    ARENA_LINE = 176, /* the ship's Y on the screen when a game begins at a boss */
    SHOP_LINE = 80,
    BACKYARD = 128, /* how far the level reaches below the first screen */
};

_Static_assert(MAX_LEVEL_Y + SCREEN_HEIGHT + BACKYARD <= MAX_LEVEL_HEIGHT, "every level fits");

const char *const landmark_names[LANDMARKS] = {"start", "bends", "first_boss", "final_boss"};

/* The stages are laid out in the order played. */
typedef struct layout {
    level *plan;
    const landmark *marks;
    rtk_refusal *refusal;
    stage travel;     /* the last one, which goes on until the next landmark */
    int32_t room;     /* the greatest scroll at which that may begin */
    const char *last; /* the name of the landmark before */
} layout;

static bool is_in_a_wall(const level *plan, point at)
{
    for (int32_t i = 0; i < plan->wall_count; i++) {
        if (box_overlaps(plan->walls[i], ship_hull(at)))
            return true;
    }
    return false;
}

static point place_near(const level *plan, point wished)
{
    point found = terrain_nearest_on_the_way(plan->terrain, wished);
    return found.x == wished.x && !is_in_a_wall(plan, wished) ? wished : found;
}

static stage_plan *begin_stage(layout *work, stage which, task job, int32_t start, point entrance)
{
    point at = place_near(work->plan, (point){entrance.x, start + entrance.y});
    stage_plan *it = &work->plan->stages[which];
    *it = (stage_plan){job, start, .entrance = {at.x, at.y - start},
                       .patrol = job == TASK_BOSS ? ESCORT : GUNSHIPS};
    return it;
}

static void begin_travel(layout *work, stage which, int32_t start)
{
    begin_stage(work, which, TASK_TRAVEL, start, (point){MIDDLE, START_LINE});
    work->travel = which;
    work->room = start;
}

/* Ends the stage before a landmark, whose own begins `depth` below its Y. */
static bool arrive_at(layout *work, enum landmark_name name, int32_t depth)
{
    const landmark *mark = &work->marks[name];
    if (mark->at.y + depth > work->room)
        return rtk_refuse(
            work->refusal, "level:%lu: y is %d, but must be at most %d for %s to come after %s",
            mark->line, mark->at.y, work->room - depth, landmark_names[name], work->last);

    work->plan->stages[work->travel].end = mark->at.y + depth;
    work->last = landmark_names[name];
    return true;
}

static bool add_bends(layout *work)
{
    const landmark *mark = &work->marks[LANDMARK_BENDS];
    if (!mark->line)
        return true;
    if (!arrive_at(work, LANDMARK_BENDS, 0))
        return false;

    begin_travel(work, STAGE_BENDS, mark->at.y);
    return true;
}

/* The arena, then the shop, and after the first boss the corridor. */
static bool add_boss(layout *work, enum landmark_name name, stage which, const boss *enemy)
{
    const landmark *mark = &work->marks[name];
    if (!mark->line)
        return true;
    if (!arrive_at(work, name, enemy->depth))
        return false;

    point top = mark->at;
    stage_plan *arena =
        begin_stage(work, which, TASK_BOSS, top.y + enemy->depth, (point){top.x, ARENA_LINE});
    arena->end = top.y;
    arena->boss = enemy;
    arena->boss_x = top.x;

    stage_plan *shop = begin_stage(work, which + 1, TASK_SHOP, top.y, (point){MIDDLE, START_LINE});
    shop->end = top.y - SHOP_DEPTH;
    if (which == STAGE_FIRST_BOSS) {
        begin_travel(work, STAGE_CORRIDOR, shop->end);
        work->room -= SCREEN_HEIGHT; /* so that the final boss stays out of the shop */
    }
    return true;
}

static bool check_start(level_file *file, const landmark *start, rtk_refusal *refusal)
{
    if (is_in_a_wall(&file->level, start->at))
        return rtk_refuse(refusal,
                          "level:%lu: the ship, which is %d pixels square, starts in a wall",
                          start->line, 2 * SHIP_HALF);
    if (!terrain_leads_on(&file->terrain, start->at))
        return rtk_refuse(refusal,
                          "level:%lu: from this start the walls close every way at y = %d; the "
                          "ship needs a gap of %d pixels, all the way to y = 0",
                          start->line, terrain_explore_dead_end(&file->terrain, start->at),
                          BERTH_TILES * TILE);
    return true;
}

bool stages_lay_out(level_file *file, const landmark marks[LANDMARKS], rtk_refusal *refusal)
{
    level *plan = &file->level;
    const landmark *start = &marks[LANDMARK_START];
    if (!start->line)
        return rtk_refuse(refusal, "level: no row gives the start, as \"start,160,2000\" would");

    int32_t scroll = start->at.y - START_LINE;
    plan->height = scroll + SCREEN_HEIGHT + BACKYARD;
    terrain_survey(&file->terrain, plan->walls, plan->wall_count, plan->height);
    if (!check_start(file, start, refusal))
        return false;

    plan->stages[STAGE_ENTRY] = (stage_plan){
        TASK_TRAVEL, scroll, .entrance = {start->at.x, START_LINE}, .patrol = GUNSHIPS};
    layout work = {plan, marks, refusal, STAGE_ENTRY, scroll, landmark_names[LANDMARK_START]};
    return add_bends(&work) &&
           add_boss(&work, LANDMARK_FIRST_BOSS, STAGE_FIRST_BOSS, &first_boss) &&
           add_boss(&work, LANDMARK_FINAL_BOSS, STAGE_FINAL_BOSS, &final_boss);
}

fixture stages_shop(const level *plan, stage which)
{
    point at = place_near(plan, (point){MIDDLE, plan->stages[which].end + SHOP_LINE});
    return (fixture){at.y, at.x, KIND_SHOP};
}
