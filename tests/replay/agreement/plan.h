/* A random game in two builds, with a change of schema and a planted difference between them, and
 * rules to compare them by. All of it follows from a seed. */
#ifndef AGREEMENT_PLAN_H
#define AGREEMENT_PLAN_H

#include <retick/game.h>

enum {
    OLD,
    NEW,
    CHANNELS = 2,
    ENTITIES = 4,
    MOST_RULES = 3,
    ANY = -1,
};

/* What a field holds, whatever a build calls it. */
enum meaning {
    ID,
    TEAM,
    COUNTER,
    PLACE,
    MOOD,
    WORD,
    PACKET,
    TURN,
    MEANINGS,
};

struct planned_field {
    const char *name; /* NULL if this build does not have it */
    enum rtk_type type;
    uint32_t count;
    bool is_key;
};

struct planned_build {
    uint64_t last_frame; /* in which it finishes */
    struct planned_channel {
        const char *name;
        bool held;
        bool fields_reversed, labels_reversed, rows_reversed;
        struct planned_field fields[MEANINGS];
    } channels[CHANNELS];
};

enum bug_kind {
    NO_BUG,
    BUG_VALUE,
    BUG_NUDGE, /* within the tolerances */
    BUG_ROW_MISSING,
    BUG_ROW_EXTRA,
    BUG_KEY_WRAPS, /* the id is 256 more */
    BUG_TURN_SCALED,
    BUG_TURN_NEGATED,
    BUG_KINDS,
};

struct planned_rule {
    enum {
        ONLY,
        IGNORE,
        TOLERATE
    } kind;
    int channel, row, meaning, index; /* all but the first may be ANY */
};

struct plan {
    uint64_t seed;
    uint64_t frames;  /* that are recorded, unless a build finishes first */
    uint64_t stretch; /* values change every so many frames */
    struct planned_build builds[2];
    struct {
        enum bug_kind kind;
        uint64_t first, last;
        int channel, entity, meaning;
    } bug; /* of the new build */
    struct planned_rule rules[MOST_RULES];
    int rule_count;
};

#define TOLERANCE 0.125

struct plan plan_make(uint64_t seed);

#endif
