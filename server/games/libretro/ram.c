#include "ram.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_writable(const struct retro_memory_descriptor *descriptor)
{
    return descriptor->ptr && descriptor->len && descriptor->len <= MOST_RAM_BYTES &&
           !(descriptor->flags & RETRO_MEMDESC_CONST);
}

static bool has_region_at(const struct ram *ram, uint64_t address)
{
    for (uint32_t i = 0; i < ram->region_count; i++) {
        if (ram->regions[i].address == address)
            return true;
    }
    return false;
}

static void take_mapped(struct ram *ram, bool system_only)
{
    /* Not every core marks its system RAM. */
    uint64_t wanted = 0;
    for (size_t i = 0; system_only && i < ram->map.count; i++)
        wanted |= ram->map.descriptors[i].flags & RETRO_MEMDESC_SYSTEM_RAM;

    for (size_t i = 0; i < ram->map.count && ram->region_count < MOST_REGIONS; i++) {
        const struct retro_memory_descriptor *descriptor = &ram->map.descriptors[i];
        if (!is_writable(descriptor) || (descriptor->flags & wanted) != wanted ||
            has_region_at(ram, descriptor->start))
            continue;

        struct region *region = &ram->regions[ram->region_count++];
        region->mapped = (const uint8_t *)descriptor->ptr + descriptor->offset;
        region->address = descriptor->start;
        region->size = (uint32_t)descriptor->len;
        snprintf(region->name, sizeof region->name, "at_%" PRIx64, region->address);
    }
}

static void take_whole(struct ram *ram, const char *name, size_t size)
{
    snprintf(ram->regions[0].name, sizeof ram->regions[0].name, "%s", name);
    ram->regions[0].size = size < MOST_RAM_BYTES ? (uint32_t)size : MOST_RAM_BYTES;
    ram->region_count = size > 0;
}

bool ram_open(struct ram *ram, const struct core *core, enum ram_source source,
              rtk_refusal *refusal)
{
    ram->is_state = source == RAM_STATE;
    if (source == RAM_STATE)
        take_whole(ram, "state", core->serialize_size());
    if (source == RAM_SYSTEM && core->get_memory_data(RETRO_MEMORY_SYSTEM_RAM))
        take_whole(ram, "bytes", core->get_memory_size(RETRO_MEMORY_SYSTEM_RAM));
    if (source != RAM_STATE && ram->region_count == 0)
        take_mapped(ram, source == RAM_SYSTEM);
    if (source != RAM_SYSTEM && ram->region_count == 0)
        return rtk_refuse(refusal, "this core has no %s",
                          source == RAM_MAP ? "memory map" : "saved state to read its RAM from");

    for (uint32_t i = 0; i < ram->region_count; i++) {
        const struct region *region = &ram->regions[i];
        ram->fields[i] = (rtk_field){
            .name = region->name, .type = RTK_U8, .offset = ram->size, .size = region->size};
        ram->size += region->size;
    }
    ram->room = ram->size + 1;
    ram->row = calloc(ram->room, 1);
    return ram->row || rtk_refuse(refusal, "out of memory");
}

void ram_close(struct ram *ram)
{
    free(ram->row);
    memory_map_free(&ram->map);
    *ram = (struct ram){0};
}

/* It reads as zeros while the core gives none, as some do before their first frame. */
static void read_state(struct ram *ram, const struct core *core)
{
    size_t size = core->serialize_size();
    uint8_t *larger = size > ram->room ? realloc(ram->row, size) : NULL;
    if (larger) {
        ram->row = larger;
        ram->room = size;
    }

    memset(ram->row, 0, ram->room);
    if (size > 0 && size <= ram->room && !core->serialize(ram->row, size))
        memset(ram->row, 0, ram->room);
}

void ram_read(struct ram *ram, const struct core *core)
{
    if (ram->is_state) {
        read_state(ram, core);
        return;
    }

    for (uint32_t i = 0; i < ram->region_count; i++) {
        const struct region *region = &ram->regions[i];
        const void *source = region->mapped;
        if (!source && core->get_memory_size(RETRO_MEMORY_SYSTEM_RAM) >= region->size)
            source = core->get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
        if (source)
            memcpy(ram->row + ram->fields[i].offset, source, region->size);
    }
}

const uint8_t *ram_find(const struct ram *ram, uint64_t address)
{
    for (uint32_t i = 0; i < ram->region_count; i++) {
        uint64_t offset = address - ram->regions[i].address;
        if (offset < ram->regions[i].size)
            return ram->row + ram->fields[i].offset + offset;
    }
    return ram->is_state ? NULL : memory_map_find(&ram->map, address);
}
