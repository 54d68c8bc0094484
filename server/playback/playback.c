#include "playback.h"

#include "trace/digest.h"

static bool has_digest(const struct buffer *file, const struct recorded_setting *recorded)
{
    return file->size == recorded->size &&
           digest_bytes(0, file->data, file->size) == recorded->digest;
}

static bool restore_file(struct playback *playback, const struct recorded_setting *recorded,
                         int place, struct error *error)
{
    struct settings *settings = &playback->settings;
    const char *name = settings->description->settings[place].name;
    if (settings->given[place])
        return recorded->embedded || has_digest(&settings->values[place].file, recorded) ||
               fail(error, "the file given for %s is not the %s that it was recorded with", name,
                    recorded->text);
    if (!recorded->embedded)
        return fail(error, "%s was too large to embed; give it with --set %s=PATH", recorded->text,
                    name);

    struct buffer content = {0};
    bool read = trace_read_file(playback->trace, recorded, &content, error);
    if (read)
        settings_give_content(settings, place, recorded->text, &content);
    buffer_free(&content);
    return read;
}

static int find_setting(const struct playback *playback, const char *recorded_name)
{
    const struct description *description = &playback->session->description;
    int place = description_find(description, recorded_name);
    return place >= 0
               ? place
               : description_find(description, rules_renamed(playback->rules, recorded_name));
}

/* A value may be a label that has been renamed. */
static bool restore_text(struct playback *playback, const struct recorded_setting *recorded,
                         const char *name, struct error *error)
{
    char *label = format_text("%s.%s", recorded->name, recorded->text);
    const char *renamed = rules_renamed(playback->rules, label);
    free(label);
    return settings_give(&playback->settings, name, recorded->text, error) ||
           (renamed && settings_give(&playback->settings, name, renamed, error));
}

static bool restore_setting(struct playback *playback, const struct recorded_setting *recorded,
                            struct error *error)
{
    int place = find_setting(playback, recorded->name);
    const rtk_setting *setting =
        place >= 0 ? &playback->session->description.settings[place] : NULL;
    bool ignored = rules_ignore_setting(playback->rules, recorded->name);

    /* A trace must never make us read a path: a file comes out of it, or from the user. */
    if (setting && setting->type == RTK_FILE && recorded->is_file)
        return restore_file(playback, recorded, place, error);
    if (setting && (playback->settings.given[place] || (setting->flags & RTK_LOCAL)))
        return true;

    bool same_kind =
        setting && !recorded->is_file && (setting->type != RTK_FILE || !recorded->text[0]);
    if (!same_kind)
        error_set(error, VERDICT_ERROR, "%s is gone", recorded->name);
    if ((same_kind && restore_text(playback, recorded, setting->name, error)) || ignored)
        return true;
    return fail_as(error, VERDICT_INCOMPATIBLE,
                   "the game no longer takes a recorded setting: %s (ignore it, or rename it in "
                   "retick.json)",
                   error->message);
}

static bool is_pinned(const struct playback *playback, int place)
{
    return place >= 0 && (playback->session->description.settings[place].flags & RTK_PINNED);
}

static bool restore_settings(struct playback *playback, const struct texts *assignments,
                             struct error *error)
{
    const struct description *description = &playback->session->description;
    settings_init(&playback->settings, description);
    for (size_t i = 0; assignments && i < assignments->count; i++) {
        if (settings_can_assign(description, assignments->items[i]) &&
            !settings_assign(&playback->settings, assignments->items[i], error))
            return false;
    }

    const struct header *header = &playback->trace->header;
    for (size_t i = 0; i < header->setting_count; i++) {
        const struct recorded_setting *recorded = &header->settings[i];
        if ((recorded->given || is_pinned(playback, find_setting(playback, recorded->name))) &&
            !restore_setting(playback, recorded, error))
            return false;
    }

    /* What is pinned and still has no value is newer than the trace. */
    for (int place = 0; place < (int)description->setting_count; place++) {
        if (is_pinned(playback, place) && !playback->settings.given[place] &&
            !settings_give_lowest(&playback->settings, place, error))
            return false;
    }
    return true;
}

static void note_changed_settings(struct playback *playback)
{
    const struct header *header = &playback->session->header;
    for (size_t i = 0; i < header->setting_count; i++) {
        const struct recorded_setting *now = &header->settings[i];
        const struct recorded_setting *before = header_setting(&playback->trace->header, now->name);
        if (!before || recorded_settings_equal(before, now))
            continue;

        playback->is_what_if |= now->given;
        if (now->is_file && before->is_file)
            texts_add(&playback->notes, "%s is another file than was recorded", now->name);
        else if (now->given)
            texts_add(&playback->notes, "%s is set to \"%s\"; it was recorded with \"%s\"",
                      now->name, now->text, before->text);
        else if (!before->given)
            texts_add(&playback->notes, "the default of %s moved from \"%s\" to \"%s\"", now->name,
                      before->text, now->text);
    }
}

