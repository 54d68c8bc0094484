/* From the commit to the value and the line, by `why`. */
#include "judge.h"

#include "debuginfo/debuginfo.h"

static bool has_debug_information(const struct modules *modules, const char *game)
{
    struct error ignored;
    char *path = modules_find(modules, game, &ignored);
    struct debuginfo *info = path ? debuginfo_open(path, &ignored) : NULL;
    bool has_types = info && debuginfo_has_types(info);
    debuginfo_close(info);
    free(path);
    return has_types;
}

static void restore_source(const struct judge *judge, size_t commit,
                           const struct origin_write *write)
{
    if (write->depth > 0 && write->stack->file)
        builder_restore_source(&judge->builder, judge->commits.items[commit].name,
                               write->stack->file);
}

void explain_culprit(struct judge *judge, const struct accusation *accusation,
                     const struct suite_entry *entry, struct culprit *culprit)
{
    const struct modules *before = &judge->tested[accusation->neighbor].modules;
    const struct modules *after = &judge->tested[accusation->after].modules;
    if (!has_debug_information(before, entry->game) || !has_debug_information(after, entry->game))
        return;

    struct job job;
    struct outcome ignored = {0};
    culprit->is_explained = job_open(&job, judge->suite, entry, &ignored);
    if (culprit->is_explained)
        why_explain_job(&job, before, after, &culprit->origins);
    job_close(&job);
    outcome_free(&ignored);

    /* The report quotes these lines, and the checkout that had them is gone. */
    for (size_t i = 0; i < culprit->origins.count; i++) {
        const struct origin *origin = &culprit->origins.items[i];
        restore_source(judge, accusation->after, &origin->writes[AFTER]);
        for (size_t k = 0; k < origin->changed_count; k++)
            restore_source(judge, accusation->after, &origin->changed[k].place);
    }
}
