/* What a run can reach, as far as its schema tells: each label and bool, each change of a row from
 * label to label, and a row in each channel that is not held. A scan finds which of those it did.
 */
#ifndef COVER_FEATURES_H
#define COVER_FEATURES_H

#include "core/rows.h"

/* The changes of a field with more labels than this are not counted. */
#define MOST_CHANGING_LABELS 64
#define MAX_FEATURES (1 << 22)

enum feature_kind {
    FEATURE_EVENT,
    FEATURE_LABEL,
    FEATURE_CHANGE,
    FEATURE_KINDS,
};

/* Features are numbered below `count`. It borrows the schema. */
struct features {
    const struct schema *schema;
    uint32_t count;

    struct feature_run { /* those of one kind that a channel or a field has */
        enum feature_kind kind;
        const struct channel *channel;
        const struct field *field; /* NULL for an event */
        uint32_t first;
        uint32_t labels;
    } * runs;
    size_t run_count;
};

/* Free them in any case. */
bool features_init(struct features *features, const struct schema *schema, struct error *error);
void features_free(struct features *features);

/* "contact", "skater.state=air" or "skater.state=air->grind". The caller frees it. NULL for a
 * number that stands for nothing, as a change from a label to itself. */
char *feature_name(const struct features *features, uint32_t number, enum feature_kind *kind);

/* It borrows the features. */
struct feature_scan {
    /* For callers to read. */
    bool *seen;
    uint32_t *found; /* the same, in the order in which they were seen */
    uint32_t found_count;

    const struct features *features;
    struct scanned_channel *channels;
    size_t channel_count;
};

void feature_scan_init(struct feature_scan *scan, const struct features *features);
void feature_scan_free(struct feature_scan *scan);

/* Forgets all, and goes on from a frame without taking anything of it as found. */
void feature_scan_restart(struct feature_scan *scan, const struct frame *frame);

/* Frames come in order. */
void feature_scan_add(struct feature_scan *scan, const struct frame *frame);

#endif
