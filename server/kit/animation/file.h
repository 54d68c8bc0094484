/* The animation file (.rtanim): an rtk_animation_source, in the kit's envelope. */
#ifndef KIT_ANIMATION_FILE_H
#define KIT_ANIMATION_FILE_H

#include "animation/arena.h"
#include "animation/source.h"
#include "bytes/envelope.h"

enum {
    RTK_MAX_ANIMATION_FILE_SIZE = 256 << 20,
    RTK_MAX_JOINT_POSES = 5000000, /* keyframes times joints, of all clips: these always fit */
};

extern const rtk_file_kind rtk_animation_file;

/* To an empty writer. The same source always gives the same bytes. */
void rtk_animation_write(const rtk_animation_source *source, rtk_byte_writer *writer);

/* The result lives in the arena, and has yet to be linked. NULL if refused. */
const rtk_animation_source *rtk_animation_read(const void *data, size_t size, rtk_arena *arena,
                                               rtk_refusal *refusal);

#endif
