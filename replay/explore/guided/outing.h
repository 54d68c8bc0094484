/* One run of the game from a step that is known to one that is not, and what it came by. What an
 * outing finds depends on its plan alone, and not on the archive or on the thread that made it. */
#ifndef GUIDED_OUTING_H
#define GUIDED_OUTING_H

#include "archive.h"
#include "replay/rules/query_rules.h"
#include "traveler.h"

struct outing {
    struct step
        end; /* the plan: it is no part of the tree, and whoever plans it holds its parent */

    struct sighting *sightings; /* by their frames */
    size_t sighting_count;
    size_t capacity;

    bool took_place; /* if not, the way to its beginning was lost */
    uint64_t reached;
    uint64_t digest; /* of that frame */
    bool met_goal;
    uint64_t goal_frame;

    /* A fault, a NaN, or a rule that is violated if its frames are taken for a whole run. */
    struct outcome outcome;
};

/* Asked now and then. Once it says no, the outing is cut short. */
struct permission {
    bool (*ask)(void *context);
    void *context;
};

/* One that begins at frame 0 takes in that frame too. */
bool outing_make(struct outing *outing, struct traveler *traveler, const struct query_rules *rules,
                 struct permission permission, struct error *error);
void outing_free(struct outing *outing);

/* Of what the game published. */
uint64_t frame_digest(const struct schema *schema, const struct frame *frame);

#endif
