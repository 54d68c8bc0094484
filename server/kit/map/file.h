/* The .rtmap file. docs/maps.md gives its layout. */
#ifndef KIT_MAP_FILE_H
#define KIT_MAP_FILE_H

#include "bytes/envelope.h"
#include "map/map.h"

/* Appends an indexed map's whole file to an empty writer. The same map gives the same bytes. */
void rtk_map_write(const rtk_map *map, rtk_byte_writer *writer);

/* Checks every count, index and number, and indexes the map, which keeps nothing of `data`.
 * After a refusal there is nothing to free. */
bool rtk_map_read(rtk_map *map, const void *data, size_t size, rtk_refusal *refusal);

#endif
