#include "live_session.h"

bool live_session_keep_frame(struct live_session *live, struct error *error)
{
    const struct session *session = live->session;
    return recorder_add(&live->recorder, &session->frame, &session->snapshot, session->end, error);
}

bool live_session_start(struct live_session *live, const struct live_session_options *options,
                        struct error *error)
{
    *live = (struct live_session){.session = session_open(&options->launch, error)};
    struct session *session = live->session;
    if (!session)
        return false;

    struct settings settings;
    settings_init(&settings, &session->description);
    bool good = true;
    for (size_t i = 0; good && options->assignments && i < options->assignments->count; i++)
        good = settings_assign(&settings, options->assignments->items[i], error);

    good =
        good && session_create(session, options->seed, &settings, options->pilot, error) &&
        recorder_open(&live->recorder, &options->destination, &session->header, &settings, error) &&
        live_session_keep_frame(live, error);
    settings_free(&settings);

    if (good)
        live->inputs = inputs_open(&session->header.schema);
    return good;
}

struct source live_session_source(struct live_session *live, struct feed feed,
                                  struct source_options options)
{
    options.first_frame = live->session->frame.number + 1;
    options.recorder = &live->recorder;
    return source_of_game(live->session, feed, options);
}

bool live_session_end(struct live_session *live, struct error *error)
{
    const struct session *session = live->session;
    return recorder_end(&live->recorder, session->end, session->fault.message, error);
}

void live_session_close(struct live_session *live)
{
    inputs_close(live->inputs);
    recorder_close(&live->recorder);
    session_close(live->session);
    *live = (struct live_session){0};
}
