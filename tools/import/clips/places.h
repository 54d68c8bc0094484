/* Finds the line on which each part of a JSON text stands, which Jansson does not keep. */
#ifndef IMPORT_CLIPS_PLACES_H
#define IMPORT_CLIPS_PLACES_H

#include "animation/source.h"
#include "pool.h"

/* The text must be valid JSON. A part on the same line as the one that holds it is left out. */
void find_places(const char *text, struct pool *pool, rtk_animation_source *set);

#endif
