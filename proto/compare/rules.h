/* What to compare and how: --only, --ignore, --tolerance, and renames. */
#ifndef COMPARE_RULES_H
#define COMPARE_RULES_H

#include <stdatomic.h>

#include "core/pattern.h"

enum rule_kind {
    RULE_ONLY,
    RULE_IGNORE,
    RULE_TOLERANCE,
    RULE_RENAME,
};

struct rule {
    enum rule_kind kind;
    struct pattern pattern; /* of a rename: the old name */
    double tolerance;       /* for a rotation, in degrees */
    char *new_name;

    /* What it has matched so far, on any thread. */
    atomic_bool matched_name;
    atomic_bool matched_row;
    atomic_bool matched_measure;
};

/* Zeroed has no rules, and compares everything by its bits. */
struct rules {
    struct rule **items;
    size_t count;
    bool borrowed; /* its rules belong to other sets */
};

/* Returns the new rule, for the caller to give it its tolerance or its new name. */
struct rule *rules_add(struct rules *rules, enum rule_kind kind, const char *pattern,
                       struct error *error);

/* Makes a set that borrows from two others. Where they disagree the later wins: its tolerances go
 * over the earlier ones, and its `only` rules replace them. */
void rules_combine(struct rules *combined, const struct rules *earlier, const struct rules *later);

void rules_free(struct rules *rules);

/* "--ignore" */
const char *rule_option(const struct rule *rule);

/* The new name for an old one, or NULL. The old one may be "channel", "channel.field" or
 * "channel.field.label"; a rename gives all of that, or just its last part. */
const char *rules_renamed(const struct rules *rules, const char *old_name);

bool rules_ignore_setting(const struct rules *rules, const char *name);

/* Whether a tolerance can hold for the field: never for a key, a label, a bool or a text. */
bool field_is_measure(const struct field *field);

/* Marks the rules that match anything in a schema. */
void rules_note_schema(const struct rules *rules, const struct schema *schema);

/* Marks those that ask for certain rows, if the frame has one. False once none is left to look for.
 */
bool rules_note_frame(const struct rules *rules, const struct schema *schema,
                      const struct frame *frame);

/* A copy of a recorded schema, with the renames that bring it closer to the actual one; or, if that
 * is NULL, with all that apply. */
void rules_rename_schema(const struct rules *rules, struct schema *renamed,
                         const struct schema *recorded, const struct schema *actual);

#endif
