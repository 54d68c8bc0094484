/* For the targets that give a file to a game. */
#ifndef FUZZ_PLAY_H
#define FUZZ_PLAY_H

#include <retick/game.h>

/* Lets the pilot play a few frames, if the game takes the file. */
void play_file(const rtk_game *game, const char *setting, const void *data, size_t size);

/* The same for a file in the kit's envelope, whose size and checksum are first made right. */
void play_resealed(const rtk_game *game, const char *setting, const void *data, size_t size);

#endif
