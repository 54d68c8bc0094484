/* One text, read as a retick.json and as one rule in SQL, and judged on a small trace. */
#include <unistd.h>

#include "fuzz.h"
#include "replay/suite/config.h"
#include "sql/query.h"

#define TRACE "tests/frozen/1.0/full.rtk"
#define LAST_FRAME 3
#define QUERY_MEMORY (64 << 20)

void fuzz_make_seeds(const char *folder)
{
    static const char *const texts[] = {
        "select frame from wind where side = 'east' or 'west' is not wind.side",
        "kites: select id, min(frame) frame from kite where tilt in (1, '2') /* a */ -- b",
        "select frame, lag(side) over (order by frame) as was, [push] from pilot.wind",
        "select case side when 'west' then 1 end, \"push\" from wind where side != 1",
        "select word, pattern, position_0 from flag join kite_forecast using (frame) where ahead < "
        "2",
        "select scor from kites",
        "{\"never\": {\"a\": \"select frame from kite where high\"},\n \"sometimes\": [{\"game\": "
        "\"kites\", \"sql\": \"select 1\"}]}",
        "{\"only\": [\"kite\"], \"ignore\": \"*.age\", \"tolerance\": [\"kite[1]=0.5\"],\n "
        "\"rename\": {\"kite.tilt\": \"kite.lean\"}, \"set\": {\"a\": \"./b\", \"c\": 1.5}}",
    };
    fuzz_add_text_seeds(folder, texts, COUNT_OF(texts));
}

/* A union can make a query that never ends, which is the user's to mend. */
static bool all_end(const struct query_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (strcasestr(rules->items[i]->sql, "union"))
            return false;
    }
    return true;
}

static void judge(const struct query_rules *all)
{
    static struct trace *trace;
    struct error error;
    if (!trace)
        trace = trace_open(TRACE, &error);
    fuzz_require(trace, TRACE " opens");
    query_limit_memory(QUERY_MEMORY);

    struct query_rules rules = {0};
    struct outcome outcome = {0};
    outcome_pass(&outcome);
    query_rules_choose(&rules, all, trace->header.game);
    if (all_end(&rules))
        query_rules_judge(&rules, trace, LAST_FRAME, &outcome);
    fuzz_require(outcome.violation_count == 0 || outcome.verdict != VERDICT_MATCH,
                 "a violation is no match");
    outcome_free(&outcome);
    query_rules_free(&rules);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    struct fuzz_file file = fuzz_file_open(data, size);
    struct config config;
    struct error error = {0};
    if (!config_load(&config, file.path, &error)) {
        fuzz_require(error.message[0], "a refusal has a reason");
        char *text = copy_span((const char *)data, size);
        query_rules_add(&config.query_rules, size % 2, NULL, text, NULL);
        free(text);
    }
    judge(&config.query_rules);
    config_free(&config);
    close(file.descriptor);
}
