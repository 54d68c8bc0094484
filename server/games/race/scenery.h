/* A drawing of a circuit in line segments. */
#ifndef RACE_SCENERY_H
#define RACE_SCENERY_H

#include "circuit.h"

enum scenery_kind {
    SCENERY_EDGE,
    SCENERY_BARRIER,
    SCENERY_DIRT, /* hatching across the road */
    SCENERY_GATE,
    SCENERY_START,
};
#define SCENERY_KINDS "edge|barrier|dirt|gate|start"

typedef struct scenery_row {
    uint32_t id;
    uint8_t kind;
    float vertices[6];
} scenery_row;

/* Returns the number of rows. With NULL for them, it only counts. */
uint32_t scenery_draw(const circuit *track, scenery_row *rows);

#endif
