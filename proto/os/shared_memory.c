#include "shared_memory.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

void *shared_memory_attach(int file, size_t size, void *place)
{
    struct stat status;
    int32_t segment;
    void *memory = MAP_FAILED;
    if (fstat(file, &status) != 0)
        return NULL;

    if ((size_t)status.st_size == size)
        memory = mmap(place, size, PROT_READ | PROT_WRITE, MAP_SHARED | (place ? MAP_FIXED : 0),
                      file, 0);
    else if (status.st_size == sizeof segment && pread(file, &segment, sizeof segment, 0) > 0)
        memory = shmat(segment, place, place ? SHM_REMAP : 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* A limit on the size of files holds for a memfd too, but not for System V's shared memory. The
 * file then has only the segment's id. */
static void *create_segment(int file, size_t size)
{
    int32_t id = shmget(IPC_PRIVATE, size, IPC_CREAT | S_IRUSR | S_IWUSR);
    if (id < 0)
        return NULL;

    /* It goes once nobody has it attached. Until then, Linux lets others attach it. */
    bool written = write(file, &id, sizeof id) == sizeof id;
    void *memory = written ? shared_memory_attach(file, size, NULL) : NULL;
    shmctl(id, IPC_RMID, NULL);
    return memory;
}

void *shared_memory_create(size_t size, int *file)
{
    *file = memfd_create("retick", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (*file < 0)
        return NULL;

    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size)
        return create_segment(*file, size);
    if (ftruncate(*file, (off_t)size) != 0)
        return NULL;

    /* Sealed, so that the other process cannot shrink it from under us. */
    fcntl(*file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL);
    return shared_memory_attach(*file, size, NULL);
}
