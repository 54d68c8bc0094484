#include "config.h"

#include <jansson.h>
#include <libgen.h>
#include <unistd.h>

#include "core/float_text.h"
#include "core/nearest.h"
#include "files/sources.h"
#include "parse/decode.h"
#include "parse/number.h"

#define CONFIG_NAME "retick.json"
#define MAX_CONFIG_BYTES (1 << 20)

static bool folder_has(const char *folder, const char *name)
{
    char *path = format_text("%s/%s", folder, name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

char *config_find(const char *trace)
{
    char *copy = copy_text(trace);
    char *folder = realpath(dirname(copy), NULL);
    char *found = NULL;
    for (char *slash = folder; slash && !found; *slash = '\0') {
        if (folder_has(folder, CONFIG_NAME))
            found = format_text("%s/" CONFIG_NAME, folder);
        slash = strrchr(folder, '/');
        if (!slash || folder_has(folder, ".git"))
            break;
    }
    free(folder);
    free(copy);
    return found;
}

static bool set_tolerance(struct rules *rules, const char *pattern, double tolerance,
                          struct error *error)
{
    if (!(tolerance >= 0))
        return fail(error, "the tolerance for %s must be a number, 0 or more", pattern);

    struct rule *rule = rules_add(rules, RULE_TOLERANCE, pattern, error);
    if (rule)
        rule->tolerance = tolerance;
    return rule != NULL;
}

bool add_tolerance(struct rules *rules, const char *text, struct error *error)
{
    const char *equals = strrchr(text, '=');
    double tolerance;
    if (!equals || rtk_parse_double(equals + 1, NULL, &tolerance))
        return fail(error, "\"%.100s\" must be PATTERN=ABSOLUTE, as in ball.position=0.001", text);

    char *pattern = copy_span(text, (size_t)(equals - text));
    bool added = set_tolerance(rules, pattern, tolerance, error);
    free(pattern);
    return added;
}

/* Each of these reads one entry under a top-level key. The name is NULL for an item of a list. */
typedef bool entry_reader(struct config *config, const char *name, const json_t *value,
                          struct error *error);

static bool read_pattern(struct config *config, enum rule_kind kind, const char *name,
                         const json_t *value, struct error *error)
{
    if (name || !json_is_string(value))
        return fail(error, "must be a list of patterns");
    return rules_add(&config->rules, kind, json_string_value(value), error) != NULL;
}

static bool read_only(struct config *config, const char *name, const json_t *value,
                      struct error *error)
{
    return read_pattern(config, RULE_ONLY, name, value, error);
}

static bool read_ignore(struct config *config, const char *name, const json_t *value,
                        struct error *error)
{
    return read_pattern(config, RULE_IGNORE, name, value, error);
}

static bool read_tolerance(struct config *config, const char *name, const json_t *value,
                           struct error *error)
{
    if (!name && json_is_string(value))
        return add_tolerance(&config->rules, json_string_value(value), error);
    if (!name || !json_is_number(value))
        return fail(error, "must map patterns to numbers");
    return set_tolerance(&config->rules, name, json_number_value(value), error);
}

static bool read_rename(struct config *config, const char *name, const json_t *value,
                        struct error *error)
{
    if (!name || !json_is_string(value))
        return fail(error, "must map old names to new ones");

    struct rule *rule = rules_add(&config->rules, RULE_RENAME, name, error);
    if (rule)
        rule->new_name = copy_text(json_string_value(value));
    return rule != NULL;
}

static bool read_setting(struct config *config, const char *name, const json_t *value,
                         struct error *error)
{
    struct texts *assignments = &config->assignments;
    const char *text = json_string_value(value);
    if (!name || !(text || json_is_boolean(value) || json_is_number(value)))
        return fail(error, "must map settings to texts, numbers or bools");

    int folder = (int)(strlen(config->path) - strlen(CONFIG_NAME));
    if (text && (strncmp(text, "./", 2) == 0 || strncmp(text, "../", 3) == 0))
        texts_add(assignments, "%s=%.*s%s", name, folder, config->path, text);
    else if (text)
        texts_add(assignments, "%s=%s", name, text);
    else if (json_is_boolean(value))
        texts_add(assignments, "%s=%s", name, json_is_true(value) ? "on" : "off");
    else
        texts_add(assignments, "%s=%s", name, float_text(json_number_value(value), false).text);
    return true;
}

static bool read_query_rule(struct config *config, bool sometimes, const char *name,
                            const json_t *value, struct error *error)
{
    const char *sql = json_string_value(value);
    const char *game = NULL;
    if (!sql && json_unpack((json_t *)value, "{s:s, s?s!}", "sql", &sql, "game", &game) != 0)
        return fail(error, "%s must be SQL, or {\"game\": NAME, \"sql\": SQL}",
                    name ? name : "each rule");
    query_rules_add(&config->query_rules, sometimes, name, sql, game);
    return true;
}

static bool read_never(struct config *config, const char *name, const json_t *value,
                       struct error *error)
{
    return read_query_rule(config, false, name, value, error);
}

static bool read_sometimes(struct config *config, const char *name, const json_t *value,
                           struct error *error)
{
    return read_query_rule(config, true, name, value, error);
}

static bool read_entries(struct config *config, entry_reader *read, json_t *value,
                         struct error *error)
{
    if (!json_is_array(value) && !json_is_object(value))
        return read(config, NULL, value, error);

    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!read(config, NULL, json_array_get(value, i), error))
            return false;
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        if (!read(config, json_object_iter_key(at), json_object_iter_value(at), error))
            return false;
    }
    return true;
}

