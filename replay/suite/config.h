/* retick.json: the rules and the local settings for the traces in its folder and below. */
#ifndef SUITE_CONFIG_H
#define SUITE_CONFIG_H

#include "compare/rules.h"
#include "replay/rules/query_rules.h"

/* Zeroed says nothing. */
struct config {
    char *path;
    struct rules rules;
    struct query_rules query_rules;
    struct texts assignments; /* NAME=VALUE */
};

/* The path of the nearest one, from a trace's folder up to the top of its repository, or NULL. The
 * caller frees it. */
char *config_find(const char *trace);

/* Free it whether this succeeds or not. */
bool config_load(struct config *config, const char *path, struct error *error);
void config_free(struct config *config);

/* Adds a rule from PATTERN=ABSOLUTE. */
bool add_tolerance(struct rules *rules, const char *text, struct error *error);

#endif
