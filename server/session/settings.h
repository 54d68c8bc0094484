/* The values of a game's settings, checked against what it declares. */
#ifndef SESSION_SETTINGS_H
#define SESSION_SETTINGS_H

#include "host/host.h"
#include "trace/header.h"

/* It borrows the description. */
struct settings {
    const struct description *description;
    struct host_setting *values; /* one for each of its settings */
    bool *given;
};

/* Nothing is given yet. */
void settings_init(struct settings *settings, const struct description *description);
void settings_free(struct settings *settings);

/* The text is as a user would type it; for a file it is the path, and the file is read now. */
bool settings_give(struct settings *settings, const char *name, const char *text,
                   struct error *error);

/* The same, from NAME=VALUE. */
bool settings_assign(struct settings *settings, const char *assignment, struct error *error);

/* Whether NAME=VALUE is about one of these settings. */
bool settings_can_assign(const struct description *description, const char *assignment);

/* Gives a file setting a content, which it takes over, under a name. */
void settings_give_content(struct settings *settings, int setting, const char *name,
                           struct buffer *content);

/* Gives a setting its lowest value: its min, its first label, or off. */
bool settings_give_lowest(struct settings *settings, int setting, struct error *error);

/* Gives every other setting its default. */
bool settings_complete(struct settings *settings, struct error *error);

/* Adds those that belong in a trace to its header. */
void settings_record(const struct settings *settings, struct header *header);

#endif
