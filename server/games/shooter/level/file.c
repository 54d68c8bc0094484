#include "file.h"

#include "flight.h"
#include "stages.h"

#include "parse/table.h"

#include <inttypes.h>

enum column {
    THING,
    X,
    Y,
    WIDTH,
    HEIGHT,
    COUNT,
    INTERVAL,
    COLUMNS,
};

#define USES(column) (1U << (column))

enum {
    BOSS_MARGIN = 96, /* from the sides, so that the ship can get around a boss */
    MAX_WAVE_COUNT = 32,
    MAX_INTERVAL = 600,
    CROWD = 48, /* the most fixtures within CROWD_DEPTH, so that there is room for their shots */
    CROWD_DEPTH = 320,
};

static const char *const headings[COLUMNS] = {"thing",  "x",     "y",       "width",
                                              "height", "count", "interval"};

static const struct {
    const char *name;
    kind kind;
} fixture_names[] = {
    {"wall_shooter", KIND_WALL_SHOOTER},
    {"spawner", KIND_SPAWNER},
    {"edge_gun", KIND_EDGE_GUN},
    {"mine", KIND_MINE},
    {"wings", KIND_WINGS},
    {"side_shot", KIND_SIDE_SHOT},
    {"rear_shot", KIND_REAR_SHOT},
    {"laser", KIND_LASER},
    {"health", KIND_HEALTH},
    {"cash", KIND_CASH},
};

typedef struct reader {
    rtk_table *table;
    int columns[COLUMNS];
    level_file *file;
    landmark marks[LANDMARKS];
    landmark lowest; /* of the fixtures and the cues */
} reader;

static const char *cell(const reader *in, enum column which)
{
    return rtk_table_cell(in->table, in->columns[which]);
}

static bool uses_only(reader *in, uint32_t used)
{
    for (enum column each = X; each < COLUMNS; each++) {
        if (!(used & USES(each)) && *cell(in, each))
            return rtk_table_fail(in->table, in->columns[each], "%.40s takes no %s",
                                  cell(in, THING), headings[each]);
    }
    return true;
}

static bool read_number(reader *in, enum column which, int32_t least, int32_t most, int32_t *value)
{
    int64_t number;
    if (!*cell(in, which))
        return rtk_table_fail(in->table, in->columns[which], "%.40s needs a value for %s",
                              cell(in, THING), headings[which]);
    if (!rtk_table_int64(in->table, in->columns[which], &number))
        return false;
    if (number < least || number > most)
        return rtk_table_fail(in->table, in->columns[which],
                              "%s is %" PRId64 ", but must be between %d and %d", headings[which],
                              number, least, most);
    *value = (int32_t)number;
    return true;
}

/* An empty cell leaves the value as it is. */
static bool read_option(reader *in, enum column which, int32_t least, int32_t most, int32_t *value)
{
    return !*cell(in, which) || read_number(in, which, least, most, value);
}

static bool read_on_grid(reader *in, enum column which, int32_t least, int32_t most, int32_t *value)
{
    if (!read_number(in, which, least, most, value))
        return false;
    return *value % TILE == 0 || rtk_table_fail(in->table, in->columns[which],
                                                "%s is %d, but a wall's must be a multiple of %d",
                                                headings[which], *value, TILE);
}

static bool has_room(reader *in, int32_t count, int32_t limit, const char *things)
{
    return count < limit ||
           rtk_table_fail(in->table, RTK_NO_COLUMN, "a level holds at most %d %s", limit, things);
}

static bool read_wall(reader *in)
{
    level *plan = &in->file->level;
    point at = {0};
    point size = {0};
    if (!uses_only(in, USES(X) | USES(Y) | USES(WIDTH) | USES(HEIGHT)) ||
        !read_on_grid(in, X, 0, SCREEN_WIDTH - TILE, &at.x) ||
        !read_on_grid(in, Y, 0, MAX_LEVEL_Y, &at.y) ||
        !read_on_grid(in, WIDTH, TILE, SCREEN_WIDTH - at.x, &size.x) ||
        !read_on_grid(in, HEIGHT, TILE, MAX_LEVEL_HEIGHT - at.y, &size.y) ||
        !has_room(in, plan->wall_count, MAX_WALLS, "walls"))
        return false;

    in->file->walls[plan->wall_count++] = (box){at.x, at.y, at.x + size.x, at.y + size.y};
    return true;
}

static bool read_landmark(reader *in, enum landmark_name name)
{
    static const int32_t least_y[LANDMARKS] = {START_LINE, 0, SHOP_DEPTH, SHOP_DEPTH};
    landmark *mark = &in->marks[name];
    if (mark->line)
        return rtk_table_fail(in->table, in->columns[THING], "%s is already on line %lu",
                              landmark_names[name], mark->line);

    int32_t margin = name == LANDMARK_START ? SHIP_HALF : BOSS_MARGIN;
    *mark = (landmark){rtk_table_line(in->table), {SCREEN_WIDTH / 2, 0}};
    return uses_only(in, name == LANDMARK_BENDS ? USES(Y) : USES(X) | USES(Y)) &&
           read_option(in, X, margin, SCREEN_WIDTH - margin, &mark->at.x) &&
           read_number(in, Y, least_y[name], MAX_LEVEL_Y, &mark->at.y);
}

/* The Y of something that wakes as the camera gets near. */
static bool read_waking_y(reader *in, int32_t *y)
{
    if (!read_number(in, Y, 0, MAX_LEVEL_Y, y))
        return false;
    if (*y > in->lowest.at.y)
        in->lowest = (landmark){rtk_table_line(in->table), {0, *y}};
    return true;
}

