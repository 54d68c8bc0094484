#include "fbx.h"

#include <math.h>

#include "extras.h"

#define METERS_PER_CENTIMETER 0.01

/* For each of our axes, the file's that becomes it, and the sign. */
static const char *const axis_keys[3][2] = {
    {"CoordAxis", "CoordAxisSign"},
    {"UpAxis", "UpAxisSign"},
    {"FrontAxis", "FrontAxisSign"},
};

/* False unless the file names three different axes. */
static bool read_axes(const struct aiMetadata *settings, float scale, float rows[3][3])
{
    unsigned seen = 0;
    for (int i = 0; i < 3; i++) {
        double axis = metadata_number(settings, axis_keys[i][0]);
        if (axis != 0 && axis != 1 && axis != 2)
            return false;
        seen |= 1U << (int)axis;
        rows[i][(int)axis] = metadata_number(settings, axis_keys[i][1]) < 0 ? -scale : scale;
    }
    return seen == 7;
}

float fbx_set_root(const struct aiScene *scene, bool scale_is_stated, bool up_is_stated)
{
    const struct aiMetadata *settings = scene->mMetaData;
    double centimeters = metadata_number(settings, "UnitScaleFactor");
    if (!scene->mRootNode || isnan(centimeters))
        return 1;

    double meters = centimeters * METERS_PER_CENTIMETER;
    bool usable = meters >= SMALLEST_SCALE && meters <= LARGEST_SCALE;
    float scale = usable && !scale_is_stated ? (float)meters : 1;

    struct aiMatrix4x4 root = {.a1 = scale, .b2 = scale, .c3 = scale, .d4 = 1};
    float rows[3][3] = {{0}};
    if (!up_is_stated && read_axes(settings, scale, rows))
        root = (struct aiMatrix4x4){rows[0][0], rows[0][1], rows[0][2], 0, /* our X */
                                    rows[1][0], rows[1][1], rows[1][2], 0, /* Y */
                                    rows[2][0], rows[2][1], rows[2][2], 0, /* Z */
                                    0,          0,          0,          1};
    scene->mRootNode->mTransformation = root;
    return scale;
}
