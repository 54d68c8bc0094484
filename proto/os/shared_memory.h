/* Memory that a process shares with another, by handing it a descriptor. Release it with munmap().
 */
#ifndef OS_SHARED_MEMORY_H
#define OS_SHARED_MEMORY_H

#include <stddef.h>

/* Zeroed; or NULL, with errno set. The descriptor, if not -1, is the caller's to close. */
void *shared_memory_create(size_t size, int *file);

/* NULL if the descriptor is not one of that size. With a place, it replaces the memory there. */
void *shared_memory_attach(int file, size_t size, void *place);

#endif