/* Things at one Y keep the order of their rows. */
static void insert_fixture(level_file *file, fixture added)
{
    int32_t place = file->level.fixture_count++;
    for (; place > 0 && file->fixtures[place - 1].y < added.y; place--)
        file->fixtures[place] = file->fixtures[place - 1];
    file->fixtures[place] = added;
}

static void insert_cue(level_file *file, cue added)
{
    int32_t place = file->level.cue_count++;
    for (; place > 0 && file->cues[place - 1].scroll < added.scroll; place--)
        file->cues[place] = file->cues[place - 1];
    file->cues[place] = added;
}

static bool read_fixture(reader *in, kind which)
{
    fixture found = {.kind = which};
    if (!uses_only(in, USES(X) | USES(Y)) || !read_number(in, X, 0, SCREEN_WIDTH, &found.x) ||
        !read_waking_y(in, &found.y) ||
        !has_room(in, in->file->level.fixture_count, MAX_FIXTURES, "guns, mines and pickups"))
        return false;

    insert_fixture(in->file, found);
    return true;
}

static bool read_wave_changes(reader *in, wave *changed)
{
    int32_t width = *cell(in, X) ? 0 : changed->most_x - changed->least_x;
    if (!read_option(in, X, 0, SCREEN_WIDTH, &changed->least_x) ||
        !read_option(in, WIDTH, 0, SCREEN_WIDTH - changed->least_x, &width))
        return false;

    changed->most_x = changed->least_x + width;
    return read_option(in, COUNT, 1, MAX_WAVE_COUNT, &changed->count) &&
           read_option(in, INTERVAL, 1, MAX_INTERVAL, &changed->interval);
}

static bool read_wave(reader *in, enum wave_name name)
{
    level *plan = &in->file->level;
    wave changed = stock_waves[name];
    cue found = {.wave = name};
    if (!uses_only(in, ~USES(HEIGHT)) || !read_waking_y(in, &found.scroll) ||
        !read_wave_changes(in, &changed) || !has_room(in, plan->cue_count, MAX_CUES, "waves"))
        return false;

    if (*cell(in, X) || *cell(in, WIDTH) || *cell(in, COUNT) || *cell(in, INTERVAL)) {
        found.wave = plan->wave_count++;
        in->file->waves[found.wave] = changed;
    }
    insert_cue(in->file, found);
    return true;
}

static bool read_thing(reader *in)
{
    const char *thing = cell(in, THING);
    if (rtk_same_name(thing, "wall"))
        return read_wall(in);

    for (enum landmark_name each = 0; each < LANDMARKS; each++) {
        if (rtk_same_name(thing, landmark_names[each]))
            return read_landmark(in, each);
    }
    for (size_t i = 0; i < sizeof fixture_names / sizeof fixture_names[0]; i++) {
        if (rtk_same_name(thing, fixture_names[i].name))
            return read_fixture(in, fixture_names[i].kind);
    }
    for (enum wave_name each = 0; each < STOCK_WAVES; each++) {
        if (rtk_same_name(thing, wave_names[each]))
            return read_wave(in, each);
    }
    return rtk_table_fail(in->table, in->columns[THING],
                          "thing is \"%.40s\", but must be start, bends, first_boss, final_boss, "
                          "wall, or a gun, mine, pickup or wave of docs/shooter-levels.md",
                          thing);
}

static bool read_rows(reader *in, rtk_refusal *refusal)
{
    bool going = rtk_table_find_header(in->table, headings[THING]);
    for (enum column each = THING; going && each < COLUMNS; each++)
        in->columns[each] = rtk_table_column(in->table, headings[each]);

    while (going)
        going = rtk_table_next(in->table) && read_thing(in);
    return !rtk_table_error(in->table) || rtk_refuse(refusal, "%s", rtk_table_error(in->table));
}

static bool check_all_can_appear(const reader *in, rtk_refusal *refusal)
{
    const level *plan = &in->file->level;
    int32_t first_scroll = plan->stages[STAGE_ENTRY].start;
    if (in->lowest.at.y > first_scroll)
        return rtk_refuse(refusal,
                          "level:%lu: y is %d, but must be at most %d, the top of the first "
                          "screen; the ship flies toward y = 0",
                          in->lowest.line, in->lowest.at.y, first_scroll);

    for (int32_t i = CROWD; i < plan->fixture_count; i++) {
        int32_t top = plan->fixtures[i].y;
        int32_t bottom = plan->fixtures[i - CROWD].y;
        if (bottom - top < CROWD_DEPTH)
            return rtk_refuse(refusal,
                              "level: over %d guns, mines and pickups lie between y = %d and %d, "
                              "but that is the most for any %d pixels",
                              CROWD, top, bottom, CROWD_DEPTH);
    }
    return true;
}

static void begin_with_stock(level_file *file)
{
    file->level = (level){
        .walls = file->walls,
        .fixtures = file->fixtures,
        .cues = file->cues,
        .waves = file->waves,
        .wave_count = STOCK_WAVES,
        .terrain = &file->terrain,
    };
    for (enum wave_name each = 0; each < STOCK_WAVES; each++)
        file->waves[each] = stock_waves[each];
}

bool level_read(level_file *file, const void *csv, size_t size, rtk_refusal *refusal)
{
    reader in = {.table = rtk_table_from_bytes(csv, size, "level"), .file = file};
    if (!in.table)
        return rtk_refuse(refusal, "level: out of memory");

    begin_with_stock(file);
    bool read = read_rows(&in, refusal) && stages_lay_out(file, in.marks, refusal) &&
                check_all_can_appear(&in, refusal);
    rtk_table_close(in.table);

    for (stage each = 0; read && each < STAGE_COMPLETE; each++) {
        if (file->level.stages[each].task == TASK_SHOP)
            insert_fixture(file, stages_shop(&file->level, each));
    }
    return read;
}
