/* What `map` and `check` both say about a map. */
#ifndef IMPORT_INSPECTION_H
#define IMPORT_INSPECTION_H

#include "core/memory.h"
#include "map/map.h"
#include "reach.h"
#include "text/json_writer.h"

/* Adds a warning for each reason why a skater should not be put there. `what` is its subject. */
void inspect_place(const rtk_map *map, struct scout *scout, const char *what, rtk_vec3 point,
                   struct texts *warnings);
void inspect_start(const rtk_map *map, struct texts *warnings);
void inspect_destinations(const rtk_map *map, struct texts *warnings);

/* As members of the open object. */
void write_map_summary(struct json_writer *json, const rtk_map *map);

/* Whole lines. */
void print_map_summary(struct buffer *out, const char *path, const rtk_map *map);
void print_destinations(struct buffer *out, const rtk_map *map);

#endif
