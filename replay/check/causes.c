#include "causes.h"

const char *const cause_names[CAUSES] = {
    [CAUSE_HEAP] = "heap",     [CAUSE_STACK] = "stack", [CAUSE_PROCESS] = "process",
    [CAUSE_GLOBAL] = "global", [CAUSE_SAVE] = "save",   [CAUSE_FP_MODE] = "fp_mode",
    [CAUSE_PILOT] = "pilot",
};

/* clang-format off */
const struct mechanism_text mechanisms[MECHANISMS] = {
    [BY_UNSET_HEAP] = {CAUSE_HEAP, "unset_heap",
        "It reads heap memory that it never set, or has freed. valgrind can show where."},
    [BY_PAST_BLOCK] = {CAUSE_HEAP, "past_block",
        "It reads just past the end of a block, or before its start. valgrind can show where."},
    [BY_UNSET_LOCAL] = {CAUSE_STACK, "unset_local",
        "It reads a local variable that it never set. valgrind can show where."},
    [BY_ADDRESSES] = {CAUSE_PROCESS, "addresses",
        "It orders or hashes things by their addresses. Use an id."},
    [BY_PROCESS_ID] = {CAUSE_PROCESS, "process_id",
        "It uses the process id. Seed from host->seed."},
    [BY_DATE] = {CAUSE_PROCESS, "date",
        "It reads the clock. Use host->frame and host->seed, or set RTK_VIRTUAL_CLOCK."},
    [BY_CLOCK_SPEED] = {CAUSE_PROCESS, "clock_speed",
        "It measures how long things take. Count frames or work, or set RTK_VIRTUAL_CLOCK."},
    [BY_ENTROPY] = {CAUSE_PROCESS, "entropy",
        "A generator or a hash table is seeded by the system. Use host->seed, or set "
        "RTK_VIRTUAL_CLOCK."},
    [BY_HASH_ORDER] = {CAUSE_PROCESS, "hash_order",
        "It goes through a set or a hash table in the order of the hashes. Sort it first."},
    [BY_TIME_ZONE] = {CAUSE_PROCESS, "time_zone",
        "It uses local time. Use gmtime() and timegm()."},
    [BY_LOCALE] = {CAUSE_PROCESS, "locale",
        "It parses, prints or sorts by the user's locale. Use the C locale for that, as with "
        "strtod_l()."},
    [BY_CORES] = {CAUSE_PROCESS, "cores",
        "It splits its work by the number of cores. Split it into a fixed number of parts."},
    [BY_FOLDER_ORDER] = {CAUSE_PROCESS, "folder_order",
        "It takes a folder's files in the order that they are listed. Sort them by name."},
    [BY_CPU_FEATURES] = {CAUSE_PROCESS, "cpu_features",
        "libm rounds by the CPU that it runs on. Use rtk_sin() and the rest of <retick/math.h>."},
    [BY_SEVERAL] = {CAUSE_PROCESS, "several",
        "No one of them does it alone. The notes say what the game takes from the machine."},
    [BY_THREADS] = {CAUSE_PROCESS, "threads",
        "Its threads probably race. Merge their results in a fixed order, before step() returns."},
    [BY_CHANCE] = {CAUSE_PROCESS, "chance",
        "It takes something that cannot be held still: rdtsc, rdrand, a direct system call, or a "
        "file that changes."},
    [BY_ADDRESSES_OR_CHANCE] = {CAUSE_PROCESS, "addresses_or_chance",
        "An address of code or of the stack cannot be told from threads or chance here. Check it "
        "where addresses can be fixed."},
    [BY_PROGRAM_CHANCE] = {CAUSE_PROCESS, "program_chance",
        "The program takes a clock, threads, or random numbers that do not come from the seed."},
    [BY_OUTSIDE] = {CAUSE_PROCESS, "outside",
        "Something outside it has changed since then. Take files and options through settings."},
    [BY_FRONT_END] = {CAUSE_PROCESS, "front_end",
        "The front end probably changed the game between two steps. Let it only read the state, "
        "with random numbers of its own."},
    [BY_EARLIER_SESSION] = {CAUSE_GLOBAL, "earlier_session",
        "A static, or rand(), outlives destroy(). Move it into the game's state, or set "
        "RTK_ONE_SESSION."},
    [BY_SAVE_CHANGES] = {CAUSE_SAVE, "save_changes",
        "save() changes the game. It must only read it."},
    [BY_SAVE_OMITS] = {CAUSE_SAVE, "save_omits",
        "save() leaves something out, or writes a pointer."},
    [BY_ROLLBACK] = {CAUSE_SAVE, "rollback",
        "load() leaves something of the later game behind. It must replace all of the state."},
    [BY_FP_MODE] = {CAUSE_FP_MODE, "fp_mode",
        "Restore the mode before returning, and link nothing with -ffast-math."},
    [BY_PILOT] = {CAUSE_PILOT, "pilot",
        "The pilot changes what step() reads. Give it a copy, and random numbers of its own."},
};
/* clang-format on */
