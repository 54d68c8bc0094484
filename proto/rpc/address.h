/* Where the daemon's socket is. */
#ifndef RPC_ADDRESS_H
#define RPC_ADDRESS_H

#include <sys/socket.h>
#include <sys/un.h>

#include "core/error.h"

/* With no path, it is $XDG_RUNTIME_DIR/retick.sock, or else $HOME/.retick.sock. One that is too
 * long is refused, never cut. */
bool address_find(struct sockaddr_un *address, const char *path, struct error *error);

/* A connected descriptor, or -1 with errno set. The flags are socket()'s, such as SOCK_NONBLOCK. */
int address_connect(const struct sockaddr_un *address, int flags);

#endif
