#include "git_bisect.h"

enum {
    SKIP_THIS_COMMIT = 125,
    STOP_BISECTING = 128,
};

int git_bisect_code(const struct results *results)
{
    if (results_trouble(results))
        return STOP_BISECTING;

    enum verdict verdict = results_verdict(results);
    return verdict >= VERDICT_INCOMPATIBLE ? SKIP_THIS_COMMIT : verdict_exit_code(verdict);
}

int failure_code(char **words, const struct error *error)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strncmp(*words, "--git-bisect", strlen("--git-bisect")) == 0)
            return error->no_module ? SKIP_THIS_COMMIT : STOP_BISECTING;
    }
    return verdict_exit_code(error->verdict);
}
