#include "random_inputs.h"

#include <math.h>

/* Chances are one in so many. Each seed has its own pace for each channel, from the shortest mean
 * wait to eight times that, so that some runs hold their inputs long and others jitter. */
enum {
    SHORTEST_HOLD = 4,
    SHORTEST_EVENT_GAP = 16,
    PACES = 4,
    EXTREME_CHANCE = 4,
    DISTURBANCE_CHANCE = 4,
    MOST_ROWS = 8,
    LONGEST_SPAN = 32,
    SMALL_INTEGER = 16,
};

/* Keeps these streams apart from any that a game takes from the same seed. */
#define SALT UINT64_C(0x696e70757473)

static bool chance(rtk_random *random, uint32_t one_in)
{
    return rtk_random_below(random, one_in) == 0;
}

static bool has_range(const struct field *field)
{
    return field->min != 0 || field->max != 0;
}

/* Faults live at the ends of a range, and at zero. */
static struct value random_real(rtk_random *random, const struct field *field)
{
    double min = has_range(field) ? field->min : -1;
    double max = has_range(field) ? field->max : 1;
    if (isinf(min))
        min = fmin(max, 0) - 1;
    if (isinf(max))
        max = fmax(min, 0) + 1;

    double share = rtk_random_unit(random);
    double choices[] = {min, max, 0, min * (1 - share) + max * share};
    double number = choices[chance(random, EXTREME_CHANCE) ? rtk_random_below(random, 3) : 3];
    return (struct value){.kind = VALUE_F64, .real = fmin(fmax(number, min), max)};
}

static struct value random_integer(rtk_random *random, const struct field *field)
{
    uint64_t bits = rtk_random_bits(random);
    struct value value = {.kind = type_is_signed(field->type) ? VALUE_SIGNED : VALUE_UNSIGNED};
    if (field->type == RTK_BOOL) {
        value.natural = bits & 1;
    } else if (has_range(field)) {
        double min = ceil(fmax(field->min, -0x1p53));
        double count = floor(fmin(field->max, 0x1p53)) - min + 1;
        value = (struct value){.kind = VALUE_SIGNED, .integer = (int64_t)fmin(min, 0x1p53)};
        value.integer += count >= 1 ? (int64_t)(bits % (uint64_t)count) : 0;
    } else if (field->labels.count > 0) {
        value.natural = bits % field->labels.count;
    } else if (chance(random, EXTREME_CHANCE)) {
        value.natural = bits % SMALL_INTEGER;
    } else {
        value.natural = load_integer(field->type, (const uint8_t *)&bits);
    }
    return field->scale != 0 ? value_as_stored_in(field, value) : value;
}

static struct value random_span(rtk_random *random, const struct field *field, char *room)
{
    bool text = field->type == RTK_TEXT;
    double limit = text ? field->width : field->max;
    uint32_t longest = limit > 0 && limit < LONGEST_SPAN ? (uint32_t)limit : LONGEST_SPAN;

    struct value value = {.kind = text ? VALUE_TEXT : VALUE_BYTES, .data = room};
    value.size = rtk_random_below(random, longest + 1);
    for (size_t i = 0; i < value.size; i++)
        room[i] = (char)(text ? 'a' + rtk_random_below(random, 26) : rtk_random_below(random, 256));
    return value;
}

static bool is_quantity(const struct field *field)
{
    return type_is_number(field->type) && field->labels.count == 0;
}

/* Moves a number toward zero, or toward the end of the range that is nearest to that. */
static struct value soften(const struct field *field, struct value value, int halvings)
{
    if (halvings == 0 || !is_quantity(field))
        return value;

    double rest = field_in_unit(field, fmin(fmax(0, field->min), field->max));
    double number = rest + ldexp((double)value_number(&value) - rest, -halvings);
    bool is_whole = type_is_integer(field->type) && field->scale == 0;
    return (struct value){.kind = VALUE_F64, .real = is_whole ? round(number) : number};
}

static struct value random_value(rtk_random *random, const struct field *field, int halvings,
                                 char *room)
{
    struct value value;
    if (weights_draw(field, random, &value))
        return value;
    if (type_is_float(field->type))
        return soften(field, random_real(random, field), halvings);
    if (type_width(field->type))
        return soften(field, random_integer(random, field), halvings);
    return random_span(random, field, room);
}

