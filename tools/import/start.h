/* Chooses where the skater starts. docs/maps.md has the five rules. */
#ifndef IMPORT_START_H
#define IMPORT_START_H

#include "level.h"

/* Sets the map's start, and takes it from the locations if it was one. `chosen` is the name given
 * with --location, or NULL. */
void choose_start(struct level *level, const char *chosen);

#endif
