/* The built-in circuits. */
#ifndef RACE_TRACKS_H
#define RACE_TRACKS_H

#define TRACK_NAMES "dirt|paved"

/* The circuit as the text of a CSV file, or NULL if there is none of that name. */
const char *track_named(const char *name);

#endif
