/* The functions of rtk_host. A game that misuses one has failed, and is told so by name. */
#include "host_private.h"
#include "own_loop.h"

void host_fail(struct host *host, const struct error *error)
{
    if (host->state.end != END_FAILED)
        host->state.failure = *error;
    host->state.end = END_FAILED;
}

static const struct host_setting *setting_named(rtk_host *services, const char *name)
{
    static const struct host_setting none = {0};
    struct host *host = host_of(services);
    int place = description_find(host->setup.description, name);
    if (place >= 0)
        return &host->setup.settings[place];

    BREACH(host, "the game asked for the setting %.80s, which it does not have", name ? name : "");
    return &none;
}

static double number(rtk_host *services, const char *name)
{
    return setting_named(services, name)->number;
}

static const char *text(rtk_host *services, const char *name)
{
    const char *value = setting_named(services, name)->text;
    return value ? value : "";
}

static const void *file(rtk_host *services, const char *name, size_t *size)
{
    const struct host_setting *setting = setting_named(services, name);
    if (size)
        *size = setting->file.size;
    if (!setting->has_file)
        return NULL;
    return setting->file.data ? setting->file.data : (const void *)"";
}

/* Copies the game's tables into this header's layout. Counts past a limit are left for the check.
 */
static rtk_channel *adopt_channels(const rtk_game *game, const rtk_channel *declared,
                                   uint32_t count)
{
    rtk_channel *channels = allocate(count, sizeof *channels);
    for (uint32_t i = 0; i < count; i++) {
        rtk_channel *channel = &channels[i];
        adopt_item(channel, sizeof *channel, declared, game->channel_size, i);

        rtk_field *fields = NULL;
        if (channel->fields && channel->field_count <= MAX_FIELDS)
            fields = allocate(channel->field_count, sizeof *fields);
        for (uint32_t j = 0; fields && j < channel->field_count; j++)
            adopt_item(&fields[j], sizeof *fields, channel->fields, game->field_size, j);
        channel->fields = fields;
    }
    return channels;
}

static void open_channels(struct host *host, const rtk_channel *declared)
{
    const struct schema *schema = &host->state.schema;
    host->channels = allocate(schema->count, sizeof *host->channels);
    host->rows = allocate(schema->count, sizeof *host->rows);
    host->state.frame.channels = host->rows;
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        layout_init(&host->channels[i].layout, &schema->channels[i], &declared[i]);
        host->channels[i].native_is_stale = true;
    }
}

static void declare(rtk_host *services, double frames_per_second, const rtk_channel *declared,
                    uint32_t count)
{
    struct host *host = host_of(services);
    if (host->callback != IN_CREATE || host->channels) {
        BREACH(host, "declare() must be called once, %s", host_start_place(host));
        return;
    }

    uint32_t adopted = declared && count <= MAX_CHANNELS ? count : 0;
    rtk_channel *channels = adopt_channels(host->setup.game, declared, adopted);
    struct error error;
    if (schema_build(&host->state.schema, frames_per_second, adopted ? channels : NULL, count,
                     host->setup.pilot, &error)) {
        open_channels(host, channels);
    } else {
        error_locate(&error, "the game's schema is bad");
        host_fail(host, &error);
    }

    for (uint32_t i = 0; i < adopted; i++)
        free((void *)channels[i].fields);
    free(channels);
}

static void depends(rtk_host *services, const char *name, const char *version)
{
    struct host *host = host_of(services);
    if (host->callback == IN_CREATE && name && version)
        texts_add(&host->state.depends, "%.4096s %.4096s", name, version);
    else
        BREACH(host, "depends() takes a name and a version, %s", host_start_place(host));
}

static const struct channel *channel_at(struct host *host, uint32_t index, const char *service)
{
    if (index < host->state.schema.declared_count)
        return &host->state.schema.channels[index];

    BREACH(host, "%s() was given channel %u, but %u are declared", service, index,
           host->state.schema.declared_count);
    return NULL;
}

