#include "host_private.h"

#include <assert.h>

#include "core/override.h"
#include "core/path.h"

const struct host_state *host_state(const struct host *host)
{
    return &host->state;
}

const struct layout *host_layout(const struct host *host, uint32_t channel)
{
    assert(channel < host->state.schema.declared_count);
    return &host->channels[channel].layout;
}

__attribute__((cold)) static void
report_repeated_key(struct host *host, const struct channel *channel, const struct rows *rows)
{
    uint32_t row = 1;
    while (row_order(channel, rows_at(channel, rows, row - 1), rows_at(channel, rows, row)) != 0)
        row++;

    struct buffer path = {0};
    struct error error;
    path_print(&path, channel, rows, row, NULL, NO_INDEX);
    error_set(&error, VERDICT_FAILED, "the key %s was published twice in one frame",
              buffer_text(&path));
    host_fail(host, &error);
    buffer_free(&path);
}

static void put_in_key_order(struct host *host, const struct channel *channel, struct table *table)
{
    struct rows rows = table_rows(table);
    if (rows_are_ascending(channel, &rows))
        return;

    rows_sort(channel, &rows, &host->spare, &host->order);
    table_swap(table, &host->spare);
    rows = table_rows(table);
    if (!rows_are_ascending(channel, &rows))
        report_repeated_key(host, channel, &rows);
}

__attribute__((cold)) static void refuse_rows(struct host *host, const struct channel *channel)
{
    struct error error;
    refuse_frame_size(channel, &error);
    error.verdict = VERDICT_FAILED;
    host_fail(host, &error);
}

static inline bool take_room(struct host *host, const struct channel *channel, size_t size)
{
    if (size > host->room) {
        refuse_rows(host, channel);
        return false;
    }
    host->room -= size;
    return true;
}

/* Makes what was published or given the channel's rows in this frame. */
static void settle(struct host *host, const struct channel *channel)
{
    struct host_channel *state = &host->channels[channel->index];
    struct rows *rows = &host->rows[channel->index];
    if (state->next.count == 0 && channel_is_constant_row(channel) && host->services.frame > 0)
        table_add_zeroed(&state->next, channel);
    if (state->unrepaired)
        layout_repair(&state->layout, &state->next);
    state->unrepaired = false;
    if (state->next.count > 1 && channel_is_sorted(channel))
        put_in_key_order(host, channel, &state->next);

    struct rows next = table_rows(&state->next);
    bool changed = next.count != rows->count || !rows_equal(channel, &next, rows);
    if (changed && take_room(host, channel, table_size(&state->next))) {
        struct channel_list *fresh = &host->state.fresh[channel->kind];
        if (!rows->fresh)
            fresh->items[fresh->count++] = (uint16_t)channel->index;
        *rows = next;
        rows->fresh = true;
        state->native_is_stale = true;

        /* Rows that last a frame are done with before the next are published over them. */
        if (channel->held || channel->kind != CHANNEL_OUTPUT)
            table_swap(&state->current, &state->next);
    }
    table_clear(&state->next);
    state->touched = false;
}

static inline void settle_all(struct host *host, enum channel_kind kind)
{
    struct channel_list *touched = &host->touched[kind];
    for (uint32_t i = 0; i < touched->count; i++)
        settle(host, &host->state.schema.channels[touched->items[i]]);
    touched->count = 0;
}

struct host *host_open(const struct host_setup *setup)
{
    assert(setup->game->create && setup->game->step);
    assert(!setup->pilot || setup->game->pilot);
    struct host *host = allocate(1, sizeof *host);
    host->services = host_services(setup->seed);
    host->setup = *setup;
    host->room = MAX_FRAME_BYTES;

    host->callback = IN_CREATE;
    host->state.game = setup->game->create(&host->services);
    host->callback = IN_NO_CALLBACK;

    struct error error;
    if (!host->state.game && !setup->game->run) {
        error_set(&error, VERDICT_FAILED, "create() returned NULL, and gave no reason");
        host_fail(host, &error);
    } else if (!host->channels) {
        error_set(&error, VERDICT_ERROR, "the game must call declare() %s", host_start_place(host));
        host_fail(host, &error);
    }
    settle_all(host, CHANNEL_OUTPUT);
    return host;
}

void host_close(struct host *host)
{
    assert(host->callback == IN_NO_CALLBACK);
    if (host->state.game)
        host->setup.game->destroy(host->state.game);

    for (uint32_t i = 0; host->channels && i < host->state.schema.count; i++) {
        table_free(&host->channels[i].current);
        table_free(&host->channels[i].next);
        layout_free(&host->channels[i].layout);
        buffer_free(&host->channels[i].native);
    }
    free(host->channels);
    free(host->rows);
    table_free(&host->spare);
    buffer_free(&host->order);
    schema_free(&host->state.schema);
    texts_free(&host->state.depends);
    free(host);
}

