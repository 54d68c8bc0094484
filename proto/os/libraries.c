#include "libraries.h"

#include <assert.h>
#include <dlfcn.h>
#include <link.h>
#include <string.h>

static const char *const runtimes[] = {
    "ld-linux", "ld-musl",    "linux-vdso", "libc.so",     "libm.so", "libdl.so",
    "librt.so", "libpthread", "libgcc_s",   "libstdc++",   "libc++",  "libasan",
    "libubsan", "libtsan",    "vgpreload_", "libclang_rt",
};

static int add_library(struct dl_phdr_info *library, size_t size, void *paths)
{
    (void)size;
    /* iconv loads these as it needs them, for whichever file a game happens to read. */
    if (strstr(library->dlpi_name, "/gconv/"))
        return 0;

    const char *slash = strrchr(library->dlpi_name, '/');
    if (!slash)
        return 0;

    for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
        if (strncmp(slash + 1, runtimes[i], strlen(runtimes[i])) == 0)
            return 0;
    }
    texts_add(paths, "%s", library->dlpi_name);
    return 0;
}

void libraries_list(struct texts *paths)
{
    dl_iterate_phdr(add_library, paths);
}

void *library_next(const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);
    assert(function);
    return function;
}

void *library_symbol(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return NULL;

    void *symbol = dlsym(handle, name);
    dlclose(handle);
    return symbol;
}
