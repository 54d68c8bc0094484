/* A program as someone wrote it against libretick 1.0. It records played.rtk. */
#include <retick/embed.h>

#include <stdio.h>

int main(void)
{
    rtk_error error;
    rtk_session_options options = rtk_session_defaults();
    options.trace = "played.rtk";
    options.seed = 5;
    options.settings = (const char *const[]){"lift=0.5", NULL};
    options.keyframes = 100;

    rtk_session *session = rtk_session_open(retick_game(), &options, &error);
    const struct {
        float push;
        uint8_t side;
    } wind = {2, 1};
    bool good = session && rtk_session_input(session, 0, &wind, 1);
    while (good && rtk_session_running(session))
        good = rtk_session_step(session, &error);

    uint32_t kites = 0;
    if (good && rtk_session_game(session) && rtk_session_rows(session, 1, &kites))
        printf("%u kites in frame %u\n", kites, (unsigned)rtk_session_frame(session));
    if (!rtk_session_close(session, &error) || !good) {
        puts(error.message);
        return 1;
    }
    return 0;
}
