/* What an embedded game and its writer process say to each other, over a socket. Once sent, a
 * message is in the kernel's hands, and arrives even if the sender dies.
 *
 * The game sends frames as wire/frame_codec.h has them, with the inputs before it runs step(). The
 * writer process sends a struct answer once the trace is open, and another once it is complete or
 * cannot be written. */
#ifndef EMBED_STREAM_H
#define EMBED_STREAM_H

#include "wire/wire.h"

struct answer {
    bool good;
    struct error error;
};

/* These block, go on after a signal, and never raise SIGPIPE. They are safe in a signal handler.
 * False once the other end has gone. */
bool stream_send(int socket, const void *data, size_t size);
bool stream_receive(int socket, void *data, size_t size);

#endif
