/* Tells about a game: its settings, and the channels that it has with them. */
#ifndef INSPECT_GAMES_H
#define INSPECT_GAMES_H

#include "session/session.h"
#include "text/json_writer.h"

struct game_facts {
    char *module;
    struct session *session;
    char *no_channels; /* why they are not known, or NULL */
};

/* The game is an installed name or a path. With assignments, which may be none, it is created so as
 * to learn its channels; with NULL it is only loaded. Free it whether this succeeds or not. */
bool game_facts_learn(struct game_facts *facts, const char *game, struct launch launch,
                      const struct texts *assignments, struct error *error);
void game_facts_free(struct game_facts *facts);

void game_facts_report(struct buffer *out, const struct game_facts *facts);

/* As members of the open object. */
void game_facts_write(struct json_writer *json, const struct game_facts *facts);

#endif
