/* The channels, which depend on the core and the settings. */
#ifndef LIBRETRO_CHANNELS_H
#define LIBRETRO_CHANNELS_H

#include "frontend.h"

void channels_declare(rtk_host *host, double frames_per_second, const struct frontend *frontend);

/* Puts this frame's inputs into the frontend. True if the reset button is pressed. */
bool channels_take_inputs(rtk_host *host, struct frontend *frontend);

void channels_publish(rtk_host *host, const struct frontend *frontend);

#endif
