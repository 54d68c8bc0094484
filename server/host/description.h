/* What a game says about itself before it is created, checked and brought to this header's layout
 * from whichever layout it was built with. */
#ifndef HOST_DESCRIPTION_H
#define HOST_DESCRIPTION_H

#include <retick/game.h>

#include "core/memory.h"

/* It owns its texts. Zeroed is empty. */
struct description {
    const char *name;
    const char *summary;
    rtk_setting *settings;
    uint32_t setting_count;
    bool has_snapshots;
    bool has_pilot;
    bool has_loop;  /* it gives run() */
    uint32_t flags; /* of enum rtk_game_flags, with those that are implied */
    struct texts texts;
};

/* Fills in both. A game that has run() is given a create() and a step() that drive it.
 * Free the description whether this succeeds or not. */
bool description_adopt(struct description *description, rtk_game *game, const rtk_game *exported,
                       struct error *error);

void description_copy(struct description *copy, const struct description *description);

bool description_check(const struct description *description, struct error *error);

/* The setting's place, or -1. */
int description_find(const struct description *description, const char *setting);

void description_free(struct description *description);

/* Copies one item of a game's table, whose items have `stride` bytes. Members that an older game
 * does not have are zero, and those of a newer one are left out. */
void adopt_item(void *item, size_t size, const void *table, size_t stride, size_t place);

#endif
