#include "options.h"

#include <stdlib.h>
#include <string.h>

static const struct offer *find_offer(const struct options *options, const char *key)
{
    for (size_t i = 0; i < options->offer_count; i++) {
        if (strcmp(options->offers[i].key, key) == 0)
            return &options->offers[i];
    }
    return NULL;
}

/* The variable's value reads "What it does; a|b|c". */
static bool add_offer(struct options *options, const struct retro_variable *variable)
{
    const char *values = variable->value ? strstr(variable->value, "; ") : NULL;
    if (!values || find_offer(options, variable->key))
        return true;
    values += strlen("; ");

    struct offer *offers = reallocarray(options->offers, options->offer_count + 1, sizeof *offers);
    if (!offers)
        return false;
    options->offers = offers;

    struct offer offer = {strdup(variable->key), strdup(values),
                          strndup(values, strcspn(values, "|"))};
    if (offer.key && offer.values && offer.fallback) {
        offers[options->offer_count++] = offer;
        return true;
    }
    free(offer.key);
    free(offer.values);
    free(offer.fallback);
    return false;
}

bool options_offer(struct options *options, const struct retro_variable *variables)
{
    for (; variables && variables->key; variables++) {
        if (!add_offer(options, variables))
            return false;
    }
    return true;
}

const char *options_value(const struct options *options, const char *key)
{
    const char *chosen = list_value(&options->chosen, key);
    const struct offer *offer = find_offer(options, key);
    return chosen || !offer ? chosen : offer->fallback;
}

static bool is_among(const char *value, const char *values)
{
    for (size_t length; *values; values += length + (values[length] != '\0')) {
        length = strcspn(values, "|");
        if (strlen(value) == length && strncmp(values, value, length) == 0)
            return true;
    }
    return false;
}

/* Keys are long, and mistyped in one place or given without the core's name before them. */
static size_t likeness(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b), start = 0, end = 0;
    while (a[start] && a[start] == b[start])
        start++;
    while (start + end < a_length && start + end < b_length &&
           a[a_length - 1 - end] == b[b_length - 1 - end])
        end++;
    return start + end;
}

static bool refuse_key(const struct options *options, const char *key, rtk_refusal *refusal)
{
    const char *nearest = NULL;
    for (size_t i = 0; i < options->offer_count; i++) {
        if (!nearest || likeness(key, options->offers[i].key) > likeness(key, nearest))
            nearest = options->offers[i].key;
    }
    if (!nearest)
        return rtk_refuse(refusal, "options: the core has none");
    return rtk_refuse(refusal, "options: the core has no %.80s; the nearest is %.80s", key,
                      nearest);
}

bool options_check(const struct options *options, rtk_refusal *refusal)
{
    for (uint32_t i = 0; i < options->chosen.count; i++) {
        const struct entry *choice = &options->chosen.entries[i];
        const struct offer *offer = find_offer(options, choice->name);
        if (!offer)
            return refuse_key(options, choice->name, refusal);
        if (!is_among(choice->value, offer->values))
            return rtk_refuse(refusal, "options: %.60s is \"%.30s\", but must be one of %.130s",
                              choice->name, choice->value, offer->values);
    }
    return true;
}

void options_free(struct options *options)
{
    for (size_t i = 0; i < options->offer_count; i++) {
        free(options->offers[i].key);
        free(options->offers[i].values);
        free(options->offers[i].fallback);
    }
    free(options->offers);
    list_free(&options->chosen);
}
