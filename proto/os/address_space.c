#include "address_space.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The first numbers of /proc/self/statm, which count pages. */
enum {
    STATM_TOTAL = 0,
    STATM_DATA = 5,
};

void *address_space_claim(size_t size)
{
    void *claim = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return claim == MAP_FAILED ? NULL : claim;
}

void address_space_release(void *claim, size_t size)
{
    munmap(claim, size);
}

static rlim_t cap_on(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

/* It allocates nothing. Without /proc it is 0. */
static rlim_t bytes_in_use(int place)
{
    char text[256] = {0};
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;

    bool has_text = read(file, text, sizeof text - 1) > 0;
    close(file);
    rlim_t pages = 0;
    char *next = text;
    for (int i = 0; has_text && i <= place; i++)
        pages = strtoull(next, &next, 10);
    return pages * (rlim_t)sysconf(_SC_PAGESIZE);
}

static bool fits(int resource, int place, size_t size)
{
    rlim_t cap = cap_on(resource);
    return cap == RLIM_INFINITY || bytes_in_use(place) + size <= cap;
}

bool address_space_has_room(size_t size)
{
    return fits(RLIMIT_AS, STATM_TOTAL, size) && fits(RLIMIT_DATA, STATM_DATA, size);
}

size_t address_space_data_in_use(void)
{
    return bytes_in_use(STATM_DATA);
}

void address_space_economize(void)
{
    if (cap_on(RLIMIT_AS) != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}

bool address_space_map_at(uintptr_t start, size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    return mmap((void *)start, size, PROT_READ | PROT_WRITE, flags, -1, 0) == (void *)start;
}

void *address_space_resize(void *memory, size_t old_size, size_t size)
{
    memory = memory ? mremap(memory, old_size, size, MREMAP_MAYMOVE)
                    : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}
