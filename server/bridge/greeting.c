#include "greeting.h"

#include "core/types.h"
#include "pack/unpack.h"
#include "rpc/values.h"
#include "shapes.h"

static const char *kept_text(struct greeting *greeting, const msgpack_object *map, const char *key)
{
    return declaration_keep(&greeting->keeper, member_text(map, key));
}

/* As a user would type it. */
static char *default_of(const msgpack_object *setting)
{
    const msgpack_object *given = member(setting, "default");
    struct value value;
    if (!given || !object_value(given, &value) || value.kind == VALUE_NONE)
        return NULL;

    struct buffer text = {0};
    value_print(&text, &value);
    return buffer_text(&text);
}

static rtk_setting read_setting(struct greeting *greeting, const msgpack_object *map)
{
    const char *type = kept_text(greeting, map, "type");
    rtk_setting setting = {.type = type ? type_named(type) : 0};
    setting.name = kept_text(greeting, map, "name");
    setting.fallback = declaration_keep(&greeting->keeper, default_of(map));
    setting.help = kept_text(greeting, map, "help");
    setting.labels = kept_text(greeting, map, "labels");
    member_real(map, "min", &setting.min);
    member_real(map, "max", &setting.max);
    setting.flags |= member_is_true(map, "local") ? RTK_LOCAL : 0;
    setting.flags |= member_is_true(map, "pinned") ? RTK_PINNED : 0;
    return setting;
}

bool greeting_read(struct greeting *greeting, const msgpack_object *message, struct error *error)
{
    uint64_t protocol = 0;
    member_natural(message, "protocol", &protocol);
    if (protocol != BRIDGE_PROTOCOL)
        return fail(error,
                    "its greeting must be a map with \"protocol\": %d, which retick %s speaks",
                    BRIDGE_PROTOCOL, RTK_VERSION);
    if (!shape_check(&hello_shape, message, error))
        return false;

    rtk_game *game = &greeting->game;
    *game = (rtk_game){RTK_GAME(kept_text(greeting, message, "name"))};
    game->summary = kept_text(greeting, message, "summary");
    game->flags |= member_is_true(message, "rewinds") ? RTK_REWINDS : 0;
    game->flags |= member_is_true(message, "one_session") ? RTK_ONE_SESSION : 0;
    greeting->has_snapshots = member_is_true(message, "snapshots");
    greeting->has_pilot = member_is_true(message, "pilot");

    const msgpack_object *list = member_of_type(message, "settings", MSGPACK_OBJECT_ARRAY);
    rtk_setting *settings = NULL;
    for (uint32_t i = 0; list && i < list->via.array.size; i++)
        *APPEND(settings, game->setting_count) = read_setting(greeting, &list->via.array.ptr[i]);
    game->settings = settings;
    return true;
}

void greeting_free(struct greeting *greeting)
{
    free((void *)greeting->game.settings);
    declaration_free(&greeting->keeper);
}
