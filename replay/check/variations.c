/* Varies what differs between two runs or two machines, one thing at a time. */
#include "inquiry.h"

#include "uses.h"

/* As a float the first is 12.08, so it shows in a sum. The second is NaN, or -1. */
enum {
    PLAUSIBLE_FILL = 0x41,
    ALL_ONES_FILL = 0xff,
};

#define MORE_ADDRESSES 8
#define ALWAYS USE_KINDS

struct variation {
    enum mechanism mechanism;
    enum use_kind use; /* without which it cannot act */
    const char *condition;
    struct probe_setup setup;
};

/* clang-format off */
static const struct variation variations[] = {
    {BY_UNSET_HEAP, ALWAYS, "with new memory full of 0x41", {.heap_fill = PLAUSIBLE_FILL}},
    {BY_UNSET_HEAP, ALWAYS, "with new memory full of 0xff", {.heap_fill = ALL_ONES_FILL}},
    {BY_PAST_BLOCK, ALWAYS, "with 0x41 around each block", {.edge_fill = PLAUSIBLE_FILL}},
    {BY_PAST_BLOCK, ALWAYS, "with 0xff around each block", {.edge_fill = ALL_ONES_FILL}},
    {BY_UNSET_LOCAL, ALWAYS, "with the stack full of 0x41", {.stack_fill = PLAUSIBLE_FILL}},
    {BY_UNSET_LOCAL, ALWAYS, "with the stack full of 0xff", {.stack_fill = ALL_ONES_FILL}},
    {BY_ADDRESSES, ALWAYS, "at other addresses", {.addresses = ADDRESSES_REVERSED}},
    {BY_ADDRESSES, ALWAYS, "at other addresses", {.addresses = ADDRESSES_SHIFTED}},
    {BY_PROCESS_ID, USE_PROCESS_ID, "with another process id", {.process_id = VARIANT_ONE}},
    {BY_PROCESS_ID, USE_PROCESS_ID, "with another process id", {.process_id = VARIANT_TWO}},
    {BY_DATE, USE_CLOCK, "at another date and time", {.date = VARIANT_ONE}},
    {BY_DATE, USE_CLOCK, "at another date and time", {.date = VARIANT_TWO}},
    {BY_CLOCK_SPEED, USE_CLOCK, "with a clock of another speed", {.pace = VARIANT_ONE}},
    {BY_CLOCK_SPEED, USE_CLOCK, "with the clock of a very slow machine", {.pace = VARIANT_TWO}},
    {BY_ENTROPY, USE_ENTROPY, "with other entropy", {.entropy = VARIANT_ONE}},
    {BY_ENTROPY, USE_ENTROPY, "with other entropy", {.entropy = VARIANT_TWO}},
    {BY_TIME_ZONE, ALWAYS, "in another time zone", {.time_zone = VARIANT_ONE}},
    {BY_TIME_ZONE, ALWAYS, "in another time zone", {.time_zone = VARIANT_TWO}},
    {BY_CORES, USE_CORES, "with one core", {.cores = VARIANT_ONE}},
    {BY_CORES, USE_CORES, "with 13 cores", {.cores = VARIANT_TWO}},
    {BY_FOLDER_ORDER, USE_FOLDER, "with folders listed from A to Z", {.folder_order = VARIANT_ONE}},
    {BY_FOLDER_ORDER, USE_FOLDER, "with folders listed from Z to A", {.folder_order = VARIANT_TWO}},
    {BY_EARLIER_SESSION, ALWAYS, "after an earlier session", {.earlier = EARLIER_SAME_SEED}},
    {BY_EARLIER_SESSION, ALWAYS, "after a session with another seed", {.earlier = EARLIER_OTHER_SEED}},
};
/* clang-format on */

static bool has_one_session(const struct inquiry *inquiry)
{
    return inquiry->baseline.flags & RTK_ONE_SESSION;
}

/* Half of those at once. If neither half shows anything, there is no need to try them one by one.
 */
static struct trial screen(const struct inquiry *inquiry, enum variant variant)
{
    bool is_first = variant == VARIANT_ONE;
    uint8_t fill = is_first ? PLAUSIBLE_FILL : ALL_ONES_FILL;
    struct probe_setup setup = {
        .heap_fill = fill,
        .edge_fill = fill,
        .stack_fill = fill,
        .addresses = is_first ? ADDRESSES_REVERSED : ADDRESSES_SHIFTED,
        .process_id = variant,
        .date = variant,
        .pace = variant,
        .entropy = variant,
        .time_zone = variant,
        .cores = variant,
        .folder_order = variant,
    };
    if (!has_one_session(inquiry))
        setup.earlier = is_first ? EARLIER_SAME_SEED : EARLIER_OTHER_SEED;
    return whole_trial(inquiry, setup);
}

