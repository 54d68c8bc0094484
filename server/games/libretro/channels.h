/* The channels, which depend on the core and the settings. */
#ifndef LIBRETRO_CHANNELS_H
#define LIBRETRO_CHANNELS_H

#include "frontend.h"

/* The pads come first, so that a pad's channel is its port. */
void channels_declare(rtk_host *host, double frames_per_second, uint32_t players,
                      const struct ram *ram);

void channels_publish(rtk_host *host, uint32_t players, const struct frontend *frontend);

#endif
