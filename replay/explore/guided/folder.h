/* What a search leaves in its folder so that another can go on, later or beside it: a few lean
 * traces in .archive/, which between them lead to its most promising states. Each seed writes only
 * files of its own, and replaces those whole, so searches need no lock to share a folder. */
#ifndef GUIDED_FOLDER_H
#define GUIDED_FOLDER_H

#include "keeper.h"

#define ARCHIVE_TRACES 32

/* Zeroed but for its first three members, it is ready. */
struct folder {
    struct keeper *keeper;
    struct starts *starts;
    struct tree *tree;

    /* For callers to take from: the starts whose inputs are still to be played, and how many. */
    struct pending {
        struct step *root; /* held */
        bool is_users;     /* it is no part of an archive */
    } * pending;
    size_t pending_count;
    size_t taken;

    size_t found;  /* how many came from the folder */
    json_t *known; /* the versions of files that have been read or written, as keys */
};

/* Adds the user's starts; a new game for each seed, if there are none; and then all that the folder
 * has with the same settings. */
bool folder_open(struct folder *folder, struct error *error);

/* Adds what other searches have saved since. */
void folder_look(struct folder *folder);

/* The rules are judged on those traces too. Hold the tree's lock. */
enum keeping folder_save(struct folder *folder, const struct archive *archive, struct error *error);

void folder_free(struct folder *folder);

#endif
