/* Writes an imported file. */
#ifndef IMPORT_OUTPUT_H
#define IMPORT_OUTPUT_H

#include "bytes/writer.h"
#include "core/error.h"

/* False if `path` is the same file as `source`. */
bool spares_source(const char *path, const char *source, struct error *error);

/* Replaces `path` by a rename, so that a failure leaves what was there. Refuses to write over
 * a trace, or over `source`, the file that was imported. */
bool write_output(const char *path, const char *source, const rtk_byte_writer *content,
                  struct error *error);

#endif
