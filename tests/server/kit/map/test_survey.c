#include <stdlib.h>

#include "map/draft.h"
#include "map/survey.h"
#include "test.h"

#define TOWARD_X 0
#define BACK 2

static void add_strip(rtk_draft *draft, float from_x, float from_y, float to_x, float to_y,
                      uint8_t category)
{
    rtk_vec3 corners[] = {
        {from_x, from_y, -5}, {from_x, from_y, 5}, {to_x, to_y, 5}, {to_x, to_y, -5}};
    rtk_draft_quad(draft, corners, category);
}

/* The worst way along X, from level ground over a step at 0, and on over a slope. */
static enum rtk_way way_over(float step, float degrees, uint8_t category)
{
    rtk_draft draft = {0};
    add_strip(&draft, -5, 0, 0, 0, 1);
    add_strip(&draft, 0, 0, 0, step, 1);
    add_strip(&draft, 0, step, 5, step + 5 * (float)rtk_tan(degrees * RTK_PI / 180), category);
    ck_assert(rtk_draft_finish(&draft));

    rtk_survey *survey = calloc(1, sizeof *survey);
    survey->world = &draft.map.world;
    uint32_t spot = rtk_survey_enter(survey, (rtk_vec3){-1.2f, 0, 0});
    enum rtk_way worst = RTK_WAY_SMOOTH;
    for (int i = 0; i < 6 && spot != RTK_NO_SPOT; i++) {
        rtk_link link = rtk_survey_link(survey, spot, TOWARD_X);
        worst = link.way < worst ? link.way : worst;
        if (worst >= RTK_WAY_ON_FOOT)
            ck_assert_uint_eq(rtk_survey_link(survey, link.spot, BACK).spot, spot);
        spot = link.spot;
    }
    free(survey);
    rtk_map_free(&draft.map);
    return worst;
}

TEST(a_step_is_rolled_over_walked_dropped_off_or_in_the_way_by_its_height)
{
    ck_assert_int_eq(way_over(0.02f, 0, 1), RTK_WAY_SMOOTH);
    ck_assert_int_eq(way_over(0.1f, 0, 1), RTK_WAY_ON_FOOT);
    ck_assert_int_eq(way_over(0.34f, 0, 1), RTK_WAY_ON_FOOT);
    ck_assert_int_eq(way_over(0.37f, 0, 1), RTK_NO_WAY);
    ck_assert_int_eq(way_over(-0.34f, 0, 1), RTK_WAY_ON_FOOT);
    ck_assert_int_eq(way_over(-3.9f, 0, 1), RTK_WAY_DOWN);
    ck_assert_int_eq(way_over(-4.1f, 0, 1), RTK_NO_WAY);
}

TEST(a_slope_is_climbed_up_to_45_degrees_and_slid_down_beyond)
{
    ck_assert_int_eq(way_over(0, 15, 1), RTK_WAY_SMOOTH);
    ck_assert_int_eq(way_over(0, 44, 1), RTK_WAY_ON_FOOT);
    ck_assert_int_eq(way_over(0, 47, 1), RTK_NO_WAY);
    ck_assert_int_eq(way_over(0, -60, 1), RTK_WAY_DOWN);
}

TEST(no_way_leads_onto_an_excluded_surface)
{
    ck_assert_int_eq(way_over(0, 0, 5), RTK_NO_WAY);
}
