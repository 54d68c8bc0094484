/* A trace's inputs and overrides, as a feed for a build whose schema may have changed since. */
#ifndef PLAYBACK_RECORDED_INPUTS_H
#define PLAYBACK_RECORDED_INPUTS_H

#include "compare/rules.h"
#include "trace/trace.h"

struct recorded_inputs;

/* It borrows all three. It fails as VERDICT_INCOMPATIBLE if the build has lost an input that the
 * rules neither ignore nor rename. */
struct recorded_inputs *recorded_inputs_open(const struct trace *trace, const struct schema *actual,
                                             const struct rules *rules, struct error *error);
void recorded_inputs_close(struct recorded_inputs *inputs); /* takes NULL */

/* Gives the rows of every channel in a frame, in the trace's schema. Frames come in order. */
typedef const struct rows *input_source(void *context, uint64_t frame);

/* From now on, the inputs come from there instead of from the trace. */
void recorded_inputs_replace(struct recorded_inputs *inputs, input_source *source, void *context);

/* The `inputs` of a struct feed, with a struct recorded_inputs for its context. After the trace's
 * end, held inputs stay as they were. A value that the build does not take is VERDICT_INCOMPATIBLE.
 */
bool recorded_inputs_feed(void *context, uint64_t frame, const struct rows **given,
                          struct error *error);

#endif
