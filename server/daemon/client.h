/* One connection: the messages that come in, and a bounded queue of those that go out. Nothing is
 * written until the loop is about to wait, so that many answers take one system call. */
#ifndef DAEMON_CLIENT_H
#define DAEMON_CLIENT_H

#include "daemon.h"

struct client;

/* Takes the connection that is waiting at the daemon's socket. */
void client_accept(struct daemon *daemon);

/* A request of that size is under way, and has ended. In between the client stays in memory, even
 * if it has left. */
void client_hold(struct client *client, size_t request_bytes);
void client_release(struct client *client, size_t request_bytes);

bool client_has_left(const struct client *client);

/* Whether the first has gone longer without an answer than the second. */
bool client_has_waited_longer(const struct client *client, const struct client *other);

/* Where to add one whole message, or NULL if the client has left. */
struct buffer *client_output(struct client *client);

/* After that has given a buffer: takes over a large message, which is then sent without a copy. */
void client_send(struct client *client, struct buffer *message);

/* Whether so much is waiting for it that its requests should wait too. Every session is woken once
 * that is over. */
bool client_is_congested(const struct client *client);

/* Whether so much is waiting for it that it should go without notifications. */
bool client_is_behind(const struct client *client);

/* These close every connection: once it has had its answers, or now. */
void clients_dismiss(struct daemon *daemon);
void clients_drop(struct daemon *daemon);

/* Only those that would keep a session from closing. */
void clients_drop_congested(struct daemon *daemon);

#endif
