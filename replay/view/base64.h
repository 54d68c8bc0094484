/* Bytes as text, by RFC 4648. */
#ifndef VIEW_BASE64_H
#define VIEW_BASE64_H

#include "core/buffer.h"

void base64_add(struct buffer *out, const uint8_t *data, size_t size);

/* Of the text for that many bytes. */
size_t base64_length(size_t size);

#endif
