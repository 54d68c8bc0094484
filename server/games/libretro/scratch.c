#include "scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/temporary.h"

#define PREFIX "retick-libretro-"
#define CLAIM "claim"

enum {
    FOLDER_DESCRIPTOR = 64, /* clear of those that come and go */
    MOST_OPEN_FOLDERS = 16,
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_if_unclaimed(const char *folder)
{
    char path[PATH_MAX];
    struct stat status;
    snprintf(path, sizeof path, "%s/" CLAIM, folder);
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return;

    int claim = open(path, O_WRONLY | O_CLOEXEC);
    if (claim < 0)
        return;
    if (flock(claim, LOCK_EX | LOCK_NB) == 0)
        nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    close(claim);
}

static void remove_unclaimed(void)
{
    char pattern[PATH_MAX];
    glob_t found = {0};
    snprintf(pattern, sizeof pattern, "%s/" PREFIX "??????", temporary_folder());
    glob(pattern, GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        remove_if_unclaimed(found.gl_pathv[i]);
    globfree(&found);
}

/* The lock is held through a mapping, which a clone inherits; a descriptor it would open anew. The
 * file gets its name only once it is locked. */
static bool claim_folder(struct scratch *scratch)
{
    int file =
        openat(scratch->folder, "new", O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;

    void *mapping =
        flock(file, LOCK_SH) == 0 ? mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    scratch->claim = mapping == MAP_FAILED ? NULL : mapping;
    return scratch->claim && renameat(scratch->folder, "new", scratch->folder, CLAIM) == 0;
}

static bool make_folders(struct scratch *scratch)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" PREFIX "XXXXXX", temporary_folder());
    int folder = mkdtemp(path) ? open(path, O_PATH | O_CLOEXEC) : -1;
    if (folder < 0)
        return false;

    scratch->folder = fcntl(folder, F_DUPFD_CLOEXEC, FOLDER_DESCRIPTOR);
    close(folder);
    snprintf(scratch->roms, sizeof scratch->roms, "/dev/fd/%d/roms", scratch->folder);
    snprintf(scratch->saves, sizeof scratch->saves, "/dev/fd/%d/saves", scratch->folder);
    return claim_folder(scratch) && mkdir(scratch->roms, S_IRWXU) == 0 &&
           mkdir(scratch->saves, S_IRWXU) == 0;
}

bool scratch_open(struct scratch *scratch, rtk_refusal *refusal)
{
    remove_unclaimed();
    return make_folders(scratch) ||
           rtk_refuse(refusal, "cannot make a scratch folder in %.150s: %s", temporary_folder(),
                      strerror(errno));
}

void scratch_close(struct scratch *scratch)
{
    if (scratch->folder > 0)
        close(scratch->folder);
    if (scratch->claim) {
        munmap(scratch->claim, 1);
        remove_unclaimed();
    }
    *scratch = (struct scratch){0};
}
