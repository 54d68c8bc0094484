/* Writes msgpack into a buffer. */
#ifndef PACK_PACK_H
#define PACK_PACK_H

#include <msgpack.h>

#include "core/buffer.h"

/* For msgpack-c's own functions. It borrows the buffer. */
msgpack_packer packer_into(struct buffer *out);

/* Bytes that are not UTF-8 become U+FFFD, since other readers insist on it. */
void pack_span(struct buffer *out, const char *text, size_t size);
void pack_text(struct buffer *out, const char *text);

/* A map that counts its own members, of which it can have 65535. It must be the last thing in its
 * buffer whenever one is added. */
struct map {
    struct buffer *out;
    size_t start;
};

struct map map_begin(struct buffer *out);

/* Adds a key, and returns a packer for the caller to add its value with. */
msgpack_packer map_key(struct map map, const char *key);

struct map map_map(struct map map, const char *key);
void map_array(struct map map, const char *key, size_t count);    /* the items follow */
void map_text(struct map map, const char *key, const char *text); /* adds nothing for NULL */
void map_text_or_nil(struct map map, const char *key, const char *text);
void map_bool(struct map map, const char *key, bool truth);
void map_natural(struct map map, const char *key, uint64_t number);
void map_real(struct map map, const char *key, double number);
void map_bytes(struct map map, const char *key, const void *data, size_t size);

#endif
