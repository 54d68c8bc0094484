/* Finds what the player is: the position that the inputs move first. It plays the first seconds
 * with no inputs and then in several manners, and compares those runs. */
#ifndef GUIDED_SUBJECT_H
#define GUIDED_SUBJECT_H

#include "traveler.h"

/* Gives the level of that root its cells, by cells_choose(). Their size is about as far as the
 * subject goes in an eighth of a second. */
bool choose_cells(struct traveler *traveler, struct step *root, struct error *error);

#endif
