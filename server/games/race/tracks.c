#include "tracks.h"

#include <string.h>

/* The dirt starts on a straight, which leaves room to slow down, and winds on through fast bends.
 */
static const char DIRT[] = "x_m, y_m, w_tr_right_m, w_tr_left_m, surface\n"
                           "   0,   0, 6, 6, paved\n"
                           " 110,   0, 6, 6, paved\n"
                           " 190,  10, 6, 6, paved\n"
                           " 200,  90, 6, 6, dirt\n"
                           " 205, 220, 6, 6, dirt\n"
                           " 170, 300, 6, 6, dirt\n"
                           " 195, 380, 6, 6, dirt\n"
                           " 150, 460, 6, 6, dirt\n"
                           "  80, 480, 6, 6, dirt\n"
                           "  40, 430, 6, 6, dirt\n"
                           "  35, 360, 6, 6, dirt\n"
                           " -30, 310, 6, 6, dirt\n"
                           "-120, 320, 6, 6, paved\n"
                           "-210, 300, 6, 6, paved\n"
                           "-290, 240, 6, 6, paved\n"
                           "-280, 150, 6, 6, paved\n"
                           "-310,  70, 6, 6, paved\n"
                           "-260,   0, 6, 6, paved\n"
                           "-160,   0, 6, 6, paved\n";

/* A figure of eight with a hairpin, a chicane and a long back straight. */
static const char PAVED[] = "x_m, y_m, w_tr_right_m, w_tr_left_m\n"
                            "   0,    0, 7, 7\n"
                            " 260,    0, 7, 7\n"
                            " 340,   40, 6, 6\n"
                            " 360,  130, 6, 6\n"
                            " 300,  200, 6, 6\n"
                            " 210,  200, 6, 6\n"
                            " 150,  130, 5, 5\n"
                            " 110, -140, 5, 5\n"
                            "  50, -220, 6, 6\n"
                            "-150, -230, 6, 6\n"
                            "-180, -200, 5, 5\n"
                            "-220, -220, 5, 5\n"
                            "-480, -210, 7, 7\n"
                            "-480, -165, 7, 7\n"
                            "-350, -140, 6, 6\n"
                            "-310,  -50, 6, 6\n"
                            "-230,    0, 7, 7\n";

const char *track_named(const char *name)
{
    if (strcmp(name, "dirt") == 0)
        return DIRT;
    return strcmp(name, "paved") == 0 ? PAVED : NULL;
}
