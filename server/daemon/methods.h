/* The methods of the socket, and the params that each takes. docs/socket.md is their manual. */
#ifndef DAEMON_METHODS_H
#define DAEMON_METHODS_H

#include "request.h"

enum param_kind {
    PARAM_SESSION, /* an id or a name */
    PARAM_FRAME,   /* a whole number, up to MAX_FRAME */
    PARAM_SEED,    /* any of 64 bits, which may come as a text since JSON has no such numbers */
    PARAM_NUMBER,
    PARAM_BOOL,
    PARAM_TEXT,
    PARAM_PATHS,  /* a list of texts, or one text */
    PARAM_MAP,    /* with texts for keys */
    PARAM_INPUTS, /* such a map, or a list */
    PARAM_LIST,
    PARAM_UNTIL,
};

struct param {
    const char *name;
    enum param_kind kind;
    bool required;
};

#define SESSION_PARAM                  \
    {                                  \
        "session", PARAM_SESSION, true \
    }

#define MOST_PARAMS 8

struct method {
    const char *name;
    struct param params[MOST_PARAMS];

    bool only_reads; /* it leaves its session as it is, so the order of two such cannot be told */

    /* Or NULL. What it does to its session at once, before its turn has come. */
    void (*arrive)(struct simulation *simulation);

    /* The params have been checked against the table, and last only until this returns. */
    void (*begin)(struct request *request, const msgpack_object *params);

    /* Frees request->work, if begin() set it. */
    void (*release)(struct request *request);
};

extern const struct method create_method, open_method, fork_method;      /* method_start.c */
extern const struct method step_method, run_method, pause_method;        /* method_step.c */
extern const struct method rollout_method;                               /* method_rollout.c */
extern const struct method get_method;                                   /* method_get.c */
extern const struct method sql_method;                                   /* method_sql.c */
extern const struct method subscribe_method, unsubscribe_method;         /* method_subscribe.c */
extern const struct method hello_method, sessions_method, schema_method; /* method_describe.c */
extern const struct method close_method, shutdown_method;                /* method_close.c */

/* NULL if there is none. method_explain() then says so, with the nearest name. */
const struct method *method_find(const msgpack_object *name);
void method_explain(const msgpack_object *name, struct error *error);

static inline bool method_takes_session(const struct method *method)
{
    return method->params[0].name && method->params[0].kind == PARAM_SESSION;
}

/* These take a message's params: an array that holds one map, or nothing. */
bool params_check(const struct method *method, const msgpack_object *array, struct error *error);
const msgpack_object *params_find(const msgpack_object *array);

/* These take that map. Nil counts as not given. */
const msgpack_object *param(const msgpack_object *params, const char *name);
uint64_t param_natural(const msgpack_object *params, const char *name, uint64_t fallback);

/* Many clients send a large whole number as a float, so that is taken too. */
bool object_natural(const msgpack_object *object, uint64_t *number);

bool object_is_map_from_texts(const msgpack_object *object);

/* A bool, a number or a text as a user would type it, for the caller to free. Otherwise NULL. */
char *param_print(const msgpack_object *object);

#endif
