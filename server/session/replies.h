/* Reads what a worker sends, and believes none of it unchecked. It is part of session.c. */
#ifndef SESSION_REPLIES_H
#define SESSION_REPLIES_H

#include "session.h"

enum reply {
    REPLY_NONE,    /* not yet */
    REPLY_MESSAGE, /* its payload is in session->payload */
    REPLY_BROKEN,  /* the worker is gone or makes no sense, as the error says */
};

/* Takes in rows and snapshots, until some other message is complete. */
enum reply replies_poll(struct session *session, struct message *message, struct error *error);

/* Makes the rows that have come the session's frame. */
void replies_commit_frame(struct session *session);

/* Gives up on a worker that has sent nonsense. */
void replies_reject(struct session *session, struct error *error);

#endif
