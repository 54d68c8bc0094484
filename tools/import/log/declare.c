#include "declare.h"

#include "core/buffer.h"
#include "core/declaration.h"
#include "core/field_properties.h"
#include "core/types.h"
#include "names.h"

#define FORECAST_SUFFIX "_forecast"

static const char *kept_name(struct declaration *declaration, const char *name)
{
    char plain[MAX_NAME_LENGTH + 1];
    return declaration_keep(declaration, copy_text(plain_name(plain, name)));
}

static bool is_listed(const struct texts *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0)
            return true;
    }
    return false;
}

/* The role that a field is named after, if it has the shape for that. */
static uint32_t usual_role(const struct surveyed_field *field, bool is_forecast)
{
    uint32_t role = role_named(field->name);
    enum rtk_type type = survey_type(field);
    bool of_forecasts = role == RTK_AHEAD || role == RTK_EXACT;
    rtk_field shape = {.type = type, .role = role, .size = field->count * type_width(type)};
    return role != RTK_KEY && (is_forecast || !of_forecasts) && !shape_wanted(&shape) ? role : 0;
}

/* That of X_forecast is X, if each row of X can be told from the others. */
static const struct surveyed_channel *subject_of(const struct survey *survey,
                                                 const struct surveyed_channel *channel,
                                                 const struct log_hints *hints)
{
    const char *suffix = strstr(channel->name, FORECAST_SUFFIX);
    const struct surveyed_field *ahead = survey_field(channel, "ahead");
    if (!suffix || strcmp(suffix, FORECAST_SUFFIX) != 0 || !ahead || !usual_role(ahead, true))
        return NULL;

    char *name = copy_span(channel->name, (size_t)(suffix - channel->name));
    const struct surveyed_channel *subject = survey_channel(survey, name);
    free(name);

    bool has_key = false;
    for (size_t i = 0; i < hints->keys.count; i++) {
        for (size_t j = 0; j < channel->field_count; j++)
            has_key |= names_field(hints->keys.items[i], channel->name, channel->fields[j].name);
    }
    return subject && (has_key || subject->most_rows <= 1) ? subject : NULL;
}

static bool infer_channel(struct declaration *declaration, const struct survey *survey,
                          const struct surveyed_channel *channel, const struct log_hints *hints,
                          struct error *error)
{
    const struct surveyed_channel *subject = subject_of(survey, channel, hints);
    bool held = channel->was_emptied || is_listed(&hints->held, channel->name);
    declaration_add_channel(
        declaration,
        (rtk_channel){.name = kept_name(declaration, channel->name),
                      .max_rows = channel->most_rows,
                      .flags = held ? RTK_HELD : 0,
                      .forecasts = subject ? kept_name(declaration, subject->name) : NULL});

    for (size_t i = 0; i < channel->field_count; i++) {
        const struct surveyed_field *seen = &channel->fields[i];
        rtk_field field = {.name = kept_name(declaration, seen->name),
                           .type = survey_type(seen),
                           .role = usual_role(seen, subject != NULL)};
        if (field.type == RTK_TEXT && seen->count > 1)
            return fail(error, "%s.%s is a list with texts in it; give --like, or --ignore it",
                        channel->name, seen->name);
        size_t longest = seen->longest ? seen->longest : 1;
        declaration_add_field(declaration, field, field.type == RTK_TEXT ? longest : seen->count);
    }
    return true;
}

static bool give_role(struct declaration *declaration, const char *path, uint32_t role,
                      struct error *error)
{
    for (uint32_t i = 0; i < declaration->count; i++) {
        const rtk_channel *channel = &declaration->channels[i];
        for (uint32_t j = 0; j < channel->field_count; j++) {
            if (names_field(path, channel->name, channel->fields[j].name)) {
                ((rtk_field *)channel->fields)[j].role = role;
                return true;
            }
        }
    }
    return fail(error, "the log has no field %s; name one as CHANNEL.FIELD", path);
}

static bool assign_role(struct declaration *declaration, const char *assignment,
                        struct error *error)
{
    const char *sign = strchr(assignment, '=');
    if (!sign || !role_named(sign + 1))
        return fail(error, "%s must be CHANNEL.FIELD=ROLE, as in car.heading=rotation", assignment);

    char *path = copy_span(assignment, (size_t)(sign - assignment));
    bool good = give_role(declaration, path, role_named(sign + 1), error);
    free(path);
    return good;
}

static bool follow_hints(struct declaration *declaration, const struct survey *survey,
                         const struct log_hints *hints, struct error *error)
{
    for (size_t i = 0; i < hints->keys.count; i++) {
        if (!give_role(declaration, hints->keys.items[i], RTK_KEY, error))
            return fail_in(error, "--key");
    }
    for (size_t i = 0; i < hints->roles.count; i++) {
        if (!assign_role(declaration, hints->roles.items[i], error))
            return fail_in(error, "--role");
    }
    for (size_t i = 0; i < hints->held.count; i++) {
        if (!survey_channel(survey, hints->held.items[i]))
            return fail(error, "--held: the log has no channel %s", hints->held.items[i]);
    }
    return true;
}

