/* Rules that outlive the bits: SQL that must never give a row, or must give one in some trace. They
 * are judged on a full trace of what the build does now. */
#ifndef RULES_QUERY_RULES_H
#define RULES_QUERY_RULES_H

#include <stdatomic.h>

#include "compare/outcome.h"
#include "playback/capture.h"

struct query_rule {
    bool sometimes; /* or else never */
    char *name;
    char *sql;
    char *game;          /* NULL for any */
    atomic_bool applied; /* to some trace, on any thread */
};

/* Zeroed has none. */
struct query_rules {
    struct query_rule **items;
    size_t count;
    bool borrowed; /* its rules belong to other sets */
};

/* Without a game, the text may begin with one: "skate: select ...". Without a name, the rule is
 * called by its text. */
void query_rules_add(struct query_rules *rules, bool sometimes, const char *name, const char *text,
                     const char *game);

/* Adds to a set that borrows them those of `all` that hold for the game. */
void query_rules_choose(struct query_rules *chosen, const struct query_rules *all,
                        const char *game);

void query_rules_free(struct query_rules *rules);

/* Adds to the outcome each `never` that is violated up to that frame, and whether each `sometimes`
 * holds. A rule that cannot fire is an error. */
void query_rules_judge(const struct query_rules *rules, const struct trace *run,
                       uint64_t last_frame, struct outcome *outcome);

/* For judging a run as it is made:
 *
 *     options.capture = rule_run_begin(&run, rules, session, outcome);
 *     ... pull the source ...
 *     rule_run_end(&run, outcome);
 *
 * The capture is NULL if there are no rules, or if it cannot be opened, which the outcome then
 * says.
 */
struct rule_run {
    const struct query_rules *rules;
    const struct session *session;
    struct capture capture;
};

struct capture *rule_run_begin(struct rule_run *run, const struct query_rules *rules,
                               const struct session *session, struct outcome *outcome);
void rule_run_end(struct rule_run *run, struct outcome *outcome);

/* The same, and returns the fewest frames after frame 0 in which the first rule that is violated
 * still is. A rule may need frames that come after the one that it names. */
uint64_t rule_run_end_early(struct rule_run *run, struct outcome *outcome);

#endif
