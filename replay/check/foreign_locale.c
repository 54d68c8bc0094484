#include "foreign_locale.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "files/folders.h"
#include "os/subprocess.h"

#define NAME "tr_TR"
#define VERSION_BYTES 32

/* Under another name until it is whole. Another check may get there first. */
static bool compile(const char *path, struct error *error)
{
    char *staging = format_text("%s.%d", path, (int)getpid());
    const char *words[] = {"localedef", "-i", NAME, "-f", "ISO-8859-9", staging, NULL};
    bool good = (subprocess_run(&(struct subprocess){.words = words}, NULL, error) ||
                 fail_in(error, "it needs the package locales")) &&
                (rename(staging, path) == 0 || errno == ENOTEMPTY ||
                 fail(error, "%s: %s", path, strerror(errno)));

    struct error ignored;
    remove_folder(staging, &ignored);
    free(staging);
    return good;
}

bool foreign_locale_open(struct foreign_locale *locale, struct error *error)
{
    /* The compiled form changes between versions of the C library. */
    char version[VERSION_BYTES] = "";
    confstr(_CS_GNU_LIBC_VERSION, version, sizeof version);
    char *name = format_text("locales/%s", version);
    char *folder = cache_path(name, error);
    free(name);
    if (!folder)
        return false;

    char *search_path = format_text("LOCPATH=%s", folder);
    *locale = (struct foreign_locale){
        search_path,
        {search_path, "LC_ALL=POSIX", "LANG=POSIX"},
        {search_path, "LC_ALL=" NAME, "LANG=" NAME},
    };

    char *path = format_text("%s/" NAME, folder);
    bool good = access(path, F_OK) == 0 || (make_folder(folder, error) && compile(path, error));
    free(path);
    free(folder);
    return good;
}

void foreign_locale_close(struct foreign_locale *locale)
{
    free(locale->search_path);
    *locale = (struct foreign_locale){0};
}