bool playback_load(struct playback *playback, const struct trace *trace,
                   const struct playback_options *options, struct error *error)
{
    const struct header *header = &trace->header;
    *playback = (struct playback){.trace = trace, .rules = options->rules, .options = *options};
    struct session *session = playback->session = session_open(&options->launch, error);
    if (!session)
        return false;
    if (strcmp(session->description.name, header->game) != 0)
        return fail(error, "it is a trace of %s, but %s is the game %s", header->game,
                    options->launch.module, session->description.name);
    return restore_settings(playback, options->assignments, error);
}

static bool create_session(struct playback *playback, struct error *error)
{
    const struct playback_options *options = &playback->options;
    const struct trace *trace = playback->trace;
    const struct header *header = &trace->header;
    struct session *session = playback->session;
    recorded_inputs_close(playback->inputs);
    playback->inputs = NULL;
    texts_free(&playback->notes);

    bool pilot = options->add_pilot ||
                 (header->schema.pilot && session->description.has_pilot && !options->drop_pilot);
    session->likely_schema = &header->schema;
    bool created = session_create(session, header->seed, &playback->settings, pilot, error);
    session->likely_schema = NULL;
    if (!created)
        return false;

    /* save() is called where it was, in case that is where the game went wrong. */
    session->header.keyframe_interval = options->no_keyframes ? 0 : header->keyframe_interval;
    note_changed_settings(playback);
    playback->inputs = recorded_inputs_open(trace, &session->header.schema, playback->rules, error);
    if (!playback->inputs)
        return false;

    if (options->inputs)
        recorded_inputs_replace(playback->inputs, options->inputs, options->inputs_context);
    playback->feed =
        (struct feed){recorded_inputs_feed, playback->inputs, pilot && options->pilot_drives,
                      options->inputs ? options->inputs_last_frame : trace->last_frame};
    return true;
}

static bool play_earlier_session(struct playback *playback, struct error *error)
{
    if (!create_session(playback, error))
        return false;

    struct source source = playback_source(
        playback, (struct source_options){.frame_count = playback->options.earlier_frame_count});
    if (!source_run(&source, error))
        return false;
    if (!session_is_alive(playback->session))
        return fail(error, "in an earlier session, %s", playback->session->fault.message);
    session_reset(playback->session);
    return true;
}

bool playback_create(struct playback *playback, struct error *error)
{
    playback->earlier_failed =
        playback->options.earlier_frame_count > 0 && !play_earlier_session(playback, error);
    return !playback->earlier_failed && create_session(playback, error);
}

bool playback_open(struct playback *playback, const struct trace *trace,
                   const struct playback_options *options, struct error *error)
{
    return playback_load(playback, trace, options, error) && playback_create(playback, error);
}

bool playback_adopt(struct playback *playback, const struct trace *trace,
                    const struct playback_options *options, struct session *clone,
                    struct error *error)
{
    *playback = (struct playback){
        .trace = trace, .rules = options->rules, .session = clone, .options = *options};
    playback->inputs = recorded_inputs_open(trace, &clone->header.schema, playback->rules, error);
    playback->feed =
        (struct feed){recorded_inputs_feed, playback->inputs, false, trace->last_frame};
    return playback->inputs != NULL;
}

void playback_close(struct playback *playback)
{
    recorded_inputs_close(playback->inputs);
    settings_free(&playback->settings);
    session_close(playback->session);
    texts_free(&playback->notes);
    *playback = (struct playback){0};
}

bool playback_is_same_setup(const struct playback *playback)
{
    const struct header *before = &playback->trace->header;
    const struct header *now = &playback->session->header;
    bool same =
        before->setting_count == now->setting_count && schema_equal(&before->schema, &now->schema);
    for (size_t i = 0; same && i < now->setting_count; i++)
        same = recorded_settings_equal(&before->settings[i], &now->settings[i]);
    return same;
}

bool playback_is_same_build(const struct playback *playback)
{
    return playback->trace->header.build == playback->session->header.build &&
           playback_is_same_setup(playback);
}

struct source playback_source(struct playback *playback, struct source_options options)
{
    return source_of_game(playback->session, playback->feed, options);
}

void playback_verify(struct playback *playback, struct source_options range,
                     struct lockstep_options options, struct outcome *outcome)
{
    outcome->build = playback->session->header.build;
    for (size_t i = 0; i < playback->notes.count; i++)
        texts_add(&outcome->notes, "%s", playback->notes.items[i]);

    struct source recorded =
        source_of_trace(playback->trace, (struct source_options){.first_frame = range.first_frame,
                                                                 .frame_count = range.frame_count});
    struct source actual = playback_source(playback, range);
    options.rules = playback->rules;
    options.compare_inputs = playback->feed.pilot_drives;
    lockstep_compare(&recorded, &actual, options, outcome);
    source_close(&recorded);
}
