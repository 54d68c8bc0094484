#include "query_rules.h"

#include <inttypes.h>
#include <strings.h>

#include "sql/query.h"

/* Among so many of a rule's rows, the earliest is reported. */
#define MOST_ROWS_READ 100000

void query_rules_add(struct query_rules *rules, bool sometimes, const char *name, const char *text,
                     const char *game)
{
    struct query_rule *rule = allocate(1, sizeof *rule);
    size_t length = strcspn(text, ": \t\r\n'\"(");
    bool names_game = !game && length > 0 && text[length] == ':';
    rule->sometimes = sometimes;
    rule->name = copy_text(name ? name : text);
    rule->sql = copy_text(names_game ? text + length + 1 : text);
    rule->game = names_game ? copy_span(text, length) : copy_text(game);
    *APPEND(rules->items, rules->count) = rule;
}

void query_rules_choose(struct query_rules *chosen, const struct query_rules *all, const char *game)
{
    chosen->borrowed = true;
    for (size_t i = 0; i < all->count; i++) {
        struct query_rule *rule = all->items[i];
        if (rule->game && strcmp(rule->game, game) != 0)
            continue;
        rule->applied = true;
        *APPEND(chosen->items, chosen->count) = rule;
    }
}

void query_rules_free(struct query_rules *rules)
{
    for (size_t i = 0; !rules->borrowed && i < rules->count; i++) {
        free(rules->items[i]->name);
        free(rules->items[i]->sql);
        free(rules->items[i]->game);
        free(rules->items[i]);
    }
    free(rules->items);
    *rules = (struct query_rules){0};
}

/* False if the row has no column `frame` that holds one. */
static bool frame_of_row(const struct query *query, uint64_t *frame)
{
    for (size_t i = 0; i < query_column_count(query); i++) {
        struct value value = query_value(query, i);
        if (strcasecmp(query_column_name(query, i), "frame") == 0 && value.kind == VALUE_SIGNED &&
            value.integer >= 0) {
            *frame = value.natural;
            return true;
        }
    }
    return false;
}

/* `select min(frame) ...` gives such a row when nothing matches. */
static bool row_is_all_null(const struct query *query)
{
    for (size_t i = 0; i < query_column_count(query); i++) {
        if (query_value(query, i).kind != VALUE_NONE)
            return false;
    }
    return true;
}

static void take_row(struct violation *violation, const struct query *query)
{
    uint64_t frame = 0;
    uint64_t rows = violation->rows + 1;
    bool has_frame = frame_of_row(query, &frame);
    if (rows == 1 || (has_frame && (!violation->has_frame || frame < violation->frame))) {
        violation_free(violation);
        *violation = (struct violation){.has_frame = has_frame, .frame = frame};
        violation->values = allocate(query_column_count(query), sizeof *violation->values);
        for (size_t i = 0; i < query_column_count(query); i++) {
            struct value value = query_value(query, i);
            texts_add(&violation->columns, "%s", query_column_name(query, i));
            violation->values[i] = value_copy(&value);
        }
    }
    violation->rows = rows;
}

/* Free the violation in any case. It has no rows if the rule gave none. */
static bool run_rule(const struct query_rule *rule, const struct trace *run, uint64_t last_frame,
                     struct violation *found, struct error *error)
{
    struct corpus_member member = corpus_member_of(run);
    if (last_frame < member.last_frame)
        member.last_frame = last_frame;

    *found = (struct violation){0};
    struct query *query = query_open_corpus(&(struct corpus){&member, 1, false}, rule->sql, error);
    enum query_step step = query && query_check_literals(query, error) ? QUERY_ROW : QUERY_FAILED;
    for (uint64_t read = 0; step == QUERY_ROW && read < MOST_ROWS_READ; read++) {
        step = query_next(query, error);
        if (step == QUERY_ROW && !row_is_all_null(query))
            take_row(found, query);
        if (rule->sometimes && found->rows > 0)
            break;
    }
    query_close(query);
    return step != QUERY_FAILED;
}