static void note_mixed_fields(const struct surveyed_channel *channel, struct texts *notes)
{
    for (size_t i = 0; i < channel->field_count; i++) {
        const struct surveyed_field *field = &channel->fields[i];
        if (survey_type(field) == RTK_TEXT && field->seen != SEEN_TEXT)
            texts_add(notes, "%s.%s has values of several kinds, so it is a text", channel->name,
                      field->name);
    }
}

bool declare_inferred(struct schema *schema, const struct survey *survey,
                      const struct log_hints *hints, struct texts *notes, struct error *error)
{
    struct declaration declaration = {0};
    bool good = true;
    for (size_t i = 0; good && i < survey->channel_count; i++) {
        const struct surveyed_channel *channel = &survey->channels[i];
        note_mixed_fields(channel, notes);
        good = (channel->field_count > 0 ||
                fail(error, "no line of %s has a value; give it one, or --ignore it",
                     channel->name)) &&
               infer_channel(&declaration, survey, channel, hints, error);
    }

    good = good && follow_hints(&declaration, survey, hints, error) &&
           schema_build(schema, hints->frames_per_second, declaration.channels, declaration.count,
                        false, error);
    declaration_free(&declaration);
    return good;
}

static void copy_field(struct declaration *declaration, const struct field *model,
                       const struct surveyed_field *to_hold)
{
    rtk_field field = {
        .name = model->name,
        .type = model->type,
        .role = model->role,
        .labels = declaration_keep(declaration, field_labels_text(model)),
        .min = model->min,
        .max = model->max,
    };
    field_properties_declare(&field, model);
    size_t length = model->type == RTK_TEXT ? model->width : model->count;

    if (to_hold && model->type == RTK_TEXT && to_hold->longest > length)
        length = to_hold->longest;
    if (to_hold && model->type == RTK_I64 && model->scale == 0 && !field_is_key(model) &&
        type_is_number(survey_type(to_hold)))
        field.type = survey_type(to_hold);
    declaration_add_field(declaration, field, length);
}

static bool is_given(const struct survey *survey, const struct surveyed_channel *seen,
                     const struct field *field)
{
    bool may_be_blank = field->type == RTK_TEXT || field->type == RTK_BYTES;
    return field_is_key(field) || survey_field(seen, field->name) ||
           (may_be_blank && is_listed(&survey->columns, field->name));
}

static void copy_channel(struct declaration *declaration, const struct survey *survey,
                         const struct channel *model, bool widen, struct buffer *left_out)
{
    const struct surveyed_channel *seen = survey_channel(survey, model->name);
    bool is_input = model->kind == CHANNEL_INPUT;
    bool has_more = widen && seen && seen->most_rows > model->max_rows;
    declaration_add_channel(
        declaration,
        (rtk_channel){.name = model->name,
                      .max_rows = has_more ? seen->most_rows : model->max_rows,
                      .flags = (is_input ? RTK_INPUT : 0) | (model->held ? RTK_HELD : 0),
                      .forecasts = model->forecasts});

    bool keep_all = is_input || !seen || seen->field_count == 0;
    for (const struct field *field = model->fields; field < model->fields + model->field_count;
         field++) {
        if (keep_all || is_given(survey, seen, field))
            copy_field(declaration, field, widen ? survey_field(seen, field->name) : NULL);
        else
            buffer_print(left_out, "%s%s.%s", left_out->size ? ", " : "", model->name, field->name);
    }
}

/* A pilot whose proposals are all events may have made none. */
static bool has_pilot(const struct survey *survey, const struct schema *model)
{
    for (size_t i = 0; i < survey->channel_count; i++) {
        if (strchr(survey->channels[i].name, '.'))
            return true;
    }
    for (uint32_t i = 0; i < model->count; i++) {
        if (channel_is_constant_row(&model->channels[i]))
            return false;
    }
    return model->pilot;
}

bool declare_like(struct schema *schema, const struct survey *survey, const struct schema *model,
                  bool is_inferred, struct texts *notes, struct error *error)
{
    struct declaration declaration = {0};
    struct buffer left_out = {0};
    struct buffer absent = {0};
    for (uint32_t i = 0; i < model->declared_count; i++) {
        const struct channel *channel = &model->channels[i];
        copy_channel(&declaration, survey, channel, is_inferred, &left_out);
        if (channel->kind == CHANNEL_OUTPUT && !survey_channel(survey, channel->name))
            buffer_print(&absent, "%s%s", absent.size ? ", " : "", channel->name);
    }

    if (left_out.size)
        texts_add(notes, "left out, as the log never gives them: %s", buffer_text(&left_out));
    if (absent.size)
        texts_add(notes, "without rows, which counts in a comparison unless you --ignore them: %s",
                  buffer_text(&absent));

    bool good = schema_build(schema, model->frames_per_second, declaration.channels,
                             declaration.count, has_pilot(survey, model), error);
    declaration_free(&declaration);
    buffer_free(&left_out);
    buffer_free(&absent);
    return good;
}
