/* When the program is about to die of a fault, tells the writer processes which signal it was, and
 * waits until the traces are complete. Without this they still are, a moment after the program has
 * gone.
 *
 * A signal that the program handles itself is left to it: its handler may well recover. */
#ifndef EMBED_CRASH_HANDLER_H
#define EMBED_CRASH_HANDLER_H

/* Each takes the socket to a writer process. The handlers are there for as long as any is watched.
 */
void crash_handler_watch(int socket);
void crash_handler_forget(int socket);

#endif
