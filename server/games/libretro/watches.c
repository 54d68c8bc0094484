#include "watches.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct width {
    const char *suffix;
    enum rtk_type type;
    uint32_t size;
    bool is_big_endian;
} widths[] = {
    {"", RTK_U8, 1, false},       {":u8", RTK_U8, 1, false},    {":i8", RTK_I8, 1, false},
    {":u16", RTK_U16, 2, false},  {":i16", RTK_I16, 2, false},  {":u32", RTK_U32, 4, false},
    {":i32", RTK_I32, 4, false},  {":u16be", RTK_U16, 2, true}, {":i16be", RTK_I16, 2, true},
    {":u32be", RTK_U32, 4, true}, {":i32be", RTK_I32, 4, true},
};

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

bool watches_parse(struct watches *watches, const char *text, rtk_refusal *refusal)
{
    if (!list_parse(&watches->list, "watch", text, refusal))
        return false;

    for (uint32_t i = 0; i < watches->list.count; i++) {
        const struct entry *entry = &watches->list.entries[i];
        const struct width *width = find_width(parse_address(entry->value, &watches->addresses[i]));
        if (!width)
            return rtk_refuse(refusal,
                              "watch: %.60s is \"%.60s\", but must be an address such as 0x75a, "
                              "0x7d7:u16 or 0x4ba:u32be",
                              entry->name, entry->value);

        watches->is_big_endian[i] = width->is_big_endian;
        watches->fields[i] = (rtk_field){.name = entry->name,
                                         .type = width->type,
                                         .offset = i * sizeof watches->row[i],
                                         .size = width->size};
    }
    return true;
}

void watches_free(struct watches *watches)
{
    list_free(&watches->list);
}

bool watches_check(const struct watches *watches, const struct ram *ram, rtk_refusal *refusal)
{
    for (uint32_t i = 0; i < watches->list.count; i++) {
        uint64_t address = watches->addresses[i];
        if (!ram_find(ram, address) || !ram_find(ram, address + watches->fields[i].size - 1))
            return rtk_refuse(
                refusal,
                "watch: %.60s, at 0x%" PRIx64 ", lies outside the core's %" PRIu32 " bytes of %s%s",
                watches->fields[i].name, address, ram->size, ram->is_state ? "saved state" : "RAM",
                ram->map.count && !ram->is_state ? ", and its memory map" : "");
    }
    return true;
}

/* Byte by byte, as a value may span two chips. A core may also have changed its map. */
void watches_read(struct watches *watches, const struct ram *ram)
{
    for (uint32_t i = 0; i < watches->list.count; i++) {
        uint32_t size = watches->fields[i].size;
        for (uint32_t place = 0; place < size; place++) {
            const uint8_t *byte = ram_find(ram, watches->addresses[i] + place);
            watches->row[i][watches->is_big_endian[i] ? size - 1 - place : place] =
                byte ? *byte : 0;
        }
    }
}
