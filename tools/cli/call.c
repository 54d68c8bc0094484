#include <stdio.h>

#include "commands.h"
#include "rpc/connection.h"
#include "rpc/json.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "socket",
     .argument = "PATH",
     .help = "The daemon's socket; by default $XDG_RUNTIME_DIR/retick.sock."},
    {0},
};

/* False if nobody reads it any more. */
static bool print_line(const msgpack_object *object)
{
    struct buffer line = {0};
    write_unpacked(&(struct json_writer){.out = &line}, NULL, object);
    buffer_add_char(&line, '\n');
    print_result(&line);
    buffer_free(&line);
    return fflush(stdout) == 0;
}

static int report_refusal(const struct arguments *arguments, const msgpack_object *refusal)
{
    char *code = member_text(refusal, "code");
    char *message = member_text(refusal, "message");
    print_message("retick: %s: %s", code ? code : "error", message ? message : "no reason given");
    free(code);
    free(message);
    if (arguments->json)
        print_line(refusal);

    enum verdict verdict = VERDICT_MISSED;
    while (verdict < VERDICT_ERROR &&
           !object_is_text(member(refusal, "code"), verdict_name(verdict)))
        verdict++;
    return verdict_exit_code(verdict);
}

static const msgpack_object *notified(const struct rpc_message *message)
{
    const msgpack_object *params = message->params;
    bool has_one = params->type == MSGPACK_OBJECT_ARRAY && params->via.array.size == 1;
    return has_one ? &params->via.array.ptr[0] : params;
}

/* A subscription's answer is its notifications, up to the one that tells of the end. */
static int print_answers(const struct arguments *arguments, struct connection *connection,
                         struct error *error)
{
    bool subscribing = strcmp(arguments->operands[0], "subscribe") == 0;
    struct rpc_message message;
    while (connection_receive(connection, &message, error)) {
        if (message.error)
            return report_refusal(arguments, message.error);
        if (object_is_text(message.method, "error"))
            return report_refusal(arguments, notified(&message));
        if (message.result && subscribing)
            continue;

        bool printed = print_line(message.result ? message.result : notified(&message));
        if (!printed || message.result || object_is_text(message.method, "end"))
            return EXIT_SUCCESS;
    }
    return COMMAND_FAILED;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct buffer request = {0};
    struct connection *connection = NULL;
    int code = COMMAND_FAILED;

    rpc_begin_request(&request, 1, arguments->operands[0]);
    if (pack_json_object(&request, arguments->operand_count > 1 ? arguments->operands[1] : "{}",
                         error))
        connection = connection_open(option_text(arguments, "socket"), error);
    if (connection && connection_send(connection, &request, error))
        code = print_answers(arguments, connection, error);

    connection_close(connection);
    buffer_free(&request);
    return code;
}

const struct command call_command = {
    .name = "call",
    .operands = "METHOD [JSON]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Call a method of retickd, and print the result as JSON",
    .details = "The methods are hello, create, open, fork, step, get, run, pause, subscribe, "
               "unsubscribe, sql, schema, close, sessions and shutdown. With subscribe, each frame "
               "is printed as a line of JSON until the session ends.",
    .example =
        "retick call create '{\"game\": \"race\", \"pilot\": true}'\n"
        "retick call step '{\"session\": 1, \"frames\": 600, \"paths\": [\"car[0].speed\"]}'",
    .options = {options},
    .run = run,
};