static bool read_member(struct config *config, const char *key, json_t *value, struct error *error)
{
    static const struct {
        const char *key;
        entry_reader *read;
    } members[] = {
        {"only", read_only},     {"ignore", read_ignore},       {"tolerance", read_tolerance},
        {"rename", read_rename}, {"set", read_setting},         {"settings", read_setting},
        {"never", read_never},   {"sometimes", read_sometimes},
    };

    struct nearest nearest = {.typed = key};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (strcasecmp(members[i].key, key) == 0)
            return read_entries(config, members[i].read, value, error) || fail_in(error, "%s", key);
        nearest_offer(&nearest, members[i].key);
    }
    error_set(error, VERDICT_ERROR, "there is no key \"%.100s\"", key);
    return nearest_suggest(&nearest, error);
}

static bool read_text(struct config *config, const char *text, struct error *error)
{
    json_error_t problem;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!root)
        return fail(error, "%s:%d:%d: %s", config->path, problem.line, problem.column,
                    problem.text);

    bool good = json_is_object(root) || fail(error, "must hold one JSON object");
    for (void *at = json_object_iter(root); good && at; at = json_object_iter_next(root, at))
        good = read_member(config, json_object_iter_key(at), json_object_iter_value(at), error);
    json_decref(root);
    return good || fail_in(error, "%s", config->path);
}

bool config_load(struct config *config, const char *path, struct error *error)
{
    *config = (struct config){.path = copy_text(path)};
    struct buffer bytes = {0};
    char *text = NULL;
    const char *problem = NULL;

    source_remember(path);
    bool good = buffer_read_file(&bytes, path, MAX_CONFIG_BYTES, error);
    if (good)
        text = rtk_text_decode(bytes.data, bytes.size, NULL, &problem);
    if (good)
        good = text ? read_text(config, text, error) : fail(error, "%s: %s", path, problem);

    free(text);
    buffer_free(&bytes);
    return good;
}

void config_free(struct config *config)
{
    free(config->path);
    rules_free(&config->rules);
    query_rules_free(&config->query_rules);
    texts_free(&config->assignments);
    *config = (struct config){0};
}
