/* Between the JSON that a shell has and the msgpack that the socket takes. */
#ifndef RPC_JSON_H
#define RPC_JSON_H

#include <msgpack.h>

#include "text/json_writer.h"

/* The text must be one JSON object. */
bool pack_json_object(struct buffer *out, const char *text, struct error *error);

/* Writes any msgpack by retick's rules for JSON. */
void write_unpacked(struct json_writer *json, const char *key, const msgpack_object *object);

#endif
