/* Bytes as text, by RFC 4648. */
#ifndef VIEW_BASE64_H
#define VIEW_BASE64_H

#include "core/buffer.h"

void base64_add(struct buffer *out, const uint8_t *data, size_t size);

/* How many bytes fit in a text of that length. */
size_t base64_capacity(size_t length);

#endif
