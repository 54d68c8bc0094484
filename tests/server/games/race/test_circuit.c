#include <retick/math.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "test.h"

static circuit read_text(const char *csv)
{
    circuit track;
    rtk_refusal refusal;
    EXPECT(circuit_read(&track, csv, strlen(csv), &refusal), "%s", refusal.reason);
    return track;
}

static void same_circuit(const char *csv, const char *other_csv)
{
    circuit a = read_text(csv), b = read_text(other_csv);
    ck_assert_int_eq(a.count, b.count);
    ck_assert_float_eq(a.length, b.length);
    for (int i = 0; i < a.count; i++) {
        EXPECT(vec2_distance_squared(a.stations[i].position, b.stations[i].position) == 0, "%d", i);
        EXPECT(a.stations[i].width[LEFT] == b.stations[i].width[LEFT], "%d", i);
    }
    circuit_free(&a);
    circuit_free(&b);
}

/* Counterclockwise from (radius, 0), through `degrees`. The caller frees the text. */
static char *circle(double radius, int points, double degrees)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs(HEADER, out);
    for (int i = 0; i < points; i++) {
        double angle = degrees / 180 * RTK_PI * i / points;
        fprintf(out, "%f,%f,4,6\n", radius * rtk_cos(angle), radius * rtk_sin(angle));
    }
    fclose(out);
    return text;
}

static void refuses(const char *csv, const char *message)
{
    circuit track;
    rtk_refusal refusal;
    EXPECT(!circuit_read(&track, csv, strlen(csv), &refusal), "took what %s", message);
    circuit_free(&track);
    EXPECT(strstr(refusal.reason, message) == refusal.reason, "%s", refusal.reason);
}

TEST(a_circle_has_its_length_and_radius_however_finely_it_is_sampled)
{
    for (int points = 40; points <= 4000; points *= 10) {
        char *csv = circle(100, points, 360);
        circuit track = read_text(csv);
        ck_assert_float_eq_tol(track.length, 200 * RTK_PI_F, 3);
        for (int i = 0; i < track.count; i++)
            EXPECT(fabsf(1 / track.stations[i].curvature - 100) < 5, "%d of %d", i, points);
        circuit_free(&track);
        free(csv);
    }
}

TEST(a_place_is_measured_along_the_line_and_to_its_left)
{
    char *csv = circle(100, 400, 360);
    circuit track = read_text(csv);
    place inside = circuit_locate(&track, (vec2){0, 95}, 0);
    place outside = circuit_locate(&track, (vec2){0, -105}, 0);

    ck_assert_float_eq_tol(inside.distance, 50 * RTK_PI_F, 0.2f);
    ck_assert_float_eq_tol(inside.offset, 5, 0.05f);
    ck_assert_float_eq_tol(outside.distance, 150 * RTK_PI_F, 0.3f);
    ck_assert(!circuit_is_dirt(&track, inside) && circuit_is_dirt(&track, outside));
    circuit_free(&track);
    free(csv);
}

TEST(a_surface_lasts_from_its_row_to_the_next)
{
    circuit track =
        read_text("x_m,y_m,w_tr_right_m,w_tr_left_m,surface\n0,0,5,5,\n100,0,5,5,Dirt\n"
                  "200,0,5,5,paved\n400,0,5,5\n400,200,5,5\n-100,200,5,5\n-100,0,5,5\n");
    for (int x = 5; x < 300; x += 10) {
        place at = circuit_locate(&track, (vec2){(float)x, 0}, 0);
        EXPECT(circuit_is_dirt(&track, at) == (x > 100 && x < 200), "at %d", x);
    }
    circuit_free(&track);
}

TEST(repeated_points_other_columns_and_a_far_origin_change_nothing)
{
    const char *plain = HEADER "0,0,5,6\n300,0,5,6\n100,200.5,5,6\n";
    same_circuit(plain, HEADER "0,0,5,6\n300,0,5,6\n300,0,5,6\n100,200.5,5,6\n0,0,5,6\n");
    same_circuit(plain, "Lap\r\n# W_TR_LEFT_M;y_m;x_m;note;w_tr_right_m\r\n6;0;0;a;5\r\n"
                        "6;0;300;;5\r\n6;200,5;100;;5\r\n");
    same_circuit(plain, HEADER "650000,5430000,5,6\n650300,5430000,5,6\n650100,5430200.5,5,6\n");
}

TEST(barriers_keep_to_their_own_side_between_close_stretches)
{
    circuit track = read_text(HEADER "0,0,5,5\n300,0,5,5\n300,20,5,5\n-300,20,5,5\n-300,0,5,5\n");
    ck_assert_float_eq_tol(track.stations[0].barrier[RIGHT], 5 + 8, 0.01f);
    ck_assert(track.stations[0].barrier[LEFT] > 5 && track.stations[0].barrier[LEFT] < 10);

    for (int i = 0; i < track.count; i++) {
        vec2 barrier = station_point(&track.stations[i], track.stations[i].barrier[LEFT]);
        for (int j = 0; j < track.count; j++)
            EXPECT(vec2_distance_squared(barrier, track.stations[j].position) > 5 * 5, "%d", i);
    }
    circuit_free(&track);
}

TEST(a_bad_circuit_is_refused_with_its_line_and_cause)
{
    refuses("", "circuit: the file is empty");
    refuses("0,0,5,5\n", "circuit: no header with a column named x_m");
    refuses("x_m,y_m,w_tr_left_m\n", "circuit:1: the header has no column w_tr_right_m");
    refuses(HEADER "0,0,5,5\n9,nan,5,5\n", "circuit:3:2: y_m is \"nan\", which is not a number");
    refuses(HEADER "0,0,5\n", "circuit:2:4: w_tr_left_m is empty");
    refuses(HEADER "0,0,-5,5\n", "circuit:2:3: w_tr_right_m is -5, but must be between 0 and 100");
    refuses(HEADER "0,0,1,1\n", "circuit:2: the road is 2 m wide");
    refuses("surface," HEADER "ice,0,0,5,5\n", "circuit:2:1: surface is \"ice\"");
    refuses(HEADER "0,0,5,5\n300,0,5,5\n", "circuit: at least 3 points");
    refuses(HEADER "0,0,5,5\n30,0,5,5\n0,40,5,5\n", "circuit: the lap is 120 m long");
    refuses(HEADER "0,0,5,5\n1e300,0,5,5\n", "circuit:3: this point makes the circuit longer");
    refuses(HEADER "0,0,5,5\n300,0,5,5\n200,0,5,5\n200,200,5,5\n",
            "circuit:3: the line turns back");
    refuses(HEADER "0,0,5,5\n300,0,5,5\n300,2,5,5\n100,90,5,5\n", "circuit:3: the corner here");
}

TEST(a_file_that_was_cut_short_is_not_a_circuit)
{
    char *csv = circle(200, 100, 270);
    refuses(csv, "circuit:101: the line is not closed");
    free(csv);
}
