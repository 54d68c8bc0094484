#include "rules.h"

#include <retick/math.h>

skate_rules skate_default_rules(void)
{
    return (skate_rules){
        .revision = SKATE_NEWEST_REVISION,
#define WHOLE(name, fallback, least, most, help) .name = (fallback),
#define REAL(name, fallback, least, most, help) .name = (float)(fallback),
#include "rule_list.h"
    };
}

skate_rules skate_read_rules(rtk_host *host)
{
    skate_rules rules = {.revision = rtk_to_int(host->number(host, "revision"))};
#define WHOLE(name, fallback, least, most, help) rules.name = rtk_to_int(host->number(host, #name));
#define REAL(name, fallback, least, most, help) rules.name = (float)host->number(host, #name);
#include "rule_list.h"
    return rules;
}
