/* All that a game's program sends, from its greeting on, played under the real host. An input is
 * the messages end to end without their sizes, so that a change to one leaves the others whole. */
#include <sys/socket.h>
#include <unistd.h>

#include "bridge/bridge.h"
#include "fuzz.h"
#include "host/host.h"
#include "pack/unpack.h"
#include "rpc/json.h"

enum {
    MOST_FRAMES = 4,
    MOST_BYTES = 32 * 1024, /* so that all of it fits in the socket */
};

static void add_seed(const char *folder, const char *const *messages, size_t count)
{
    struct buffer seed = {0};
    for (size_t i = 0; i < count; i++)
        fuzz_require(pack_json_object(&seed, messages[i], &(struct error){0}), "a seed is JSON");
    fuzz_add_seed(folder, seed.data, seed.size);
    buffer_free(&seed);
}

void fuzz_make_seeds(const char *folder)
{
    static const char *const whole[] = {
        "{\"protocol\": 1, \"name\": \"a\", \"pilot\": true, \"snapshots\": true, \"sources\": "
        "[\"b\"], \"settings\": [{\"name\": \"n\", \"type\": \"i32\", \"default\": 3, \"max\": "
        "4}]}",
        "{\"frames_per_second\": 60, \"depends\": [\"c\"], \"channels\": ["
        "{\"name\": \"i\", \"input\": true, \"held\": true, \"fields\": ["
        "{\"name\": \"x\", \"type\": \"f32\", \"length\": 2}, {\"name\": \"p\", \"type\": "
        "\"bytes\"}]},"
        "{\"name\": \"o\", \"max_rows\": 3, \"fields\": ["
        "{\"name\": \"k\", \"type\": \"u8\", \"role\": \"key\", \"labels\": \"a|b\"},"
        "{\"name\": \"t\", \"type\": \"text\", \"length\": 3}]}], \"publish\": {\"o\": [[1, "
        "\"x\"]]}}",
        "{\"publish\": {\"i\": [{\"x\": [1, 0.5], \"p\": \"ab\"}]}}",
        "{\"publish\": {\"o\": [{\"k\": \"b\", \"t\": \"\"}, [0, \"abc\"]]}}",
        "{}",
        "{}",
        "{\"finish\": true}",
        "{\"fail\": \"no\"}",
    };
    add_seed(folder, whole, COUNT_OF(whole));
}

static void send_messages(int socket, const uint8_t *data, size_t size)
{
    struct buffer stream = {0};
    struct unpack_limits limits = {size, size};
    size_t length;
    for (; unpack_measure(data, size, limits, &length) == MEASURE_WHOLE; size -= length) {
        buffer_add(&stream, &(uint32_t){(uint32_t)length}, sizeof(uint32_t));
        buffer_add(&stream, data, length);
        data += length;
    }

    /* What is no message goes as it is, to be taken for a size and its bytes. */
    buffer_add(&stream, data, size);
    send(socket, buffer_text(&stream), stream.size, 0);
    shutdown(socket, SHUT_WR);
    buffer_free(&stream);
}

static bool is_gone(bool hung_up)
{
    (void)hung_up;
    return false;
}

static uint64_t reads_no_file(uint64_t digest, const char *path)
{
    return digest + strlen(path);
}

static void play(const rtk_game *game, const struct description *description)
{
    struct host_setting *settings = allocate(description->setting_count, sizeof *settings);
    struct host *host =
        host_open(&(struct host_setup){game, description, settings, 0, description->has_pilot});
    const struct host_state *state = host_state(host);
    struct buffer snapshot = {0};

    for (int frame = 0; frame < MOST_FRAMES && state->end == END_NONE; frame++) {
        host_begin_frame(host);
        host_settle_inputs(host);
        if (description->has_pilot)
            host_pilot(host, true);
        host_step(host);
        for (uint32_t i = 0; i < state->schema.count; i++)
            fuzz_require(rows_are_sound(&state->schema.channels[i], &state->frame.channels[i]),
                         "rows are sound");

        host_save(host, &snapshot);
        if (snapshot.size > 0 &&
            !host_load(host, state->frame.number, snapshot.data, snapshot.size))
            break;
    }
    buffer_free(&snapshot);
    host_close(host);
    free(settings);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    int ends[2];
    fuzz_require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0, "a socket opens");
    send_messages(ends[1], data, size < MOST_BYTES ? size : MOST_BYTES);

    struct error error = {0};
    struct description description = {0};
    rtk_game game;
    const rtk_game *bridged = bridge_open((struct peer){.socket = ends[0], .is_there = is_gone}, 0,
                                          reads_no_file, &error);
    if (bridged && description_adopt(&description, &game, bridged, &error))
        play(&game, &description);
    else
        fuzz_require(error.message[0], "a refusal has a reason");

    description_free(&description);
    bridge_close();
    close(ends[1]);
}
