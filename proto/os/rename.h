/* Renaming a file without losing another. */
#ifndef OS_RENAME_H
#define OS_RENAME_H

#include <stdbool.h>

/* Fails with EEXIST if the name is taken. */
bool rename_without_replacing(const char *from, const char *to);

#endif
