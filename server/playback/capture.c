#include "capture.h"

#include <unistd.h>

#include "files/folders.h"

static void apply_filter(struct capture *capture, const struct capture_filter *filter,
                         const struct schema *schema, struct header *header)
{
    schema_free(&header->schema);
    schema_copy(&header->schema, schema, true);
    capture->rows = allocate(header->schema.count, sizeof *capture->rows);
    capture->kept = allocate(schema->count, sizeof *capture->kept);
    for (uint32_t i = 0; i < schema->count; i++)
        capture->kept[i] = filter->wants(filter->context, &schema->channels[i]);
}

bool capture_open(struct capture *capture, const struct session *session,
                  const struct capture_filter *filter, struct error *error)
{
    /* Nothing replays it, so it needs neither keyframes nor files. */
    struct header header;
    header_copy(&header, &session->header);
    header.lean = false;
    header.keyframe_interval = 0;
    for (size_t i = 0; i < header.setting_count; i++)
        header.settings[i].embedded = false;

    *capture = (struct capture){.first = session->frame.number};
    if (filter)
        apply_filter(capture, filter, &session->header.schema, &header);

    char *path = format_text("%s/retick-capture", temporary_folder());
    capture->recorder.writer = writer_open(path, true, &header, error);
    if (capture->recorder.writer)
        unlink(writer_path(capture->recorder.writer));
    else
        capture_close(capture);
    free(path);
    header_free(&header);
    return capture->recorder.writer != NULL;
}

bool capture_add(struct capture *capture, const struct session *session, struct error *error)
{
    struct frame frame = session->frame;
    frame.number -= capture->first;
    if (capture->kept) {
        for (uint32_t i = 0; i < session->header.schema.count; i++) {
            if (capture->kept[i])
                capture->rows[i] = frame.channels[i];
        }
        frame.channels = capture->rows;
    }
    return recorder_add(&capture->recorder, &frame, &(struct buffer){0}, session->end, error);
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
    free(capture->kept);
    free(capture->rows);
    *capture = (struct capture){0};
}
