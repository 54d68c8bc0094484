/* A libretro core's library, and the functions that it exports. */
#ifndef LIBRETRO_CORE_H
#define LIBRETRO_CORE_H

#include <libretro.h>

#include "bytes/envelope.h"

#define CORE_FUNCTIONS(X)         \
    X(api_version)                \
    X(set_environment)            \
    X(set_video_refresh)          \
    X(set_audio_sample)           \
    X(set_audio_sample_batch)     \
    X(set_input_poll)             \
    X(set_input_state)            \
    X(set_controller_port_device) \
    X(init)                       \
    X(deinit)                     \
    X(get_system_info)            \
    X(get_system_av_info)         \
    X(load_game)                  \
    X(unload_game)                \
    X(reset)                      \
    X(run)                        \
    X(get_memory_data)            \
    X(get_memory_size)            \
    X(serialize_size)             \
    X(serialize)                  \
    X(unserialize)

/* Zeroed is closed. */
struct core {
    void *library;
#define MEMBER(name) __typeof__(retro_##name) *(name);
    CORE_FUNCTIONS(MEMBER)
#undef MEMBER
};

/* The name may come out of a trace, so it is never taken for a path: NAME_libretro.so is looked for
 * in $LIBRETRO_DIRECTORY, or else in the system's folders. Close it whether this succeeds or not.
 */
bool core_open(struct core *core, const char *name, rtk_refusal *refusal);
void core_close(struct core *core);

/* After init(). The ROM is written to that path if the core wants a file. The data may be NULL. */
bool core_load_rom(const struct core *core, const char *path, const void *data, size_t size,
                   rtk_refusal *refusal);

#endif
