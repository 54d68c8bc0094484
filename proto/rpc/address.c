#include "address.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"

static char *default_path(void)
{
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    const char *home = getenv("HOME");
    if (runtime && runtime[0])
        return format_text("%s/retick.sock", runtime);
    return home && home[0] ? format_text("%s/.retick.sock", home) : NULL;
}

bool address_find(struct sockaddr_un *address, const char *path, struct error *error)
{
    char *chosen = path ? copy_text(path) : default_path();
    size_t length = chosen ? strlen(chosen) : 0;
    bool fits = length > 0 && length < sizeof address->sun_path;

    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (fits)
        memcpy(address->sun_path, chosen, length + 1);
    else if (length == 0)
        error_set(error, VERDICT_ERROR, "the socket has no path; give one with --socket");
    else
        error_set(error, VERDICT_ERROR,
                  "%.500s is too long for a socket: it has %zu bytes, and the limit is %zu", chosen,
                  length, sizeof address->sun_path - 1);
    free(chosen);
    return fits;
}

int address_connect(const struct sockaddr_un *address, int flags)
{
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    if (descriptor < 0 ||
        connect(descriptor, (const struct sockaddr *)address, sizeof *address) == 0)
        return descriptor;

    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}
