/* The names in a log, as those of channels and fields. */
#ifndef LOG_NAMES_H
#define LOG_NAMES_H

#include "inputs/spelling.h"

/* "Top Speed (m/s)" becomes Top_Speed_m_s. The names that a trace has for its pilot's channels and
 * their fields are left as they are. */
bool identifier_from(char identifier[MAX_NAME_LENGTH + 1], const char *text, size_t length,
                     struct error *error);

/* An inferred schema has no pilot, so there pilot.controls is pilot_controls. Returns `plain`. */
const char *plain_name(char plain[MAX_NAME_LENGTH + 1], const char *identifier);

/* Whether a text is CHANNEL.FIELD. */
bool names_field(const char *text, const char *channel, const char *field);

#endif
