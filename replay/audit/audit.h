/* Holds a trace's forecasts against what then happened. A full trace is only read. A lean one is
 * replayed, as is any whose game the suite has a module or settings for. */
#ifndef REPLAY_AUDIT_AUDIT_H
#define REPLAY_AUDIT_AUDIT_H

#include "forecast.h"
#include "replay/report/report.h"
#include "replay/suite/suite.h"

/* Of one trace, beside its outcome. */
struct audit {
    struct forecast_result *forecasts;
    size_t count;
    bool had_no_pilot; /* and so has no forecasts, which is all that is wrong with it */
};

/* Fills in an outcome and an audit for each trace of the suite. */
void audit_suite(struct suite *suite, struct results *results, struct audit *audits);

/* A folder may well hold traces that were recorded without the pilot. Unless they are all there is,
 * this takes them out of the results and the audits, and lists them. Those `named` stay. */
void audit_pass_over(struct results *results, struct audit *audits, const struct texts *named,
                     struct texts *passed);

void audit_free(struct audit *audit);

void audit_report(struct buffer *out, struct report_style style, const struct outcome *outcome,
                  const struct audit *audit, bool every_horizon);

/* As members of the open object. */
void audit_write(struct json_writer *json, const struct results *results,
                 const struct audit *audits);

#endif
