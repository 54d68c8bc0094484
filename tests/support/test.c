#include "test.h"

#include <stdlib.h>
#include <string.h>

/* Only there to end a hang: no test is about time. */
#define TIMEOUT_SECONDS 300

static Suite *suite;
static TCase *current_case;
static const char *current_file;

void test_register(const char *file, const TTest *test)
{
    if (!suite)
        suite = suite_create("retick");

    if (!current_file || strcmp(file, current_file) != 0) {
        const char *slash = strrchr(file, '/');
        current_file = file;
        current_case = tcase_create(slash ? slash + 1 : file);
        tcase_set_timeout(current_case, TIMEOUT_SECONDS);
        suite_add_tcase(suite, current_case);
    }
    tcase_add_test(current_case, test);
}

int main(void)
{
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
