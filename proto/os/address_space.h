/* A process's memory apart from its heap, and the room in it under a cap such as ulimit -v. */
#ifndef OS_ADDRESS_SPACE_H
#define OS_ADDRESS_SPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Room that counts against the cap, but takes no real memory. NULL if there is not that much. */
void *address_space_claim(size_t size);
void address_space_release(void *claim, size_t size);

/* Whether that much more is within the cap. It takes none of it, not even for a moment. */
bool address_space_has_room(size_t size);

/* Under a cap, has all threads share one heap: glibc would set 64 MiB aside for each. */
void address_space_economize(void);

/* The bytes that count against ulimit -d now; 0 if that is not known. */
size_t address_space_data_in_use(void);

/* Zeroed memory at just that address, taken only as it is touched. False if something lies there.
 */
bool address_space_map_at(uintptr_t start, size_t size);

/* Like realloc(), for memory that is not on the heap. It begins as NULL, and is NULL on failure. */
void *address_space_resize(void *memory, size_t old_size, size_t size);

#endif
