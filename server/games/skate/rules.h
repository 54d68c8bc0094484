/* The thresholds of bails and checkpoints. Each is a setting of the same name: rule_list.h has
 * their defaults and meanings. */
#ifndef SKATE_RULES_H
#define SKATE_RULES_H

#include <retick/game.h>

/* Each revision keeps its behavior for good, so that its traces go on matching. */
#define SKATE_FIRST_REVISION 1
#define SKATE_NEWEST_REVISION 2

typedef struct skate_rules {
    int32_t revision;
#define WHOLE(name, fallback, least, most, help) int32_t name;
#define REAL(name, fallback, least, most, help) float name;
#include "rule_list.h"
} skate_rules;

skate_rules skate_default_rules(void);
skate_rules skate_read_rules(rtk_host *host);

static inline bool skate_is_first_revision(const skate_rules *rules)
{
    return rules->revision == SKATE_FIRST_REVISION;
}

#endif
