/* Traces that went wrong, grouped by what went wrong first. One change to a game tends to break
 * many traces in the same field, so the groups tell how many causes there are to look for. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report.h"

/* A path without its keys and indexes: car[3].position[0] is car.position. The caller frees it. */
char *general_field(const char *path);

/* A message with # for each number in it. The caller frees it. */
char *general_message(const char *message);

/* What it is grouped by: one of those two, or else its verdict. The caller frees it. */
char *outcome_cause(const struct outcome *outcome);

/* A line for each group, the largest first; and for a single trace, nothing. */
void report_groups(struct buffer *out, struct report_style style, const struct results *results);

bool results_are_resynced(const struct results *results);

/* What report_groups() gives for those; and just "14 traces: 13 differ by rounding only, 1
 * changed". */
void report_resync_summary(struct buffer *out, struct report_style style,
                           const struct results *results);
void report_resync_counts(struct buffer *out, const struct results *results);

/* As the member "groups" of the open object. */
void write_groups(struct json_writer *json, const struct results *results);

#endif
