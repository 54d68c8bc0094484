/* The functions of retick/embed.h. */
#include <retick/embed.h>

#include <fenv.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#include "frame_digest.h"
#include "pending_inputs.h"
#include "sender.h"

struct rtk_session {
    rtk_game game;
    struct description description;
    struct settings settings;
    struct host *host;
    struct pending_inputs pending;
    struct sender sender;
    struct buffer *native; /* for each channel, what rtk_session_rows() last gave */

    /* The game has a floating-point mode of its own, as in a worker. Audio and graphics libraries
     * change the program's. */
    fenv_t game_mode;
    fenv_t program_mode;

    bool refused;
    struct error refusal; /* of the first input, since the last step */
};

static void enter_game(rtk_session *session)
{
    fegetenv(&session->program_mode);
    fesetenv(&session->game_mode);
}

static void leave_game(rtk_session *session)
{
    fegetenv(&session->game_mode);
    fesetenv(&session->program_mode);
}

static bool report(bool good, const struct error *cause, rtk_error *error)
{
    if (error)
        snprintf(error->message, sizeof error->message, "%s", good ? "" : cause->message);
    return good;
}

static bool adopt_options(rtk_session_options *options, const rtk_session_options *given,
                          struct error *error)
{
    *options = rtk_session_defaults();
    if (given && given->size < sizeof given->size)
        return fail(error, "the options have no size; start from rtk_session_defaults()");
    if (given)
        adopt_item(options, sizeof *options, given, given->size, 0);
    return true;
}

static bool read_settings(rtk_session *session, const char *const *assignments, struct error *error)
{
    settings_init(&session->settings, &session->description);
    for (; assignments && *assignments; assignments++) {
        if (!settings_assign(&session->settings, *assignments, error))
            return false;
    }
    return settings_complete(&session->settings, error);
}

/* False if this process has run the game before. */
static bool claim_only_session(const rtk_game *game)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const void **used;
    static size_t count;

    pthread_mutex_lock(&lock);
    size_t place = 0;
    while (place < count && used[place] != game)
        place++;
    bool first = place == count;
    if (first)
        *APPEND(used, count) = game;
    pthread_mutex_unlock(&lock);
    return first;
}

static bool honor_flags(const rtk_session *session, const rtk_game *exported, struct error *error)
{
    const struct description *description = &session->description;
    if (description->flags & RTK_EMBEDS_ANYWAY)
        return true;
    if (description->flags & RTK_VIRTUAL_CLOCK)
        return fail(error,
                    "%s has RTK_VIRTUAL_CLOCK, which an embedded session cannot give: its trace "
                    "would not replay. Play it with retickd instead",
                    description->name);
    if ((description->flags & RTK_ONE_SESSION) && !claim_only_session(exported))
        return fail(error, "%s has %s, and this process has run it already", description->name,
                    description->has_loop ? "run()" : "RTK_ONE_SESSION");
    return true;
}

static bool create(rtk_session *session, uint64_t seed, struct error *error)
{
    session->host = host_open(&(struct host_setup){&session->game, &session->description,
                                                   session->settings.values, seed, false});
    const struct host_state *state = host_state(session->host);
    if (state->end == END_FAILED) {
        *error = state->failure;
        return false;
    }

    pending_inputs_open(&session->pending, session->host);
    session->native = allocate(state->schema.count, sizeof *session->native);
    return true;
}

static bool start(rtk_session *session, const rtk_game *game, const rtk_session_options *given,
                  struct error *error)
{
    rtk_session_options options;
    if (!adopt_options(&options, given, error) ||
        !description_adopt(&session->description, &session->game, game, error) ||
        !read_settings(session, options.settings, error) || !honor_flags(session, game, error))
        return false;

    /* A worker expects the state of its virtual clock at the end of such a game's snapshots. */
    if (session->description.flags & RTK_VIRTUAL_CLOCK)
        options.keyframes = 0;
    if (options.trace)
        sender_read_code(&session->sender, &session->game);
    return create(session, options.seed, error) &&
           (!options.trace ||
            sender_open(&session->sender, &options, &session->settings, session->host, error));
}

