/* The difference between two commits, as hunks of which any few can be made into a commit. */
#ifndef BISECT_CHANGESET_H
#define BISECT_CHANGESET_H

#include "builds.h"

/* Lines are counted from 0. */
struct line_range {
    size_t start;
    size_t count;
};

/* A run of changed lines, with no context. Or it is all else that happened to a file: that it came,
 * went, moved or got another mode, or that it changed where git sees no lines. */
struct hunk {
    size_t file;
    bool is_whole;
    struct line_range old, new;
};

/* Zeroed is empty. The hunks are in the order of their files and lines. */
struct changeset {
    const struct builder *builder;
    const char *base;
    struct changed_file *files;
    size_t file_count;
    struct hunk *hunks;
    size_t count;
};

/* It borrows the builder and the base. Free the changeset in any case. */
bool changeset_read(struct changeset *changeset, const struct builder *builder, const char *base,
                    const char *changed, struct error *error);
void changeset_free(struct changeset *changeset);

/* The base with those hunks, for each of which there is a flag. The caller frees its name. */
char *changeset_commit(struct changeset *changeset, const bool *chosen, struct error *error);

/* Drops all hunks but those, and splits each that replaces line for line into its lines. */
void changeset_refine(struct changeset *changeset, const bool *chosen);

/* A hunk as people read it. It owns all of this. */
struct hunk_text {
    char *file;
    size_t line;                 /* from 1, in the changed file */
    char *old_label, *new_label; /* "a/pong.c", "/dev/null" */
    char *heading;               /* "@@ -7,1 +7,1 @@" on a line, or empty */
    char *text;                  /* lines that begin with - or +, or one that says what happened */
};

/* Free the text in any case. */
bool changeset_describe(struct changeset *changeset, size_t place, struct hunk_text *text,
                        struct error *error);
void hunk_text_free(struct hunk_text *text);

#endif
