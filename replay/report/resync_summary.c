/* The end of the report on a resynced suite: how many traces differ by rounding only, and a line
 * for each that has changed. */
#include <inttypes.h>

#include "summary.h"
#include "text/escape.h"

bool results_are_resynced(const struct results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        if (results->outcomes[i].resync != RESYNC_NONE)
            return true;
    }
    return false;
}

/* The length of the folder that all paths begin with, with its slash. */
static size_t common_folder(const struct results *results)
{
    const char *first = results->outcomes[0].path;
    size_t length = strlen(first);
    for (size_t i = 0; i < results->count; i++) {
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, results->outcomes[i].path, length) != 0))
            length--;
    }
    return length;
}

void report_resync_counts(struct buffer *out, const struct results *results)
{
    static const char *const words[][2] = {
        [RESYNC_IDENTICAL] = {"is identical", "are identical"},
        [RESYNC_ROUNDING] = {"differs by rounding only", "differ by rounding only"},
        [RESYNC_CHANGED] = {"changed", "changed"},
        [RESYNC_UNAVAILABLE] = {"could not be resynced", "could not be resynced"},
    };
    size_t counts[COUNT_OF(words)] = {0};
    for (size_t i = 0; i < results->count; i++) {
        enum resync resync = results->outcomes[i].resync;
        counts[resync == RESYNC_NONE ? RESYNC_UNAVAILABLE : resync]++;
    }

    const char *separator = ": ";
    buffer_print(out, "%zu trace%s", results->count, results->count == 1 ? "" : "s");
    for (enum resync resync = RESYNC_IDENTICAL; resync < COUNT_OF(words); resync++) {
        if (counts[resync] == 0)
            continue;
        buffer_print(out, "%s%zu %s", separator, counts[resync], words[resync][counts[resync] > 1]);
        separator = ", ";
    }
}

void report_resync_summary(struct buffer *out, struct report_style style,
                           const struct results *results)
{
    size_t folder = common_folder(results);
    if (folder > 1)
        print_plain(out, "%.*s: ", (int)folder - 1, results->outcomes[0].path);
    report_resync_counts(out, results);
    buffer_add_char(out, '\n');

    for (size_t i = 0; i < results->count; i++) {
        const struct outcome *outcome = &results->outcomes[i];
        if (outcome->resync != RESYNC_CHANGED && outcome->verdict != VERDICT_VIOLATED)
            continue;

        print_plain(out, "  %s  frame %" PRIu64 "  ", outcome->path + (folder > 1 ? folder : 0),
                    outcome->first.frame);
        report_cause(out, style, outcome);
        buffer_add_char(out, '\n');
    }
}
