/* Reads JSON Lines, in any encoding and with any line ending. It passes over blank lines, and
 * comments that begin with # or //. */
#ifndef INPUTS_JSON_LINES_H
#define INPUTS_JSON_LINES_H

#include <jansson.h>

#include "core/buffer.h"
#include "parse/decode.h"

/* Once open it must not be moved. */
struct json_lines {
    uint64_t number;    /* of the line at hand, from 1 */
    size_t column;      /* of a fault in it, or else 1 */
    struct buffer text; /* the line */

    rtk_decoder decoder;
    bool after_return; /* a line feed now belongs to the line before */
    bool numbers_as_written;
    struct buffer marked;
};

/* It borrows the file. With `numbers_as_written`, numbers are for json_lines_number() alone. They
 * then lose nothing to Jansson: not -0, not a u64, and not NaN or Infinity, which many write. */
void json_lines_open(struct json_lines *lines, FILE *file, bool numbers_as_written);
void json_lines_close(struct json_lines *lines);

/* Gives the next line's value for the caller to release, or NULL at the end. An error does not
 * name the place. */
bool json_lines_next(struct json_lines *lines, json_t **value, struct error *error);

/* The text of a number, with "nan", "inf" and "-inf" for those three. NULL for anything else. */
const char *json_lines_number(const json_t *value);

#endif
