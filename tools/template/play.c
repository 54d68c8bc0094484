/* A front end that owns the main loop, and records what is played: ./play TRACE
 *
 * Each key on standard input plays a tenth of a second: a is left, d is right, and any other waits.
 * Yours would poll a controller, and draw in a window. */
#include <retick/embed.h>

#include <stdio.h>
#include <stdlib.h>

#include "pong.h"

#define FRAMES_A_KEY (FRAME_RATE / 10)

static void draw(rtk_session *session)
{
    const paddle_row *paddle = rtk_session_rows(session, PADDLE, NULL);
    const ball_row *ball = rtk_session_rows(session, BALL, NULL);
    printf("paddle %5.2f   ball %5.2f, %5.2f   score %u\n", paddle->position[0], ball->position[0],
           ball->position[1], (unsigned)paddle->score);
}

static bool play(rtk_session *session, rtk_error *error)
{
    for (int key; rtk_session_running(session) && (key = getchar()) != EOF; draw(session)) {
        controls_row controls = {.move = (float)((key == 'd') - (key == 'a'))};
        rtk_session_input(session, CONTROLS, &controls, 1);
        for (int frame = 0; frame < FRAMES_A_KEY; frame++) {
            if (!rtk_session_step(session, error))
                return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    rtk_session_options options = rtk_session_defaults();
    options.trace = argc > 1 ? argv[1] : NULL;

    rtk_error error;
    rtk_session *session = rtk_session_open(retick_game(), &options, &error);
    bool played = session && play(session, &error);
    if (!rtk_session_close(session, played ? &error : NULL) || !played) {
        fprintf(stderr, "play: %s\n", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
