/* Outcomes as text for people, and as JSON. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "replay/suite/results.h"
#include "text/json_writer.h"

struct report_style {
    bool color;
    const char *expected; /* what the two sides are called: "recorded" and "now" if NULL */
    const char *actual;
};

/* With the sides named as suits the outcome, unless they have names already. */
struct report_style style_for(struct report_style style, const struct outcome *outcome);

enum tone {
    TONE_GOOD,
    TONE_BAD,
    TONE_UNSURE,
    TONE_STRONG,
};

enum tone verdict_tone(enum verdict verdict);
void report_word(struct buffer *out, struct report_style style, enum tone tone, const char *word);

/* A headline, and below it what differed first and what followed. */
void report_outcome(struct buffer *out, struct report_style style, const struct outcome *outcome);

/* The two parts of that. The headline does not end its line. */
void report_headline(struct buffer *out, struct report_style style, const struct outcome *outcome);
void report_details(struct buffer *out, struct report_style style, const struct outcome *outcome);

/* A line for each. */
void report_notes(struct buffer *out, const char *indent, const struct texts *notes);

/* What follows the verdict in a headline, as in " at frame 12 (0.2 s) of 600". */
void report_circumstances(struct buffer *out, const struct outcome *outcome);

/* " at frame 7", or where only digests tell " within frames 0 to 255". */
void report_frames(struct buffer *out, const struct difference *difference);

/* "car[3].speed  recorded 1, now 2", or a fault's message. */
void report_difference(struct buffer *out, struct report_style style,
                       const struct difference *difference);

/* A `never` rule with its earliest row; and a `sometimes` that never held. Neither ends its line.
 */
void report_violation(struct buffer *out, const struct violation *violation);
void report_unmet(struct buffer *out, const char *rule);

/* What led to the verdict, if it is no match; and the headline with that. Neither ends its line. */
void report_cause(struct buffer *out, struct report_style style, const struct outcome *outcome);
void report_one_line(struct buffer *out, struct report_style style, const struct outcome *outcome);

/* "14 traces: 13 match, 1 diverged" */
void report_verdict_counts(struct buffer *out, struct report_style style,
                           const struct results *results);

/* Every outcome, and for more than one a count of the verdicts. */
void report_results(struct buffer *out, struct report_style style, const struct results *results);

void write_difference(struct json_writer *json, const char *key,
                      const struct difference *difference);

/* As members of the open object. */
void write_violations(struct json_writer *json, const struct outcome *outcome);
void write_outcome(struct json_writer *json, const struct outcome *outcome);
void write_results(struct json_writer *json, const struct results *results);

#endif
