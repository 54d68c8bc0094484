/* What a search found, as text and as members of an open JSON object. */
#ifndef EXPLORE_REPORT_H
#define EXPLORE_REPORT_H

#include "guided/guided.h"
#include "replay/report/report.h"

void report_exploration(struct buffer *out, struct report_style style,
                        const struct exploration *exploration);
void write_exploration(struct json_writer *json, const struct exploration *exploration);

void report_guided(struct buffer *out, struct report_style style,
                   const struct guided_request *request, const struct guided_result *result);
void write_guided(struct json_writer *json, const struct guided_request *request,
                  const struct guided_result *result);

#endif
