/* Where temporary files go. It needs only libc, so that a game can use it too. */
#ifndef FILES_TEMPORARY_H
#define FILES_TEMPORARY_H

#include <stdio.h>
#include <stdlib.h>

/* $TMPDIR, or the system's folder if that is unset or empty. */
static inline const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

#endif
