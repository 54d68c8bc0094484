#include "loaded_code.h"

#include <assert.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "libraries.h"
#include "mappings.h"

#define BLOCK_BYTES ((size_t)64 * 1024)

/* The loader owns what these point to. */
struct object {
    const char *path; /* "" for the program */
    uintptr_t base;
    const ElfW(Phdr) * segments;
    size_t segment_count;
};

struct objects {
    struct object *items;
    size_t count;
};

static int add_object(struct dl_phdr_info *loaded, size_t size, void *context)
{
    (void)size;
    struct objects *objects = context;
    *APPEND(objects->items, objects->count) = (struct object){
        loaded->dlpi_name, loaded->dlpi_addr, loaded->dlpi_phdr, loaded->dlpi_phnum};
    return 0;
}

/* The address of its first segment of a type, or 0. */
static uintptr_t segment_address(const struct object *object, uint32_t type)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        if (object->segments[i].p_type == type)
            return object->base + object->segments[i].p_vaddr;
    }
    return 0;
}

/* True the first time. */
static bool see(struct loaded_code *code, const struct object *object)
{
    uintptr_t address = segment_address(object, PT_LOAD);
    for (size_t i = 0; i < code->seen_count; i++) {
        if (code->seen[i] == address)
            return false;
    }
    *APPEND(code->seen, code->seen_count) = address;
    return true;
}

static struct mapping mapping_at(uintptr_t address, const struct mapping *mappings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (address >= mappings[i].start && address < mappings[i].end)
            return mappings[i];
    }
    return (struct mapping){0};
}

/* It maps the file to ask, since on some file systems stat() numbers files in another way than the
 * list of mappings does. Without /proc, any file passes. */
static bool is_file_of(int file, const struct object *object, uint64_t *inode)
{
    void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, file, 0);
    size_t count;
    struct mapping *mappings = mappings_list(&count);
    struct mapping loaded = mapping_at(segment_address(object, PT_LOAD), mappings, count);
    struct mapping opened = mapping_at((uintptr_t)page, mappings, count);
    free(mappings);

    *inode = loaded.inode;
    if (page == MAP_FAILED)
        return false;
    munmap(page, 1);
    return loaded.device == opened.device && loaded.inode == opened.inode;
}

static void read_file(struct loaded_code *code, int file)
{
    uint8_t *block = allocate(BLOCK_BYTES, 1);
    ssize_t size;
    for (off_t offset = 0; (size = pread(file, block, BLOCK_BYTES, offset)) > 0; offset += size)
        code->take(code->context, block, (size_t)size);
    free(block);
}

/* For an object whose file has gone. Its first data cannot be read back, so its inode stands in for
 * that: the id is then no other build's. */
static void read_memory(struct loaded_code *code, const struct object *object, uint64_t inode)
{
    code->take(code->context, &inode, sizeof inode);
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        bool is_code = segment->p_flags == (PF_R | PF_X);
        if (segment->p_type != PT_NOTE && !(segment->p_type == PT_LOAD && is_code))
            continue;
        for (size_t done = 0; done < segment->p_filesz; done += BLOCK_BYTES) {
            size_t left = segment->p_filesz - done;
            code->take(code->context, (const void *)(object->base + segment->p_vaddr + done),
                       left < BLOCK_BYTES ? left : BLOCK_BYTES);
        }
    }
}

static void read_object(struct loaded_code *code, const struct object *object, int early_file)
{
    const char *path = object->path[0] ? object->path : "/proc/self/exe";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    uint64_t inode;
    if (is_file_of(file, object, &inode))
        read_file(code, file);
    else if (is_file_of(early_file, object, &inode))
        read_file(code, early_file);
    else
        read_memory(code, object, inode);
    if (file >= 0)
        close(file);
}

void loaded_code_read_new(struct loaded_code *code, int early_file)
{
    struct objects objects = {0};
    dl_iterate_phdr(add_object, &objects);
    for (size_t i = 0; i < objects.count; i++) {
        if (!library_is_runtime(objects.items[i].path) && see(code, &objects.items[i]))
            read_object(code, &objects.items[i], early_file);
    }
    free(objects.items);
}

static const struct object *object_of(const struct objects *objects, const struct link_map *link)
{
    for (size_t i = 0; link && i < objects->count; i++) {
        if (segment_address(&objects->items[i], PT_DYNAMIC) == (uintptr_t)link->l_ld)
            return &objects->items[i];
    }
    return NULL;
}

static const struct object *object_named(const struct objects *objects, const char *name)
{
    struct link_map *link = NULL;
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle) {
        dlinfo(handle, RTLD_DI_LINKMAP, &link);
        dlclose(handle);
    }
    return object_of(objects, link);
}

static void queue_needs(struct loaded_code *code, const struct objects *objects,
                        struct object object, struct objects *queue)
{
    const ElfW(Dyn) *entries = (const ElfW(Dyn) *)segment_address(&object, PT_DYNAMIC);
    uintptr_t names = 0;
    for (const ElfW(Dyn) *entry = entries; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            names = entry->d_un.d_ptr + (entry->d_un.d_ptr < object.base ? object.base : 0);
    }

    for (const ElfW(Dyn) *entry = entries; names && entry->d_tag != DT_NULL; entry++) {
        const struct object *needed =
            entry->d_tag == DT_NEEDED
                ? object_named(objects, (const char *)names + entry->d_un.d_val)
                : NULL;
        if (needed && !library_is_runtime(needed->path) && see(code, needed))
            *APPEND(queue->items, queue->count) = *needed;
    }
}

bool loaded_code_read_around(struct loaded_code *code, const void *function)
{
    struct objects objects = {0}, queue = {0};
    struct link_map *link = NULL;
    dl_iterate_phdr(add_object, &objects);
    assert(objects.items && objects.count > 0); /* the program is always the first */
    dladdr1(function, &(Dl_info){0}, (void **)&link, RTLD_DL_LINKMAP);

    const struct object *first = object_of(&objects, link);
    if (!first)
        first = objects.items; /* code made at run time is the program's */
    if (see(code, first))
        *APPEND(queue.items, queue.count) = *first;
    for (size_t i = 0; i < queue.count; i++) {
        read_object(code, &queue.items[i], -1);
        queue_needs(code, &objects, queue.items[i], &queue);
    }

    bool is_program = first == objects.items;
    for (size_t i = 0; i < objects.count; i++)
        see(code, &objects.items[i]);
    free(queue.items);
    free(objects.items);
    return is_program;
}

void loaded_code_free(struct loaded_code *code)
{
    free(code->seen);
    code->seen = NULL;
    code->seen_count = 0;
}