static const void *input(rtk_host *services, uint32_t index, uint32_t *count)
{
    struct host *host = host_of(services);
    const struct channel *channel = channel_at(host, index, "input");
    if (count)
        *count = 0;
    if (!channel)
        return NULL;

    struct host_channel *state = &host->channels[index];
    struct rows rows = host->rows[index];
    if (channel->kind != CHANNEL_INPUT)
        BREACH(host, "input() was given %s, which is no input channel", channel->name);
    if (host->callback == IN_PILOT) {
        /* A pilot that saw the inputs would see other ones in a replay. */
        BREACH(host, "input() is for step(), not for pilot()");
        rows = (struct rows){0};
    }

    if (state->native_is_stale)
        layout_unpack(&state->layout, &rows, &state->native);
    state->native_is_stale = false;
    if (count)
        *count = rows.count;
    return state->native.data;
}

static bool may_publish(const struct host *host, const struct channel *channel, uint32_t present,
                        const void *rows, uint32_t count, struct error *error)
{
    if (channel->kind == CHANNEL_INPUT && host->callback != IN_PILOT)
        return fail(error, "%s is an input, so only pilot() may publish on it", channel->name);
    if (count > channel->max_rows - present)
        return fail(error, "too many rows in %s: %llu, but its max_rows is %u", channel->name,
                    (unsigned long long)present + count, channel->max_rows);
    if (count && !rows)
        return fail(error, "publish() on %s was given a count but no rows", channel->name);
    if (host->published_bytes + (size_t)count * channel->row_size > MAX_FRAME_BYTES)
        return refuse_frame_size(channel, error);
    return true;
}

__attribute__((noinline)) static void publish_anything(rtk_host *services, uint32_t index,
                                                       const void *rows, uint32_t count)
{
    struct host *host = host_of(services);
    const struct channel *channel = channel_at(host, index, "publish");

    /* No frame is being made in save(), load() or destroy(), and after load() held rows are back.
     */
    if (!channel || host->callback == IN_NO_CALLBACK)
        return;

    bool proposal = channel->kind == CHANNEL_INPUT && host->callback == IN_PILOT;
    uint32_t target_index = proposal ? channel->proposal : index;
    struct host_channel *target = &host->channels[target_index];
    size_t before = table_size(&target->next);

    struct error error;
    if (may_publish(host, channel, target->next.count, rows, count, &error) &&
        layout_pack(&host->channels[index].layout, rows, count, &target->next, &error)) {
        host_touch(host, target_index);
        host->published_bytes += table_size(&target->next) - before;
    } else {
        error.verdict = VERDICT_FAILED;
        host_fail(host, &error);
    }
}

/* Many games call this for each of their rows. Most calls are of an output with numbers alone, and
 * within every limit; those take the short way. */
static void publish(rtk_host *services, uint32_t index, const void *rows, uint32_t count)
{
    struct host *host = host_of(services);
    if (index < host->state.schema.declared_count && host->callback != IN_NO_CALLBACK && rows) {
        struct host_channel *target = &host->channels[index];
        const struct channel *channel = target->layout.channel;
        size_t bytes = host->published_bytes + (size_t)count * channel->row_size;
        if (channel->kind == CHANNEL_OUTPUT && !target->layout.always_repair &&
            count <= channel->max_rows - target->next.count && bytes <= MAX_FRAME_BYTES) {
            host_touch(host, index);
            host->published_bytes = bytes;
            target->unrepaired = target->layout.nan_scan.period > 0;
            layout_add(&target->layout, rows, count, &target->next);
            return;
        }
    }
    publish_anything(services, index, rows, count);
}

static void finish(rtk_host *services)
{
    struct host *host = host_of(services);
    if (host->state.end == END_NONE)
        host->state.end = END_FINISHED;
}

static void give_up(rtk_host *services, const char *message)
{
    BREACH(host_of(services), "%s", message ? message : "the game failed");
}

rtk_host host_services(uint64_t seed)
{
    return (rtk_host){
        .size = sizeof(rtk_host),
        .seed = seed,
        .number = number,
        .text = text,
        .file = file,
        .declare = declare,
        .depends = depends,
        .input = input,
        .publish = publish,
        .finish = finish,
        .fail = give_up,
        .yield = own_loop_yield,
    };
}
