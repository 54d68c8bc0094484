/* What a game was seen to take from the machine, for people and for programs. */
#ifndef CHECK_USES_H
#define CHECK_USES_H

#include "check.h"

/* Copies a list for each kind out of a worker's memory, which is not to be trusted. */
void uses_copy(struct use_list *copy, const struct use_list *uses);

/* The first few: "sin, cos and 4 more". */
void print_use_names(struct buffer *out, const struct use_list *list);

/* Adds a note for each kind that was used. */
void note_uses(struct texts *notes, const struct use_list *uses, bool has_virtual_clock);

void write_uses(struct json_writer *json, const char *key, const struct use_list *uses);

#endif
