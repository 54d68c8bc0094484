#include "live_session.h"

bool recording_keep_frame(struct recording *recording, struct error *error)
{
    const struct session *session = recording->session;
    return recorder_add(&recording->recorder, &session->frame, &session->snapshot, session->end,
                        error);
}

bool recording_start(struct recording *recording, const struct recording_options *options,
                     struct error *error)
{
    *recording = (struct recording){.session = session_open(&options->launch, error)};
    struct session *session = recording->session;
    if (!session)
        return false;

    struct settings settings;
    settings_init(&settings, &session->description);
    bool good = true;
    for (size_t i = 0; good && options->assignments && i < options->assignments->count; i++)
        good = settings_assign(&settings, options->assignments->items[i], error);

    good = good && session_create(session, options->seed, &settings, options->pilot, error) &&
           recorder_open(&recording->recorder, &options->destination, &session->header, &settings,
                         error) &&
           recording_keep_frame(recording, error);
    settings_free(&settings);

    if (good)
        recording->inputs = inputs_open(&session->header.schema);
    return good;
}

bool recording_end(struct recording *recording, struct error *error)
{
    const struct session *session = recording->session;
    return recorder_end(&recording->recorder, session->end, session->fault.message, error);
}

void recording_close(struct recording *recording)
{
    inputs_close(recording->inputs);
    recorder_close(&recording->recorder);
    session_close(recording->session);
    *recording = (struct recording){0};
}
