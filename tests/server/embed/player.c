/* A program with a main loop of its own, which plays the module that it is given:
 *
 *     player MODULE TRACE FRAMES MISCHIEF [NAME=VALUE]...
 *
 * Frame N is steered by N / 1024. MISCHIEF names something that such a program might do. */
#include <retick/embed.h>

#include <dlfcn.h>
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As tests/support/toy.c has them. */
enum {
    CONTROLS,
    COMMAND,
    PAD,
    BALL,
    BOUNCE,
};

struct controls {
    float steer;
    uint8_t gear;
    bool boost;
};

struct command {
    uint8_t action;
    int32_t amount;
    char note[8];
    rtk_bytes packet;
};

enum {
    MISCHIEF_FRAME = 100,
    HANDLER_STATUS = 42,
};

static sigjmp_buf recovery;

static void give_up(int signal)
{
    (void)signal;
    _Exit(HANDLER_STATUS);
}

static void recover(int signal)
{
    siglongjmp(recovery, signal);
}

static bool is(const char *mischief, const char *name)
{
    return strcmp(mischief, name) == 0;
}

static void make_mischief(rtk_session *session, const char *mischief)
{
    if (is(mischief, "crash-outside"))
        abort();
    if (is(mischief, "recover") && !sigsetjmp(recovery, 1))
        raise(SIGSEGV);
    if (is(mischief, "round-upward"))
        fesetround(FE_UPWARD);
    if (is(mischief, "pause"))
        getchar();
    if (is(mischief, "crash-in-child") && fork() == 0)
        abort();
    wait(NULL);

    if (is(mischief, "steer-too-far"))
        rtk_session_input(session, CONTROLS, &(struct controls){.steer = 1.5f}, 1);
    if (is(mischief, "input-to-output"))
        rtk_session_input(session, BALL, NULL, 0);
    if (is(mischief, "no-such-channel"))
        rtk_session_input(session, 99, NULL, 0);
    if (is(mischief, "too-many-rows"))
        rtk_session_input(session, COMMAND, (struct command[5]){{0}}, 5);
}

static void play_frame(rtk_session *session)
{
    uint64_t frame = rtk_session_frame(session) + 1;
    rtk_session_input(session, CONTROLS, &(struct controls){.steer = -1}, 1);
    rtk_session_input(session, CONTROLS, &(struct controls){.steer = (float)(frame % 1024) / 1024},
                      1);
    for (int32_t amount = 1; frame % 70 == 0 && amount <= 2; amount++)
        rtk_session_input(session, COMMAND, &(struct command){1, amount, "hop", {"ab", 2}}, 1);

    rtk_error error;
    if (!rtk_session_step(session, &error))
        printf("step: %s\n", error.message);

    uint32_t count;
    const uint16_t *strength = rtk_session_rows(session, BOUNCE, &count);
    if (count && frame < MISCHIEF_FRAME)
        printf("bounce %u\n", *strength);
}

int main(int argc, char **argv)
{
    if (argc < 5)
        return EXIT_FAILURE;

    const char *mischief = argv[4];
    if (is(mischief, "handle") || is(mischief, "recover"))
        signal(SIGSEGV, is(mischief, "handle") ? give_up : recover);

    const rtk_game *(*entry)(void) =
        (const rtk_game *(*)(void))dlsym(dlopen(argv[1], RTLD_NOW), "retick_game");
    rtk_session_options options = rtk_session_defaults();
    options.trace = argv[2][0] ? argv[2] : NULL;
    options.seed = 7;
    options.settings = (const char *const *)argv + 5;
    options.keyframes = 64;
    options.lean = is(mischief, "lean") || is(mischief, "digests");
    options.digests = is(mischief, "digests");

    rtk_error error;
    rtk_session *session = rtk_session_open(entry(), &options, &error);
    if (session && is(mischief, "open-after-closing")) {
        rtk_session_close(session, NULL);
        session = rtk_session_open(entry(), &options, &error);
    }
    if (!session) {
        printf("open: %s\n", error.message);
        return EXIT_FAILURE;
    }

    if (is(mischief, "open-again")) {
        rtk_session *second = rtk_session_open(entry(), &options, &error);
        if (!second)
            printf("again: %s\n", error.message);
        rtk_session_close(second, NULL);
    }

    for (long turn = 0; turn < strtol(argv[3], NULL, 10) && rtk_session_running(session); turn++) {
        if (turn == MISCHIEF_FRAME)
            make_mischief(session, mischief);
        if (is(mischief, "hands-off"))
            rtk_session_step(session, NULL);
        else
            play_frame(session);
        if (is(mischief, "digests"))
            printf("digests %llu %llu %llu\n", (unsigned long long)rtk_session_digest(session),
                   (unsigned long long)rtk_session_channel_digest(session, COMMAND),
                   (unsigned long long)rtk_session_channel_digest(session, UINT32_MAX));
    }
    printf("played %llu frames\n", (unsigned long long)rtk_session_frame(session));
    if (is(mischief, "round-upward") && fegetround() != FE_UPWARD)
        return EXIT_FAILURE;
    if (rtk_session_close(session, &error))
        return EXIT_SUCCESS;

    printf("close: %s\n", error.message);
    return EXIT_FAILURE;
}
