/* A program's channels: it declares them and gives their rows in msgpack, and the host takes them
 * as a module would give them. */
#ifndef BRIDGE_CHANNELS_H
#define BRIDGE_CHANNELS_H

#include "host/layout.h"
#include "pack/pack.h"

/* Zeroed has none. */
struct channels {
    struct schema schema;
    struct layout *layouts;
    struct table table;
    struct buffer native;
};

/* From the answer to create. */
bool channels_declare(struct channels *channels, rtk_host *host, const msgpack_object *answer,
                      struct error *error);
void channels_free(struct channels *channels);

/* Adds each input's rows in this frame to the map. */
void channels_pack_inputs(struct channels *channels, rtk_host *host, struct map inputs);

/* From a map of channels' names to their rows. */
bool channels_publish(struct channels *channels, rtk_host *host, const msgpack_object_map *rows,
                      struct error *error);

#endif
