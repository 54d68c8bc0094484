/* Reads a level into a map that lacks only its start. */
#ifndef IMPORT_LEVEL_H
#define IMPORT_LEVEL_H

#include "map/map.h"
#include "parts.h"

struct level {
    rtk_map map;     /* indexed; a node named start or spawn is among its locations */
    size_t rails;    /* nodes that gave edges */
    double shift[3]; /* added to every point, if the level was too far from the origin */
    struct texts warnings;
};

/* Free the level whether or not this succeeds. */
bool read_level(const char *path, struct level_options *options, struct level *level,
                struct error *error);
void level_free(struct level *level);

/* Whatever the letter case. */
bool is_start_name(const char *name);

#endif
