#include "recorder.h"

#include "os/clock.h"

/* With a tick before a frame is seen and another after this, it is written within a second. */
#define LONGEST_WAIT 0.7

bool recorder_open(struct recorder *recorder, const struct destination *destination,
                   struct header *header, const struct settings *settings, struct error *error)
{
    header->lean = destination->lean;
    header->keyframe_interval = destination->lean ? 0 : destination->keyframe_interval;
    header->digest_interval = destination->lean ? destination->digest_interval : 0;
    *recorder = (struct recorder){
        .writer = writer_open(destination->path, destination->replace, header, error),
    };

    for (size_t i = 0; recorder->writer && settings && i < header->setting_count; i++) {
        int place = description_find(settings->description, header->settings[i].name);
        const struct buffer *file = &settings->values[place].file;
        if (header->settings[i].embedded &&
            !writer_add_file(recorder->writer, i, file->data, file->size, error))
            recorder_close(recorder);
    }
    return recorder->writer != NULL;
}

bool recorder_go_live(struct recorder *recorder, struct error *error)
{
    recorder->live = true;
    recorder->waiting = clock_seconds();
    return writer_go_live(recorder->writer, error);
}

bool recorder_tick(struct recorder *recorder, struct error *error)
{
    if (!recorder->live || !writer_has_unwritten_frames(recorder->writer) ||
        clock_seconds() - recorder->waiting < LONGEST_WAIT)
        return true;
    return writer_flush(recorder->writer, error);
}

bool recorder_add(struct recorder *recorder, const struct frame *frame,
                  const struct buffer *snapshot, enum end end, struct error *error)
{
    struct writer *writer = recorder->writer;
    if (end_is_fault(end))
        return writer_add_unfinished_frame(writer, frame, error);
    if (snapshot->size &&
        !writer_add_keyframe(writer, frame->number, snapshot->data, snapshot->size, error))
        return false;

    if (recorder->live && !writer_has_unwritten_frames(writer))
        recorder->waiting = clock_seconds();
    return writer_add_frame(writer, frame, error) && recorder_tick(recorder, error);
}

bool recorder_end(struct recorder *recorder, enum end end, const char *message, struct error *error)
{
    return writer_end(recorder->writer, end == END_NONE ? END_STOPPED : end,
                      end_is_fault(end) ? message : NULL, error);
}

void recorder_close(struct recorder *recorder)
{
    writer_close(recorder->writer);
    *recorder = (struct recorder){0};
}
