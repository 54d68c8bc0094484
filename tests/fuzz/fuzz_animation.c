/* The animation file, its linking, and the skate game with whatever links. */
#include "animation/built_in.h"
#include "animation/file.h"
#include "core/memory.h"
#include "fuzz.h"
#include "play.h"

void fuzz_make_seeds(const char *folder)
{
    rtk_arena arena = {0};
    const rtk_animation_source *source = skate_built_in_animation(&arena);
    fuzz_require(source != NULL, "the built-in set can be made");

    rtk_byte_writer writer = {0};
    rtk_animation_write(source, &writer);
    fuzz_add_seed(folder, writer.data, writer.size);
    free(writer.data);
    rtk_arena_free(&arena);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    play_resealed(retick_game(), "animation", data, size);
}
