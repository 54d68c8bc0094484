#include "self_copy.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/memory.h"
#include "mappings.h"

/* A thread is still counted for a moment after it has been joined. */
enum {
    THREAD_LOOKS = 4,
    THREAD_PAUSE_NANOSECONDS = 1000000,
};

/* An open descriptor, and what the copy is to have under its number. */
struct open_file {
    int number;
    struct stat status;
    int substitute; /* or -1 */
};

struct open_files {
    struct open_file *items;
    size_t count;
};

static long count_threads(void)
{
    struct stat status;
    return stat("/proc/self/task", &status) == 0 ? (long)status.st_nlink - 2 : 0;
}

static long count_shared_mappings(void)
{
    size_t count;
    struct mapping *mappings = mappings_list(&count);
    long shared = 0;
    for (size_t i = 0; i < count; i++)
        shared += mappings[i].is_shared && mappings[i].is_writable;
    free(mappings);
    return shared;
}

static bool list_files(struct open_files *files)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return false;

    for (struct dirent *entry; (entry = readdir(folder));) {
        struct open_file file = {.number = (int)strtol(entry->d_name, NULL, 10), .substitute = -1};
        if (entry->d_name[0] != '.' && file.number != dirfd(folder) &&
            fstat(file.number, &file.status) == 0)
            *APPEND(files->items, files->count) = file;
    }
    closedir(folder);
    return true;
}

static struct file_identity identity_of(int file)
{
    struct stat status = {0};
    fstat(file, &status);
    return (struct file_identity){status.st_dev, status.st_ino};
}

static bool has_identity(const struct open_file *file, struct file_identity identity)
{
    return file->status.st_dev == identity.device && file->status.st_ino == identity.inode;
}

void endowment_take_stock(struct endowment *endowment)
{
    *endowment = (struct endowment){.threads = count_threads(),
                                    .shared_mappings = count_shared_mappings(),
                                    .output = identity_of(STDERR_FILENO)};
    struct open_files files = {0};
    list_files(&files);
    for (size_t i = 0; i < files.count; i++)
        *APPEND(endowment->files, endowment->file_count) = identity_of(files.items[i].number);
    free(files.items);
}

void endowment_free(struct endowment *endowment)
{
    free(endowment->files);
    *endowment = (struct endowment){0};
}

static bool is_alone(const struct endowment *endowment, struct error *error)
{
    long threads = count_threads() - endowment->threads;
    for (int look = 1; threads > 0 && look < THREAD_LOOKS; look++) {
        /* Not through the C library, whose sleep may have a stand-in. */
        syscall(SYS_nanosleep, &(struct timespec){0, THREAD_PAUSE_NANOSECONDS}, NULL);
        threads = count_threads() - endowment->threads;
    }

    if (threads > 0)
        return fail(error, "it has %ld %s of its own", threads, threads > 1 ? "threads" : "thread");
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
        return fail(error, "it has a child process");
    if (count_shared_mappings() > endowment->shared_mappings)
        return fail(error, "it has shared memory that it can write to");
    return true;
}

/* What it writes there it may read back, so no other process may write to the same file. */
static int copy_content(const struct open_file *file, int flags)
{
    if (file->status.st_size > MOST_COPIED_FILE_BYTES) {
        errno = EFBIG;
        return -1;
    }

    int copy = memfd_create("copy", MFD_CLOEXEC);
    for (off_t done = 0; copy >= 0 && done < file->status.st_size;) {
        if (sendfile(copy, file->number, &done, (size_t)(file->status.st_size - done)) <= 0) {
            close(copy);
            return -1;
        }
    }
    if (copy >= 0)
        fcntl(copy, F_SETFL, flags);
    return copy;
}

