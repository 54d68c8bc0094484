/* Runs a game made from tests/support/looping.c, and clones it:
 *
 *     cloner WORKER MODULE COMMAND...
 *
 * It has a stack of sessions, and the commands act on the top one. */
#include <inttypes.h>
#include <stdio.h>

#include "session/clone_set.h"

enum {
    WORLD = 1,
    WORLD_VALUES = 6,
    MOST_SESSIONS = 8,
    KEPT_CLONES = 8,
    CLONE_INTERVAL = 10,
};

struct stack {
    struct session *sessions[MOST_SESSIONS];
    int top;
    struct clone_set set;
};

static bool no_inputs(void *context, uint64_t frame, const struct rows **given, struct error *error)
{
    (void)context, (void)frame, (void)given, (void)error;
    return true;
}

static void run_to(struct session *session, uint64_t frame)
{
    struct feed feed = {no_inputs, NULL, false, frame};
    while (session_next(session, &feed, &(struct error){0}) != PROGRESS_DONE)
        continue;
}

static void keep_to(struct clone_set *set, struct session *session, uint64_t last)
{
    while (session->frame.number < last) {
        clone_set_offer(set, session);
        run_to(session, clone_set_next_due(set) < last ? clone_set_next_due(set) : last);
    }
    for (size_t i = 0; i < set->count; i++)
        printf("%" PRIu64 " ", set->clones[i]->frame.number);
    puts(set->refused ? set->reason.message : "");
}

static void show(const struct session *session)
{
    int64_t world[WORLD_VALUES];
    if (session->end == END_NONE) {
        memcpy(world, session->frame.channels[WORLD].data, sizeof world);
        printf("%" PRIu64 ": %" PRId64 " %" PRId64 "\n", session->frame.number, world[1], world[2]);
    } else {
        printf("%" PRIu64 ": %s\n", session->frame.number, session->fault.message);
    }
}

static void push(struct stack *stack, struct session *session, const struct error *error)
{
    if (session)
        stack->sessions[++stack->top] = session;
    else
        puts(error->message);
}

static void obey(struct stack *stack, const char *command)
{
    struct session **top = &stack->sessions[stack->top], *session = *top;
    uint64_t number = strchr(command, '=') ? strtoull(strchr(command, '=') + 1, NULL, 10) : 0;
    struct error error;
    if (strstr(command, "run=")) {
        run_to(session, number);
        show(session);
    } else if (strstr(command, "keep=")) {
        keep_to(&stack->set, session, number);
    } else if (strstr(command, "back=")) {
        push(stack, clone_set_fork(&stack->set, number), &stack->set.reason);
        show(stack->sessions[stack->top]);
    } else if (strcmp(command, "clone") == 0) {
        push(stack, session_clone(session, &error), &error);
    } else if (strcmp(command, "swap") == 0) {
        *top = top[-1];
        top[-1] = session;
    } else if (strcmp(command, "quit") == 0) {
        puts(session_quit(session, &error) ? "quit" : error.message);
        session_close(stack->sessions[stack->top--]);
    } else {
        printf("%d\n", session->link.process.id);
        fflush(stdout);
        getchar();
    }
}

int main(int argc, char **argv)
{
    struct launch launch = {argv[2], argv[1], getenv("RUNNER"), .timeout = 3};
    struct error error;
    struct stack stack = {{session_open(&launch, &error)}, .top = 0};
    if (!stack.sessions[0])
        return EXIT_FAILURE;

    struct settings settings;
    settings_init(&settings, &stack.sessions[0]->description);
    bool created = session_create(stack.sessions[0], 0, &settings, false, &error);
    settings_free(&settings);

    clone_set_init(&stack.set, KEPT_CLONES, CLONE_INTERVAL);
    for (int i = 3; created && i < argc; i++)
        obey(&stack, argv[i]);
    clone_set_free(&stack.set);
    while (stack.top >= 0)
        session_close(stack.sessions[stack.top--]);
    return created ? EXIT_SUCCESS : EXIT_FAILURE;
}
