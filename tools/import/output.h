/* Writes an imported file. */
#ifndef IMPORT_OUTPUT_H
#define IMPORT_OUTPUT_H

#include "bytes/writer.h"
#include "core/error.h"

/* A failure leaves what was there. */
bool write_output(const char *path, const rtk_byte_writer *content, struct error *error);

#endif
