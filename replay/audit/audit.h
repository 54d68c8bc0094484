/* Holds a trace's forecasts against what then happened. It reads only the trace. */
#ifndef REPLAY_AUDIT_AUDIT_H
#define REPLAY_AUDIT_AUDIT_H

#include "forecast.h"
#include "replay/report/report.h"
#include "replay/suite/suite.h"

/* Of one trace, beside its outcome. */
struct audit {
    struct forecast_result *forecasts;
    size_t count;
};

/* Fills in an outcome and an audit for each trace of the suite. */
void audit_suite(struct suite *suite, struct results *results, struct audit *audits);
void audit_free(struct audit *audit);

void audit_report(struct buffer *out, struct report_style style, const struct outcome *outcome,
                  const struct audit *audit, bool every_horizon);

/* As members of the open object. */
void audit_write(struct json_writer *json, const struct results *results,
                 const struct audit *audits);

#endif
