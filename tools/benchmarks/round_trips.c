/* round-trips SOCKET SECONDS ANSWER_START < REQUEST: the one client of socket_rate.py.
 *
 * It sends the same request again and again, each after the answer to the last, and prints how many
 * that made a second. It knows no protocol, so every server gets the same treatment. An answer must
 * come in one piece, and start with the bytes given in hex. */
#include <stdio.h>
#include <unistd.h>

#include "os/clock.h"
#include "rpc/address.h"
#include "session/parse_value.h"

#define LONGEST_MESSAGE 4096

static bool round_trip(int socket, const struct buffer *request, const struct value *start)
{
    char answer[LONGEST_MESSAGE];
    return write(socket, request->data, request->size) == (ssize_t)request->size &&
           read(socket, answer, sizeof answer) >= (ssize_t)start->size &&
           memcmp(answer, start->data, start->size) == 0;
}

static bool measure(const char *path, double seconds, const struct buffer *request,
                    const struct value *start, struct error *error)
{
    struct sockaddr_un address;
    if (!address_find(&address, path, error))
        return false;
    int socket = address_connect(&address, 0);
    if (socket < 0)
        return fail(error, "nobody answers at %s", path);

    double began = clock_seconds();
    unsigned long count = 0;
    bool good;
    do {
        good = round_trip(socket, request, start);
        count++;
    } while (good && clock_seconds() - began < seconds);

    printf("%.0f\n", (double)count / (clock_seconds() - began));
    close(socket);
    return good || fail(error, "answer %lu is not what was expected", count);
}

int main(int argc, char **argv)
{
    struct error error = {.message = "usage: round-trips SOCKET SECONDS ANSWER_START < REQUEST"};
    struct field hex = {.name = (char *)"ANSWER_START", .type = RTK_BYTES};
    struct buffer request = {0};
    struct buffer bytes = {0};
    struct value start;

    bool good = argc == 4 && parse_value(&start, &hex, argv[3], NULL, &bytes, &error) &&
                buffer_read_file(&request, "/dev/stdin", LONGEST_MESSAGE, &error) &&
                measure(argv[1], strtod(argv[2], NULL), &request, &start, &error);
    if (!good)
        fprintf(stderr, "round-trips: %s\n", error.message);
    buffer_free(&request);
    buffer_free(&bytes);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
