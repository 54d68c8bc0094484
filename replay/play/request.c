#include "request.h"

#include <jansson.h>
#include <string.h>

#include "core/memory.h"

static const struct form {
    const char *verb;
    bool has_number;
    double least, most; /* of its amount; both 0 if it has none */
} forms[] = {
    [VERB_KEY] = {"key", true, 0, 1},
    [VERB_SEEK] = {"seek", true, 0, 0},
    [VERB_SPEED] = {"speed", false, SLOWEST_SPEED, FASTEST_SPEED},
    [VERB_PILOT] = {"pilot", true, 0, 0},
    [VERB_RUN] = {"run", false, 0, 0},
    [VERB_PAUSE] = {"pause", false, 0, 0},
    [VERB_STEP] = {"step", false, 0, 0},
    [VERB_FINISH] = {"finish", false, 0, 0},
    [VERB_DRAWN] = {"drawn", false, 0, 0},
};

static bool read_operands(struct request *request, const struct form *form, const json_t *array)
{
    size_t place = 1;
    if (form->has_number) {
        const json_t *number = json_array_get(array, place++);
        if (!json_is_integer(number) || json_integer_value(number) < 0)
            return false;
        request->number = (uint64_t)json_integer_value(number);
    }
    if (form->most > 0) {
        const json_t *amount = json_array_get(array, place++);
        request->amount = json_number_value(amount);
        if (!json_is_number(amount) || request->amount < form->least ||
            request->amount > form->most)
            return false;
    }
    return place == json_array_size(array);
}

bool request_parse(struct request *request, const char *text, size_t size)
{
    json_t *array = json_loadb(text, size, 0, NULL);
    const char *verb = json_string_value(json_array_get(array, 0));
    bool good = false;
    for (size_t i = 0; verb && i < COUNT_OF(forms); i++) {
        if (strcmp(verb, forms[i].verb) == 0) {
            *request = (struct request){.verb = (enum verb)i};
            good = read_operands(request, &forms[i], array);
        }
    }
    json_decref(array);
    return good;
}
