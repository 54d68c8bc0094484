/* Races for tests to drive and to meddle with, without a host. */
#ifndef TESTS_RACE_FIXTURE_H
#define TESTS_RACE_FIXTURE_H

#include "race.h"
#include "tracks.h"

#define HEADER "x_m,y_m,w_tr_right_m,w_tr_left_m\n"

/* Its first straight runs along the x axis from -1000 to 1000, with barriers 14 m to each side. */
#define RUNWAY HEADER "0,0,6,6\n1100,0,6,6\n1100,300,6,6\n-1100,300,6,6\n-1100,0,6,6\n"

/* The defaults, as docs/race.md gives them. */
extern const pace_rules usual_pace;

/* A race of two laps with surface pace on, at the start signal. */
race *start_race(const char *csv, int cars, uint64_t seed);
void end_race(race *game);

/* One frame as the pilot would drive it; or one with an action, in which car 0 coasts. */
void step_piloted(race *game);
void step_with_action(race *game, enum action action);

/* Moves a car to a place on the first lap, going along the line. */
car *put_car(race *game, int id, float distance, float offset, float speed);

/* A winding loop of 0.6 to 2 km, 3 to 16 m wide, either way round. The caller frees the text. */
char *random_circuit(uint64_t seed);

#endif
