/* Room in a process whose memory is capped, as by ulimit -v or -d. */
#ifndef OS_ADDRESS_SPACE_H
#define OS_ADDRESS_SPACE_H

#include <stdbool.h>
#include <stddef.h>

/* Room that counts against the cap, but takes no real memory. NULL if there is not that much. */
void *address_space_claim(size_t size);
void address_space_release(void *claim, size_t size);

/* Whether that much more is within the cap. It takes none of it, not even for a moment. */
bool address_space_has_room(size_t size);

/* Under a cap, has all threads share one heap: glibc would set 64 MiB aside for each. */
void address_space_economize(void);

#endif