static void judge_rule(const struct query_rule *rule, const struct trace *run, uint64_t last_frame,
                       struct outcome *outcome)
{
    struct violation found;
    struct error error;
    if (!run_rule(rule, run, last_frame, &found, &error)) {
        error_set(&error, VERDICT_ERROR, "the rule \"%.200s\" cannot be judged: %s%s", rule->name,
                  error.message, rule->game ? "" : " (a rule can be limited to one game)");
        outcome->bad_rule |= !outcome->message;
        outcome_fail(outcome, &error);
    } else if (rule->sometimes) {
        *APPEND(outcome->expectations, outcome->expectation_count) =
            (struct expectation){copy_text(rule->name), copy_text(rule->sql), found.rows > 0};
    } else if (found.rows > 0) {
        found.rule = copy_text(rule->name);
        outcome_add_violation(outcome, &found);
    }
    violation_free(&found);
}

void query_rules_judge(const struct query_rules *rules, const struct trace *run,
                       uint64_t last_frame, struct outcome *outcome)
{
    for (size_t i = 0; i < rules->count; i++)
        judge_rule(rules->items[i], run, last_frame, outcome);

    const struct violation *first = outcome->violations;
    if (outcome->violation_count > 0 && !outcome->first.found) {
        uint64_t frame = first->has_frame ? first->frame : last_frame;
        outcome->first = (struct difference){
            .found = true,
            .frame = frame,
            .last_frame = frame,
            .message = format_text("the rule \"%s\" is violated", first->rule),
        };
    }
}

/* No query can read a table without naming it. */
static bool is_named(const void *context, const struct channel *channel)
{
    const struct query_rules *rules = context;
    const char *dot = strchr(channel->name, '.');
    for (size_t i = 0; i < rules->count; i++) {
        if (strcasestr(rules->items[i]->sql, dot ? dot + 1 : channel->name))
            return true;
    }
    return false;
}

struct capture *rule_run_begin(struct rule_run *run, const struct query_rules *rules,
                               const struct session *session, struct outcome *outcome)
{
    struct error error;
    *run = (struct rule_run){.rules = rules, .session = session};
    if (!rules || rules->count == 0)
        return NULL;
    if (capture_open(&run->capture, session, &(struct capture_filter){is_named, rules}, &error))
        return &run->capture;

    outcome_fail(outcome, &error);
    return NULL;
}

/* Judges the run, and returns its trace; or NULL. */
static struct trace *finish(struct rule_run *run, struct outcome *outcome)
{
    struct error error;
    struct trace *trace = NULL;
    if (run->capture.recorder.writer && !outcome->message) {
        trace = capture_finish(&run->capture, run->session, "the run", &error);
        if (trace)
            query_rules_judge(run->rules, trace, trace_last_complete_frame(trace), outcome);
        else
            outcome_fail(outcome, &error);
    }
    capture_close(&run->capture);
    return trace;
}

void rule_run_end(struct rule_run *run, struct outcome *outcome)
{
    trace_close(finish(run, outcome));
}

static bool fires_up_to(const struct query_rule *rule, const struct trace *trace, uint64_t frame)
{
    struct violation found;
    bool fires = run_rule(rule, trace, frame, &found, &(struct error){0}) && found.rows > 0;
    violation_free(&found);
    return fires;
}

uint64_t rule_run_end_early(struct rule_run *run, struct outcome *outcome)
{
    struct trace *trace = finish(run, outcome);
    const struct query_rule *rule = NULL;
    for (size_t i = 0; trace && outcome->violation_count > 0 && i < run->rules->count; i++) {
        if (!run->rules->items[i]->sometimes &&
            strcmp(run->rules->items[i]->name, outcome->violations->rule) == 0)
            rule = run->rules->items[i];
    }

    /* It fires up to `high`. Most rules fire in the very frame that they name. */
    uint64_t high = run->session->frame.number;
    uint64_t low = rule && outcome->violations->frame < high ? outcome->violations->frame : high;
    for (uint64_t tried = low; low < high; tried = low + (high - low) / 2) {
        if (fires_up_to(rule, trace, tried))
            high = tried;
        else
            low = tried + 1;
    }
    trace_close(trace);
    return high;
}
