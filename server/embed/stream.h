/* What an embedded game and its writer process say to each other, over a socket. Once sent, a
 * message is in the kernel's hands, and arrives even if the sender dies.
 *
 * For each frame the game sends MESSAGE_ROWS for its inputs and MESSAGE_STEP, runs step(), and
 * sends the other rows, any MESSAGE_SNAPSHOT, and MESSAGE_FRAME. The writer process answers with a
 * struct answer once the trace is open, and with another once it is complete or cannot be written.
 */
#ifndef EMBED_STREAM_H
#define EMBED_STREAM_H

#include "wire/wire.h"

/* From a signal handler, with the signal for its count. The game sends nothing more. */
#define MESSAGE_SIGNAL MESSAGE_QUIT

struct answer {
    bool good;
    struct error error;
};

/* These block, go on after a signal, and never raise SIGPIPE. They are safe in a signal handler.
 * False once the other end has gone. */
bool stream_send(int socket, const void *data, size_t size);
bool stream_receive(int socket, void *data, size_t size);

#endif
