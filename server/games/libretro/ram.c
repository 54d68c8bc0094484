#include "ram.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct width {
    const char *suffix;
    enum rtk_type type;
    uint32_t size;
} widths[] = {
    {"", RTK_U8, 1},      {":u8", RTK_U8, 1},   {":i8", RTK_I8, 1},   {":u16", RTK_U16, 2},
    {":i16", RTK_I16, 2}, {":u32", RTK_U32, 4}, {":i32", RTK_I32, 4},
};

static bool is_writable(const struct retro_memory_descriptor *descriptor)
{
    return descriptor->ptr && descriptor->len && descriptor->len <= MOST_RAM_BYTES &&
           !(descriptor->flags & RETRO_MEMDESC_CONST);
}

void ram_take_map(struct ram *ram, const struct retro_memory_map *map)
{
    /* Not every core marks its system RAM. */
    uint64_t wanted = 0;
    for (unsigned i = 0; i < map->num_descriptors; i++)
        wanted |= map->descriptors[i].flags & RETRO_MEMDESC_SYSTEM_RAM;

    /* Once the row is laid out, it stays so. */
    if (ram->row)
        return;
    ram->region_count = 0;
    for (unsigned i = 0; i < map->num_descriptors && ram->region_count < MOST_REGIONS; i++) {
        const struct retro_memory_descriptor *descriptor = &map->descriptors[i];
        if (!is_writable(descriptor) || (descriptor->flags & wanted) != wanted)
            continue;

        struct region *region = &ram->regions[ram->region_count++];
        region->mapped = (const uint8_t *)descriptor->ptr + descriptor->offset;
        region->address = descriptor->start;
        region->size = (uint32_t)descriptor->len;
        snprintf(region->name, sizeof region->name, "at_%" PRIx64, region->address);
    }
}

static bool lay_out(struct ram *ram, const struct core *core, rtk_refusal *refusal)
{
    size_t system_size = core->get_memory_size(RETRO_MEMORY_SYSTEM_RAM);
    if (system_size && core->get_memory_data(RETRO_MEMORY_SYSTEM_RAM)) {
        uint32_t size = system_size < MOST_RAM_BYTES ? (uint32_t)system_size : MOST_RAM_BYTES;
        ram->regions[0] = (struct region){.name = "bytes", .size = size};
        ram->region_count = 1;
    }

    for (uint32_t i = 0; i < ram->region_count; i++) {
        const struct region *region = &ram->regions[i];
        ram->fields[i] = (rtk_field){
            .name = region->name, .type = RTK_U8, .offset = ram->size, .size = region->size};
        ram->size += region->size;
    }
    ram->row = calloc(ram->size + 1, 1);
    return ram->row || rtk_refuse(refusal, "out of memory");
}

/* Decimal, or hexadecimal after 0x or $. Returns what follows it, or NULL. */
static const char *parse_address(const char *text, uint64_t *address)
{
    size_t prefix = text[0] == '$' ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    if (strspn(text + prefix, prefix ? "0123456789abcdefABCDEF" : "0123456789") == 0)
        return NULL;

    char *end;
    *address = strtoull(text + prefix, &end, prefix ? 16 : 10);
    return end;
}

static const struct width *find_width(const char *suffix)
{
    for (size_t i = 0; suffix && i < sizeof widths / sizeof *widths; i++) {
        if (strcmp(widths[i].suffix, suffix) == 0)
            return &widths[i];
    }
    return NULL;
}

static bool place_watch(const struct ram *ram, const struct entry *watch, rtk_field *field,
                        rtk_refusal *refusal)
{
    uint64_t address = 0;
    const struct width *width = find_width(parse_address(watch->value, &address));
    if (!width)
        return rtk_refuse(
            refusal, "watch: %.60s is \"%.60s\", but must be an address such as 0x75a or 0x7d7:u16",
            watch->name, watch->value);

    for (uint32_t i = 0; i < ram->region_count; i++) {
        const struct region *region = &ram->regions[i];
        uint64_t offset = address - region->address;
        if (offset < region->size && width->size <= region->size - offset) {
            *field = (rtk_field){.name = watch->name,
                                 .type = width->type,
                                 .offset = ram->fields[i].offset + (uint32_t)offset,
                                 .size = width->size};
            return true;
        }
    }
    return rtk_refuse(
        refusal, "watch: %.60s, at 0x%" PRIx64 ", lies outside the core's %" PRIu32 " bytes of RAM",
        watch->name, address, ram->size);
}

bool ram_open(struct ram *ram, const struct core *core, const char *watch, rtk_refusal *refusal)
{
    if (!lay_out(ram, core, refusal) || !list_parse(&ram->watches, "watch", watch, refusal))
        return false;

    for (uint32_t i = 0; i < ram->watches.count; i++) {
        if (!place_watch(ram, &ram->watches.entries[i], &ram->watch_fields[i], refusal))
            return false;
    }
    return true;
}

void ram_close(struct ram *ram)
{
    free(ram->row);
    list_free(&ram->watches);
}

void ram_read(struct ram *ram, const struct core *core)
{
    for (uint32_t i = 0; i < ram->region_count; i++) {
        const struct region *region = &ram->regions[i];
        const void *source = region->mapped;
        if (!source && core->get_memory_size(RETRO_MEMORY_SYSTEM_RAM) >= region->size)
            source = core->get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
        if (source)
            memcpy(ram->row + ram->fields[i].offset, source, region->size);
    }
}
