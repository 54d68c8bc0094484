/* The `until` of a step or a rollout: one condition, or a list of which any will do. */
#ifndef DAEMON_UNTIL_H
#define DAEMON_UNTIL_H

#include "inputs/condition.h"
#include "pack/pack.h"
#include "session/session.h"

#define MOST_CONDITIONS 64
#define NONE_MET (-1)

/* It borrows from the schema. Zeroed has no condition. */
struct until {
    struct condition *items;
    size_t count;
    bool is_list;
};

/* The object is an array, or NULL. Free it whether or not this succeeds. */
bool until_read(struct until *until, const struct schema *schema, const msgpack_object *object,
                struct error *error);
void until_free(struct until *until);

/* The place of the first that holds in the session's present frame, or NONE_MET. */
int until_test(const struct until *until, const struct session *session);

/* Adds "met" if there is a condition, and "which" if one of a list was met. */
void until_describe(const struct until *until, int met, struct map map);

#endif
