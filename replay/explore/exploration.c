#include "exploration.h"

#include "files/folders.h"
#include "replay/record.h"

/* Threads finish nearly in order, so its place is close to the end. */
void exploration_add(struct exploration *exploration, uint64_t seed, struct outcome *outcome)
{
    struct results *findings = &exploration->findings;
    size_t place = findings->count;
    exploration->seeds = make_room(exploration->seeds, place, sizeof seed);
    (void)APPEND(findings->outcomes, findings->count);
    for (; place > 0 && exploration->seeds[place - 1] > seed; place--) {
        exploration->seeds[place] = exploration->seeds[place - 1];
        findings->outcomes[place] = findings->outcomes[place - 1];
    }
    exploration->seeds[place] = seed;
    findings->outcomes[place] = *outcome;
    *outcome = (struct outcome){0};
}

void exploration_free(struct exploration *exploration)
{
    results_free(&exploration->findings);
    free(exploration->seeds);
}

static bool choose_rules(struct exploring *exploring, const struct explore_request *request,
                         struct error *error)
{
    char *trace = trace_path_in(request->options.destination.path, exploring->game, "0");
    char *path = config_find(trace);
    bool good = !path || config_load(&exploring->config, path, error);
    free(path);
    free(trace);

    query_rules_choose(&exploring->rules, &exploring->config.query_rules, exploring->game);
    query_rules_choose(&exploring->rules, request->rules, exploring->game);
    for (size_t i = 0; good && i < request->rules->count; i++) {
        const struct query_rule *rule = request->rules->items[i];
        good = rule->applied ||
               fail(error, "the rule \"%.200s\" is not for %s", rule->name, exploring->game);
    }
    return good;
}

bool exploring_open(struct exploring *exploring, const struct explore_request *request,
                    struct modules *modules, struct error *error)
{
    const struct live_session_options *options = &request->options;
    *exploring = (struct exploring){0};
    if (!*options->destination.path)
        return fail(error, "the folder needs a name");
    if (!modules_add(modules, options->launch.module, options->launch, error) ||
        !make_folder(options->destination.path, error))
        return false;

    exploring->game = modules->items[modules->count - 1].game;
    return choose_rules(exploring, request, error);
}

void exploring_close(struct exploring *exploring)
{
    query_rules_free(&exploring->rules);
    config_free(&exploring->config);
}
