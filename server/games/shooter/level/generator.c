/* A level is a stack of sections with open space between them. Each section has a way through, so
 * the level has one too. No two draws share an expression: their order would be the compiler's. */
#include "generator.h"

#include "stages.h"

#include <retick/random.h>

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

enum {
    GUN_INSET = 4, /* how far a gun sits within the face of its wall */
    EDGE_GUN_X = 14,
    TRUNK_HALF = 24, /* of the wall that the first boss grows from */
    APPROACH = 288,  /* open space below a boss's arena */
};

typedef struct builder {
    level_text *text;
    rtk_random random;
    int32_t y;     /* all below this is built */
    bool mirrored; /* the section in hand */
} builder;

__attribute__((format(printf, 2, 3))) static void write_line(builder *it, const char *format, ...)
{
    level_text *text = it->text;
    size_t room = sizeof text->bytes - text->size;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text->bytes + text->size, room, format, arguments);
    va_end(arguments);

    assert(length > 0 && (size_t)length < room);
    text->size += (size_t)length;
}

static int32_t between(builder *it, int32_t least, int32_t most)
{
    return least + (int32_t)rtk_random_below(&it->random, (uint32_t)(most - least + 1));
}

static int32_t on_grid(builder *it, int32_t least, int32_t most)
{
    return between(it, least / TILE, most / TILE) * TILE;
}

static bool one_in(builder *it, int32_t odds)
{
    return between(it, 1, odds) == 1;
}

static void put(builder *it, const char *thing, int32_t x, int32_t y)
{
    write_line(it, "%s,%d,%d\n", thing, it->mirrored ? SCREEN_WIDTH - x : x, y);
}

static void put_wall(builder *it, box area)
{
    write_line(it, "wall,%d,%d,%d,%d\n", it->mirrored ? SCREEN_WIDTH - area.right : area.left,
               area.top, area.right - area.left, area.bottom - area.top);
}

static void put_anywhere(builder *it, const char *thing, box area)
{
    int32_t x = between(it, area.left, area.right);
    put(it, thing, x, between(it, area.top, area.bottom));
}

/* Takes the next stretch of the level, from side to side. */
static box take(builder *it, int32_t least, int32_t most)
{
    int32_t bottom = it->y;
    it->y -= on_grid(it, least, most);
    return (box){0, it->y, SCREEN_WIDTH, bottom};
}

/* Guns up the side of a wall. */
static void arm_side(builder *it, int32_t x, box stretch)
{
    for (int32_t y = stretch.bottom - between(it, 24, 120); y > stretch.top + 16;
         y -= between(it, 150, 260))
        put(it, one_in(it, 3) ? "spawner" : "wall_shooter", x, y);
}

static void arm_underside(builder *it, box wall)
{
    put(it, "wall_shooter", between(it, wall.left + 16, wall.right - 16), wall.bottom - TILE);
}

static void build_clearing(builder *it)
{
    box stretch = take(it, 160, 280);
    for (int32_t y = stretch.bottom - between(it, 16, 64); y > stretch.top;
         y -= between(it, 80, 140))
        put(it, "edge_gun", one_in(it, 2) ? EDGE_GUN_X : SCREEN_WIDTH - EDGE_GUN_X, y);
    put_anywhere(it, "mine", box_grown(stretch, (point){-80, -32}));
}

static void build_channel(builder *it)
{
    box stretch = take(it, 200, 360);
    int32_t width = on_grid(it, 160, 240);
    int32_t left = on_grid(it, 24, SCREEN_WIDTH - width - 24);
    put_wall(it, (box){0, stretch.top, left, stretch.bottom});
    put_wall(it, (box){left + width, stretch.top, SCREEN_WIDTH, stretch.bottom});
    arm_side(it, left - GUN_INSET, stretch);
    arm_side(it, left + width + GUN_INSET, stretch);
    if (one_in(it, 2))
        put_anywhere(it, "mine", (box){left + 48, stretch.top, left + width - 48, stretch.bottom});
}

/* Bars from alternate sides. */
static void build_doglegs(builder *it)
{
    for (int32_t bars = between(it, 2, 3); bars > 0; bars--) {
        box bar = take(it, 32, 56);
        bar.right = on_grid(it, 176, 232);
        put_wall(it, bar);
        arm_underside(it, bar);
        it->mirrored = !it->mirrored;
        if (bars > 1)
            take(it, 96, 144);
    }
}

/* Bars from side to side, each with a narrow gap. */
static void build_gates(builder *it)
{
    for (int32_t bars = between(it, 1, 2); bars > 0; bars--) {
        box bar = take(it, 24, 48);
        int32_t width = on_grid(it, 32, 64);
        int32_t gap = on_grid(it, 40, 152);
        box long_side = {gap + width, bar.top, SCREEN_WIDTH, bar.bottom};
        put_wall(it, (box){0, bar.top, gap, bar.bottom});
        put_wall(it, long_side);
        if (bars > 1)
            take(it, 56, 96);
        else
            arm_underside(it, box_grown(long_side, (point){-24, 0}));
        it->mirrored = !it->mirrored;
    }
}

static void build_island(builder *it)
{
    box island = take(it, 160, 280);
    island.left = on_grid(it, 88, 152);
    island.right = island.left + on_grid(it, 40, 80);
    put_wall(it, island);
    arm_side(it, island.left + GUN_INSET, island);
    arm_side(it, island.right - GUN_INSET, island);
}

