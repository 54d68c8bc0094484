/* The files that a command has read, so that its output never replaces one by mistake, nor one
 * that has changed since. There is one list for the process, and any thread may use it. */
#ifndef FILES_SOURCES_H
#define FILES_SOURCES_H

/* For the main() of a program that replaces files. Until then nothing is remembered, so the list
 * does not grow in a daemon or in a game. */
void sources_enable(void);

/* Call it just before the file is opened for reading. */
void source_remember(const char *path);

enum source_state {
    SOURCE_NOT_READ,
    SOURCE_UNCHANGED,
    SOURCE_CHANGED, /* written to, replaced or removed since it was first read */
};

/* These take an absolute path without links. */
enum source_state source_check(const char *path);
void source_forget(const char *path);

#endif
