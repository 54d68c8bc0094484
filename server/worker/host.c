#include "host_private.h"

#include "core/override.h"
#include "core/path.h"

const struct host_state *host_state(const struct host *host)
{
    return &host->state;
}

const struct layout *host_layout(const struct host *host, uint32_t channel)
{
    return &host->channels[channel].layout;
}

static void report_repeated_key(struct host *host, const struct channel *channel,
                                const struct rows *rows)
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

/* Makes what was published or given the channel's rows in this frame. */
static void settle(struct host *host, const struct channel *channel)
{
    struct host_channel *state = &host->channels[channel->index];
    struct rows *rows = &host->rows[channel->index];
    bool lacks_its_row = (state->touched ? state->next.count : rows->count) == 0 &&
                         channel_is_constant_row(channel) && host->services.frame > 0;
    if (lacks_its_row)
        table_add_zeroed(&state->next, channel);
    else if (!state->touched)
        return;

    if (channel_is_sorted(channel))
        put_in_key_order(host, channel, &state->next);

    struct rows next = table_rows(&state->next);
    if (!rows_equal(channel, &next, rows)) {
        table_swap(&state->current, &state->next);
        *rows = next;
        rows->fresh = true;
        state->native_is_stale = true;
    }
    table_clear(&state->next);
    state->touched = false;
}

static void settle_all(struct host *host, enum channel_kind kind)
{
    const struct schema *schema = &host->state.schema;
    for (uint32_t i = 0; i < schema->count; i++) {
        if (schema->channels[i].kind == kind)
            settle(host, &schema->channels[i]);
    }
}

struct host *host_open(const struct host_setup *setup)
{
    struct host *host = allocate(1, sizeof *host);
    host->services = host_services(setup->seed);
    host->setup = *setup;

    host->callback = IN_CREATE;
    host->state.game = setup->game->create(&host->services);
    host->callback = IN_NO_CALLBACK;

    struct error error;
    if (!host->state.game) {
        error_set(&error, VERDICT_FAILED, "create() returned NULL, and gave no reason");
        host_fail(host, &error);
    } else if (!host->channels) {
        error_set(&error, VERDICT_ERROR, "create() must call declare()");
        host_fail(host, &error);
    }
    settle_all(host, CHANNEL_OUTPUT);
    return host;
}

void host_close(struct host *host)
{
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

void host_begin_frame(struct host *host)
{
    host->services.frame = ++host->state.frame.number;
    host->frame_bytes = 0;

    const struct schema *schema = &host->state.schema;
    for (uint32_t i = 0; i < schema->count; i++) {
        host->rows[i].fresh = false;
        if (!schema->channels[i].held && host->rows[i].count > 0) {
            host->rows[i] = (struct rows){0};
            host->channels[i].native_is_stale = true;
        }
    }
}

void host_set_rows(struct host *host, uint32_t channel, struct table *table)
{
    table_swap(&host->channels[channel].next, table);
    host->channels[channel].touched = true;
}

void host_settle_inputs(struct host *host)
{
    settle_all(host, CHANNEL_INPUT);
    if (host->setup.pilot)
        settle_all(host, CHANNEL_OVERRIDE);
}

static void follow_pilot(struct host *host, const struct channel *input)
{
    const struct rows *proposed = &host->rows[input->proposal];
    const struct rows *overrides = &host->rows[input->override];
    struct host_channel *state = &host->channels[input->index];

    override_apply(input, proposed, &host->state.schema.channels[input->override], overrides,
                   &state->next);
    state->touched = true;
    settle(host, input);
}

void host_pilot(struct host *host, bool drives)
{
    host->callback = IN_PILOT;
    host->setup.game->pilot(host->state.game, &host->services);
    host->callback = IN_NO_CALLBACK;
    settle_all(host, CHANNEL_PROPOSAL);

    const struct schema *schema = &host->state.schema;
    for (uint32_t i = 0; drives && i < schema->declared_count; i++) {
        if (schema->channels[i].kind == CHANNEL_INPUT)
            follow_pilot(host, &schema->channels[i]);
    }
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
    host->services.frame = host->state.frame.number = frame;
    for (uint32_t i = 0; i < host->state.schema.count; i++)
        settle(host, &host->state.schema.channels[i]);

    const rtk_game *game = host->setup.game;
    return game->load && game->load(host->state.game, snapshot, size);
}
