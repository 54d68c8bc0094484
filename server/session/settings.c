#include "settings.h"

#include "core/float_text.h"
#include "core/nearest.h"
#include "files/sources.h"
#include "parse_value.h"
#include "trace/digest.h"

void settings_init(struct settings *settings, const struct description *description)
{
    *settings = (struct settings){
        .description = description,
        .values = allocate(description->setting_count, sizeof *settings->values),
        .given = allocate(description->setting_count, sizeof *settings->given),
    };
}

static void clear(struct host_setting *value)
{
    free(value->text);
    buffer_free(&value->file);
    *value = (struct host_setting){0};
}

void settings_free(struct settings *settings)
{
    for (uint32_t i = 0; settings->values && i < settings->description->setting_count; i++)
        clear(&settings->values[i]);
    free(settings->values);
    free(settings->given);
    *settings = (struct settings){0};
}

/* A number or a bool is read and checked just as an input of that type would be. */
static bool read_number(struct host_setting *out, const rtk_setting *setting, const char *text,
                        struct error *error)
{
    struct field field = {
        .name = (char *)setting->name,
        .type = (enum rtk_type)setting->type,
        .min = setting->min,
        .max = setting->max,
    };
    struct value value;
    if (!parse_value(&value, &field, text, NULL, NULL, error) ||
        !value_admit(&field, &value, error))
        return false;

    out->number = (double)value_number(&value);
    if (setting->type == RTK_BOOL)
        out->text = copy_text(out->number != 0 ? "on" : "off");
    else
        out->text = copy_text(float_text(out->number, false).text);
    return true;
}

static bool read_text(struct host_setting *out, const rtk_setting *setting, const char *text,
                      struct error *error)
{
    if (strlen(text) >= MAX_TEXT_LENGTH)
        return fail(error, "%s is longer than the limit of %d bytes", setting->name,
                    MAX_TEXT_LENGTH - 1);

    struct texts labels = {0};
    labels_split(&labels, setting->labels);
    struct nearest nearest = {.typed = text};
    bool legal = labels.count == 0;
    for (size_t i = 0; i < labels.count && !legal; i++) {
        nearest_offer(&nearest, labels.items[i]);
        legal = strcmp(labels.items[i], text) == 0;
        out->number = (double)i;
    }

    if (legal) {
        out->text = copy_text(text);
    } else {
        error_set(error, VERDICT_ERROR, "%s is \"%.100s\", but must be one of %.500s",
                  setting->name, text, setting->labels);
        nearest_append(&nearest, error);
    }
    texts_free(&labels);
    return legal;
}

static bool read_file(struct host_setting *out, const rtk_setting *setting, const char *path,
                      struct error *error)
{
    const char *slash = strrchr(path, '/');
    out->text = copy_text(slash ? slash + 1 : path);
    out->has_file = path[0] != '\0';
    source_remember(path);
    return !out->has_file || buffer_read_file(&out->file, path, MAX_FILE_BYTES, error) ||
           fail_in(error, "%s", setting->name);
}

static bool read_setting(struct host_setting *out, const rtk_setting *setting, const char *text,
                         struct error *error)
{
    clear(out);
    if (setting->type == RTK_FILE)
        return read_file(out, setting, text, error);
    if (setting->type == RTK_TEXT)
        return read_text(out, setting, text, error);
    return read_number(out, setting, text, error);
}

bool settings_give(struct settings *settings, const char *name, const char *text,
                   struct error *error)
{
    const struct description *description = settings->description;
    int place = description_find(description, name);
    if (place >= 0) {
        settings->given[place] =
            read_setting(&settings->values[place], &description->settings[place], text, error);
        return settings->given[place];
    }

    struct nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < description->setting_count; i++)
        nearest_offer(&nearest, description->settings[i].name);
    error_set(error, VERDICT_ERROR, "%s has no setting %.100s", description->name, name);
    return nearest_suggest(&nearest, error);
}

bool settings_assign(struct settings *settings, const char *assignment, struct error *error)
{
    size_t length = strcspn(assignment, "=");
    if (!assignment[length])
        return fail(error, "\"%.100s\" must be NAME=VALUE", assignment);

    char *name = copy_span(assignment, length);
    bool given = settings_give(settings, name, assignment + length + 1, error);
    free(name);
    return given;
}

bool settings_can_assign(const struct description *description, const char *assignment)
{
    char *name = copy_span(assignment, strcspn(assignment, "="));
    bool found = description_find(description, name) >= 0;
    free(name);
    return found;
}

void settings_give_content(struct settings *settings, int setting, const char *name,
                           struct buffer *content)
{
    clear(&settings->values[setting]);
    settings->values[setting] =
        (struct host_setting){.text = copy_text(name), .has_file = true, .file = *content};
    settings->given[setting] = true;
    *content = (struct buffer){0};
}

bool settings_give_lowest(struct settings *settings, int setting, struct error *error)
{
    const rtk_setting *declared = &settings->description->settings[setting];
    const char *labels = declared->labels ? declared->labels : "";
    char *lowest = declared->type == RTK_TEXT ? copy_span(labels, strcspn(labels, "|"))
                                              : copy_text(float_text(declared->min, false).text);
    bool given = settings_give(settings, declared->name, lowest, error);
    free(lowest);
    return given;
}

bool settings_complete(struct settings *settings, struct error *error)
{
    for (uint32_t i = 0; i < settings->description->setting_count; i++) {
        const rtk_setting *setting = &settings->description->settings[i];
        if (settings->given[i])
            continue;

        clear(&settings->values[i]);
        if (!setting->fallback || !setting->fallback[0])
            settings->values[i].text = copy_text("");
        else if (!read_setting(&settings->values[i], setting, setting->fallback, error))
            return fail_in(error, "a default of the game's is bad");
    }
    return true;
}

void settings_record(const struct settings *settings, struct header *header)
{
    for (uint32_t i = 0; i < settings->description->setting_count; i++) {
        const rtk_setting *setting = &settings->description->settings[i];
        const struct host_setting *value = &settings->values[i];
        if (setting->flags & RTK_LOCAL)
            continue;

        *APPEND(header->settings, header->setting_count) = (struct recorded_setting){
            .name = copy_text(setting->name),
            .text = copy_text(value->text),
            .given = settings->given[i],
            .is_file = value->has_file,
            .embedded =
                value->has_file && settings->given[i] && value->file.size <= MAX_EMBEDDED_BYTES,
            .size = value->file.size,
            .digest = value->has_file ? digest_bytes(0, value->file.data, value->file.size) : 0,
        };
    }
}
