/* The part of an outcome that the catalog has no columns for, as one msgpack map. With it, a report
 * on merged shards is the report that one machine would have given. */
#ifndef CATALOG_DETAILS_H
#define CATALOG_DETAILS_H

#include "compare/outcome.h"

/* All but the path, the build, the verdict, the frame count and the time taken. */
void details_pack(struct buffer *out, const struct outcome *outcome);

/* False if they are damaged. Free the outcome in any case. */
bool details_unpack(struct outcome *outcome, const void *data, size_t size);

#endif
