/* Flattens a scene's tree of nodes into a list, and decides what each node is for. */
#ifndef IMPORT_PARTS_H
#define IMPORT_PARTS_H

#include "core/memory.h"
#include "extras.h"

/* A glob given on the command line. It applies to the nodes that it names, and to all under them.
 */
struct selector {
    enum {
        SELECT_COLLISION,
        SELECT_PLAY_AREA,
        SELECT_SURFACE,
        SELECT_GROUPS
    } purpose;
    char *glob;
    int category;        /* of a surface */
    uint8_t hidden_from; /* of groups */
    bool matched;
};

struct level_options {
    struct selector *selectors;
    size_t selector_count;
    struct units units;
    bool is_obj; /* whose nodes are only groups: they have no place of their own */
};

/* From a node's own frame to the level's, in meters with Y up. Doubles keep a level that is far
 * from the origin exact until it has been moved back. */
struct placement {
    double rows[3][4];
};

/* A node, or one instance of its mesh. */
struct part {
    const struct aiNode *node;
    struct placement placement;
    struct node_extras extras; /* with what it inherits, and what the options say */
};

struct parts {
    struct part *items; /* in the file's order; free() it, also after a failure */
    size_t count;
    bool collision_is_marked; /* so that what is not marked is only for show */
};

/* The options' units must be complete. Notes which selectors matched. */
bool list_parts(const struct aiScene *scene, struct gltf *gltf, struct level_options *options,
                struct parts *parts, struct error *error);

bool part_collides(const struct parts *parts, const struct part *part);

/* `w` is 1 for a point, and 0 for a direction. */
void place_vector(const struct placement *placement, struct aiVector3D local, double w,
                  double placed[3]);

/* A mirrored node's triangles are wound the other way. */
bool is_mirrored(const struct placement *placement);

#endif
