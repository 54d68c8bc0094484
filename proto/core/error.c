#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_MATCH] = "match",         [VERDICT_MISSED] = "missed",
        [VERDICT_DIVERGED] = "diverged",   [VERDICT_NONDETERMINISTIC] = "nondeterministic",
        [VERDICT_FAILED] = "failed",       [VERDICT_HUNG] = "hung",
        [VERDICT_CRASHED] = "crashed",     [VERDICT_INCOMPATIBLE] = "incompatible",
        [VERDICT_TRUNCATED] = "truncated", [VERDICT_DAMAGED] = "damaged",
        [VERDICT_ERROR] = "error",         [VERDICT_UNJUDGED] = "error",
        [VERDICT_VIOLATED] = "violated",
    };
    return names[verdict];
}

int verdict_exit_code(enum verdict verdict)
{
    if (verdict == VERDICT_MATCH)
        return 0;
    return verdict > VERDICT_MATCH && verdict < VERDICT_INCOMPATIBLE ? 1 : 2;
}

enum verdict verdict_worst(enum verdict a, enum verdict b)
{
    return a > b ? a : b;
}

void error_set(struct error *error, enum verdict verdict, const char *format, ...)
{
    /* The old message may be among the arguments. */
    struct error fresh = {.verdict = verdict};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void error_locate(struct error *error, const char *format, ...)
{
    struct error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message / 2, format, arguments);
    va_end(arguments);
    error_append(error, ": %s", cause.message);
}

void error_append(struct error *error, const char *format, ...)
{
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}
