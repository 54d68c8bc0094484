/* Opens a script or a log, which is read more than once, and tells its format. */
#ifndef INPUTS_TEXT_FILE_H
#define INPUTS_TEXT_FILE_H

#include <stdio.h>

#include "core/error.h"

/* The path "-" is standard input. The file can be rewound, and the caller closes it. */
FILE *text_file_open(const char *path, struct error *error);

/* What messages call it. */
const char *text_file_name(const char *path);

/* Whether it is JSON Lines, and not CSV. It leaves the file at its start. */
bool text_file_is_json(FILE *file);

#endif
