/* The ground as a skater finds it: spots on a grid, on as many floors as the map has, and the ways
 * from each to its four neighbors.
 *
 * A way is measured when it is first asked for, and then remembered, so the size of the map does
 * not matter. What is found depends on the map alone; only the spots' numbers depend on the order
 * of asking. Nothing here allocates. */
#ifndef KIT_MAP_SURVEY_H
#define KIT_MAP_SURVEY_H

#include "collision/mesh.h"

#define RTK_SPOT_SPACING 0.5f /* m */
#define RTK_SIDES 4           /* +X, +Z, -X, -Z */
#define RTK_NO_SPOT 0         /* spots count from 1 */
#define RTK_MOST_SPOTS (1u << 18)

#define RTK_STEP_HEIGHT 0.35f     /* m that a walker steps up or down */
#define RTK_STEEPEST_FOOTING 0.7f /* Y of the normal */

/* Each is easier than the one before. None leads onto an excluded surface. */
enum rtk_way {
    RTK_NO_WAY = 1,
    RTK_WAY_DOWN, /* a drop of up to 4 m or a slide, with no way back */
    RTK_WAY_ON_FOOT,
    RTK_WAY_SMOOTH /* wheels roll over it, though it may be as steep as a walker can climb */
};

typedef struct rtk_link {
    uint32_t spot;
    enum rtk_way way;
} rtk_link;

typedef struct rtk_spot {
    rtk_vec3 position;
    rtk_vec3 normal;
    uint32_t neighbors[RTK_SIDES];
    uint8_t ways[RTK_SIDES]; /* 0 until measured */
    uint8_t category;
    bool has_room; /* for someone who stands there */
} rtk_spot;

/* Large: take it from calloc(), and set `world`. Only the part in use is ever touched. */
typedef struct rtk_survey {
    const rtk_mesh *world;
    uint32_t count;
    bool full; /* a way was given as RTK_NO_WAY for lack of room */
    rtk_spot spots[RTK_MOST_SPOTS + 1];
    uint32_t slots[2 * RTK_MOST_SPOTS]; /* a hash table of the spots, by position */
} rtk_survey;

/* Forgets every spot. */
void rtk_survey_clear(rtk_survey *survey);

/* The nearest spot that someone at a point on the ground can step to, or RTK_NO_SPOT. */
uint32_t rtk_survey_enter(rtk_survey *survey, rtk_vec3 point);

/* For rtk_survey_link(). */
void rtk_survey_measure(rtk_survey *survey, uint32_t spot, int side);

static inline rtk_link rtk_survey_link(rtk_survey *survey, uint32_t spot, int side)
{
    const rtk_spot *from = &survey->spots[spot];
    if (!from->ways[side])
        rtk_survey_measure(survey, spot, side);
    return (rtk_link){from->neighbors[side], from->ways[side]};
}

#endif