/* Opens the same file anew, which gives it an offset of its own. */
static bool reopen(struct open_file *file, struct error *error)
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file->number);
    int flags = fcntl(file->number, F_GETFL);
    if (flags & O_PATH)
        return true;

    file->substitute = (flags & O_ACCMODE) == O_RDWR
                           ? copy_content(file, flags)
                           : open(link, (flags & ~O_NOFOLLOW) | O_CLOEXEC);
    if (file->substitute >= 0 &&
        lseek(file->substitute, lseek(file->number, 0, SEEK_CUR), SEEK_SET) >= 0)
        return true;

    int cause = errno;
    char path[256] = "a file";
    ssize_t length = readlink(link, path, sizeof path - 1);
    if (length > 0)
        path[length] = '\0';
    if (cause == EFBIG)
        return fail(error, "it has %s open for reading and writing, and at most %d MiB are copied",
                    path, MOST_COPIED_FILE_BYTES >> 20);
    return fail(error, "it has %s open, which a copy cannot have: %s", path, strerror(cause));
}

static bool is_endowed(const struct endowment *endowment, const struct open_file *file)
{
    for (size_t i = 0; i < endowment->file_count; i++) {
        if (has_identity(file, endowment->files[i]))
            return true;
    }
    return false;
}

static bool find_substitute(const struct self_copy *request, struct open_file *file,
                            struct error *error)
{
    mode_t mode = file->status.st_mode;
    if (request->is_spared(file->number) || S_ISCHR(mode))
        return true;
    if (has_identity(file, request->endowment->output)) {
        file->substitute = fcntl(request->output, F_DUPFD_CLOEXEC, 0);
        return file->substitute >= 0 || fail(error, "%s", strerror(errno));
    }
    if (is_endowed(request->endowment, file))
        return true;
    if (S_ISREG(mode) || S_ISDIR(mode))
        return reopen(file, error);
    return fail(error, "it has a pipe, a socket or the like open, as descriptor %d", file->number);
}

/* Returns 0 in the copy, and -1 if there is none. The process in between is only there to end, so
 * vfork() spares it a copy of the page tables, which is half the cost. */
static int fork_orphan(_Atomic int32_t *id)
{
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    *id = 0;
    pid_t between = vfork();
    if (between == 0) {
        pid_t copy = fork();
        if (copy == 0)
            return 0;
        *id = copy;
        _exit(EXIT_SUCCESS);
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */

    if (between > 0)
        waitpid(between, NULL, 0);
    return *id > 0 ? 1 : -1;
}

/* No handler may run in the process in between, nor hear that it has ended. */
static enum self_copy_result fork_unnoticed(_Atomic int32_t *id, struct error *error)
{
    sigset_t all, usual, child;
    sigfillset(&all);
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);

    fflush(NULL); /* or both would write what is buffered */
    sigprocmask(SIG_SETMASK, &all, &usual);
    int result = fork_orphan(id);
    if (result < 0)
        error_set(error, VERDICT_ERROR, "the system refused another process: %s", strerror(errno));
    sigtimedwait(&child, NULL, &(struct timespec){0});
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return result < 0 ? COPY_REFUSED : result == 0 ? IN_COPY : IN_ORIGINAL;
}

enum self_copy_result self_copy(const struct self_copy *request, struct error *error)
{
    struct open_files files = {0};
    bool possible = is_alone(request->endowment, error) &&
                    (list_files(&files) || fail(error, "/proc/self/fd: %s", strerror(errno)));
    for (size_t i = 0; possible && i < files.count; i++)
        possible = find_substitute(request, &files.items[i], error);

    enum self_copy_result result = possible ? fork_unnoticed(request->id, error) : COPY_REFUSED;
    for (const struct open_file *file = files.items; file && file < files.items + files.count;
         file++) {
        if (file->substitute < 0)
            continue;
        if (result == IN_COPY)
            dup3(file->substitute, file->number,
                 fcntl(file->number, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
        close(file->substitute);
    }
    free(files.items);

    if (result == IN_COPY)
        request->endowment->output = identity_of(request->output);
    return result;
}
