/* The thresholds of bails and checkpoints. Each is a setting of the same name: rule_list.h has
 * their defaults and meanings. */
#ifndef SKATE_RULES_H
#define SKATE_RULES_H

#include <retick/game.h>

typedef struct skate_rules {
#define WHOLE(name, fallback, least, most, help) int32_t name;
#define REAL(name, fallback, least, most, help) float name;
#include "rule_list.h"
} skate_rules;

skate_rules skate_default_rules(void);
skate_rules skate_read_rules(rtk_host *host);

#endif
