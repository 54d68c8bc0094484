/* The level that is played when no other is named, as the text of its file. */
#ifndef SHOOTER_BUILT_IN_H
#define SHOOTER_BUILT_IN_H

extern const char built_in_level[];

#endif
