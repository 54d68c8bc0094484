#include "animation/animator.h"

#include "animation/built_in.h"
#include "animation/file.h"
#include "animation/link.h"
#include "animation/vocabulary.h"

static const rtk_animation_source *find_source(const void *file, size_t size, rtk_arena *arena,
                                               rtk_refusal *refusal)
{
    if (file)
        return rtk_animation_read(file, size, arena, refusal);

    const rtk_animation_source *source = skate_built_in_animation(arena);
    if (!source)
        rtk_refuse(refusal, "out of memory");
    return source;
}

bool skate_animator_open(skate_animator *animator, const void *file, size_t size,
                         rtk_refusal *refusal)
{
    *animator = (skate_animator){.flags = SKATE_LOCAL_PLAYER};
    const rtk_animation_source *source = find_source(file, size, &animator->arena, refusal);
    if (!source)
        return false;

    const rtk_animation *animation =
        rtk_animation_link(source, &skate_vocabulary, &animator->arena, refusal);
    if (!animation)
        return false;

    rtk_player_start(&animator->player, animation, SKATE_FRAME_TIME, animator);
    return true;
}

void skate_animator_close(skate_animator *animator)
{
    rtk_arena_free(&animator->arena);
}

static void set_on_board(skate_animator *animator, bool on_board)
{
    animator->flags &= ~(uint32_t)SKATE_ON_BOARD;
    if (on_board)
        animator->flags |= SKATE_ON_BOARD;
}

/* A teleport's stance is only put by here. It is for the graph to take it up. */
static void take_note(skate_animator *animator, const skate_publication *physical)
{
    animator->flags &= ~(uint32_t)SKATE_BUMPED;

    if (physical->teleport == SKATE_TELEPORT_REPLY) {
        animator->flags |= SKATE_STANCE_SAVED;
        animator->saved_stance = physical->reply.stance;
        set_on_board(animator, !physical->reply.on_foot);
    } else if (physical->state != SKATE_TELEPORT) {
        animator->player.now.mirrored = physical->mirrored;
        set_on_board(animator, physical->state != SKATE_ON_FOOT && physical->state != SKATE_BAIL);
    }
}

void skate_animator_step(skate_animator *animator, const skate_publication *physical)
{
    animator->physical = physical;
    take_note(animator, physical);
    skate_read_inputs(animator);
    rtk_player_step(&animator->player);
    animator->physical = NULL;
}

skate_animator_snapshot skate_animator_save(const skate_animator *animator)
{
    return (skate_animator_snapshot){animator->player.now, animator->flags, animator->saved_stance};
}

bool skate_animator_load(skate_animator *animator, const skate_animator_snapshot *snapshot)
{
    if (!rtk_playback_is_sound(&snapshot->playback, animator->player.animation))
        return false;

    animator->player.now = snapshot->playback;
    animator->flags = snapshot->flags;
    animator->saved_stance = snapshot->saved_stance;
    return true;
}
