#include "model.h"

#include "session/installation.h"
#include "session/session.h"
#include "trace/cursor.h"

static void adopt(struct model *model, const struct header *header)
{
    header_copy(&model->header, header);
    schema_copy(&model->piloted, &header->schema, true);
    model->files = allocate(header->setting_count, sizeof *model->files);
}

bool model_of_trace(struct model *model, const char *path, struct error *error)
{
    model->trace = trace_open(path, error);
    if (!model->trace)
        return fail_in(error, "%s", path);

    adopt(model, &model->trace->header);
    for (size_t i = 0; i < model->header.setting_count; i++) {
        const struct recorded_setting *setting = &model->trace->header.settings[i];
        if (setting->embedded && !trace_read_file(model->trace, setting, &model->files[i], error))
            return fail_in(error, "%s", path);
    }
    return true;
}

static bool start(struct model *model, struct session *session, uint64_t seed,
                  const struct texts *assignments, struct error *error)
{
    struct settings settings;
    settings_init(&settings, &session->description);
    bool good = true;
    for (size_t i = 0; good && i < assignments->count; i++)
        good = settings_assign(&settings, assignments->items[i], error);

    good = good && session_create(session, seed, &settings, false, error);
    if (good)
        adopt(model, &session->header);
    for (size_t i = 0; i < model->header.setting_count; i++) {
        const struct recorded_setting *setting = &model->header.settings[i];
        const struct buffer *file =
            &settings.values[description_find(&session->description, setting->name)].file;
        if (setting->embedded)
            buffer_add(&model->files[i], file->data, file->size);
    }
    settings_free(&settings);
    return good;
}

bool model_of_game(struct model *model, const char *game, struct launch launch, uint64_t seed,
                   const struct texts *assignments, struct error *error)
{
    char *module = find_module(game, error);
    launch.module = module;
    struct session *session = module ? session_open(&launch, error) : NULL;
    bool good = session && start(model, session, seed, assignments, error);
    session_close(session);
    free(module);
    return good;
}

void model_close(struct model *model)
{
    for (size_t i = 0; i < model->header.setting_count; i++)
        buffer_free(&model->files[i]);
    free(model->files);
    header_free(&model->header);
    schema_free(&model->piloted);
    trace_close(model->trace);
    *model = (struct model){0};
}

static bool has_news(const struct schema *schema, const struct frame *frame)
{
    for (uint32_t i = 0; i < schema->count; i++) {
        if (frame->channels[i].fresh && schema->channels[i].kind != CHANNEL_OVERRIDE)
            return true;
    }
    return false;
}

bool model_ends_in(const struct model *model, uint64_t frame)
{
    const struct trace *trace = model->trace;
    if (!trace || !trace->whole || frame > trace->last_frame)
        return false;
    if (trace->header.lean)
        return frame >= trace_last_complete_frame(trace);

    struct cursor *cursor = cursor_open(trace);
    bool quiet = true;
    for (uint64_t later = frame + 1; quiet && later <= trace->last_frame; later++) {
        struct frame rows;
        quiet = cursor_frame(cursor, later, &rows, &(struct error){0}) &&
                !has_news(&trace->header.schema, &rows);
    }
    cursor_close(cursor);
    return quiet;
}
