/* libretick: runs a game in this process and records it, for a program that owns its main loop.
 *
 *     rtk_error error;
 *     rtk_session_options options = rtk_session_defaults();
 *     options.trace = "played.rtk";
 *     rtk_session *session = rtk_session_open(retick_game(), &options, &error);
 *     while (playing && rtk_session_running(session)) {
 *         rtk_session_input(session, CONTROLS, &pad, 1);
 *         if (!rtk_session_step(session, &error))
 *             puts(error.message);
 *         draw(rtk_session_game(session));
 *     }
 *     rtk_session_close(session, &error);
 *
 * The trace verifies against the same game built as a module. A forked process writes it, and
 * outlives the program: however that dies, the trace has every input, with those of the last frame.
 *
 * A session is for one thread at a time. Every `error` may be NULL. This header only grows.
 */
#ifndef RETICK_EMBED_H
#define RETICK_EMBED_H

#include "game.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rtk_session rtk_session;

typedef struct rtk_error {
    char message[1024];
} rtk_error;

/* Zero is the default of every member but the first. Nothing is used after rtk_session_open(). */
typedef struct rtk_session_options {
    uint32_t size;     /* sizeof(rtk_session_options) */
    const char *trace; /* the file to record to; NULL to play without recording */
    uint64_t seed;
    const char *const *settings; /* "name=value", as for --set, and then NULL */
    rtk_bool replace;            /* a file that is already there */
    rtk_bool lean;               /* store digests in place of outputs */
    uint64_t keyframes;          /* frames between snapshots; 0 for none */
    uint64_t digests;            /* if lean: the most frames that a digest covers; 0 for 256 */
} rtk_session_options;

static inline rtk_session_options rtk_session_defaults(void)
{
    rtk_session_options options = {sizeof options, NULL, 0, NULL, 0, 0, 0, 0};
    return options;
}

/* Creates the game, which makes frame 0. NULL if it cannot. */
RTK_EXPORT rtk_session *rtk_session_open(const rtk_game *game, const rtk_session_options *options,
                                         rtk_error *error);

/* Copies the next frame's rows of an input channel, in the game's own row struct, after any that
 * were given for that frame already. On a held channel they stay until a later frame is given
 * others; a count of 0 empties it. Of a held channel of one row, the last one given counts.
 *
 * False if they are refused, as a value outside its range is. None of them is then taken, and the
 * next rtk_session_step() says why in place of running a frame. */
RTK_EXPORT rtk_bool rtk_session_input(rtk_session *session, uint32_t channel, const void *rows,
                                      uint32_t count);

/* Runs a frame. False if an input was refused, if the game has failed or had ended before, or
 * (once) if the trace cannot be written. While rtk_session_running(), the game can go on. */
RTK_EXPORT rtk_bool rtk_session_step(rtk_session *session, rtk_error *error);

/* False once the game has called finish() or fail(). */
RTK_EXPORT rtk_bool rtk_session_running(const rtk_session *session);

RTK_EXPORT uint64_t rtk_session_frame(const rtk_session *session);

/* What create() returned, or NULL for a game that has run(). Only read it: a change made from
 * outside step() is not in the trace. */
RTK_EXPORT void *rtk_session_game(const rtk_session *session);

/* A channel's rows in this frame, in the game's row struct, valid until the next step. NULL, and a
 * count of 0, if there is no such channel. */
RTK_EXPORT const void *rtk_session_rows(rtk_session *session, uint32_t channel, uint32_t *count);

/* A digest of this frame's inputs and outputs, for peers to exchange. It is the same on every
 * machine and in every release, and does not depend on earlier frames. */
RTK_EXPORT uint64_t rtk_session_digest(const rtk_session *session);

/* The same, of one channel. 0 if it has no rows, or if there is no such channel. */
RTK_EXPORT uint64_t rtk_session_channel_digest(const rtk_session *session, uint32_t channel);

/* Completes the trace and destroys the game. False if the trace is not whole. Takes NULL. */
RTK_EXPORT rtk_bool rtk_session_close(rtk_session *session, rtk_error *error);

#ifdef __cplusplus
}
#endif

#endif
