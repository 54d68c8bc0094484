#include "libraries.h"

#include <assert.h>
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_NAME 255

static const char *const runtimes[] = {
    "ld-linux", "ld-musl",    "linux-vdso", "libc.so",     "libm.so", "libdl.so",
    "librt.so", "libpthread", "libgcc_s",   "libstdc++",   "libc++",  "libasan",
    "libubsan", "libtsan",    "vgpreload_", "libclang_rt",
};

bool library_is_runtime(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; slash && i < COUNT_OF(runtimes); i++) {
        if (strncmp(slash + 1, runtimes[i], strlen(runtimes[i])) == 0)
            return true;
    }
    return !slash || strstr(path, "/gconv/");
}

static bool read_item(int file, void *item, size_t size, uint64_t table, uint64_t place)
{
    return pread(file, item, size, (off_t)(table + place * size)) == (ssize_t)size;
}

/* Its list of needs, and the texts that this refers to. */
static bool find_dynamic_section(int file, ElfW(Shdr) * dynamic, ElfW(Shdr) * names)
{
    ElfW(Ehdr) head;
    if (!read_item(file, &head, sizeof head, 0, 0) || memcmp(head.e_ident, ELFMAG, SELFMAG) != 0 ||
        head.e_shentsize != sizeof *dynamic)
        return false;

    for (unsigned i = 0; i < head.e_shnum; i++) {
        if (read_item(file, dynamic, sizeof *dynamic, head.e_shoff, i) &&
            dynamic->sh_type == SHT_DYNAMIC)
            return read_item(file, names, sizeof *names, head.e_shoff, dynamic->sh_link);
    }
    return false;
}

char *library_needed_by(int file, const char *prefix)
{
    ElfW(Shdr) dynamic, names;
    ElfW(Dyn) entry;
    if (!find_dynamic_section(file, &dynamic, &names))
        return NULL;

    for (uint64_t i = 0;
         read_item(file, &entry, sizeof entry, dynamic.sh_offset, i) && entry.d_tag != DT_NULL;
         i++) {
        char name[LONGEST_NAME + 1] = "";
        if (entry.d_tag == DT_NEEDED &&
            pread(file, name, LONGEST_NAME, (off_t)(names.sh_offset + entry.d_un.d_val)) > 0 &&
            strncmp(name, prefix, strlen(prefix)) == 0)
            return copy_text(name);
    }
    return NULL;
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
