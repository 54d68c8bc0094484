/* What the fuzz targets share. Run from the project's folder with FUZZ_SEEDS naming a folder, a
 * target writes its seeds there and exits. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "core/buffer.h"

/* Each target defines these two. */
void fuzz_make_seeds(const char *folder);
void fuzz_one(const uint8_t *data, size_t size);

void fuzz_add_seed(const char *folder, const void *data, size_t size);
void fuzz_add_text_seeds(const char *folder, const char *const *texts, size_t count);

/* Aborts unless it holds, so that the fuzzer keeps the input. */
void fuzz_require(bool holds, const char *claim);

/* A file in memory, for readers that take a path. */
struct fuzz_file {
    int descriptor; /* the caller closes it */
    char path[32];
};

struct fuzz_file fuzz_file_open(const void *data, size_t size);

#endif
