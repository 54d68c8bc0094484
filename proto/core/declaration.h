/* Channels as a game declares them: the rules that they must keep, and a way to collect them from
 * a worker or a trace, so that every schema passes through the same checks. */
#ifndef CORE_DECLARATION_H
#define CORE_DECLARATION_H

#include <retick/game.h>

#include "memory.h"

bool declaration_check(double frames_per_second, const rtk_channel *channels, uint32_t count,
                       struct error *error);

/* NULL if the field has the type and size that its role needs; otherwise, what that is. */
const char *shape_wanted(const rtk_field *field);

/* Zeroed is empty. It owns its tables and the texts in them. */
struct declaration {
    rtk_channel *channels;
    uint32_t count;
    struct texts texts;
};

/* Takes over a text, or NULL, to live as long as the declaration. */
const char *declaration_keep(struct declaration *declaration, char *text);

/* Its fields and row size are filled in as fields are added. */
void declaration_add_channel(struct declaration *declaration, rtk_channel channel);

/* Adds to the last channel. `length` counts the values of an array,
 * or the bytes of a text. */
void declaration_add_field(struct declaration *declaration, rtk_field field, uint64_t length);

void declaration_free(struct declaration *declaration);

#endif
