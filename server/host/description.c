#include "description.h"

#include <string.h>

#include "core/schema.h"
#include "own_loop.h"

void adopt_item(void *item, size_t size, const void *table, size_t stride, size_t place)
{
    memset(item, 0, size);
    memcpy(item, (const char *)table + place * stride, stride < size ? stride : size);
}

/* Copies a text, or NULL, to live as long as the description. */
static const char *description_keep(struct description *description, const char *text)
{
    if (!text)
        return NULL;
    texts_add(&description->texts, "%.*s", MAX_TEXT_LENGTH - 1, text);
    return description->texts.items[description->texts.count - 1];
}

static void keep_texts(struct description *description)
{
    description->name = description_keep(description, description->name);
    description->summary = description_keep(description, description->summary);
    for (uint32_t i = 0; i < description->setting_count; i++) {
        rtk_setting *setting = &description->settings[i];
        setting->name = description_keep(description, setting->name);
        setting->fallback = description_keep(description, setting->fallback);
        setting->help = description_keep(description, setting->help);
        setting->labels = description_keep(description, setting->labels);
    }
}

enum {
    KNOWN_FLAGS = RTK_ONE_SESSION | RTK_VIRTUAL_CLOCK | RTK_REWINDS | RTK_EMBEDS_ANYWAY,
};

static void leave_as_it_is(void *game)
{
    (void)game;
}

static bool check_game(const rtk_game *game, struct error *error)
{
    if (game->run && (game->create || game->step || game->destroy))
        return fail(error, "the game has run(), so it cannot have create(), step() or destroy()");
    if (!game->run && (!game->create || !game->step))
        return fail(error, "the game must have create() and step(), or else run()");
    if ((game->flags & RTK_EMBEDS_ANYWAY) && game->run)
        return fail(error, "the game has run(), so it cannot have RTK_EMBEDS_ANYWAY");
    if (game->flags & ~(uint32_t)KNOWN_FLAGS)
        return fail(error, "the game has flags that this retick does not know; upgrade it");
    if ((game->flags & RTK_REWINDS) && !game->load)
        return fail(error, "the game has RTK_REWINDS, so it must have save() and load()");
    if (!game->save != !game->load)
        return fail(error, "the game must have both save() and load(), or neither");
    if (!game->channel_size || !game->field_size || !game->setting_size)
        return fail(error, "the game's sizes are not set; begin it with RTK_GAME(name)");
    if (game->setting_count > MAX_SETTINGS || (game->setting_count && !game->settings))
        return fail(error, "the game has %u settings, which needs a table of at most %d",
                    game->setting_count, MAX_SETTINGS);
    return true;
}

bool description_adopt(struct description *description, rtk_game *game, const rtk_game *exported,
                       struct error *error)
{
    if (!exported)
        return fail(error, "retick_game() returned NULL");
    if (exported->abi == 0)
        return fail(error, "the game has no ABI number; begin it with RTK_GAME(name)");
    if (exported->abi > RTK_ABI)
        return fail(error, "the game was built for ABI %u, but this retick knows only up to ABI %d",
                    exported->abi, RTK_ABI);

    adopt_item(game, sizeof *game, exported, exported->game_size, 0);
    if (!check_game(game, error))
        return false;

    if (!game->destroy)
        game->destroy = leave_as_it_is;
    if (game->run) {
        game->create = own_loop_create;
        game->step = own_loop_step;
        game->flags |= RTK_ONE_SESSION;
    }

    description->name = game->name;
    description->summary = game->summary;
    description->has_snapshots = game->save != NULL;
    description->has_pilot = game->pilot != NULL;
    description->has_loop = game->run != NULL;
    description->flags = game->flags;
    for (uint32_t i = 0; i < game->setting_count; i++) {
        rtk_setting *setting = APPEND(description->settings, description->setting_count);
        adopt_item(setting, sizeof *setting, game->settings, game->setting_size, i);
    }
    keep_texts(description);
    return description_check(description, error);
}

void description_copy(struct description *copy, const struct description *description)
{
    *copy = *description;
    copy->texts = (struct texts){0};
    copy->settings = allocate(description->setting_count, sizeof *copy->settings);
    for (uint32_t i = 0; i < description->setting_count; i++)
        copy->settings[i] = description->settings[i];
    keep_texts(copy);
}

static bool is_setting_type(uint32_t type)
{
    return type == RTK_BOOL || type == RTK_I32 || type == RTK_F64 || type == RTK_TEXT ||
           type == RTK_FILE;
}

bool description_check(const struct description *description, struct error *error)
{
    if (!description->name || !description->name[0] || strlen(description->name) > MAX_NAME_LENGTH)
        return fail(error, "the game must have a name, of at most %d bytes", MAX_NAME_LENGTH);

    for (uint32_t i = 0; i < description->setting_count; i++) {
        const rtk_setting *setting = &description->settings[i];
        if (!setting->name || !is_identifier(setting->name))
            return fail(
                error,
                "setting %u, \"%.80s\", must be named like a C identifier, in at most %d letters",
                i, setting->name ? setting->name : "", MAX_NAME_LENGTH);
        if (description_find(description, setting->name) != (int)i)
            return fail(error, "setting %s is declared twice", setting->name);
        if (!is_setting_type(setting->type))
            return fail(error, "setting %s has type %u, which is no type for a setting",
                        setting->name, setting->type);
        if ((setting->flags & RTK_PINNED) &&
            (setting->type == RTK_FILE || (setting->flags & RTK_LOCAL)))
            return fail(error, "setting %s is a file or RTK_LOCAL, so it cannot be RTK_PINNED",
                        setting->name);
    }
    return true;
}

int description_find(const struct description *description, const char *setting)
{
    for (uint32_t i = 0; setting && i < description->setting_count; i++) {
        if (strcmp(description->settings[i].name, setting) == 0)
            return (int)i;
    }
    return -1;
}

void description_free(struct description *description)
{
    free(description->settings);
    texts_free(&description->texts);
    *description = (struct description){0};
}
