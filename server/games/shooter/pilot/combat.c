#include "combat.h"

enum {
    AMBIGUOUS = -2,
    NOTHING = -3
};

static void survey_body(battlefield *field, int32_t index)
{
    const observation *seen = field->seen;
    const body *it = &seen->bodies[index];
    const body *wounded = body_wounded_by(it, seen->bodies, seen->body_count);

    field->health[index] = it->health;
    field->owner[index] = body_index(seen->bodies, seen->body_count, it->owner);
    if (wounded && field->future->tracks[index].modeled)
        field->wounded[index] = (int32_t)(wounded - seen->bodies);
}

static void list_blocker(battlefield *field, int32_t index, int32_t horizon)
{
    const prediction *future = field->future;
    const track *it = &future->tracks[index];

    for (int32_t ahead = it->first; ahead < lesser(it->end, horizon); ahead++) {
        box bounds = it->bounds[ahead];
        bool in_range = bounds.bottom > future->least_scroll[ahead] - EXIT_MARGIN &&
                        bounds.top < future->most_scroll[ahead] + SCREEN_HEIGHT + EXIT_MARGIN;
        if (!in_range || !track_is_solid(it, ahead))
            continue;

        blockers *list = &field->blockers[ahead];
        list->all = list->count == 0 ? bounds : box_union(list->all, bounds);
        list->tracks[list->count++] = (int16_t)index;
    }
}

void battlefield_survey(battlefield *field, const observation *seen, const prediction *future,
                        int32_t horizon)
{
    const arsenal *arms = &seen->ship.arsenal;
    field->seen = seen;
    field->future = future;
    field->most_wounds = arsenal_most_wounds(arms, arms->installed, horizon);
    for (int32_t ahead = 0; ahead < horizon; ahead++)
        field->blockers[ahead].count = 0;

    for (int32_t i = 0; i < future->track_count; i++) {
        field->wounded[i] = NO_TRACK;
        field->owner[i] = NO_TRACK;
        field->health[i] = 0;
        if (i < seen->body_count)
            survey_body(field, i);
        if (kind_has(future->tracks[i].kind, TRAIT_BLOCKS))
            list_blocker(field, i, horizon);
    }
}

static bool may_die(const battlefield *field, int32_t index)
{
    int32_t owner = field->owner[index];
    return owner != NO_TRACK && field->wounded[owner] == owner &&
           field->health[owner] <= field->most_wounds;
}

bool battlefield_may_remove(const battlefield *field, int32_t index)
{
    int32_t source = field->future->tracks[index].source;
    return may_die(field, source == NO_TRACK ? index : source);
}

void combat_begin(combat *fight, const battlefield *field)
{
    fight->field = field;
    fight->arsenal = field->seen->ship.arsenal;
    fight->frames = 0;
    fight->wounds = 0;
    fight->kills = 0;
    for (int32_t i = 0; i < field->seen->body_count; i++) {
        fight->health[i] = field->health[i];
        fight->death[i] = MAX_HORIZON;
    }
}

static bool dies_before(const combat *fight, int32_t index, int32_t ahead)
{
    int32_t owner = fight->field->owner[index];
    return owner != NO_TRACK && fight->death[owner] < ahead;
}

bool combat_removes(const combat *fight, int32_t index, int32_t ahead)
{
    const track *it = &fight->field->future->tracks[index];
    if (it->source != NO_TRACK)
        return dies_before(fight, it->source, it->first);
    return !kind_has(it->kind, TRAIT_REMAINS) && dies_before(fight, index, ahead);
}

/* The track that a bolt wounds, NO_TRACK if it is stopped for nothing, AMBIGUOUS or NOTHING. */
static int32_t outcome_of(const combat *fight, box hull, int32_t ahead, int32_t scroll)
{
    const battlefield *field = fight->field;
    const blockers *list = &field->blockers[ahead];
    int32_t outcome = NOTHING;
    if (list->count == 0 || !box_overlaps(hull, list->all))
        return NOTHING;

    for (int32_t n = 0; n < list->count; n++) {
        int32_t index = list->tracks[n];
        const track *it = &field->future->tracks[index];
        if (!box_overlaps(hull, it->bounds[ahead]))
            continue;

        box spread = track_narrowed(field->future, it, it->spread[ahead], ahead, scroll);
        box its_hull = it->modeled ? box_grown(spread, track_half(it, ahead)) : it->bounds[ahead];
        if (!box_overlaps(hull, its_hull) || combat_removes(fight, index, ahead + 1))
            continue;

        if (!spread_is_point(spread) || (outcome != NOTHING && outcome != field->wounded[index]))
            return AMBIGUOUS;
        outcome = field->wounded[index];
    }
    return outcome;
}

static void wound(combat *fight, int32_t owner, int32_t amount)
{
    if (fight->health[owner] <= 0)
        return;

    fight->wounds += lesser(amount, fight->health[owner]);
    fight->health[owner] -= amount;
    if (fight->health[owner] <= 0) {
        fight->death[owner] = fight->frames;
        fight->kills++;
    }
}

void combat_fight(combat *fight, const flight *path, int32_t frames)
{
    arsenal *arms = &fight->arsenal;
    for (; fight->frames < frames; fight->frames++) {
        flight now = path[fight->frames];
        arsenal_advance(arms, now, true);

        for (int32_t i = arms->bolt_count - 1; i >= 0; i--) {
            const bolt *each = &arms->bolts[i];
            int32_t outcome = outcome_of(fight, bolt_hull(each), fight->frames, now.scroll);
            if (outcome >= 0)
                wound(fight, outcome, weapons[each->weapon].wound);
            if (outcome != NOTHING)
                arsenal_remove_bolt(arms, i);
        }
    }
}
