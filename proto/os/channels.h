/* Pipes and local sockets. No descriptor from here outlives an exec, and nothing raises SIGPIPE. */
#ifndef OS_CHANNELS_H
#define OS_CHANNELS_H

#include <stdbool.h>
#include <stddef.h>

#define MOST_PASSED_FILES 4

/* Each of these sets errno if it is false. */
bool pipe_open(int *reading, int *writing);
bool socket_pair_open(int *one, int *other);

/* Sends a byte, and with it copies of these descriptors. It does not wait. */
bool socket_send_files(int socket, const int *files, size_t count);

/* Waits for some bytes, and drops them. If descriptors came with them, `files` and `count` are set:
 * to fewer than were sent, if this process has no room for all. False once the other end is closed.
 */
bool socket_await(int socket, int files[MOST_PASSED_FILES], int *count);

#endif
