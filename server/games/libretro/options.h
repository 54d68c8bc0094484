/* A core's options: those that it offers, and the values that the user chose. */
#ifndef LIBRETRO_OPTIONS_H
#define LIBRETRO_OPTIONS_H

#include <libretro.h>

#include "list.h"

/* Zeroed is empty. */
struct options {
    struct list chosen;
    struct offer {
        char *key;
        char *values;   /* "a|b|c" */
        char *fallback; /* the first of them */
    } * offers;
    size_t offer_count;
};

/* Takes in the core's table, which ends with a NULL key. False if memory has run out. */
bool options_offer(struct options *options, const struct retro_variable *variables);

/* The chosen value, or else the default. NULL if there is neither. */
const char *options_value(const struct options *options, const char *key);

/* Once the core has made its offers: refuses a choice that is none of them. */
bool options_check(const struct options *options, rtk_refusal *refusal);

void options_free(struct options *options);

#endif