static void age_rows(struct host *host, struct channel_list *fresh)
{
    for (uint32_t i = 0; i < fresh->count; i++) {
        uint32_t index = fresh->items[i];
        host->rows[index].fresh = false;
        if (!host->state.schema.channels[index].held) {
            host->rows[index] = (struct rows){0};
            host->channels[index].native_is_stale = true;
        }
    }
    fresh->count = 0;
}

void host_begin_frame(struct host *host)
{
    assert(host->callback == IN_NO_CALLBACK && host->state.end == END_NONE);
    host->services.frame = ++host->state.frame.number;
    host->published_bytes = 0;
    host->room = MAX_FRAME_BYTES;
    for (int kind = 0; kind < CHANNEL_KINDS; kind++)
        age_rows(host, &host->state.fresh[kind]);

    /* These get their row now, whether or not anyone gives it. */
    for (uint32_t i = 0; host->services.frame == 1 && i < host->state.schema.count; i++) {
        if (channel_is_constant_row(&host->state.schema.channels[i]))
            host_touch(host, i);
    }
}

void host_set_rows(struct host *host, uint32_t channel, struct table *table)
{
    assert(channel < host->state.schema.count);
    table_swap(&host->channels[channel].next, table);
    host_touch(host, channel);
}

void host_settle_inputs(struct host *host)
{
    settle_all(host, CHANNEL_INPUT);
    settle_all(host, CHANNEL_OVERRIDE);
}

static void follow_pilot(struct host *host, const struct channel *input)
{
    if (host->channels[input->index].touched)
        return;

    override_apply(input, &host->rows[input->proposal],
                   &host->state.schema.channels[input->override], &host->rows[input->override],
                   &host->channels[input->index].next);
    host_touch(host, input->index);
}

static void follow_changes(struct host *host, const struct channel_list *changed)
{
    const struct channel *channels = host->state.schema.channels;
    for (uint32_t i = 0; i < changed->count; i++)
        follow_pilot(host, &channels[channels[changed->items[i]].input]);
}

void host_pilot(struct host *host, bool drives)
{
    host->callback = IN_PILOT;
    host->setup.game->pilot(host->state.game, &host->services);
    host->callback = IN_NO_CALLBACK;
    settle_all(host, CHANNEL_PROPOSAL);

    /* When the pilot starts to drive, any input may change. After that, an input changes only when
     * its proposal or its override does. */
    const struct schema *schema = &host->state.schema;
    for (uint32_t i = 0; drives && !host->pilot_drove && i < schema->declared_count; i++) {
        if (schema->channels[i].kind == CHANNEL_INPUT)
            follow_pilot(host, &schema->channels[i]);
    }
    if (drives) {
        follow_changes(host, &host->state.fresh[CHANNEL_PROPOSAL]);
        follow_changes(host, &host->state.fresh[CHANNEL_OVERRIDE]);
        settle_all(host, CHANNEL_INPUT);
    }
    host->pilot_drove = drives;
}

void host_step(struct host *host)
{
    if (host->state.end == END_NONE) {
        host->callback = IN_STEP;
        host->setup.game->step(host->state.game, &host->services);
        host->callback = IN_NO_CALLBACK;
    }
    settle_all(host, CHANNEL_OUTPUT);
}

void host_save(struct host *host, struct buffer *snapshot)
{
    assert(host->callback == IN_NO_CALLBACK);
    snapshot->size = 0;
    buffer_reserve(snapshot, 1);

    /* The second call has the room that the first asked for. */
    for (int call = 0; call < 2 && host->setup.game->save; call++) {
        size_t size = host->setup.game->save(host->state.game, snapshot->data, snapshot->capacity);
        if (size <= snapshot->capacity) {
            snapshot->size = size;
            return;
        }
        if (size > MAX_SNAPSHOT_BYTES)
            return;
        buffer_reserve(snapshot, size);
    }
}

bool host_load(struct host *host, uint64_t frame, const void *snapshot, size_t size)
{
    assert(host->callback == IN_NO_CALLBACK && host->channels);
    host->services.frame = host->state.frame.number = frame;
    host->pilot_drove = false;
    if (host->state.end == END_FINISHED && !host->setup.game->run)
        host->state.end = END_NONE;
    host->room = SIZE_MAX; /* the held rows may be those of many frames */
    for (int kind = 0; kind < CHANNEL_KINDS; kind++)
        settle_all(host, (enum channel_kind)kind);

    const rtk_game *game = host->setup.game;
    return game->load && game->load(host->state.game, snapshot, size) &&
           host->state.end == END_NONE;
}
