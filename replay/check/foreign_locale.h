/* A locale that differs from C in all that a game may trip over: Turkish has a decimal comma, an
 * order of its own, and an i whose capital is not I. Few machines have it, so it is compiled into
 * the user's cache. */
#ifndef CHECK_FOREIGN_LOCALE_H
#define CHECK_FOREIGN_LOCALE_H

#include "core/error.h"

/* Zeroed is closed. */
struct foreign_locale {
    char *search_path;

    /* Changes to the environment, of equal lengths, that choose the C locale and that one. */
    const char *plain[4];
    const char *foreign[4];
};

/* Close it in any case. */
bool foreign_locale_open(struct foreign_locale *locale, struct error *error);
void foreign_locale_close(struct foreign_locale *locale);

#endif
