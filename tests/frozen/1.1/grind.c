/* A program as someone wrote it against libretick 1.1. It records ground.rtk, and prints the
 * digests of its last frame that it would send to a peer. */
#include <retick/embed.h>

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    rtk_error error;
    rtk_session_options options = rtk_session_defaults();
    options.trace = "ground.rtk";
    options.lean = 1;
    options.digests = 4;

    rtk_session *session = rtk_session_open(retick_game(), &options, &error);
    rtk_bool good = session && rtk_session_input(session, 0, &(uint8_t){1}, 1);
    while (good && rtk_session_running(session))
        good = rtk_session_step(session, &error);

    if (good)
        printf("%016" PRIx64 " %016" PRIx64 "\n", rtk_session_digest(session),
               rtk_session_channel_digest(session, 1));
    if (!rtk_session_close(session, &error) || !good) {
        puts(error.message);
        return 1;
    }
    return 0;
}
