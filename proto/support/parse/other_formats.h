/* Recognizes a file of another well-known kind, so that it is refused as what it is. Each function
 * returns a constant phrase that says so, or NULL. */
#ifndef PARSE_OTHER_FORMATS_H
#define PARSE_OTHER_FORMATS_H

#include <stddef.h>

/* From its first bytes: a kind that no reader of text takes. */
const char *rtk_other_format(const void *bytes, size_t size);

/* From its first line that is not blank: text of a kind that is no table. A table's title could
 * look the same, so ask only once no header has been found. */
const char *rtk_other_text_format(const char *line);

#endif
