/* The socket's place in the file system. Only a socket that nobody answers at is ever removed. */
#ifndef DAEMON_LISTENER_H
#define DAEMON_LISTENER_H

#include <sys/stat.h>

#include "rpc/address.h"

struct listener {
    struct sockaddr_un address;
    struct stat identity;
};

/* Returns a listening descriptor that only this user can connect to, or -1. The path may be NULL,
 * for the default. */
int listener_open(struct listener *listener, const char *path, struct error *error);

/* Removes the socket's name, unless something else has taken it since. */
void listener_remove(const struct listener *listener);

#endif
