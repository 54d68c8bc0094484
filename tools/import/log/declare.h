/* The schema of an imported log. */
#ifndef LOG_DECLARE_H
#define LOG_DECLARE_H

#include "survey.h"

/* What the user says of a log that is like nothing. */
struct log_hints {
    struct texts keys;  /* CHANNEL.FIELD */
    struct texts roles; /* CHANNEL.FIELD=ROLE */
    struct texts held;  /* CHANNEL */
    double frames_per_second;
};

/* From the values alone. Two logs of one game get types that compare rightly with each other. */
bool declare_inferred(struct schema *schema, const struct survey *survey,
                      const struct log_hints *hints, struct texts *notes, struct error *error);

/* The model's, without the fields of outputs that the log never gives. If the model was itself
 * inferred, it is widened to hold the log. What the log lacks is added to the notes. */
bool declare_like(struct schema *schema, const struct survey *survey, const struct schema *model,
                  bool is_inferred, struct texts *notes, struct error *error);

#endif
