#include "schedule.h"

#include "trace/digest.h"

/* Starting a game takes about as long as this many frames. */
#define FRAMES_TO_START 100

void entry_describe(struct suite_entry *entry, const struct trace *trace)
{
    if (entry->game)
        return;

    entry->game = copy_text(trace->header.game);
    entry->frames = trace->last_frame;
    entry->stretches = trace_stretches(trace);
}

void suite_survey(struct suite *suite)
{
    for (size_t i = 0; i < suite->count; i++) {
        struct suite_entry *entry = &suite->entries[i];
        struct error ignored;
        struct trace *trace = entry->game ? NULL : trace_open(entry->path, &ignored);
        if (trace)
            entry_describe(entry, trace);
        trace_close(trace);
    }
}

uint64_t suite_frames(struct suite *suite)
{
    suite_survey(suite);
    uint64_t frames = 0;
    for (size_t i = 0; i < suite->count; i++)
        frames += suite->entries[i].frames + FRAMES_TO_START;
    return frames;
}

const char *entry_split_obstacle(const struct suite *suite, const struct suite_entry *entry)
{
    if (entry->stretches < 2)
        return "it has no keyframes";

    struct query_rules rules = {0};
    query_rules_choose(&rules, &entry->config->query_rules, entry->game);
    query_rules_choose(&rules, &suite->query_rules, entry->game);
    bool has_rules = rules.count > 0;
    query_rules_free(&rules);
    return has_rules ? "the rules never and sometimes need one whole run" : NULL;
}

struct stretches stretches_share(struct stretches all, size_t part, size_t count)
{
    size_t length = all.end - all.first;
    return (struct stretches){all.first + length * part / count,
                              all.first + length * (part + 1) / count};
}

static int by_length(const void *left, const void *right, void *context)
{
    const struct suite_entry *entries = context;
    const struct suite_entry *a = &entries[*(const size_t *)left];
    const struct suite_entry *b = &entries[*(const size_t *)right];
    if (a->frames != b->frames)
        return a->frames > b->frames ? -1 : 1;

    /* A shell's locale decides the order in which *.rtk comes, so the place is the last resort. */
    int order = strcmp(a->path, b->path);
    return order ? order : (a > b) - (a < b);
}

size_t *longest_first(struct suite *suite)
{
    if (suite->count > 1)
        suite_survey(suite);
    size_t *order = allocate(suite->count, sizeof *order);
    for (size_t i = 0; i < suite->count; i++)
        order[i] = i;
    qsort_r(order, suite->count, sizeof *order, by_length, suite->entries);
    return order;
}

static uint32_t lightest(const uint64_t *loads, uint32_t count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (loads[i] < loads[best])
            best = i;
    }
    return best;
}

void suite_keep_shard(struct suite *suite, struct shard shard, bool split)
{
    uint64_t long_trace = suite_frames(suite) / shard.count / PARTS_EACH;
    size_t *order = longest_first(suite);
    uint64_t *loads = allocate(shard.count, sizeof *loads);
    bool *kept = allocate(suite->count, sizeof *kept);
    for (size_t i = 0; i < suite->count; i++) {
        struct suite_entry *entry = &suite->entries[order[i]];
        entry->shared = split && shard.count > 1 && entry->frames > long_trace &&
                        entry->stretches >= shard.count && !entry_split_obstacle(suite, entry);

        uint32_t taker = lightest(loads, shard.count);
        loads[taker] += entry->shared ? 0 : entry->frames + FRAMES_TO_START;
        kept[order[i]] = entry->shared || taker + 1 == shard.number;
    }

    suite_keep(suite, kept);
    suite->shard = shard;
    free(kept);
    free(loads);
    free(order);
}

/* By the file's own name, as machines may keep the traces in different folders. */
static uint64_t entry_digest(const struct suite_entry *entry)
{
    const char *name = basename(entry->path);
    return digest_bytes(entry->frames, name, strlen(name)) + entry->shared;
}

uint64_t suite_digest(struct suite *suite)
{
    suite_survey(suite);
    uint64_t sum = 0;
    for (size_t i = 0; i < suite->count; i++)
        sum += entry_digest(&suite->entries[i]);
    for (size_t i = 0; i < suite->aside_count; i++)
        sum += entry_digest(&suite->aside[i]);
    return sum;
}