static void set_at_random(struct inputs *inputs, rtk_random *random, struct edit edit, int halvings)
{
    char room[LONGEST_SPAN];
    edit.value = random_value(random, edit.path.field, halvings, room);

    /* A range that the type cannot hold just leaves the value as it was. */
    struct error ignored;
    inputs_edit(inputs, &edit, &ignored);
}

static void release(struct inputs *inputs, struct path path)
{
    struct error ignored;
    inputs_edit(inputs, &(struct edit){.kind = EDIT_RELEASE, .path = path}, &ignored);
}

static void change_value(struct inputs *inputs, rtk_random *random, struct path path, bool pilot,
                         int halvings)
{
    if (pilot && !chance(random, DISTURBANCE_CHANCE))
        release(inputs, path);
    else
        set_at_random(inputs, random, (struct edit){.kind = EDIT_SET, .path = path}, halvings);
}

static void change_values(struct inputs *inputs, rtk_random *random, const struct channel *channel,
                          uint32_t one_in, bool pilot)
{
    for (uint32_t i = 0; i < channel->field_count; i++) {
        struct path path = {.channel = channel, .field = &channel->fields[i]};
        for (path.index = 0; path.index < path.field->count; path.index++) {
            if (chance(random, one_in))
                change_value(inputs, random, path, pilot, 0);
        }
    }
}

static void add_row(struct inputs *inputs, rtk_random *random, const struct channel *channel,
                    uint32_t place)
{
    struct error ignored;
    struct edit edit = {.kind = EDIT_NEW_ROW, .path = {.channel = channel}};
    if (!inputs_edit(inputs, &edit, &ignored))
        return;

    edit.kind = EDIT_SET_IN_ROW;
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        edit.path.field = field;
        for (edit.path.index = 0; edit.path.index < field->count; edit.path.index++) {
            /* The keys of held rows count up, so that none comes twice. */
            edit.value = (struct value){.kind = VALUE_F64, .real = ceil(field->min) + place};
            if (field->role == RTK_KEY && channel->held)
                inputs_edit(inputs, &edit, &ignored);
            else
                set_at_random(inputs, random, edit, 0);
        }
    }
}

static void change_rows(struct inputs *inputs, rtk_random *random, const struct channel *channel,
                        bool pilot)
{
    struct error ignored;
    bool release = pilot && !chance(random, DISTURBANCE_CHANCE);
    struct edit edit = {release ? EDIT_RELEASE : EDIT_EMPTY, {.channel = channel}, {0}};
    inputs_edit(inputs, &edit, &ignored);

    uint32_t most = channel->max_rows < MOST_ROWS ? channel->max_rows : MOST_ROWS;
    for (uint32_t i = 0; i < channel->key_count; i++) {
        const struct field *key = &channel->fields[channel->keys[i]];
        if (has_range(key) && key->max - key->min + 1 < most)
            most = (uint32_t)(key->max - key->min + 1);
    }

    /* Events with keys come one at a time, as two might get the same key. */
    bool single = !channel->held && channel->key_count > 0;
    uint32_t count = channel->held ? rtk_random_below(random, most + 1)
                                   : 1 + (single ? 0 : rtk_random_below(random, most));
    for (uint32_t place = 0; !release && place < count; place++)
        add_row(inputs, random, channel, place);
}

void random_inputs(struct inputs *inputs, const struct schema *schema, uint64_t seed,
                   uint64_t frame)
{
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        if (channel->kind != CHANNEL_INPUT)
            continue;

        rtk_random per_seed = rtk_random_seed(seed ^ SALT, i);
        rtk_random random = rtk_random_seed(seed ^ SALT, frame * MAX_CHANNELS + i);
        uint32_t wait = channel->held ? SHORTEST_HOLD : SHORTEST_EVENT_GAP;
        wait <<= rtk_random_below(&per_seed, PACES);
        if (frame == 1 && channel->held)
            wait = 1;

        if (channel_is_constant_row(channel))
            change_values(inputs, &random, channel, wait, schema->pilot);
        else if (chance(&random, wait))
            change_rows(inputs, &random, channel, schema->pilot);
    }
}

