/* Says what a file is, when it is not a trace. */
#ifndef TRACE_IDENTIFY_H
#define TRACE_IDENTIFY_H

#include "core/error.h"

/* True if the file begins as zstd data does, as far as it goes. */
bool identify_zstd(int file, struct error *error);

#endif
