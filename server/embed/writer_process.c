#include "writer_process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/channels.h"
#include "os/processes.h"
#include "receiver.h"
#include "stream.h"

/* The writer process's end of the socket is moved here, and all above it is closed. */
#define WRITER_SOCKET (STDERR_FILENO + 1)

/* The writer process keeps nothing of the program's open, and what ends the program's process group
 * must not end the writer process. */
static void leave_program(int socket)
{
    setsid();
    set_own_name("retick-writer");
    dup2(socket, WRITER_SOCKET);
    closefrom(WRITER_SOCKET + 1);
}

/* While it is held, trace_open() waits a moment for the end. */
static void lock_trace(const struct recorder *recorder)
{
    int file = open(writer_path(recorder->writer), O_RDONLY | O_NONBLOCK);
    flock(file, LOCK_EX | LOCK_NB);
}

static bool begin(struct recorder *recorder, const struct writer_setup *setup, struct error *error)
{
    if (!recorder_open(recorder, &setup->destination, setup->header, setup->settings, error))
        return false;

    lock_trace(recorder);
    return recorder_add(recorder, setup->first_frame, &(struct buffer){0}, setup->end, error) &&
           writer_publish(recorder->writer, error) && recorder_go_live(recorder, error);
}

static _Noreturn void run_writer(const struct writer_setup *setup, int socket)
{
    leave_program(socket);
    struct recorder recorder;
    struct answer answer = {0};
    answer.good = begin(&recorder, setup, &answer.error);
    if (answer.good) {
        stream_send(WRITER_SOCKET, &answer, sizeof answer);
        answer.good = receive_frames(WRITER_SOCKET, &setup->header->schema, setup->end, &recorder,
                                     &answer.error);
    }

    recorder_close(&recorder);
    closefrom(WRITER_SOCKET + 1); /* the lock */
    stream_send(WRITER_SOCKET, &answer, sizeof answer);
    _Exit(EXIT_SUCCESS);
}

/* Twice, so that the program has no child that it does not know of. The writer process is born with
 * every signal blocked, and stays so. */
static bool fork_writer(const struct writer_setup *setup, const int ends[2])
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);

    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        if (fork() == 0)
            run_writer(setup, ends[1]);
        _Exit(EXIT_SUCCESS);
    }
    if (child > 0)
        waitpid(child, NULL, 0);

    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return child > 0;
}

static bool await_answer(int socket, struct error *error)
{
    struct answer answer;
    if (!stream_receive(socket, &answer, sizeof answer))
        return fail(error, "the process that writes the trace has died");
    *error = answer.error;
    return answer.good;
}

int writer_process_start(const struct writer_setup *setup, struct error *error)
{
    int ends[2];
    if (!socket_pair_open(&ends[0], &ends[1])) {
        error_set(error, VERDICT_ERROR, "cannot start recording: %s", strerror(errno));
        return -1;
    }

    bool forked =
        fork_writer(setup, ends) || fail(error, "cannot start recording: %s", strerror(errno));
    close(ends[1]);
    if (forked && await_answer(ends[0], error))
        return ends[0];
    close(ends[0]);
    return -1;
}

bool writer_process_finish(int socket, struct error *error)
{
    shutdown(socket, SHUT_WR);
    bool whole = await_answer(socket, error);
    close(socket);
    return whole;
}
