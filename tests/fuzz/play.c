#include "play.h"

#include "bytes/envelope.h"
#include "core/memory.h"
#include "fuzz.h"
#include "test_host.h"

enum {
    FRAMES = 20,
    CHECKSUM_SIZE = sizeof(uint64_t),
    EMPTY_ENVELOPE_SIZE = RTK_MAGIC_SIZE + sizeof(uint32_t) + sizeof(uint64_t) + CHECKSUM_SIZE,
};

void play_file(const rtk_game *game, const char *setting, const void *data, size_t size)
{
    test_setup setup = {.pilot = true, .file = data, .file_size = size, .file_setting = setting};
    test_host *host = test_host_open(game, setup);
    fuzz_require(test_host_game(host) || test_host_failure(host), "a refusal has a reason");
    while (test_host_frame(host) < FRAMES && test_host_step(host))
        continue;
    test_host_close(host);
}

void play_resealed(const rtk_game *game, const char *setting, const void *data, size_t size)
{
    if (size < EMPTY_ENVELOPE_SIZE) {
        play_file(game, setting, data, size);
        return;
    }

    rtk_byte_writer writer = {0};
    rtk_append_bytes(&writer, data, size - CHECKSUM_SIZE);
    rtk_envelope_seal(&writer);

    /* With no room to spare, so that a read past the end is seen. */
    void *file = reallocate(writer.data, writer.size, 1);
    play_file(game, setting, file, writer.size);
    free(file);
}
