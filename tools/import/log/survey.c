#include "survey.h"

#include <ctype.h>
#include <math.h>

#include "names.h"
#include "session/parse_value.h"

struct surveyor {
    struct survey *survey;
    const struct schema *like;
};

const struct surveyed_channel *survey_channel(const struct survey *survey, const char *name)
{
    for (size_t i = 0; i < survey->channel_count; i++) {
        if (strcmp(survey->channels[i].name, name) == 0)
            return &survey->channels[i];
    }
    return NULL;
}

const struct surveyed_field *survey_field(const struct surveyed_channel *channel, const char *name)
{
    for (size_t i = 0; channel && i < channel->field_count; i++) {
        if (strcmp(channel->fields[i].name, name) == 0)
            return &channel->fields[i];
    }
    return NULL;
}

static enum seen kind_of_number(const char *text, rtk_notation *notation)
{
    static const struct field any_real = {.name = (char *)"", .type = RTK_F64};
    struct value value;
    if (!parse_value(&value, &any_real, text, notation, NULL, &(struct error){0}))
        return SEEN_TEXT;
    if (value.real != floor(value.real) || (value.real == 0 && signbit(value.real)))
        return SEEN_REAL;

    /* A game that writes 2.0 means a float. */
    const char *digits = text + (text[0] == '-');
    if (digits[strspn(digits, "0123456789")])
        return SEEN_REAL;
    if (!rtk_parse_int64(text, NULL, &value.integer))
        return value.integer < 0 ? SEEN_NEGATIVE : SEEN_NATURAL;
    return rtk_parse_uint64(text, NULL, &value.natural) ? SEEN_TEXT : SEEN_HUGE;
}

/* dump puts in quotes the numbers that JSON cannot hold, and no others. */
static enum seen kind_of_string(const char *text)
{
    if (strcmp(text, "nan") == 0 || strcmp(text + (text[0] == '-'), "inf") == 0)
        return SEEN_REAL;

    enum seen kind = text[0] == '0' ? SEEN_TEXT : kind_of_number(text, NULL);
    bool is_whole = kind != SEEN_TEXT && kind != SEEN_REAL;
    return is_whole && fabsl(strtold(text, NULL)) > MAX_FRAME ? kind : SEEN_TEXT;
}

static enum seen kind_of(const struct log_cell *cell, rtk_notation *notation)
{
    const char *text = cell->text;
    if (cell->kind == CELL_STRING)
        return kind_of_string(text);
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        return SEEN_BOOL;

    /* 007 is a name, and 00e5 is hex. */
    bool padded = text[0] == '0' && isalnum((unsigned char)text[1]);
    return padded && cell->kind == CELL_UNTYPED ? SEEN_TEXT : kind_of_number(text, notation);
}

enum rtk_type survey_type(const struct surveyed_field *field)
{
    unsigned seen = field->seen;
    if (seen & (SEEN_TEXT | SEEN_BOOL))
        return seen == SEEN_BOOL ? RTK_BOOL : RTK_TEXT;
    if (seen & SEEN_REAL)
        return RTK_F64;
    if (seen & SEEN_HUGE)
        return seen & SEEN_NEGATIVE ? RTK_TEXT : RTK_U64;
    return RTK_I64;
}

static bool add_cell(struct surveyed_channel *channel, const char *name,
                     const struct log_cell *cell, rtk_notation *notation, struct error *error)
{
    struct surveyed_field *field = (struct surveyed_field *)survey_field(channel, name);
    if (!field && channel->field_count == MAX_FIELDS)
        return fail(error, "%s has more than %d fields", channel->name, MAX_FIELDS);
    if (!field) {
        field = APPEND(channel->fields, channel->field_count);
        field->name = copy_text(name);
    }

    if (cell->index >= field->count)
        field->count = cell->index + 1;
    if (strlen(cell->text) > field->longest)
        field->longest = strlen(cell->text);
    field->seen |= kind_of(cell, notation);
    return true;
}

static struct surveyed_channel *add_row(struct survey *survey, const char *name,
                                        const struct log_row *row)
{
    struct surveyed_channel *channel = (struct surveyed_channel *)survey_channel(survey, name);
    if (!channel) {
        channel = APPEND(survey->channels, survey->channel_count);
        channel->name = copy_text(name);
    }

    channel->rows = (channel->frame == row->frame ? channel->rows : 0) + !row->empty;
    channel->frame = row->frame;
    channel->was_emptied |= row->empty;
    if (channel->rows > channel->most_rows)
        channel->most_rows = channel->rows;

    if (survey->rows++ == 0)
        survey->first_frame = row->frame;
    survey->last_frame = row->frame;
    return channel;
}

static bool suggest_ignoring(const char *name, struct error *error)
{
    error_append(error, " (to leave it out: --ignore %s)", name);
    return false;
}

static bool visit(void *context, const struct log_row *row, struct error *error)
{
    struct surveyor *surveyor = context;
    const struct channel *model =
        surveyor->like ? channel_like(surveyor->like, row->channel) : NULL;
    if (surveyor->like && !model && !schema_require(surveyor->like, row->channel, error))
        return suggest_ignoring(row->channel, error);

    struct surveyed_channel *channel =
        add_row(surveyor->survey, model ? model->name : row->channel, row);
    if (model && model->kind == CHANNEL_OUTPUT)
        surveyor->survey->last_output_frame = row->frame;
    if (!model && surveyor->survey->channel_count > MAX_CHANNELS)
        return fail(error, "there are more than %d channels", MAX_CHANNELS);
    if (channel->rows > MAX_ROWS)
        return fail(error, "%s has more than %d rows in one frame", channel->name, MAX_ROWS);

    for (size_t i = 0; i < row->cell_count; i++) {
        const struct log_cell *cell = &row->cells[i];
        const struct field *field = model ? field_like(model, cell->field) : NULL;
        if (model && !field && !channel_require(model, cell->field, error))
            return suggest_ignoring(cell->field, error);
        if (!add_cell(channel, field ? field->name : cell->field, cell, row->notation, error))
            return false;
    }
    return true;
}

bool survey_log(struct survey *survey, const struct log_source *source, struct error *error)
{
    struct surveyor surveyor = {survey, source->like};
    return log_read(source, visit, &surveyor, &survey->columns, error) &&
           (survey->rows > 0 || fail(error, "%s has no rows", source->name));
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < survey->channel_count; i++) {
        for (size_t j = 0; j < survey->channels[i].field_count; j++)
            free(survey->channels[i].fields[j].name);
        free(survey->channels[i].fields);
        free(survey->channels[i].name);
    }
    free(survey->channels);
    texts_free(&survey->columns);
    *survey = (struct survey){0};
}
