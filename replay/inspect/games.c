#include "games.h"

#include "core/float_text.h"
#include "core/types.h"
#include "session/installation.h"
#include "text/escape.h"
#include "text/schema_writer.h"

bool game_facts_learn(struct game_facts *facts, const char *game, struct launch launch,
                      const struct texts *assignments, struct error *error)
{
    *facts = (struct game_facts){.module = find_module(game, error)};
    launch.module = facts->module;
    facts->session = facts->module ? session_open(&launch, error) : NULL;
    if (!facts->session || !assignments)
        return facts->session != NULL;

    struct settings settings;
    settings_init(&settings, &facts->session->description);
    bool good = true;
    for (size_t i = 0; good && i < assignments->count; i++)
        good = settings_assign(&settings, assignments->items[i], error);

    /* A game may well refuse to start without a file. Its settings are then what the user needs. */
    if (good && !session_create(facts->session, 0, &settings, false, error)) {
        facts->no_channels = copy_text(error->message);
        good = error->verdict == VERDICT_FAILED;
    }
    settings_free(&settings);
    return good;
}

void game_facts_free(struct game_facts *facts)
{
    session_close(facts->session);
    free(facts->module);
    free(facts->no_channels);
}

static void print_range(struct buffer *out, double min, double max)
{
    if (min != 0 || max != 0)
        buffer_print(out, ", %s to %s", float_text(min, false).text, float_text(max, false).text);
}

static void report_setting(struct buffer *out, const rtk_setting *setting)
{
    print_plain(out, "  %s: %s", setting->name,
                setting->labels ? setting->labels : type_name(setting->type));
    print_range(out, setting->min, setting->max);
    if (setting->fallback && setting->fallback[0])
        print_plain(out, ", by default %s", setting->fallback);
    if (setting->flags & RTK_LOCAL)
        buffer_add_text(out, ", never recorded");
    if (setting->help) {
        buffer_add_char(out, '\n');
        print_plain(out, "      %s", setting->help);
    }
    buffer_add_char(out, '\n');
}

static void report_field(struct buffer *out, const struct field *field)
{
    char *labels = field_labels_text(field);
    print_plain(out, "      %s: %s", field->name, labels ? labels : type_name(field->type));
    free(labels);

    if (field->count > 1)
        buffer_print(out, "[%u]", field->count);
    if (field->unit)
        print_plain(out, " in %s", field->unit);
    if (field->scale != 0)
        buffer_print(out, ", in steps of %s", float_text(field->scale, false).text);
    print_range(out, field_in_unit(field, field->min), field_in_unit(field, field->max));
    if (field->role)
        buffer_print(out, " (%s)", role_name(field->role));
    buffer_add_char(out, '\n');
}

static void report_channel(struct buffer *out, const struct channel *channel)
{
    buffer_print(out, "  %s: %s%s, up to %u row%s", channel->name, channel->held ? "held " : "",
                 channel->kind == CHANNEL_INPUT ? "input" : "output", channel->max_rows,
                 channel->max_rows == 1 ? "" : "s");
    if (channel->forecasts)
        buffer_print(out, ", forecasts %s", channel->forecasts);
    buffer_add_char(out, '\n');
    for (uint32_t i = 0; i < channel->field_count; i++)
        report_field(out, &channel->fields[i]);
}

void game_facts_report(struct buffer *out, const struct game_facts *facts)
{
    const struct description *description = &facts->session->description;
    const struct schema *schema = &facts->session->header.schema;
    print_plain(out, "%s: %s", description->name, description->summary ? description->summary : "");
    buffer_print(out, "\nIt has %s pilot, and %s snapshots.\n", description->has_pilot ? "a" : "no",
                 description->has_snapshots ? "takes" : "takes no");

    buffer_add_text(out, description->setting_count ? "\nSettings:\n" : "\nIt has no settings.\n");
    for (uint32_t i = 0; i < description->setting_count; i++)
        report_setting(out, &description->settings[i]);

    buffer_add_char(out, '\n');
    if (facts->no_channels)
        print_plain(out, "Its channels are not known, as it did not start: %s", facts->no_channels);
    else
        buffer_print(out, "Channels, at %s frames a second:",
                     float_text(schema->frames_per_second, false).text);
    buffer_add_char(out, '\n');
    for (uint32_t i = 0; i < schema->count; i++)
        report_channel(out, &schema->channels[i]);
}

static void write_setting(struct json_writer *json, const rtk_setting *setting)
{
    write_object(json, NULL);
    write_text(json, "name", setting->name);
    write_text(json, "type", type_name(setting->type));
    write_text(json, "default", setting->fallback);
    write_text(json, "help", setting->help);
    write_bool(json, "local", setting->flags & RTK_LOCAL);

    struct texts labels = {0};
    labels_split(&labels, setting->labels);
    if (labels.count > 0)
        write_texts(json, "labels", &labels);
    texts_free(&labels);

    if (setting->min != 0 || setting->max != 0) {
        write_double(json, "min", setting->min);
        write_double(json, "max", setting->max);
    }
    write_end(json);
}

void game_facts_write(struct json_writer *json, const struct game_facts *facts)
{
    const struct description *description = &facts->session->description;
    const struct schema *schema = &facts->session->header.schema;
    write_text(json, "name", description->name);
    write_text(json, "summary", description->summary);
    write_text(json, "module", facts->module);
    write_bool(json, "pilot", description->has_pilot);
    write_bool(json, "snapshots", description->has_snapshots);

    write_array(json, "settings");
    for (uint32_t i = 0; i < description->setting_count; i++)
        write_setting(json, &description->settings[i]);
    write_end(json);

    if (facts->no_channels)
        write_text(json, "message", facts->no_channels);
    if (schema->count == 0)
        return;

    write_double(json, "frames_per_second", schema->frames_per_second);
    write_object(json, "channels");
    for (uint32_t i = 0; i < schema->count; i++) {
        write_object(json, schema->channels[i].name);
        write_channel(json, &schema->channels[i]);
        write_end(json);
    }
    write_end(json);
}
