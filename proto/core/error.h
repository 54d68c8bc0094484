/* An error travels up with its reason, and only main prints it. A function that can fail takes a
 * struct error last, and returns false or NULL once it has filled it in. */
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include <stdbool.h>

/* From best to worst: the verdict on many traces is the greatest of theirs. */
enum verdict {
    VERDICT_UNJUDGED, /* any verdict replaces it. Where it is left, it counts as an error */
    VERDICT_MATCH,
    VERDICT_MISSED,
    VERDICT_DIVERGED,
    VERDICT_VIOLATED,
    VERDICT_NONDETERMINISTIC,
    VERDICT_FAILED,
    VERDICT_HUNG,
    VERDICT_CRASHED,
    VERDICT_INCOMPATIBLE, /* from here on, retick could not judge */
    VERDICT_TRUNCATED,
    VERDICT_DAMAGED,
    VERDICT_ERROR,
};

struct error {
    enum verdict verdict;
    bool no_module; /* the game's module is missing, or cannot be loaded */
    char message[1024];
    char last_lines[2048]; /* of a game that has a fault, if what it printed was not shown */
};

#define PRINTF_LIKE(format_place) __attribute__((format(printf, format_place, (format_place) + 1)))

const char *verdict_name(enum verdict verdict);
int verdict_exit_code(enum verdict verdict);
enum verdict verdict_worst(enum verdict a, enum verdict b);

/* Each of these is false, so that one statement can both explain and give up:
 *
 *     return fail(error, "%s is empty", path);
 *
 * They are macros only so that a static analyzer can see that they are. */
#define fail(error, ...) fail_as(error, VERDICT_ERROR, __VA_ARGS__)
#define fail_as(error, verdict, ...) error_false((error_set(error, verdict, __VA_ARGS__), 0))

/* Puts the place before a message that is already there: fail_in(error, "%s:%d", path, line). */
#define fail_in(error, ...) error_false((error_locate(error, __VA_ARGS__), 0))

PRINTF_LIKE(3) void error_set(struct error *error, enum verdict verdict, const char *format, ...);
PRINTF_LIKE(2) void error_locate(struct error *error, const char *format, ...);
PRINTF_LIKE(2) void error_append(struct error *error, const char *format, ...);

static inline bool error_false(int ignored)
{
    (void)ignored;
    return false;
}

#endif
