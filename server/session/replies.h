/* Reads what a worker sends, and checks all of it. It is private to session.c. */
#ifndef SESSION_REPLIES_H
#define SESSION_REPLIES_H

#include "session.h"

enum reply {
    REPLY_NONE,    /* not yet */
    REPLY_MESSAGE, /* its payload is in session->payload */
    REPLY_BROKEN,  /* the worker is gone or makes no sense, as the error says */
};

/* Once the schema is known; and before it is freed, whether it ever was or not. */
void replies_open(struct session *session);
void replies_close(struct session *session);

/* Takes in rows and snapshots, until some other message is complete. */
enum reply replies_poll(struct session *session, struct message *message, struct error *error);

/* Makes the rows that have come the session's frame. */
void replies_commit_frame(struct session *session);

/* Makes a copy of these rows the session's frame instead. */
void replies_set_frame(struct session *session, const struct frame *frame);

/* Kills a worker that has sent an invalid message. */
void replies_reject(struct session *session, struct error *error);

#endif
