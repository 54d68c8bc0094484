#include "limbs.h"

_Static_assert(LASH_PHASES + (CARRY - LASH_RELOADS) / LASH_RATE > MAX_HORIZON,
               "no horizon reaches the second lash after a reload");

typedef struct chain {
    const body *bodies; /* the root first */
    track *tracks;
    int32_t count;
} chain;

/* The frames ahead in which the tongue lashes out, taking phase 1. */
typedef struct launches {
    int32_t known; /* negative if the lash is under way */
    int32_t earliest, latest;
} launches;

void limbs_build_envelope(swing_envelope *envelope)
{
    *envelope = (swing_envelope){0};
    for (int32_t phase = 0; phase < SWING_PHASES; phase++) {
        box *links = envelope->links[phase];
        for (int32_t outcome = 0; outcome < SWING_AIMS * SWING_SPEEDS; outcome++) {
            arc link = swing_pose((point){0}, outcome % SWING_AIMS, outcome / SWING_AIMS, phase);
            for (int32_t depth = 0; depth <= SWING_LINKS; depth++) {
                box at = box_at(point_pixels(link.at));
                links[depth] = outcome == 0 ? at : box_union(links[depth], at);
                envelope->headings[phase][depth] |=
                    1U << (link.phase + SIXTEENTH / 2) % TURN / SIXTEENTH;
                envelope->whole = box_union(envelope->whole, at);
                link = chain_link(link);
            }
        }
    }
}

int32_t limbs_recover_clock(sway which, arc pose)
{
    int32_t clocks[2];
    sway_candidates(pose.acceleration, clocks);

    for (int i = 0; i < 2; i++) {
        arc tried = sway_pose(which, pose.at, clocks[i]);
        if (tried.phase == pose.phase && tried.rate == pose.rate &&
            tried.acceleration == pose.acceleration)
            return clocks[i];
    }
    return -1;
}

static chain chain_from(prediction *future, const observation *seen, int32_t root)
{
    chain found = {&seen->bodies[root], &future->tracks[root], 1};
    while (root + found.count < seen->body_count &&
           found.bodies[found.count].parent == found.bodies[found.count - 1].id)
        found.count++;
    return found;
}

/* Lays the chain out from one pose of its root. Each link goes on from its parent in this frame. */
static void lay_out(chain limb, int32_t ahead, arc link, bool another_outcome)
{
    for (int32_t i = 0; i < limb.count; i++) {
        if (limb.bodies[i].motion == MOTION_LINK)
            link = chain_link(link);

        box at = box_at(point_pixels(link.at));
        box *spread = &limb.tracks[i].spread[ahead];
        *spread = another_outcome ? box_union(*spread, at) : at;
        limb.tracks[i].half[ahead] = body_half(&limb.bodies[i], link.phase);
    }
}

static point largest_half(const body *link, uint32_t headings)
{
    point largest = {0};
    for (; headings != 0; headings &= headings - 1) {
        point half = body_half(link, __builtin_ctz(headings) * SIXTEENTH);
        largest = (point){greater(largest.x, half.x), greater(largest.y, half.y)};
    }
    return largest;
}

static void lay_out_envelope(chain limb, int32_t ahead, const swing_envelope *envelope,
                             int32_t phase)
{
    box root = box_at(point_pixels(limb.bodies[0].home));
    int32_t depth = 0;
    for (int32_t i = 0; i < limb.count; i++) {
        depth += limb.bodies[i].motion == MOTION_LINK;
        limb.tracks[i].spread[ahead] = box_plus(root, envelope->links[phase][depth]);
        if (limb.bodies[i].turns)
            limb.tracks[i].half[ahead] =
                largest_half(&limb.bodies[i], envelope->headings[phase][depth]);
    }
}

static bool trace_swing(chain limb, const swing_envelope *envelope)
{
    const body *root = &limb.bodies[0];
    int32_t links = 0;
    for (int32_t i = 0; i < limb.count; i++)
        links += limb.bodies[i].motion == MOTION_LINK;
    if (links > SWING_LINKS)
        return false;

    for (int32_t ahead = 0; ahead < MAX_HORIZON; ahead++) {
        int32_t phase = root->phase + ahead + 1;
        if (phase < SWING_PHASES)
            lay_out(limb, ahead, swing_pose(root->home, root->aim, root->speed, phase), false);
        else
            lay_out_envelope(limb, ahead, envelope, phase % SWING_PHASES);
    }
    return true;
}

static bool trace_sway(chain limb)
{
    const body *root = &limb.bodies[0];
    int32_t clock = limbs_recover_clock(SWAY_SECONDARY, root->arc);
    if (clock < 0)
        return false;

    for (int32_t ahead = 0; ahead < MAX_HORIZON; ahead++) {
        clock = (clock + 1) % CLOCK_PERIOD;
        lay_out(limb, ahead, sway_pose(SWAY_SECONDARY, root->home, clock), false);
    }
    return true;
}

/* The reload is drawn as the tongue collapses. */
static launches next_launches(const body *leader)
{
    int32_t known =
        leader->phase > 0 ? -leader->phase : frames_to_carry(LASH_TIMER, leader->charge) - 1;
    int32_t collapse = known + LASH_PHASES - 1;
    return (launches){known, collapse + frames_to_carry(LASH_TIMER, LASH_RELOADS - 1),
                      collapse + frames_to_carry(LASH_TIMER, 0)};
}

static void lash_steps(launches next, int32_t ahead, int32_t *least, int32_t *most)
{
    *least = lash_step(ahead - next.known + 1);
    *most = *least;
    if (ahead < next.earliest)
        return;

    *least = INT32_MAX;
    for (int32_t launch = next.earliest; launch <= next.latest; launch++) {
        int32_t step = lash_step(ahead - launch + 1);
        *least = lesser(*least, step);
        *most = greater(*most, step);
    }
}

static bool trace_lash(chain limb)
{
    const body *leader = &limb.bodies[0];
    int32_t clock = limbs_recover_clock(SWAY_TONGUE, leader->arc);
    if (clock < 0)
        return false;

    launches next = next_launches(leader);
    uint64_t solid = 0;
    for (int32_t ahead = 0; ahead < MAX_HORIZON; ahead++) {
        clock = (clock + 1) % CLOCK_PERIOD;
        arc pose = sway_pose(SWAY_TONGUE, bobbed(leader->home, leader->bob + ahead + 1), clock);
        int32_t longest;
        lash_steps(next, ahead, &pose.step, &longest);
        lay_out(limb, ahead, pose, false);

        /* A link's place is linear in the step, so the two extremes hold all the others. */
        if (longest > pose.step) {
            pose.step = longest;
            lay_out(limb, ahead, pose, true);
        }
        solid |= (uint64_t)(longest > 0) << ahead;
    }

    for (int32_t i = 0; i < limb.count; i++) {
        if (kind_has(limb.tracks[i].kind, TRAIT_COLLAPSES))
            limb.tracks[i].solid = solid;
    }
    return true;
}

void limbs_trace(prediction *future, const observation *seen, int32_t root)
{
    chain limb = chain_from(future, seen, root);
    bool traced;
    if (limb.bodies[0].motion == MOTION_SWING)
        traced = trace_swing(limb, &future->swing);
    else if (limb.bodies[0].motion == MOTION_SWAY)
        traced = trace_sway(limb);
    else
        traced = trace_lash(limb);

    for (int32_t i = 0; i < limb.count; i++)
        limb.tracks[i].modeled = traced;
}