rtk_session *rtk_session_open(const rtk_game *game, const rtk_session_options *options,
                              rtk_error *error)
{
    struct error cause;
    rtk_session *session = allocate(1, sizeof *session);
    fegetenv(&session->program_mode);
    fesetenv(FE_DFL_ENV);
    bool started = start(session, game, options, &cause);
    leave_game(session);

    if (report(started, &cause, error))
        return session;
    rtk_session_close(session, NULL);
    return NULL;
}

bool rtk_session_input(rtk_session *session, uint32_t channel, const void *rows, uint32_t count)
{
    struct error error;
    if (pending_inputs_add(&session->pending, channel, rows, count, &error))
        return true;

    if (!session->refused)
        session->refusal = error;
    session->refused = true;
    return false;
}

static bool may_step(rtk_session *session, struct error *error)
{
    const struct host_state *state = host_state(session->host);
    if (state->end != END_NONE)
        return fail(error, "the game has %s, in frame %" PRIu64, end_name(state->end),
                    state->frame.number);
    if (!session->refused)
        return true;

    session->refused = false;
    return fail(error, "an input was refused: %s", session->refusal.message);
}

static bool step(rtk_session *session, struct error *error)
{
    const struct host_state *state = host_state(session->host);
    host_begin_frame(session->host);
    pending_inputs_hand_over(&session->pending);
    host_settle_inputs(session->host);
    sender_begin_frame(&session->sender, session->host);

    enter_game(session);
    host_step(session->host);
    bool recorded = sender_end_frame(&session->sender, session->host, error);
    leave_game(session);

    if (state->end == END_FAILED)
        return fail(error, "the game failed in frame %" PRIu64 ": %s", state->frame.number,
                    state->failure.message);
    return recorded;
}

bool rtk_session_step(rtk_session *session, rtk_error *error)
{
    struct error cause;
    return report(may_step(session, &cause) && step(session, &cause), &cause, error);
}

bool rtk_session_running(const rtk_session *session)
{
    return session && host_state(session->host)->end == END_NONE;
}

uint64_t rtk_session_frame(const rtk_session *session)
{
    return host_state(session->host)->frame.number;
}

void *rtk_session_game(const rtk_session *session)
{
    return host_state(session->host)->game;
}

const void *rtk_session_rows(rtk_session *session, uint32_t channel, uint32_t *count)
{
    const struct host_state *state = host_state(session->host);
    bool exists = channel < state->schema.count;
    if (count)
        *count = exists ? state->frame.channels[channel].count : 0;
    if (!exists)
        return NULL;

    layout_unpack(host_layout(session->host, channel), &state->frame.channels[channel],
                  &session->native[channel]);
    return session->native[channel].data;
}

uint64_t rtk_session_digest(const rtk_session *session)
{
    const struct host_state *state = host_state(session->host);
    return frame_digest(&state->schema, &state->frame);
}

uint64_t rtk_session_channel_digest(const rtk_session *session, uint32_t channel)
{
    const struct host_state *state = host_state(session->host);
    if (channel >= state->schema.count)
        return 0;
    return channel_digest(&state->schema.channels[channel], &state->frame.channels[channel]);
}

static void destroy(rtk_session *session)
{
    for (uint32_t i = 0; session->native && i < host_state(session->host)->schema.count; i++)
        buffer_free(&session->native[i]);
    free(session->native);
    pending_inputs_close(&session->pending);

    enter_game(session);
    host_close(session->host);
    leave_game(session);
}

bool rtk_session_close(rtk_session *session, rtk_error *error)
{
    if (!session)
        return true;

    /* The trace first: destroy() may be where the game crashes. */
    struct error cause;
    bool whole = sender_close(&session->sender, &cause);
    if (session->host)
        destroy(session);
    settings_free(&session->settings);
    description_free(&session->description);
    free(session);
    return report(whole, &cause, error);
}
