/* An input field's weights, as in "restart=0.01 resume=20": how likely chance is to give it each
 * value. `*` stands for each label that is not named, or for a number drawn as it is without
 * weights. It weighs 1 unless it is named too. */
#ifndef INPUTS_WEIGHTS_H
#define INPUTS_WEIGHTS_H

#include <retick/random.h>

#include "core/value.h"

/* Says what is wrong with the first weights of an input that cannot be drawn by. */
bool weights_check(const struct schema *schema, struct error *error);

/* False if the value is left to plain chance. */
bool weights_draw(const struct field *field, rtk_random *random, struct value *value);

#endif
