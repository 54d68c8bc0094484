/* Writes what a schema says about a channel. One walk serves the wire, a trace's header, the socket
 * and JSON, so none of them can miss a property. It needs only libc, as the worker does. */
#ifndef TEXT_SCHEMA_WRITER_H
#define TEXT_SCHEMA_WRITER_H

#include "json_writer.h"

enum schema_form {
    /* As the game declared it, for schema_unpack() to read. See docs/trace-format.md. */
    SCHEMA_STORED,

    /* For users: without the channel's name, with labels as a list, and ranges in the unit. */
    SCHEMA_SHOWN,
};

/* As one msgpack map. */
void pack_channel(struct buffer *out, const struct channel *channel, enum schema_form form);

/* A msgpack map of "frames_per_second" and the declared "channels", as in a trace's header. */
void pack_declaration(struct buffer *out, const struct schema *schema);

/* As it is shown, as members of the open JSON object. */
void write_channel(struct json_writer *json, const struct channel *channel);

#endif
