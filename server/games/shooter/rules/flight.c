#include "flight.h"

/* Goes as far toward a point on the same row or column as the walls allow. No wall is thin enough
 * to be jumped. */
static point slide(point from, point to, const walls *around)
{
    point back = {clamp(from.x - to.x, -1, 1), clamp(from.y - to.y, -1, 1)};
    while ((to.x != from.x || to.y != from.y) && walls_block(around, ship_hull(to)))
        to = point_plus(to, back);
    return to;
}

static int32_t camera_advance(flight from, camera_limits limits)
{
    if (from.scroll <= limits.least_scroll)
        return 0;
    if (limits.arena && from.at.y - from.scroll >= FOLLOW_LINE)
        return 0;
    return CAMERA_ADVANCE;
}

flight fly(flight from, stick held, const walls *around, camera_limits limits)
{
    int32_t advance = camera_advance(from, limits);
    int32_t least_scroll = from.scroll - advance;
    int32_t most_scroll = from.scroll + clamp(limits.most_scroll - from.scroll, 0, CAMERA_RETREAT);

    int32_t y = from.at.y + held.y * SHIP_SPEED - (limits.arena ? 0 : advance);
    y = clamp(y, least_scroll + TOP_EDGE, most_scroll + BOTTOM_EDGE);

    point at = {from.at.x + held.x * SHIP_SPEED, y};
    if (walls_block(around, box_union(ship_hull(from.at), ship_hull(at)))) {
        at = slide(from.at, (point){at.x, from.at.y}, around);
        at = slide(at, (point){at.x, y}, around);
    }
    return (flight){at, greater(least_scroll, at.y - BOTTOM_EDGE)};
}
