#include "condition.h"

#include "session/parse_value.h"

static const struct {
    const char *text;
    unsigned accepted;
} operators[] = {
    {"==", ORDERING_EQUAL},
    {"=", ORDERING_EQUAL},
    {"!=", ORDERING_LESS | ORDERING_GREATER | ORDERING_NONE},
    {"<", ORDERING_LESS},
    {"<=", ORDERING_LESS | ORDERING_EQUAL},
    {">", ORDERING_GREATER},
    {">=", ORDERING_GREATER | ORDERING_EQUAL},
};

static bool set_value(struct condition *condition, struct value value, struct error *error)
{
    const struct field *field = condition->path.field;
    struct buffer bytes = {0};
    char *text = value.kind == VALUE_TEXT ? copy_span(value.data, value.size) : NULL;
    bool good = !text || parse_value(&value, field, text, NULL, &bytes, error);

    /* 0.72 means the float that prints as 0.72. */
    if (good && field->type == RTK_F32 && value.kind == VALUE_F64)
        value.real = (float)value.real;
    if (good && value_is_number(&value) != (type_width(field->type) != 0))
        good = fail(error, "%s is of type %s, and cannot be compared with that", field->name,
                    type_name(field->type));
    if (good)
        condition->value = value_copy(&value);

    free(text);
    buffer_free(&bytes);
    return good;
}

bool condition_init(struct condition *condition, const struct schema *schema, const char *path,
                    const char *operator_text, struct value value, struct error *error)
{
    *condition = (struct condition){0};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (strcmp(operators[i].text, operator_text) == 0)
            condition->accepted = operators[i].accepted;
    }
    if (!condition->accepted)
        return fail(error, "\"%.20s\" is no operator; use ==, !=, <, <=, > or >=", operator_text);

    if (!path_resolve(&condition->path, schema, path, error))
        return false;
    if (!path_is_one_value(&condition->path))
        return fail(error, "%s is more than one value; add %s", path,
                    condition->path.field ? "an index" : "a field");
    return set_value(condition, value, error);
}

static char *copy_trimmed(const char *text, size_t length)
{
    for (; length > 0 && text[0] == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return copy_span(text, length);
}

bool condition_parse(struct condition *condition, const struct schema *schema, const char *text,
                     struct error *error)
{
    static const char signs[] = "=!<>";
    const char *sign = text + strcspn(text, signs);
    const char *rest = sign + strspn(sign, signs);
    if (!*sign)
        return fail(error, "\"%.100s\" must be PATH OP VALUE, as in 'ball.speed >= 10'", text);

    char *path = copy_trimmed(text, (size_t)(sign - text));
    char *operator_text = copy_span(sign, (size_t)(rest - sign));
    char *value = copy_trimmed(rest, strlen(rest));
    bool good = condition_init(condition, schema, path, operator_text, value_of_text(value), error);
    free(path);
    free(operator_text);
    free(value);
    return good;
}

static enum ordering order(const struct value *a, const struct value *b)
{
    if (value_equal(a, b))
        return ORDERING_EQUAL;
    if (!value_is_number(a) || !value_is_number(b))
        return ORDERING_NONE;

    long double left = value_number(a);
    long double right = value_number(b);
    if (left == right)
        return ORDERING_EQUAL;
    if (left < right)
        return ORDERING_LESS;
    return left > right ? ORDERING_GREATER : ORDERING_NONE;
}

static bool holds_in_row(const struct condition *condition, const struct rows *rows, uint32_t row)
{
    const struct path *path = &condition->path;
    struct value value =
        value_get(path->channel, rows, row, path->field, path->index == NO_INDEX ? 0 : path->index);
    return order(&value, &condition->value) & condition->accepted;
}

bool condition_holds(const struct condition *condition, const struct frame *frame)
{
    const struct rows *rows = &frame->channels[condition->path.channel->index];
    if (condition->path.has_key) {
        int64_t row = path_find_row(&condition->path, rows);
        return row >= 0 && holds_in_row(condition, rows, (uint32_t)row);
    }

    for (uint32_t row = 0; row < rows->count; row++) {
        if (holds_in_row(condition, rows, row))
            return true;
    }
    return false;
}

void condition_free(struct condition *condition)
{
    value_free(&condition->value);
}
