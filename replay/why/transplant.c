#include "transplant.h"

void transplant_add_own(struct transplant *transplant, const struct comparison *comparison,
                        const struct change *change, uint64_t word)
{
    const struct change_side *own = &change->sides[BEFORE];
    const struct data_member *field = own->bit_field;
    transplant->placement = comparison->memories[BEFORE].placement;
    *APPEND(transplant->pokes, transplant->count) = (struct poke){
        own->address,
        word,
        field ? UINT64_MAX >> (64 - field->bits) << field->first_bit : UINT64_MAX,
        own->size,
        change->kind == CHANGE_POINTER,
    };
}

/* A member may have another type in the other build, and an enumerator another number. */
static uint64_t convert_number(const struct change *change, uint64_t word)
{
    const struct change_side *to = &change->sides[BEFORE];
    struct value value = change_number(&change->sides[AFTER], word);
    bool is_real = value.kind == VALUE_F32 || value.kind == VALUE_F64;
    bool to_real = to->type && to->type->kind == DATA_FLOAT;
    if (is_real && to_real && to->size == change->sides[AFTER].size)
        return word;

    double real = (double)value_number(&value);
    float single = (float)real;
    if (to_real)
        memcpy(&word, to->size == sizeof single ? (void *)&single : (void *)&real, to->size);
    else if (is_real)
        word = real > -0x1p63 && real < 0x1p63 ? (uint64_t)(int64_t)real : 0;
    else
        word = value.natural;

    for (size_t i = 0; value.label && to->type && i < to->type->label_count; i++) {
        if (strcmp(to->type->labels[i].name, value.label) == 0)
            word = (uint64_t)to->type->labels[i].value;
    }
    return to->bit_field ? word << to->bit_field->first_bit : word;
}

void transplant_add(struct transplant *transplant, const struct comparison *comparison,
                    const struct change *change, uint64_t later_word)
{
    const struct memory *later = &comparison->memories[AFTER];
    uint64_t moved = later_word;
    if (change->kind == CHANGE_NUMBER)
        transplant_add_own(transplant, comparison, change, convert_number(change, later_word));
    else if (change->kind == CHANGE_LENGTH)
        transplant->has_gaps = true;
    else if (change->kind == CHANGE_TEXT)
        return; /* texts are mostly messages, and one that is left out should not stop a search */
    else if (comparison_move(comparison, AFTER, &moved) || !memory_mapping_at(later, later_word))
        transplant_add_own(transplant, comparison, change, moved);
    else
        transplant->has_gaps |= placement_find(&later->placement, later_word) < 0;
}

void transplant_apply(const struct transplant *transplant, const struct run *run)
{
    for (const struct poke *poke = transplant->pokes; poke < transplant->pokes + transplant->count;
         poke++) {
        uint64_t address = placement_move(&transplant->placement, &run->placement, poke->address);
        uint64_t word = poke->word, present = 0;
        if (poke->is_pointer)
            word = placement_move(&transplant->placement, &run->placement, word);
        if (poke->mask != UINT64_MAX && run_read(run, address, &present, poke->size))
            word = (word & poke->mask) | (present & ~poke->mask);
        run_write(run, address, &word, poke->size);
    }
}

void transplant_free(struct transplant *transplant)
{
    free(transplant->pokes);
    *transplant = (struct transplant){0};
}
