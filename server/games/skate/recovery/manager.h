/* The checkpoint manager: saves checkpoints, and answers the physics' requests for a place to go.
 * It reads only the physical publication, and moves no body. */
#ifndef SKATE_RECOVERY_MANAGER_H
#define SKATE_RECOVERY_MANAGER_H

#include "recovery/history.h"
#include "recovery/placement.h"

enum skate_source {
    SKATE_FROM_CURRENT,
    SKATE_FROM_HISTORY,
    SKATE_FROM_FALLBACK,
    SKATE_FROM_MARKER,
    SKATE_FROM_DESTINATION
};
#define SKATE_SOURCE_LABELS "current|history|fallback|marker|destination"

#define SKATE_NO_CHECKPOINT (-1)
#define SKATE_MOST_CANDIDATES (SKATE_HISTORY_SIZE + 2)

typedef struct skate_candidate {
    uint8_t source;
    int32_t checkpoint;
    int32_t rank;
    skate_verdict verdict;
    rtk_vec3 position;
} skate_candidate;

typedef struct skate_recovery {
    uint8_t source;
    int32_t checkpoint;
    skate_reply place;
} skate_recovery;

/* What one update did. Only what the counts cover is set. */
typedef struct skate_decisions {
    uint32_t saved_count; /* 0 or 1 */
    uint32_t candidate_count;
    uint32_t recovery_count; /* 0 or 1 */
    skate_checkpoint saved;
    skate_candidate candidates[SKATE_MOST_CANDIDATES];
    skate_recovery recovery;
} skate_decisions;

/* Plain data. */
typedef struct skate_manager {
    skate_history history;
    uint32_t measurements;
    uint32_t cooldown;
    bool teleporting;  /* the next publication is the first from a new place */
    skate_reply reply; /* to the last request */

    bool was_current;        /* there has been a recovery at the current spot */
    uint32_t recovery_frame; /* of the last such */
    uint32_t bail_frame;     /* in which the last bail began */

    bool has_marker;
    skate_reply marker;
} skate_manager;

/* The history begins with the map's start. */
void skate_manager_begin(skate_manager *manager, const rtk_map *map, enum skate_stance stance);

/* Once for each publication. */
void skate_manager_update(skate_manager *manager, const skate_level *level, uint32_t frame,
                          const skate_publication *physical, skate_decisions *decisions);

/* Marks the skater's place, if riding, or on foot and with footing. */
void skate_manager_set_marker(skate_manager *manager, const skate_rules *rules,
                              const skate_publication *physical);

/* The checkpoint that a skater who is riding or on foot would leave, without its id. */
skate_checkpoint skate_checkpoint_here(const skate_rules *rules, const skate_publication *physical);

#endif
