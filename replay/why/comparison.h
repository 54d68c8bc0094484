/* The values in which two runs' memories differ.
 *
 * Both are walked side by side from their globals, by their types, so it does not matter where
 * either build has put a thing. Two pointers are equal if they lead to the same thing. What no type
 * covers is compared word by word. The walk goes breadth first, so each value is reached by a
 * shortest path. */
#ifndef WHY_COMPARISON_H
#define WHY_COMPARISON_H

#include "guess.h"
#include "shape.h"

enum {
    MOST_CHANGES = 1 << 18
};

enum reach {
    REACH_GLOBAL,
    REACH_STATE,   /* what create() returned */
    REACH_POINTER, /* from its parent */
    REACH_BYTES,   /* it is an array of bytes in its parent, from which the game may allocate */
    REACH_NONE,    /* a block that nothing known points to */
};

/* A value or an array of them, in both runs. */
struct object {
    uint64_t addresses[SIDES];
    uint64_t counts[SIDES];
    uint64_t limits[SIDES]; /* up to where what follows it, and is no other object's, is its own */
    struct area *areas[SIDES];
    struct shape *shape; /* NULL if its type is not known; its counts are then 0 */

    enum reach reach;
    size_t parent;
    uint64_t links[SIDES]; /* the address in the parent that leads to it */
    uint64_t group;
    bool is_array;
    bool is_guessed;
};

enum change_kind {
    CHANGE_NUMBER,
    CHANGE_POINTER,
    CHANGE_LENGTH, /* of a vector */
    CHANGE_TEXT,   /* of a string */
};

/* One value that differs. */
struct change {
    enum change_kind kind;
    size_t object;
    uint64_t group; /* the same for all values whose names differ only in their indexes */
    struct change_side {
        uint64_t address;
        uint8_t size;
        uint64_t word;                       /* those bytes */
        const struct data_type *type;        /* or NULL */
        const struct data_member *bit_field; /* or NULL */
        uint64_t container;                  /* the address of the vector or string */
    } sides[SIDES];
};

/* Zeroed is empty. It can be used again for the same two builds, and is then faster. */
struct comparison {
    struct memory memories[SIDES];
    struct change *changes; /* those with the shortest paths first */
    size_t change_count;

    struct object *objects;
    size_t object_count;
    struct placed_object {
        uint64_t address;
        size_t object;
    } * placed[SIDES]; /* the objects by address */

    struct shapes shapes;
    struct guesses guesses[SIDES];
    struct symbol_pair {
        size_t areas[SIDES];
    } * symbol_pairs;
    size_t symbol_pair_count;
};

bool comparison_run(struct comparison *comparison, const struct run runs[SIDES],
                    struct error *error);
void comparison_free(struct comparison *comparison);

/* The object that an address of one run lies in, or follows; or NULL. */
const struct object *comparison_object_at(const struct comparison *comparison, enum side side,
                                          uint64_t address);

/* Turns an address of one run into that of the same thing in the other. False if it has none. */
bool comparison_move(const struct comparison *comparison, enum side from, uint64_t *address);

bool comparison_same_target(const struct comparison *comparison, const uint64_t pointers[SIDES]);

/* A word, as the number that such a value holds with it. It borrows its label. */
struct value change_number(const struct change_side *side, uint64_t word);

/* For walk.c: with the memories read and their symbols paired, finds the objects and changes. */
void comparison_walk(struct comparison *comparison);

/* For the same: lists the objects by address, for the functions above. */
void comparison_place_objects(struct comparison *comparison);

#endif