/* Walls a stretch into a way on the left and a dead end on the right, whose inside it returns. */
static box wall_in_pocket(builder *it, box stretch)
{
    int32_t divider = on_grid(it, 120, 184);
    int32_t inside = divider + on_grid(it, 16, 32);
    int32_t end = stretch.top + on_grid(it, 24, 48);
    put_wall(it, (box){divider, stretch.top, inside, stretch.bottom});
    put_wall(it, (box){inside, stretch.top, SCREEN_WIDTH, end});
    return (box){inside, end, SCREEN_WIDTH, stretch.bottom};
}

/* Its end is often out of sight from its mouth, and there is bait in it. */
static void build_pocket(builder *it)
{
    box inside = wall_in_pocket(it, take(it, 200, 520));
    put_anywhere(it, "cash", box_grown(inside, (point){-24, -24}));
    arm_side(it, inside.left - GUN_INSET, inside);
    put(it, "edge_gun", EDGE_GUN_X, between(it, inside.top, inside.bottom));
}

/* The ship starts in a pocket, whose way out lies behind it. Returns the first scroll. */
static int32_t build_entry(builder *it)
{
    it->mirrored = one_in(it, 2);
    box inside = wall_in_pocket(it, take(it, 360, 440));
    point start = {box_center(inside).x, inside.bottom - between(it, 8, 48)};
    put(it, "start", start.x, start.y);

    inside.bottom = start.y - START_LINE;
    arm_side(it, inside.left - GUN_INSET, inside);
    arm_side(it, SCREEN_WIDTH - GUN_INSET, inside);
    arm_underside(it, (box){inside.left, it->y, SCREEN_WIDTH, inside.top});
    return inside.bottom;
}

static void build_gap(builder *it)
{
    static const char *const pickups[] = {"wings",  "side_shot", "rear_shot", "laser",
                                          "health", "cash",      "cash"};
    box stretch = take(it, 80, 144);
    if (one_in(it, 2)) {
        const char *pickup = pickups[between(it, 0, COUNT(pickups) - 1)];
        put_anywhere(it, pickup, box_grown(stretch, (point){-48, -24}));
    }
}

/* Builds on for at least a length. */
static void build_sections(builder *it, int32_t length)
{
    static const struct {
        const char *name;
        void (*build)(builder *it);
    } sections[] = {
        {"A clearing", build_clearing}, {"A channel", build_channel}, {"Doglegs", build_doglegs},
        {"Gates", build_gates},         {"An island", build_island},  {"A pocket", build_pocket},
    };

    int32_t last = 0;
    for (int32_t end = it->y - length; it->y > end;) {
        build_gap(it);
        last = (last + between(it, 1, COUNT(sections) - 1)) % COUNT(sections);
        it->mirrored = one_in(it, 2);
        write_line(it, "# %s.\n", sections[last].name);
        sections[last].build(it);
    }
}

static void send_waves(builder *it, int32_t from, int32_t to)
{
    write_line(it, "# Waves.\n");
    for (int32_t y = from - between(it, 80, 140); y > to; y -= between(it, 100, 160)) {
        enum wave_name name = between(it, 0, ESCORT - 1);
        const wave *stock = &stock_waves[name];
        int32_t x = stock->least_x + between(it, -16, 24);
        int32_t width = between(it, 32, 112);
        int32_t count = stock->count + between(it, -stock->count / 4, stock->count / 3);
        int32_t interval = stock->interval + between(it, -1, 2);
        write_line(it, "%s,%d,%d,%d,,%d,%d\n", wave_names[name], x, y, width, count, interval);
    }
}

/* Leaves the builder where the camera stands in the shop. */
static void build_arena(builder *it, const char *name, const boss *enemy)
{
    int32_t x = on_grid(it, 128, 192);
    int32_t top = it->y - APPROACH - SCREEN_HEIGHT / 2 - enemy->depth;
    it->mirrored = false;
    write_line(it, "# An arena.\n");
    put(it, name, x, top);
    if (enemy->depth > 0)
        put_wall(it,
                 (box){x - TRUNK_HALF, top + SCREEN_HEIGHT, x + TRUNK_HALF, top + enemy->depth});
    it->y = top - SHOP_DEPTH;
}

/* Returns the Y at which the level ends. */
static int32_t build_level(level_text *text, uint32_t seed, int32_t bottom)
{
    builder it = {text, rtk_random_seed(seed, 0), bottom, false};
    text->size = 0;
    write_line(&it, "thing,x,y,width,height,count,interval\n");

    int32_t first_scroll = build_entry(&it);
    build_sections(&it, between(&it, 400, 800));
    write_line(&it, "bends,,%d\n", it.y);
    build_sections(&it, between(&it, 1600, 2400));
    send_waves(&it, first_scroll, it.y - SCREEN_HEIGHT / 2);
    build_arena(&it, "first_boss", &first_boss);

    int32_t corridor = it.y;
    build_sections(&it, between(&it, 1500, 2100));
    send_waves(&it, corridor, it.y - SCREEN_HEIGHT / 2);
    build_arena(&it, "final_boss", &final_boss);
    return it.y;
}

void level_generate(level_text *text, uint32_t seed)
{
    /* The first pass only finds the length, so that the second ends at 0. */
    int32_t length = MAX_LEVEL_Y - build_level(text, seed, MAX_LEVEL_Y);
    build_level(text, seed, length);
}
