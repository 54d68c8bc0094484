/* Tells traces from other files. */
#ifndef FILES_IDENTIFY_H
#define FILES_IDENTIFY_H

#include "core/error.h"

/* True if the file begins as zstd data does, as far as it goes. */
bool identify_zstd(int file, struct error *error);

/* Before something else is written to that path: false if a trace is there. */
bool spares_traces(const char *path, struct error *error);

#endif