/* The condition is followed by the functions or the folders that it acts through. */
static bool try_one(struct inquiry *inquiry, const struct variation *variation,
                    const struct trial *trial)
{
    struct buffer condition = {0};
    buffer_add_text(&condition, variation->condition);
    if (variation->use != ALWAYS) {
        buffer_add_text(&condition, " (");
        print_use_names(&condition, &inquiry->diagnosis->uses[variation->use]);
        buffer_add_char(&condition, ')');
    }

    bool differs = experiment(inquiry, variation->mechanism, buffer_text(&condition), trial);
    buffer_free(&condition);
    return differs;
}

static bool can_act(const struct inquiry *inquiry, const struct variation *variation)
{
    /* A clock of another speed is soon at another date. */
    if (variation->mechanism == BY_CLOCK_SPEED && is_guilty(inquiry, BY_DATE))
        return false;
    if (variation->mechanism == BY_EARLIER_SESSION)
        return !has_one_session(inquiry);
    return variation->use == ALWAYS || has_used(inquiry, variation->use);
}

/* No variation did by itself what that screen did. */
static void explain_screen(struct inquiry *inquiry, const struct trial *screened,
                           const struct difference *first)
{
    /* An address that matters only now and then may have been lucky so far. */
    struct probe_setup setup = {.addresses = screened->varied.addresses};
    struct trial moved = trial_up_to(whole_trial(inquiry, setup), first);
    for (int i = 0; i < MORE_ADDRESSES; i++) {
        if (experiment(inquiry, BY_ADDRESSES, "at other addresses", &moved))
            return;
    }

    if (!experiment(inquiry, BY_SEVERAL, "with several things varied at once", screened) &&
        can_go_on(inquiry))
        blame_chance(inquiry, first);
}

static void try_setups(struct inquiry *inquiry)
{
    struct trial screened = screen(inquiry, VARIANT_ONE);
    struct trial_result result = run_trial(inquiry, &screened);
    if (!result.first.found && !result.inconclusive) {
        trial_result_free(&result);
        screened = screen(inquiry, VARIANT_TWO);
        result = run_trial(inquiry, &screened);
    }

    bool explained = false;
    for (const struct variation *each = variations; each < variations + COUNT_OF(variations);
         each++) {
        struct trial trial = whole_trial(inquiry, each->setup);
        if (!can_act(inquiry, each))
            continue;
        if (result.first.found || result.inconclusive)
            explained |= try_one(inquiry, each, &trial);
        else
            inquiry->diagnosis->findings[each->mechanism].tried = true;
    }

    if (result.first.found && !explained)
        explain_screen(inquiry, &screened, &result.first);
    trial_result_free(&result);
}

/* The rest act as a process starts. Both sides get variables of the same lengths, so that their
 * stacks lie at the same addresses. */

static bool looks_at_locale(const struct inquiry *inquiry)
{
    const struct use_list *variables = &inquiry->diagnosis->uses[USE_VARIABLE];
    for (uint32_t i = 0; i < variables->count; i++) {
        const char *name = variables->items[i].name;
        if (strcmp(name, "LANG") == 0 || strcmp(name, "LC_ALL") == 0)
            return true;
    }
    return has_used(inquiry, USE_LOCALE);
}

static void try_locale(struct inquiry *inquiry)
{
    struct error error;
    struct diagnosis *diagnosis = inquiry->diagnosis;
    if (!foreign_locale_open(&diagnosis->locale, &error)) {
        texts_add(&diagnosis->outcome.notes, "the locale was not varied: %s", error.message);
        return;
    }

    struct trial trial = whole_trial(inquiry, (struct probe_setup){0});
    trial.environments[0] = diagnosis->locale.plain;
    trial.environments[1] = diagnosis->locale.foreign;
    experiment(inquiry, BY_LOCALE, "in a Turkish locale, and not the C locale", &trial);
}

/* glibc passes over a feature that it does not know. */
static void try_cpu_features(struct inquiry *inquiry)
{
    static const char *const all[] = {"GLIBC_TUNABLES=glibc.cpu.hwcaps=-NONE,-NONE,-NONE,-NO",
                                      NULL};
    static const char *const few[] = {"GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA4,-FMA,-AVX",
                                      NULL};
    static const struct variation variation = {
        BY_CPU_FEATURES, USE_LIBM, "with libm's code for a CPU without FMA", {0}};

    struct trial trial = whole_trial(inquiry, variation.setup);
    trial.environments[0] = all;
    trial.environments[1] = few;
    try_one(inquiry, &variation, &trial);
}

void try_variations(struct inquiry *inquiry)
{
    try_setups(inquiry);
    if (can_go_on(inquiry) && looks_at_locale(inquiry))
        try_locale(inquiry);
    if (has_used(inquiry, USE_LIBM))
        try_cpu_features(inquiry);
}
