/* An input script: CSV with a frame column, or JSON Lines as dump writes them. All of it is checked
 * when it is opened. One whose frames are in order is then read again as it is played, in constant
 * memory; any other is sorted in memory. */
#ifndef INPUTS_SCRIPT_H
#define INPUTS_SCRIPT_H

#include "inputs.h"

struct script;

/* The path "-" is standard input. It borrows the schema. `inputs` is what the script will be played
 * on; it is not changed. Lines for frames before `first_frame` are passed over. */
struct script *script_open(const char *path, const struct schema *schema,
                           const struct inputs *inputs, uint64_t first_frame, struct error *error);
void script_close(struct script *script); /* takes NULL */

uint64_t script_last_frame(const struct script *script);

/* Ask before playing it. */
uint64_t script_lines_passed_over(const struct script *script);

/* Makes the edits of a frame. Frames come in order. */
bool script_play(struct script *script, uint64_t frame, struct inputs *inputs, struct error *error);

#endif
