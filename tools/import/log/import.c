#include "import.h"

#include <inttypes.h>

#include "frames.h"
#include "inputs/text_file.h"

static bool make_header(const struct log_import *import, const struct survey *survey,
                        struct log_imported *result, struct error *error)
{
    struct header *header = &result->header;
    const struct header *model = import->like ? &import->like->header : NULL;
    struct header wanted = {
        .game = model ? model->game : (char *)LOG_NAME,
        .platform = (char *)LOG_NAME,
        .seed = model ? model->seed : 0,
        .settings = model ? model->settings : NULL,
        .setting_count = model ? model->setting_count : 0,
    };
    if (import->seed)
        wanted.seed = *import->seed;

    bool declared =
        model ? declare_like(&wanted.schema, survey, &model->schema,
                             strcmp(model->game, LOG_NAME) == 0, &result->notes, error)
              : declare_inferred(&wanted.schema, survey, import->hints, &result->notes, error);
    if (declared)
        header_copy(header, &wanted);
    schema_free(&wanted.schema);
    return declared;
}

/* A log shows neither the frames after its last row, nor why it ended. */
static struct log_end choose_end(const struct log_import *import, const struct survey *survey,
                                 struct texts *notes)
{
    struct log_end end = {import->last_frame ? *import->last_frame : survey->last_frame,
                          import->finished ? END_FINISHED : END_STOPPED, NULL};
    if (import->last_frame || import->finished || !import->like ||
        !model_ends_in(import->like, survey->last_frame))
        return end;

    const struct trace *trace = import->like->trace;
    if (end_is_fault(trace->end) && survey->last_output_frame == trace->last_frame)
        return end;
    if (trace->end != end.end || trace->last_frame != end.frame)
        texts_add(notes, "it is taken to end as %s does: %s, in frame %" PRIu64, trace->path,
                  end_name(trace->end), trace->last_frame);
    return (struct log_end){trace->last_frame, trace->end, trace->end_message};
}

static bool write_trace(const struct log_import *import, const struct log_source *source,
                        const struct header *header, struct log_end end, struct error *error)
{
    struct writer *writer = writer_open(import->output, import->replace, header, error);
    bool good = writer != NULL;
    for (size_t i = 0; good && import->like && i < header->setting_count; i++) {
        const struct buffer *file = &import->like->files[i];
        good = !header->settings[i].embedded ||
               writer_add_file(writer, i, file->data, file->size, error);
    }
    good = good && frames_from_log(writer, &header->schema, source, end, error) &&
           writer_publish(writer, error);
    writer_close(writer);
    return good;
}

bool log_import(const struct log_import *import, struct log_imported *result, struct error *error)
{
    struct log_source source = {
        .file = text_file_open(import->path, error),
        .name = text_file_name(import->path),
        .like = import->like ? &import->like->piloted : NULL,
        .channel = import->channel,
        .ignored = import->ignored,
        .last_frame = import->last_frame ? *import->last_frame : MAX_FRAME,
    };
    if (!source.file)
        return false;

    struct survey survey = {0};
    bool good = survey_log(&survey, &source, error) &&
                (make_header(import, &survey, result, error) || fail_in(error, "%s", source.name));
    if (good && import->like && survey.first_frame > 0)
        texts_add(&result->notes, "it begins at frame %" PRIu64 ", so those before have no rows",
                  survey.first_frame);

    if (good) {
        struct log_end end = choose_end(import, &survey, &result->notes);
        result->last_frame = end.frame;
        result->rows = survey.rows;

        /* The game may still be adding to its log. */
        source.last_frame = survey.last_frame;
        good = write_trace(import, &source, &result->header, end, error);
    }
    survey_free(&survey);
    fclose(source.file);
    return good;
}

void log_imported_free(struct log_imported *result)
{
    header_free(&result->header);
    texts_free(&result->notes);
}
