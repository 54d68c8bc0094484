#include "methods.h"

#include "core/nearest.h"
#include "options/options.h"
#include "rpc/values.h"

#define TWO_TO_THE_64 18446744073709551616.0

/* The busiest come first. */
static const struct method *const methods[] = {
    &get_method,       &step_method,        &create_method,   &open_method,
    &fork_method,      &run_method,         &pause_method,    &sql_method,
    &subscribe_method, &unsubscribe_method, &hello_method,    &schema_method,
    &close_method,     &sessions_method,    &shutdown_method, &rollout_method,
};

const struct method *method_find(const msgpack_object *name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (object_is_text(name, methods[i]->name))
            return methods[i];
    }
    return NULL;
}

void method_explain(const msgpack_object *name, struct error *error)
{
    char *text = object_text(name);
    if (!text) {
        error_set(error, VERDICT_ERROR, "a method's name must be a text");
        return;
    }

    struct nearest nearest = {.typed = text};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        nearest_offer(&nearest, methods[i]->name);
    error_set(error, VERDICT_ERROR, "there is no method %.100s", text);
    nearest_append(&nearest, error);
    free(text);
}

bool object_natural(const msgpack_object *object, uint64_t *number)
{
    if (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        *number = object->via.u64;
        return true;
    }

    bool is_float =
        object->type == MSGPACK_OBJECT_FLOAT32 || object->type == MSGPACK_OBJECT_FLOAT64;
    if (!is_float || !(object->via.f64 >= 0 && object->via.f64 < TWO_TO_THE_64))
        return false;
    *number = (uint64_t)object->via.f64;
    return (double)*number == object->via.f64;
}

static bool read_seed(const msgpack_object *object, uint64_t *number)
{
    return object->type == MSGPACK_OBJECT_STR
               ? parse_natural(object->via.str.ptr, object->via.str.size, number)
               : object_natural(object, number);
}

static bool is_text(const msgpack_object *object)
{
    return object->type == MSGPACK_OBJECT_STR &&
           (object->via.str.size == 0 || !memchr(object->via.str.ptr, 0, object->via.str.size));
}

static bool is_list_of_texts(const msgpack_object *object)
{
    bool is = object->type == MSGPACK_OBJECT_ARRAY;
    for (uint32_t i = 0; is && i < object->via.array.size; i++)
        is = is_text(&object->via.array.ptr[i]);
    return is;
}

bool object_is_map_from_texts(const msgpack_object *object)
{
    bool is = object->type == MSGPACK_OBJECT_MAP;
    for (uint32_t i = 0; is && i < object->via.map.size; i++)
        is = is_text(&object->via.map.ptr[i].key);
    return is;
}

/* NULL if it is of that kind; otherwise what it should have been. */
static const char *find_fault(const msgpack_object *object, enum param_kind kind)
{
    uint64_t number;
    struct value value;
    bool is_list = object->type == MSGPACK_OBJECT_ARRAY;
    switch (kind) {
    case PARAM_SESSION:
        return object_natural(object, &number) || is_text(object) ? NULL : "an id or a name";
    case PARAM_FRAME:
        return object_natural(object, &number) && number <= MAX_FRAME
                   ? NULL
                   : "a whole number from 0 to 2^53";
    case PARAM_SEED:
        return read_seed(object, &number) ? NULL : "a whole number from 0 to 2^64 - 1";
    case PARAM_NUMBER:
        return object_value(object, &value) && value_is_number(&value) && value.kind != VALUE_BOOL
                   ? NULL
                   : "a number";
    case PARAM_BOOL:
        return object->type == MSGPACK_OBJECT_BOOLEAN ? NULL : "true or false";
    case PARAM_TEXT:
        return is_text(object) ? NULL : "a text, with no NUL in it";
    case PARAM_PATHS:
        return is_text(object) || is_list_of_texts(object) ? NULL : "a list of field paths";
    case PARAM_MAP:
        return object_is_map_from_texts(object) ? NULL : "a map with texts for keys";
    case PARAM_INPUTS:
        return is_list || object_is_map_from_texts(object)
                   ? NULL
                   : "a map with texts for keys, or a list of those";
    case PARAM_LIST:
        return is_list ? NULL : "a list";
    default:
        return is_list ? NULL : "[path, operator, value], or a list of those";
    }
}

static bool explain_unknown(const struct method *method, const msgpack_object *key,
                            struct error *error)
{
    char *text = object_text(key);
    if (!text)
        return fail(error, "the name of a param must be a text");

    struct nearest nearest = {.typed = text};
    for (size_t i = 0; i < MOST_PARAMS && method->params[i].name; i++)
        nearest_offer(&nearest, method->params[i].name);
    error_set(error, VERDICT_ERROR, "%s takes no param %.100s", method->name, text);
    nearest_append(&nearest, error);
    free(text);
    return false;
}

/* `seen` has a bit for each of the method's params. */
static bool check_member(const struct method *method, const msgpack_object_kv *given,
                         unsigned *seen, struct error *error)
{
    for (size_t i = 0; i < MOST_PARAMS && method->params[i].name; i++) {
        const struct param *wanted = &method->params[i];
        if (!object_is_text(&given->key, wanted->name))
            continue;
        if (*seen & 1U << i)
            return fail(error, "%s is given twice", wanted->name);
        *seen |= 1U << i;

        const char *fault =
            given->val.type == MSGPACK_OBJECT_NIL ? NULL : find_fault(&given->val, wanted->kind);
        return !fault || fail(error, "%s must be %s", wanted->name, fault);
    }
    return explain_unknown(method, &given->key, error);
}

const msgpack_object *params_find(const msgpack_object *array)
{
    bool has_one = array->type == MSGPACK_OBJECT_ARRAY && array->via.array.size == 1;
    return has_one && array->via.array.ptr->type == MSGPACK_OBJECT_MAP ? array->via.array.ptr
                                                                       : NULL;
}

bool params_check(const struct method *method, const msgpack_object *array, struct error *error)
{
    const msgpack_object *params = params_find(array);
    if (!params && (array->type != MSGPACK_OBJECT_ARRAY || array->via.array.size > 0))
        return fail(error, "params must be an array that holds one map");

    unsigned seen = 0;
    for (uint32_t i = 0; params && i < params->via.map.size; i++) {
        if (!check_member(method, &params->via.map.ptr[i], &seen, error))
            return false;
    }
    for (size_t i = 0; i < MOST_PARAMS; i++) {
        if (method->params[i].required && !param(params, method->params[i].name))
            return fail(error, "%s needs the param %s", method->name, method->params[i].name);
    }
    return true;
}

const msgpack_object *param(const msgpack_object *params, const char *name)
{
    const msgpack_object *found = member(params, name);
    return found && found->type != MSGPACK_OBJECT_NIL ? found : NULL;
}

uint64_t param_natural(const msgpack_object *params, const char *name, uint64_t fallback)
{
    const msgpack_object *found = param(params, name);
    uint64_t number;
    return found && read_seed(found, &number) ? number : fallback;
}

char *param_print(const msgpack_object *object)
{
    struct value value;
    if (!object_value(object, &value) || !value_is_number(&value))
        return object_text(object);

    struct buffer text = {0};
    value_print(&text, &value);
    return buffer_text(&text);
}