/* A habit is one of these, and in its high bits how gently it is done. */
enum use {
    LEFT_ALONE,
    KEPT, /* as it was */
    SET_ONCE,
    AT_MOST,
    CHANGED_SLOWLY,
    CHANGED,
    CHANGED_OFTEN,
    USE_BITS = 3,
};

static enum use use_of(uint8_t habit)
{
    static const enum use uses[1 << USE_BITS] = {
        LEFT_ALONE, LEFT_ALONE, KEPT, SET_ONCE, AT_MOST, CHANGED_SLOWLY, CHANGED, CHANGED_OFTEN};
    return uses[habit % COUNT_OF(uses)];
}

static int halvings_of(uint8_t habit)
{
    static const int halvings[] = {0, 0, 0, 1, 2, 3, 4, 6};
    return halvings[(habit >> USE_BITS) % COUNT_OF(halvings)];
}

static bool is_due(rtk_random *random, enum use use, uint32_t shortest_wait)
{
    return use >= CHANGED_SLOWLY && chance(random, shortest_wait << (2 * (CHANGED_OFTEN - use)));
}

struct manner manner_vary(const struct manner *parent, rtk_random *random)
{
    struct manner manner = {.seed = rtk_random_bits(random)};
    uint32_t one_in = parent ? 1U << rtk_random_below(random, PACES) : 1;
    for (size_t i = 0; i < HABITS; i++)
        manner.habits[i] = parent && !chance(random, one_in) ? parent->habits[i]
                                                             : (uint8_t)rtk_random_bits(random);
    return manner;
}

/* A field with weights has said for itself which values it is to have. */
static bool set_to_most(struct inputs *inputs, struct path path)
{
    const struct field *field = path.field;
    if (field->weights || (field->type != RTK_BOOL && !(is_quantity(field) && has_range(field))))
        return false;

    struct error ignored;
    double most = field->type == RTK_BOOL ? 1 : field_in_unit(field, field->max);
    struct edit edit = {EDIT_SET, path, {.kind = VALUE_F64, .real = most}};
    return isfinite(most) && inputs_edit(inputs, &edit, &ignored);
}

struct playing {
    struct inputs *inputs;
    const struct manner *manner;
    rtk_random random;
    size_t place; /* of the next habit */
    bool pilot;
    bool begins;
};

static uint8_t next_habit(struct playing *playing)
{
    return playing->manner->habits[playing->place++ % HABITS];
}

static void play_value(struct playing *playing, struct path path)
{
    uint8_t habit = next_habit(playing);
    enum use use = use_of(habit);
    bool begins = playing->begins && use != KEPT && use < CHANGED_SLOWLY;
    if (begins && use == LEFT_ALONE)
        release(playing->inputs, path);
    else if (begins && use == AT_MOST && !playing->pilot && set_to_most(playing->inputs, path))
        return;
    else if (begins || is_due(&playing->random, use, SHORTEST_HOLD))
        change_value(playing->inputs, &playing->random, path, playing->pilot, halvings_of(habit));
}

static void play_rows(struct playing *playing, const struct channel *channel)
{
    enum use use = use_of(next_habit(playing));
    bool begins = playing->begins && use == SET_ONCE;
    if (begins || is_due(&playing->random, use, channel->held ? SHORTEST_HOLD : SHORTEST_EVENT_GAP))
        change_rows(playing->inputs, &playing->random, channel, playing->pilot);
}

void mannered_inputs(struct inputs *inputs, const struct schema *schema,
                     const struct manner *manner, uint64_t frame)
{
    struct playing playing = {inputs, manner,        rtk_random_seed(manner->seed, frame),
                              0,      schema->pilot, frame == 1};
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        if (channel->kind == CHANNEL_INPUT && !channel_is_constant_row(channel))
            play_rows(&playing, channel);
        if (channel->kind != CHANNEL_INPUT || !channel_is_constant_row(channel))
            continue;

        for (uint32_t f = 0; f < channel->field_count; f++) {
            struct path path = {.channel = channel, .field = &channel->fields[f]};
            for (path.index = 0; path.index < path.field->count; path.index++)
                play_value(&playing, path);
        }
    }
}
