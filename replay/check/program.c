/* What can be varied for a game that is a program. It runs in a process of its own, which the probe
 * can start in other ways but cannot reach into. */
#include "inquiry.h"

#include "os/program_file.h"

/* A set of two has the same order under half of all seeds. */
#define HASH_SEEDS 6
#define ADDRESS_TRIALS 2

static void try_hash_seeds(struct inquiry *inquiry)
{
#define SEED(digit)                         \
    {                                       \
        HASH_SEED_VARIABLE "=" #digit, NULL \
    }
    static const char *const seeds[HASH_SEEDS + 1][2] = {SEED(0), SEED(1), SEED(2), SEED(3),
                                                         SEED(4), SEED(5), SEED(6)};
#undef SEED
    struct trial trial = whole_trial(inquiry, (struct probe_setup){0});
    trial.environments[0] = seeds[0];
    for (int seed = 1; seed <= HASH_SEEDS && !is_guilty(inquiry, BY_HASH_ORDER); seed++) {
        char *condition = format_text("with other hash tables (%s)", seeds[seed][0]);
        trial.environments[1] = seeds[seed];
        experiment(inquiry, BY_HASH_ORDER, condition, &trial);
        free(condition);
    }
}

static bool try_setup(struct inquiry *inquiry, enum mechanism mechanism, const char *condition,
                      struct probe_setup setup)
{
    struct trial trial = whole_trial(inquiry, setup);
    return experiment(inquiry, mechanism, condition, &trial);
}

void try_program_variations(struct inquiry *inquiry)
{
    try_hash_seeds(inquiry);
    for (int i = 0; i < ADDRESS_TRIALS && !is_guilty(inquiry, BY_ADDRESSES); i++)
        try_setup(inquiry, BY_ADDRESSES, "at other addresses",
                  (struct probe_setup){.addresses = ADDRESSES_SHIFTED});

    /* A second session has its objects at other addresses too. */
    if ((inquiry->baseline.flags & RTK_ONE_SESSION) || is_guilty(inquiry, BY_ADDRESSES))
        return;
    if (!try_setup(inquiry, BY_EARLIER_SESSION, "after an earlier session",
                   (struct probe_setup){.earlier = EARLIER_SAME_SEED}))
        try_setup(inquiry, BY_EARLIER_SESSION, "after a session with another seed",
                  (struct probe_setup){.earlier = EARLIER_OTHER_SEED});
}

void forget_bridge(struct inquiry *inquiry)
{
    memset(inquiry->diagnosis->uses, 0, USE_KINDS * sizeof *inquiry->diagnosis->uses);
    inquiry->baseline.allocating_frame = 0;
    texts_add(&inquiry->diagnosis->outcome.notes,
              "the game is a program, so check cannot vary its heap, stack, floating-point mode, "
              "clocks, entropy, locale or cores, nor see which files and variables it reads");
}
