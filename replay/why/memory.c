#include "memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include "os/tracee.h"

enum {
    WIDEST_GAP = 4096,     /* between two blocks that are read in one piece */
    LARGE_BLOCK = 1 << 20, /* which may be an allocator's, and mostly unused */
    LONGEST_TEXT = 256,
};

void *last_up_to(const void *items, size_t count, size_t size, uint64_t address)
{
    const uint8_t *low = items;
    if (count == 0 || *(const uint64_t *)low > address)
        return NULL;
    for (; count > 1; count -= count / 2) {
        if (*(const uint64_t *)(low + count / 2 * size) <= address)
            low += count / 2 * size;
    }
    return (void *)low;
}

int compare_starts(const void *first, const void *second)
{
    const uint64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

const struct mapping *memory_mapping_at(const struct memory *memory, uint64_t address)
{
    const struct mapping *mapping =
        last_up_to(memory->mappings, memory->mapping_count, sizeof *mapping, address);
    return mapping && address <= mapping->end ? mapping : NULL;
}

static void add_region(struct memory *memory, uint64_t start, uint64_t end, uint64_t widest_gap)
{
    struct region *last = memory->region_count ? &memory->regions[memory->region_count - 1] : NULL;
    if (last && !last->blank && start >= last->start &&
        start <= last->start + last->size + widest_gap)
        last->size = end - last->start;
    else
        *APPEND(memory->regions, memory->region_count) =
            (struct region){.start = start, .size = end - start};
}

static void add_images(struct memory *memory)
{
    for (size_t i = 0; i < memory->build->image_count; i++) {
        const struct image *image = &memory->build->images[i];
        struct image_span extent = memory->placement.images[i];
        for (size_t k = 0; k < image->symbol_count; k++) {
            const struct symbol *symbol = &image->symbols[k];
            memory->areas[memory->area_count++] = (struct area){
                .start = extent.start + symbol->address, .size = symbol->size, .symbol = symbol};
        }

        for (size_t k = 0; k < memory->mapping_count; k++) {
            const struct mapping *mapping = &memory->mappings[k];
            if (mapping->is_readable && mapping->start >= extent.start &&
                mapping->start < extent.end)
                add_region(memory, mapping->start,
                           mapping->end < extent.end ? mapping->end : extent.end, 0);
        }
    }
    memory->symbol_count = memory->area_count;
}

static uint64_t site_of(const struct memory *memory, const struct inventory_block *block)
{
    for (int i = 0; i < INVENTORY_STACK_WORDS; i++) {
        uint64_t word = block->stack[i];
        const struct mapping *mapping =
            placement_find(&memory->placement, word) >= 0 ? memory_mapping_at(memory, word) : NULL;
        if (mapping && mapping->is_executable)
            return word - 1;
    }
    return 0;
}

static void add_blocks(struct memory *memory, pid_t process, const struct inventory_block *blocks,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (blocks[i].address)
            memory->areas[memory->area_count++] = (struct area){
                blocks[i].address, blocks[i].size, .site = site_of(memory, &blocks[i])};
    }

    struct area *first = memory->areas + memory->symbol_count;
    qsort(first, memory->area_count - memory->symbol_count, sizeof *first, compare_starts);
    for (struct area *block = first; block < memory->areas + memory->area_count; block++) {
        if (block->size >= LARGE_BLOCK)
            block->blank = block->size - process_memory_touched(process, block->start, block->size);
        add_region(memory, block->start, block->start + block->size, WIDEST_GAP);
        memory->regions[memory->region_count - 1].blank = block->blank;
    }
}

static bool list_areas(struct memory *memory, const struct run *run)
{
    struct inventory inventory;
    if (!run_read(run, run->placement.inventory, &inventory, sizeof inventory) ||
        inventory.block_count > MOST_MEMORY_BYTES / sizeof(struct inventory_block))
        return false;
    memory->state = inventory.state;
    memory->step = inventory.step;

    size_t most = inventory.block_count;
    for (size_t i = 0; i < run->build->image_count; i++)
        most += run->build->images[i].symbol_count;
    memory->areas = allocate(most, sizeof *memory->areas);
    add_images(memory);

    struct inventory_block *blocks = allocate(inventory.block_count, sizeof *blocks);
    bool listed = run_read(run, inventory.blocks, blocks, inventory.block_count * sizeof *blocks);
    if (listed)
        add_blocks(memory, run->session->link.process.id, blocks, inventory.block_count);
    free(blocks);
    return listed;
}

