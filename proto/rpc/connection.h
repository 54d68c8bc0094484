/* A client's end of the socket. It waits for what it sends and receives. */
#ifndef RPC_CONNECTION_H
#define RPC_CONNECTION_H

#include "message.h"

struct connection;

/* The path may be NULL, for the default. */
struct connection *connection_open(const char *path, struct error *error);
void connection_close(struct connection *connection); /* takes NULL */

bool connection_send(struct connection *connection, const struct buffer *bytes,
                     struct error *error);

/* The message lasts until the next is received. */
bool connection_receive(struct connection *connection, struct rpc_message *message,
                        struct error *error);

#endif
