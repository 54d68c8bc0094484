#include "nearest.h"

#include <ctype.h>
#include <string.h>

/* Longer names are judged by this much of them. */
#define LONGEST 96

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbors. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST);
    size_t columns = strnlen(b, LONGEST);
    unsigned char cost[LONGEST + 1][LONGEST + 1] = {0};

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = least(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = least(best, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    size_t distance = edit_distance(nearest->typed, name);

    /* A name that was only cut short is a good guess, however much is missing. */
    if (strlen(nearest->typed) > 2 && strcasestr(name, nearest->typed))
        distance = least(distance, 2);

    if (!nearest->best || distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

void nearest_append(const struct nearest *nearest, struct error *error)
{
    if (!nearest->best)
        return;
    if (nearest->distance * 2 <= strlen(nearest->typed) + 1)
        error_append(error, "; did you mean %s?", nearest->best);
    else
        error_append(error, "; the nearest is %s", nearest->best);
}
