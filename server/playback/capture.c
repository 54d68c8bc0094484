#include "capture.h"

#include <unistd.h>

#include "files/folders.h"

bool capture_open(struct capture *capture, const struct session *session, struct error *error)
{
    /* Nothing replays it, so it needs neither keyframes nor files. */
    struct header header;
    header_copy(&header, &session->header);
    header.lean = false;
    header.keyframe_interval = 0;
    for (size_t i = 0; i < header.setting_count; i++)
        header.settings[i].embedded = false;

    char *path = format_text("%s/retick-capture", temporary_folder());
    *capture = (struct capture){.recorder.writer = writer_open(path, true, &header, error)};
    if (capture->recorder.writer)
        unlink(writer_path(capture->recorder.writer));
    free(path);
    header_free(&header);
    return capture->recorder.writer != NULL;
}

bool capture_add(struct capture *capture, const struct session *session, struct error *error)
{
    return recorder_add(&capture->recorder, &session->frame, &(struct buffer){0}, session->end,
                        error);
}

struct trace *capture_finish(struct capture *capture, const struct session *session,
                             const char *name, struct error *error)
{
    struct recorder *recorder = &capture->recorder;
    struct trace *trace =
        recorder_end(recorder, session->end, session->fault.message, error)
            ? trace_open_descriptor(writer_descriptor(recorder->writer), name, error)
            : NULL;
    capture_close(capture);
    return trace;
}

void capture_close(struct capture *capture)
{
    recorder_close(&capture->recorder);
}
