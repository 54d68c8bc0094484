/* Saves and restores a race exactly, holds included. A snapshot is for one build and one set of
 * settings, which is all that the host uses it for. */
#ifndef RACE_SNAPSHOT_H
#define RACE_SNAPSHOT_H

#include "race.h"

/* Returns the size needed, and writes only if that fits. */
size_t snapshot_save(const race *game, void *buffer, size_t capacity);

/* False, with the race left as it was, for anything that snapshot_save() could not have made. */
bool snapshot_load(race *game, const void *buffer, size_t size);

#endif
