#include "changed_code.h"

enum {
    CALL = 0xe8,
    JUMP = 0xe9,
    ESCAPE = 0x0f,
    BRANCH = 0x80,       /* after an escape, with its condition in the low four bits */
    OPERAND_MASK = 0xc7, /* the bits of an operand's byte that say how it is addressed */
    RELATIVE_OPERAND = 0x05,
};

/* Whether the four bytes at an offset may count from the instruction's end to something. */
static bool may_be_reference(const uint8_t *code, uint64_t at)
{
    return at > 0 && (code[at - 1] == CALL || code[at - 1] == JUMP ||
                      (code[at - 1] & OPERAND_MASK) == RELATIVE_OPERAND ||
                      (at > 1 && code[at - 2] == ESCAPE && (code[at - 1] & 0xf0) == BRANCH));
}

/* The first half of a round double is zero, so then the second tells. */
static bool same_constant(const struct comparison *comparison, const uint64_t addresses[SIDES])
{
    uint64_t before = memory_word(&comparison->memories[BEFORE], addresses[BEFORE]);
    uint64_t after = memory_word(&comparison->memories[AFTER], addresses[AFTER]);
    bool is_double = (uint32_t)before == 0 && addresses[BEFORE] % sizeof before == 0;
    if (memory_mapping_at(&comparison->memories[BEFORE], before))
        return true; /* the address of something in a library */
    return is_double ? before == after : (uint32_t)before == (uint32_t)after;
}

static bool same_referent(const struct comparison *comparison, const uint64_t addresses[SIDES])
{
    const struct memory *memory = &comparison->memories[AFTER];
    const struct mapping *mapping = memory_mapping_at(memory, addresses[AFTER]);
    const struct area *area = memory_area_at(memory, addresses[AFTER]);
    if (area && addresses[AFTER] == area->start + area->size)
        area = NULL;

    /* An operand that follows the reference puts it off by a few bytes, so variables are alike. */
    if (!mapping || mapping->is_writable || (mapping->is_executable && !area))
        return true;
    return area ? comparison_same_target(comparison, addresses)
                : same_constant(comparison, addresses);
}

bool code_has_changed(const struct comparison *comparison, const struct area *function,
                      uint64_t *first)
{
    *first = 0;
    const struct area *areas[] = {function->partner, function};
    const uint8_t *code[SIDES];
    for (int side = 0; side < SIDES; side++)
        code[side] = memory_at(&comparison->memories[side], areas[side]->start, areas[side]->size);
    if (!code[BEFORE] || !code[AFTER] || areas[BEFORE]->size != function->size)
        return code[BEFORE] && code[AFTER];

    for (uint64_t at = 0; at < function->size; at++) {
        int32_t distance;
        uint64_t referents[SIDES];
        bool refers = at + sizeof distance <= function->size && may_be_reference(code[AFTER], at);
        for (int side = 0; refers && side < SIDES; side++) {
            memcpy(&distance, code[side] + at, sizeof distance);
            referents[side] = areas[side]->start + at + sizeof distance + (uint64_t)distance;
            refers = placement_find(&comparison->memories[side].placement, referents[side]) >= 0 &&
                     referents[side] - areas[side]->start > function->size;
        }

        if (refers ? !same_referent(comparison, referents) : code[BEFORE][at] != code[AFTER][at]) {
            *first = function->start + at;
            return true;
        }
        at += refers ? sizeof distance - 1 : 0;
    }
    return false;
}
