/* What a level says about itself in glTF extras, or in the like of another format. */
#ifndef IMPORT_EXTRAS_H
#define IMPORT_EXTRAS_H

#include <assimp/scene.h>
#include <stdint.h>

#include "gltf.h"

enum up_axis {
    UP_UNSAID,
    UP_X,
    UP_Y,
    UP_Z
};

enum answer {
    UNSAID,
    NO,
    YES
};

#define NO_CATEGORY (-1)
#define SMALLEST_SCALE 1e-9
#define LARGEST_SCALE 1e9

/* About the whole level. */
struct units {
    double scale; /* meters for each of the file's units; 0 if unsaid */
    enum up_axis up;
};

/* About a node and all under it. */
struct node_extras {
    enum answer collision;
    enum answer play_area;
    int category;
    uint8_t hidden_from; /* collision groups */
};

/* NaN if there is no such number. The metadata may be NULL. */
double metadata_number(const struct aiMetadata *data, const char *key);

bool parse_up_axis(const char *text, enum up_axis *up);

/* From the groups that do collide, as in "skater,crowd". */
#define GROUP_NAMES "skater, checkpoint and crowd"
bool parse_groups(const char *text, uint8_t *hidden_from);

/* Overwrites what the node says, and leaves the rest. */
bool read_node_extras(const struct aiNode *node, struct node_extras *extras, struct error *error);

/* Fills in what is still unsaid: from the extras of a glTF file's scene or asset, or else from
 * those of the root node or of a node just under it. */
bool read_units(const struct gltf *gltf, const struct aiScene *scene, struct units *units,
                struct error *error);

#endif
