/* The circuit's CSV file, and the race on whatever loads. */
#include "core/memory.h"
#include "fuzz.h"
#include "play.h"
#include "tracks.h"

void fuzz_make_seeds(const char *folder)
{
    const char *const circuits[] = {
        track_named("dirt"),
        track_named("paved"),
        "# x_m,y_m,w_tr_right_m,w_tr_left_m\n0,0,5,5\n90,0,5,5\n90,90,6,4\n0,90,5,5\n",
        "0;0;5,5;5\r\n90;0;5;5\r\n0;90;5;5\r\n90;90;5;5\r\n",
    };
    fuzz_add_text_seeds(folder, circuits, COUNT_OF(circuits));
}

void fuzz_one(const uint8_t *data, size_t size)
{
    play_file(retick_game(), "circuit", data, size);
}