static void unmap_copy(struct memory *memory)
{
    if (memory->bytes)
        munmap(memory->bytes, 2 * memory->size);
    memory->bytes = NULL;
    memory->size = 0;
}

/* Whole pages are given back, so that what is never used costs nothing. */
static void blank_out(uint8_t *bytes, size_t size)
{
    size_t page = (size_t)getpagesize(), head = -(uintptr_t)bytes % page;
    size_t whole = size > head ? (size - head) / page * page : 0;
    if (whole == 0 || madvise(bytes + head, whole, MADV_DONTNEED) != 0)
        head = whole = 0;
    memset(bytes, 0, head);
    memset(bytes + head + whole, 0, size - head - whole);
}

/* Fresh pages cost nothing until they are used, but then more than clearing old ones does. */
static bool clear_copy(struct memory *memory, size_t size)
{
    if (size <= memory->size) {
        for (size_t i = 0; i < memory->region_count; i++) {
            const struct region *region = &memory->regions[i];
            size_t used = region->size - region->blank;
            memset(memory->marks + region->offset, 0, used);
            blank_out(memory->marks + region->offset + used, region->blank);
            blank_out(memory->bytes + region->offset + used, region->blank);
        }
        return true;
    }

    size += size / 4; /* for a game that grows */
    unmap_copy(memory);
    void *pages = mmap(NULL, 2 * size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    memory->size = size;
    memory->bytes = pages;
    memory->marks = memory->bytes + size;
    return true;
}

static bool make_copy(struct memory *memory, const struct run *run, struct error *error)
{
    size_t size = 0, touched = 0;
    for (size_t i = 0; i < memory->region_count; i++) {
        memory->regions[i].offset = size;
        size += memory->regions[i].size;
        touched += memory->regions[i].size - memory->regions[i].blank;
    }
    if (touched > MOST_MEMORY_BYTES)
        return fail(error, "the game uses %zu MiB of memory, and at most %zu can be compared",
                    touched >> 20, MOST_MEMORY_BYTES >> 20);

    if (!clear_copy(memory, size))
        return fail(error, "there is no room for a copy of the game's memory");

    for (size_t i = 0; i < memory->region_count; i++) {
        const struct region *region = &memory->regions[i];
        if (!run_read(run, region->start, memory->bytes + region->offset,
                      region->size - region->blank))
            return fail(error, "cannot read all of the game's memory");
    }
    return true;
}

static void forget(struct memory *memory)
{
    free(memory->areas);
    free(memory->regions);
    free(memory->mappings);
    *memory = (struct memory){.size = memory->size, .bytes = memory->bytes, .marks = memory->marks};
}

bool memory_read(struct memory *memory, const struct run *run, struct error *error)
{
    forget(memory);
    memory->build = run->build;
    memory->placement = run->placement;
    memory->mappings = mappings_of(run->session->link.process.id, &memory->mapping_count, NULL);
    if (!list_areas(memory, run) || !memory->regions)
        return fail(error, "cannot read the list of the game's memory");

    qsort(memory->regions, memory->region_count, sizeof *memory->regions, compare_starts);
    return make_copy(memory, run, error);
}

void memory_free(struct memory *memory)
{
    forget(memory);
    unmap_copy(memory);
}

const uint8_t *memory_at(const struct memory *memory, uint64_t address, uint64_t size)
{
    const struct region *region =
        last_up_to(memory->regions, memory->region_count, sizeof *region, address);
    if (!region || size > region->size || address - region->start > region->size - size)
        return NULL;
    return memory->bytes + region->offset + (address - region->start);
}

uint64_t memory_word(const struct memory *memory, uint64_t address)
{
    uint64_t word = 0;
    const uint8_t *bytes = memory_at(memory, address, sizeof word);
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return word;
}

char *memory_text(const struct memory *memory, uint64_t address)
{
    const uint8_t *text = memory_at(memory, address, 1);
    size_t length = 0;
    while (length < LONGEST_TEXT && memory_at(memory, address, length + 1) && text[length])
        length++;
    return text ? copy_span((const char *)text, length) : NULL;
}

struct area *memory_area_at(const struct memory *memory, uint64_t address)
{
    struct area *areas = memory->areas;
    int image = placement_find(&memory->placement, address);
    for (int i = 0; i < image; i++)
        areas += memory->build->images[i].symbol_count;

    struct area *area =
        image >= 0
            ? last_up_to(areas, memory->build->images[image].symbol_count, sizeof *area, address)
            : last_up_to(areas + memory->symbol_count, memory->area_count - memory->symbol_count,
                         sizeof *area, address);
    return area && address - area->start <= area->size ? area : NULL;
}
