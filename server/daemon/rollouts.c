#include "rollouts.h"

#include <assert.h>

#include "memory_guard.h"
#include "os/cores.h"
#include "simulation.h"
#include "start.h"
#include "task.h"

/* What the threads share. Each takes the next sequence that nobody has. */
struct pool {
    const struct rollouts *rollouts;
    struct request *request;
    const struct schema *schema;
    atomic_size_t next;
    struct buffer *results; /* for each sequence */
    atomic_size_t result_bytes;
    atomic_bool failed;
};

/* One thread. Cloning takes a session's whole attention, so each has its own to clone. */
struct player {
    struct pool *pool;
    uv_thread_t thread;
    bool has_thread;
    struct session *origin; /* or NULL, to replay */

    /* For the sequence that it is playing. */
    const struct sequence *sequence;
    struct inputs *inputs;
    struct session *clone;
    struct start replayed;

    bool failed;
    enum rpc_code code;
    struct error error;
};

static bool give_up(struct player *player, enum rpc_code code)
{
    player->pool->failed = true;
    player->failed = true;
    player->code = code;
    return false;
}

static bool feed_inputs(void *context, uint64_t frame, const struct rows **given,
                        struct error *error)
{
    struct player *player = context;
    const struct pool *pool = player->pool;
    uint64_t place = frame - pool->rollouts->frame - 1;
    if (!sequence_apply(player->sequence, place, player->inputs, pool->schema, error))
        return false;
    *given = inputs_take(player->inputs);
    return true;
}

static bool is_wanted(void *context, const struct session *session, bool new_frame)
{
    (void)session;
    (void)new_frame;
    const struct pool *pool = context;
    return !pool->failed && !pool->request->interrupted;
}

static struct session *replay(struct player *player)
{
    const struct pool *pool = player->pool;
    const struct texts *settings = &pool->request->simulation->unrecorded_settings;
    struct start *start = &player->replayed;
    *start = (struct start){.frame = pool->rollouts->frame};
    for (size_t i = 0; i < settings->count; i++)
        texts_add(&start->assignments, "%s", settings->items[i]);

    if (!start_unrecorded(start, pool->request->daemon, pool->rollouts->trace, &player->error))
        give_up(player, start->code);
    return start->live.session;
}

static struct session *open_session(struct player *player)
{
    if (!player->origin)
        return replay(player);

    player->clone = session_clone(player->origin, &player->error);
    if (!player->clone)
        give_up(player, RPC_VERDICT);
    return player->clone;
}

static void close_session(struct player *player)
{
    session_close(player->clone);
    start_free(&player->replayed);
    player->clone = NULL;
    player->replayed = (struct start){0};
}

static void describe(const struct pool *pool, const struct session *session, int met,
                     struct buffer *out)
{
    struct map map = map_begin(out);
    map_natural(map, "frame", session->frame.number);
    until_describe(&pool->rollouts->until, met, map);
    describe_game_end(session, map);
    paths_pack(map, &pool->rollouts->paths, &session->frame);
}

/* The game runs ahead of the conditions. The frames that it makes past the last are never seen. */
static void play(struct player *player, struct session *session, size_t index)
{
    struct pool *pool = player->pool;
    const struct rollouts *rollouts = pool->rollouts;
    assert(session->frame.number == rollouts->frame);
    player->sequence = &rollouts->sequences[index];
    inputs_assign(player->inputs, rollouts->inputs);

    struct feed feed = {feed_inputs, player, pool->schema->pilot,
                        rollouts->frame + player->sequence->frames};
    struct source source = source_of_game(
        session, feed,
        (struct source_options){
            .first_frame = rollouts->frame + 1, .watch = is_wanted, .context = pool});
    int met = NONE_MET;
    enum progress progress = PROGRESS_DONE;
    while (met == NONE_MET && (progress = source_next(&source, &player->error)) == PROGRESS_FRAME)
        met = until_test(&rollouts->until, session);

    if (progress == PROGRESS_ERROR) {
        error_locate(&player->error, "inputs[%zu]", index);
        give_up(player, RPC_BAD_INPUT);
    } else if (!source.stopped) {
        describe(pool, session, met, &pool->results[index]);
        pool->result_bytes += pool->results[index].size;
    }
}

static void play_while_wanted(void *context)
{
    struct player *player = context;
    struct pool *pool = player->pool;
    player->inputs = inputs_open(pool->schema);
    for (size_t index; is_wanted(pool, NULL, false) && pool->result_bytes <= RPC_MAX_RESULT_BYTES &&
                       (index = pool->next++) < pool->rollouts->count;) {
        struct session *session = open_session(player);
        if (session)
            play(player, session, index);
        close_session(player);
    }
}

static void run_player(void *context)
{
    struct player *player = context;
    if (!memory_guarded(play_while_wanted, player))
        give_up(player, RPC_OUT_OF_MEMORY);
    close_session(player);
    inputs_close(player->inputs);
}

/* The first plays on this thread. One that cannot be started leaves its share to the others. */
static void run_players(struct player *players, size_t count)
{
    struct session *origin = players[0].origin;
    for (struct player *player = players + 1; player < players + count; player++) {
        player->pool = players[0].pool;
        player->origin = origin ? session_clone(origin, &player->error) : NULL;
        player->has_thread =
            (player->origin || !origin) && thread_start(&player->thread, run_player, player);
    }

    run_player(&players[0]);
    for (struct player *player = players + 1; player < players + count; player++) {
        if (player->has_thread)
            uv_thread_join(&player->thread);
        session_close(player->origin);
    }
}

static bool check_players(const struct player *players, size_t count, struct request *request)
{
    if (request->interrupted)
        return refuse(request, RPC_INTERRUPTED, "the session was paused or closed");

    for (const struct player *player = players; player < players + count; player++) {
        if (player->failed && player->code == RPC_OUT_OF_MEMORY)
            return request_refuse_for_memory(request);
        if (player->failed) {
            request->error = player->error;
            return request_refuse(request, player->code);
        }
    }
    return true;
}

bool rollouts_play(struct rollouts *rollouts, struct request *request)
{
    assert(rollouts->count > 0 && (rollouts->clone || rollouts->trace));
    struct pool pool = {
        .rollouts = rollouts,
        .request = request,
        .schema = &request->simulation->live.session->header.schema,
        .results = allocate(rollouts->count, sizeof *pool.results),
    };
    size_t count = rollouts->count < available_cores() ? rollouts->count : available_cores();
    struct player *players = allocate(count, sizeof *players);
    players[0].pool = &pool;
    players[0].origin = rollouts->clone;
    run_players(players, count);

    bool good = check_players(players, count, request);
    map_array(request->result, "rollouts", rollouts->count);
    for (size_t i = 0; i < rollouts->count; i++) {
        if (good)
            buffer_add(&request->result_bytes, pool.results[i].data, pool.results[i].size);
        good = good && request_result_fits(request);
        buffer_free(&pool.results[i]);
    }
    free(pool.results);
    free(players);
    return good;
}

void rollouts_free(struct rollouts *rollouts)
{
    session_close(rollouts->clone);
    inputs_close(rollouts->inputs);
    paths_free(&rollouts->paths);
    until_free(&rollouts->until);
    free(rollouts->sequences);
}
