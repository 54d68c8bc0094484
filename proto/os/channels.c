#include "channels.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
    struct cmsghdr head;
    char bytes[CMSG_SPACE(MOST_PASSED_FILES * sizeof(int))];
};

bool pipe_open(int *reading, int *writing)
{
    int ends[2] = {-1, -1};
    bool opened = pipe2(ends, O_CLOEXEC) == 0;
    *reading = ends[0];
    *writing = ends[1];
    return opened;
}

bool socket_pair_open(int *one, int *other)
{
    int ends[2];
    bool opened = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    *one = opened ? ends[0] : -1;
    *other = opened ? ends[1] : -1;
    return opened;
}

bool socket_send_files(int socket, const int *files, size_t count)
{
    assert(count <= MOST_PASSED_FILES);
    union control control = {.bytes = {0}};
    control.head.cmsg_len = CMSG_LEN(count * sizeof *files);
    control.head.cmsg_level = SOL_SOCKET;
    control.head.cmsg_type = SCM_RIGHTS;
    memcpy(control.bytes + CMSG_LEN(0), files, count * sizeof *files);

    struct msghdr message = {
        .msg_iov = &(struct iovec){&(char){0}, 1},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = CMSG_SPACE(count * sizeof *files),
    };
    return sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) == 1;
}

bool socket_await(int socket, int files[MOST_PASSED_FILES], int *count)
{
    char bytes[64];
    union control control;
    struct msghdr message = {
        .msg_iov = &(struct iovec){bytes, sizeof bytes},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = sizeof control,
    };
    ssize_t got = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    if (got <= 0)
        return got < 0 && errno == EINTR;

    if (message.msg_controllen > 0) {
        *count = (int)((control.head.cmsg_len - CMSG_LEN(0)) / sizeof *files);
        memcpy(files, control.bytes + CMSG_LEN(0), (size_t)*count * sizeof *files);
    } else if (message.msg_flags & MSG_CTRUNC) {
        *count = 0;
    }
    return true;
}
