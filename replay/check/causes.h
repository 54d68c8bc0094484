/* What can make a game nondeterministic. Each mechanism belongs to one of a few broad causes. */
#ifndef CHECK_CAUSES_H
#define CHECK_CAUSES_H

/* Both are in the order of a report. */
enum cause {
    CAUSE_HEAP,
    CAUSE_STACK,
    CAUSE_PROCESS,
    CAUSE_GLOBAL,
    CAUSE_SAVE,
    CAUSE_FP_MODE,
    CAUSE_PILOT,
    CAUSES,
};

enum mechanism {
    BY_UNSET_HEAP,
    BY_PAST_BLOCK,
    BY_UNSET_LOCAL,
    BY_ADDRESSES,
    BY_PROCESS_ID,
    BY_DATE,
    BY_CLOCK_SPEED,
    BY_ENTROPY,
    BY_HASH_ORDER,
    BY_TIME_ZONE,
    BY_LOCALE,
    BY_CORES,
    BY_FOLDER_ORDER,
    BY_CPU_FEATURES,
    BY_SEVERAL,
    BY_THREADS,
    BY_CHANCE,
    BY_ADDRESSES_OR_CHANCE,
    BY_PROGRAM_CHANCE,
    BY_OUTSIDE,
    BY_FRONT_END,
    BY_EARLIER_SESSION,
    BY_SAVE_CHANGES,
    BY_SAVE_OMITS,
    BY_ROLLBACK,
    BY_FP_MODE,
    BY_PILOT,
    MECHANISMS,
};

struct mechanism_text {
    enum cause cause;
    const char *name;
    const char *advice;
};

extern const char *const cause_names[CAUSES];
extern const struct mechanism_text mechanisms[MECHANISMS];

#endif
