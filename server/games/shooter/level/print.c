/* shooter-level: prints the built-in level, or the one of a seed, as a file to edit and to play. */
#include "built_in.h"
#include "generator.h"

#include "parse/number.h"

#include <stdio.h>

int main(int count, char **arguments)
{
    int64_t seed = 0;
    bool is_number = count < 2 || !rtk_parse_int64(arguments[1], NULL, &seed);
    if (count > 2 || !is_number || seed < 0 || seed > INT32_MAX) {
        fprintf(stderr, "usage: shooter-level [SEED] > level.csv\n"
                        "SEED is from 1 to 2147483647, or 0 for the built-in level.\n");
        return 2;
    }

    level_text text;
    if (seed > 0)
        level_generate(&text, (uint32_t)seed);
    if (fputs(seed > 0 ? text.bytes : built_in_level, stdout) == EOF || fflush(stdout) == EOF) {
        perror("shooter-level");
        return 2;
    }
    return 0;
}
