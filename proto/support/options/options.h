/* One table describes a program's commands and options. Parsing, help, the man page (--manual) and
 * bash completion (--completion) all come from it. */
#ifndef OPTIONS_OPTIONS_H
#define OPTIONS_OPTIONS_H

#include "core/buffer.h"
#include "core/memory.h"

struct option_spec {
    const char *name;     /* "frames", for --frames */
    const char *argument; /* "N", or NULL for a flag */
    const char *help;
    char letter; /* 'o', for -o */
    bool repeats;
    bool required;

    /* Makes it another way to give the option of that name, or with "" the first operand. Its value
     * then counts as that, with the prefix before it. */
    const char *stands_for;
    const char *prefix;
};

struct arguments;

struct command {
    const char *name;     /* NULL in a program that has just this command */
    const char *operands; /* "TRACE|DIR..." */
    size_t min_operands;
    size_t max_operands;
    const char *summary; /* one line, without a full stop */
    const char *details; /* paragraphs, or NULL */
    const char *example; /* a line for each, the program's name included */

    /* Tables that end with a zeroed option. Commands can share some. All take --help and --json. */
    const struct option_spec *options[6];

    /* Returns the exit code, or COMMAND_FAILED to have the error reported. */
    int (*run)(const struct arguments *arguments, struct error *error);
};

#define COMMAND_FAILED (-1)
#define ANY_NUMBER SIZE_MAX

/* In the program's help, it stands above that command and those that follow. */
struct heading {
    const char *text;
    const struct command *first;
};

struct program {
    const char *name;
    const char *summary;
    const struct command *const *commands; /* ends with NULL */
    const struct heading *headings; /* in the same order, ending with a zeroed one; or NULL */

    /* The exit code for an error that is reported, or NULL to go by its verdict. */
    int (*failure_code)(char **words, const struct error *error);
};

/* It borrows from argv. */
struct arguments {
    const char **operands;
    size_t operand_count;
    struct given_option {
        const struct option_spec *spec;
        const char *value;
    } * options;
    size_t option_count;
    struct texts prefixed;
    bool json;
};

/* The whole of a main(): parses, runs or helps, reports, and returns the exit code. */
int program_main(const struct program *program, int argc, char **argv);

bool option_given(const struct arguments *arguments, const char *name);

/* NULL if it was not given. */
const char *option_text(const struct arguments *arguments, const char *name);

/* Each value of an option that repeats, and then NULL. `place` starts at 0. */
const char *option_next(const struct arguments *arguments, const char *name, size_t *place);

/* The same all at once, for the caller to free. */
struct texts option_texts(const struct arguments *arguments, const char *name);

/* These leave the result alone if the option was not given. Ranges, A..B, include both ends; either
 * may be left out, and one number is both. */
bool option_natural(const struct arguments *arguments, const char *name, uint64_t min, uint64_t max,
                    uint64_t *number, struct error *error);
bool option_real(const struct arguments *arguments, const char *name, double min, double max,
                 double *number, struct error *error);
bool option_range(const struct arguments *arguments, const char *name, uint64_t *first,
                  uint64_t *last, struct error *error);

/* The place of its value among the names. It too is left alone if the option was not given. */
bool option_choice(const struct arguments *arguments, const char *name, const char *const *names,
                   size_t count, size_t *choice, struct error *error);

/* Decimal digits that fill the span. */
bool parse_natural(const char *text, size_t length, uint64_t *number);

/* Each option of a command, --json and --help last, and then NULL. */
const struct option_spec *command_option(const struct command *command, size_t place);

/* Writes the buffer to stdout and empties it. program_main() notices if that failed. */
void print_result(struct buffer *result);

#endif
