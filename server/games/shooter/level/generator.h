/* Makes new levels from a seed, as the text of their files. */
#ifndef SHOOTER_GENERATOR_H
#define SHOOTER_GENERATOR_H

#include <stddef.h>
#include <stdint.h>

enum {
    LEVEL_TEXT_ROOM = 16384
};

typedef struct level_text {
    size_t size;
    char bytes[LEVEL_TEXT_ROOM]; /* with a NUL after them */
} level_text;

/* A trace holds only the seed, so what a seed makes must never change. */
void level_generate(level_text *text, uint32_t seed);

#endif
