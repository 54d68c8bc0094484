/* For LD_PRELOAD: makes one of a program's writes, syncs or renames of regular files go wrong.
 *
 *     DISK_FAULT="fail 3"   the third fails; "kill 3" kills the program there
 *
 * A write gets half done first. The call's name is written to the file DISK_FAULT_LOG, so a test
 * can tell when it has tried them all. Child processes are left alone. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static bool kills;
static atomic_long calls_left;

__attribute__((constructor)) static void read_fault(void)
{
    const char *fault = getenv("DISK_FAULT");
    if (fault) {
        kills = fault[0] == 'k';
        calls_left = strtol(fault + strlen("kill"), NULL, 10);
    }
    unsetenv("DISK_FAULT");
}

static bool is_due(void)
{
    return --calls_left == 0;
}

static bool is_due_for(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 0 && is_due();
}

static int go_wrong(const char *call)
{
    const char *path = getenv("DISK_FAULT_LOG");
    int log = path ? open(path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR) : -1;
    REAL(write)(log, call, strlen(call));
    close(log);
    if (kills)
        kill(getpid(), SIGKILL);
    errno = EIO;
    return -1;
}

/* glibc's headers give the parameters reserved names.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORTED ssize_t write(int file, const void *data, size_t size)
{
    bool due = is_due_for(file);
    ssize_t written = REAL(write)(file, data, due ? size / 2 : size);
    return due ? go_wrong("write") : written;
}

EXPORTED ssize_t pwrite64(int file, const void *data, size_t size, off64_t offset)
{
    bool due = is_due_for(file);
    ssize_t written = REAL(pwrite64)(file, data, due ? size / 2 : size, offset);
    return due ? go_wrong("write") : written;
}

EXPORTED int fsync(int file)
{
    return is_due_for(file) ? go_wrong("sync") : 0;
}

EXPORTED int fdatasync(int file)
{
    return fsync(file);
}

EXPORTED int rename(const char *from, const char *to)
{
    return is_due() ? go_wrong("rename") : REAL(rename)(from, to);
}

EXPORTED int renameat2(int from_folder, const char *from, int to_folder, const char *to,
                       unsigned flags)
{
    return is_due() ? go_wrong("rename") : REAL(renameat2)(from_folder, from, to_folder, to, flags);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
