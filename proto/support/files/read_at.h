/* Reading a file at an offset, which any number of threads can do at once. */
#ifndef FILES_READ_AT_H
#define FILES_READ_AT_H

#include <stddef.h>
#include <stdint.h>

/* Reads what there is, up to the size. Returns how much that was, or -1 with errno. */
int64_t read_at(int file, uint64_t offset, void *data, size_t size);

#endif
