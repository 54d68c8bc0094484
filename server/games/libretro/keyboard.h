/* The keyboard: a row with a flag for each key, which a core may poll or be told of. */
#ifndef LIBRETRO_KEYBOARD_H
#define LIBRETRO_KEYBOARD_H

#include <libretro.h>
#include <retick/game.h>

typedef struct keyboard_row {
    bool keys[RETROK_LAST];
} keyboard_row;

rtk_channel keyboard_channel(void);

/* Tells the core of each key that has gone down or up. */
void keyboard_tell(retro_keyboard_event_t tell, const keyboard_row *before,
                   const keyboard_row *now);

#endif
