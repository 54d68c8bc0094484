#include "race.h"

#include <string.h>

#include "laps.h"
#include "line.h"
#include "recovery.h"
#include "route.h"

/* A spin begins past about 35 degrees of slip, and lasts until the car runs straight again. */
#define SPIN_SLIP 0.57f
#define SPIN_OVER_SLIP 0.1f

static void reset(race *game)
{
    race_state *state = &game->state;
    memset(state, 0, sizeof(*state)); /* padding too, so that equal races have equal snapshots */
    field_line_up(&state->all, &game->track, game->car_count);
    for (int id = 0; id < game->car_count; id++)
        driver_hire(&state->drivers[id], game->seed, id, &state->all.cars[id], game->revision);
}

bool race_line_up(race *game)
{
    route_plan(&game->track);
    reset(game);
    return game->revision == REVISION_FIRST || line_plan(&game->track);
}

enum phase race_phase(const race *game)
{
    const field *all = &game->state.all;
    if (all->cars[all->standings[all->count - 1]].finished)
        return PHASE_FINISHED;
    if (game->state.paused)
        return PHASE_PAUSED;
    return game->state.clock < COUNTDOWN_FRAMES ? PHASE_COUNTDOWN : PHASE_RACING;
}

double race_seconds(const race *game)
{
    return ((double)game->state.clock - COUNTDOWN_FRAMES) / FRAME_RATE;
}

static outlook look_out(const race *game)
{
    return (outlook){
        .track = &game->track,
        .all = &game->state.all,
        .clock = game->state.clock + 1,
        .racing = race_phase(game) == PHASE_RACING,
        .pace = game->surface_pace ? &game->pace : NULL,
        .revision = game->revision,
        .seed = game->seed,
        .lunges = game->lunges,
    };
}

decision race_advise_player(const race *game)
{
    outlook view = look_out(game);
    driver mind = game->state.drivers[PLAYER];
    decision advice;
    driver_decide(&mind, &view, PLAYER, &advice);
    return advice;
}

static void set_paused(race *game, bool paused)
{
    game->state.paused = paused;
    for (int id = 0; paused && id < game->car_count; id++)
        driver_clear_holds(&game->state.drivers[id]);
}

/* Returns whether the player asked for a recovery. */
static bool take_actions(race *game, const uint8_t *actions, uint32_t count)
{
    bool wants_recovery = false;
    for (uint32_t i = 0; i < count; i++) {
        if (actions[i] == ACTION_RECOVER)
            wants_recovery = true;
        else if (actions[i] == ACTION_RESTART)
            reset(game);
        else
            set_paused(game, actions[i] == ACTION_PAUSE);
    }
    return wants_recovery;
}

static void recover(race *game, int id)
{
    field *all = &game->state.all;
    bool placed = race_phase(game) == PHASE_RACING && recovery_attempt(all, &game->track, id);
    game->news[id].recovery = placed ? RECOVERY_PLACED : RECOVERY_BLOCKED;
    driver_start_afresh(&game->state.drivers[id], &all->cars[id]);
}

static void measure(car *self, const race *game, impact hardest, car_news *news)
{
    float frailty =
        game->revision == REVISION_FIRST ? FIRST_GRIP_LOST_PER_SPEED : GRIP_LOST_PER_SPEED;
    self->speed = vec2_length(self->body.velocity);
    self->slip = chassis_slip(&self->body, self->speed);
    surface_sample(&self->surface, circuit_is_dirt(&game->track, self->at));
    if (damage_sample(&self->damage, hardest.closing_speed, frailty))
        news->contact = hardest;

    news->began_to_spin = !self->spinning && self->slip > SPIN_SLIP;
    self->spinning = self->slip > (self->spinning ? SPIN_OVER_SLIP : SPIN_SLIP);
}

static void time_laps(race *game, int id, double progress_before)
{
    car *self = &game->state.all.cars[id];
    if (self->finished)
        return;

    game->news[id].lap_seconds = laps_time(self, &game->track, progress_before, race_seconds(game));
    self->finished = self->laps_done >= game->laps;
    if (self->finished)
        driver_clear_holds(&game->state.drivers[id]);
}

static void move_cars(race *game, controls player)
{
    field *all = &game->state.all;
    for (int id = 0; id < game->car_count; id++) {
        car *self = &all->cars[id];
        double progress_before = self->progress;
        controls input = id == PLAYER ? player : game->decisions[id].command;
        chassis_step(&self->body, input, self->surface.grip * self->damage.grip);
        car_locate(self, &game->track, self->at.station);
        time_laps(game, id, progress_before);
    }
    field_sort(all);

    impact hardest[MOST_CARS];
    contacts_resolve(all, &game->track, hardest);
    for (int id = 0; id < game->car_count; id++)
        measure(&all->cars[id], game, hardest[id], &game->news[id]);
}

void race_step(race *game, controls player, const uint8_t *actions, uint32_t action_count)
{
    race_state *state = &game->state;
    memset(game->news, 0, (size_t)game->car_count * sizeof(car_news));
    bool player_wants_recovery = take_actions(game, actions, action_count);

    outlook view = look_out(game);
    for (int id = 0; id < game->car_count; id++) {
        driver *mind = &state->drivers[id];
        uint8_t tactic = mind->wish.tactic;
        driver_decide(mind, &view, id, &game->decisions[id]);
        game->news[id].changed_tactic = mind->wish.tactic != tactic;
    }

    for (int id = 0; id < game->car_count; id++) {
        if (id == PLAYER ? player_wants_recovery : game->decisions[id].wants_recovery)
            recover(game, id);
    }
    if (state->paused)
        return;

    state->clock++;
    if (view.racing)
        move_cars(game, player);
    for (int id = 0; id < game->car_count; id++)
        state->all.cars[id].measured_at = state->clock;
}
