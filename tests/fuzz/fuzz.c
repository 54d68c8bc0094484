#include "fuzz.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bytes/envelope.h"
#include "core/memory.h"

/* libFuzzer looks these up by name. */
#define ENTRY_POINT __attribute__((visibility("default")))
ENTRY_POINT int LLVMFuzzerInitialize(int *count, char ***arguments);
ENTRY_POINT int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    const char *folder = getenv("FUZZ_SEEDS");
    if (!folder)
        return 0;

    fuzz_make_seeds(folder);
    exit(EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_one(data, size);
    return 0;
}

void fuzz_require(bool holds, const char *claim)
{
    if (holds)
        return;

    fprintf(stderr, "It is not true that %s.\n", claim);
    abort();
}

void fuzz_add_seed(const char *folder, const void *data, size_t size)
{
    char *path = format_text("%s/seed-%016" PRIx64, folder, rtk_checksum(data, size));
    FILE *file = fopen(path, "wb");
    free(path);
    fuzz_require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0,
                 "a seed can be written");
}

void fuzz_add_text_seeds(const char *folder, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fuzz_add_seed(folder, texts[i], strlen(texts[i]));
}

struct fuzz_file fuzz_file_open(const void *data, size_t size)
{
    struct fuzz_file file = {.descriptor = memfd_create("input", MFD_CLOEXEC)};
    fuzz_require(file.descriptor >= 0 && write(file.descriptor, data, size) == (ssize_t)size,
                 "the input can be put in a file");
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}
