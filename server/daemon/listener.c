#include "listener.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    LOCK_ATTEMPTS = 200,
    LOCK_RETRY_MICROSECONDS = 5000,
};

/* Two daemons that start at once must not both judge a socket stale. A folder that cannot be
 * locked, or that some other program keeps locked, is used without. */
static int lock_folder(struct sockaddr_un address)
{
    int folder = open(dirname(address.sun_path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int attempt = 0; folder >= 0 && attempt < LOCK_ATTEMPTS; attempt++) {
        if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        usleep(LOCK_RETRY_MICROSECONDS);
    }
    return folder;
}

static bool cannot_listen(const struct sockaddr_un *address, struct error *error)
{
    return fail(error, "cannot listen at %s: %s", address->sun_path,
                errno == ENOENT ? "there is no such folder" : strerror(errno));
}

static bool make_way(const struct sockaddr_un *address, struct error *error)
{
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return fail(error, "%s is there already, and is not a socket; choose another path", path);

    int other = address_connect(address, SOCK_NONBLOCK);
    if (other >= 0)
        close(other);
    if (other >= 0 || errno == EAGAIN)
        return fail(error, "a daemon is already listening at %s", path);
    return (errno == ECONNREFUSED && unlink(path) == 0) || cannot_listen(address, error);
}

static int bind_privately(struct listener *listener, struct error *error)
{
    const struct sockaddr_un *address = &listener->address;
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    /* On Linux the name gets the mode of the descriptor, so it is never open to others. */
    if (descriptor >= 0 && fchmod(descriptor, S_IRUSR | S_IWUSR) == 0 &&
        bind(descriptor, (const struct sockaddr *)address, sizeof *address) == 0 &&
        listen(descriptor, SOMAXCONN) == 0 && lstat(address->sun_path, &listener->identity) == 0)
        return descriptor;

    cannot_listen(address, error);
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

int listener_open(struct listener *listener, const char *path, struct error *error)
{
    if (!address_find(&listener->address, path, error))
        return -1;

    int lock = lock_folder(listener->address);
    int descriptor = make_way(&listener->address, error) ? bind_privately(listener, error) : -1;
    if (lock >= 0)
        close(lock);
    return descriptor;
}

void listener_remove(const struct listener *listener)
{
    struct stat status;
    if (lstat(listener->address.sun_path, &status) == 0 && S_ISSOCK(status.st_mode) &&
        status.st_dev == listener->identity.st_dev && status.st_ino == listener->identity.st_ino)
        unlink(listener->address.sun_path);
}
