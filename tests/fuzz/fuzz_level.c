/* The shooter's level file, and the game on whatever loads. */
#include "built_in.h"
#include "core/memory.h"
#include "fuzz.h"
#include "generator.h"
#include "play.h"

void fuzz_make_seeds(const char *folder)
{
    level_text generated;
    level_generate(&generated, 1);
    const char *const levels[] = {
        built_in_level,
        generated.bytes,
        "thing,x,y,width,height\nstart,40,758\nfirst_boss,96,240\nwall,64,600,256,8\n",
        "thing;x;y;count;interval\r\nstart;10;400\r\nfinal_boss;224;240\r\npairs;320;250;9;1\r\n",
        "thing,x,y\nstart,310,155\nbends,,3\nspawner,0,0\n",
    };
    fuzz_add_text_seeds(folder, levels, COUNT_OF(levels));
}

void fuzz_one(const uint8_t *data, size_t size)
{
    play_file(retick_game(), "level", data, size);
}
