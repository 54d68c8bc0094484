/* Check tests that register themselves: TEST(newest_checkpoint_wins_a_tie) { ck_assert(...); } */
#ifndef TESTS_TEST_H
#define TESTS_TEST_H

/* Check has an old macro of this name, and core/error.h has ours. */
#pragma push_macro("fail")
#undef fail
#include <check.h>
#undef fail
#pragma pop_macro("fail")

/* Each file is a Check test case, so CK_RUN_CASE=test_sort.c runs one file. */
void test_register(const char *file, const TTest *test);

#define TEST(name)                                                 \
    static void name##_body(void);                                 \
    START_TEST(name)                                               \
    {                                                              \
        name##_body();                                             \
    }                                                              \
    END_TEST                                                       \
    __attribute__((constructor)) static void name##_register(void) \
    {                                                              \
        test_register(__FILE__, name);                             \
    }                                                              \
    static void name##_body(void)

/* Check logs every assertion that passes with a system call. This one is free in a long loop. */
#define EXPECT(condition, ...)         \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
