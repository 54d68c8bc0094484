/* Poses the skater from the physical publication, which is all that it reads. It changes nothing
 * physical, and allocates nothing after it has been opened. */
#ifndef SKATE_ANIMATION_ANIMATOR_H
#define SKATE_ANIMATION_ANIMATOR_H

#include "animation/arena.h"
#include "animation/player.h"
#include "bytes/envelope.h"
#include "publication.h"

enum skate_animation_flag {
    SKATE_LOCAL_PLAYER = 1 << 0,
    SKATE_ON_BOARD = 1 << 1,
    SKATE_STANCE_SAVED = 1 << 2, /* a teleport has brought a stance, and nothing has used it yet */
    SKATE_BUMPED = 1 << 3,       /* in this frame */
    SKATE_LIMP = 1 << 4,         /* has been a ragdoll since the last reset */

    SKATE_TRANSIENT_FLAGS = SKATE_BUMPED | SKATE_LIMP,
};

typedef struct skate_bump {
    rtk_vec3 acceleration;
    bool mirrored;
    float x, y;
} skate_bump;

typedef struct skate_animator {
    rtk_arena arena;
    rtk_player player;
    uint32_t flags;
    uint32_t saved_stance;
    skate_bump bump;                   /* if SKATE_BUMPED */
    const skate_publication *physical; /* during a step */
} skate_animator;

/* Plain data, without padding. */
typedef struct skate_animator_snapshot {
    rtk_playback playback;
    uint32_t flags;
    uint32_t saved_stance;
} skate_animator_snapshot;

/* Loads an animation file, or with NULL the built-in set. The file is not needed afterwards.
 * Close the animator whether or not it opened, and do not move it in between. */
bool skate_animator_open(skate_animator *animator, const void *file, size_t size,
                         rtk_refusal *refusal);
void skate_animator_close(skate_animator *animator);

/* Once for each publication, that of frame 0 too. The pose is then in `player`. */
void skate_animator_step(skate_animator *animator, const skate_publication *physical);

skate_animator_snapshot skate_animator_save(const skate_animator *animator);

/* False, with nothing changed, if the snapshot is not of this set. */
bool skate_animator_load(skate_animator *animator, const skate_animator_snapshot *snapshot);

#endif
