/* For a game's own tests: runs it in process under the real host, with the real checks of its
 * settings and of what it publishes. It shows rows as the game's own structs, and records nothing.
 */
#ifndef TESTS_TEST_HOST_H
#define TESTS_TEST_HOST_H

#include <retick/game.h>

typedef struct test_host test_host;

typedef struct test_setup {
    uint64_t seed;
    bool pilot;
    const char *settings[8]; /* "name=value" */
    const void *file;        /* the content of the file setting named below */
    size_t file_size;
    const char *file_setting;
} test_setup;

/* Creates the game, which makes frame 0. Never NULL: see test_host_failure(). */
test_host *test_host_open(const rtk_game *game, test_setup setup);
void test_host_close(test_host *host);

/* Sets the rows of an input channel for the next frame. A pilot replaces them when it changes its
 * mind. */
void test_host_input(test_host *host, const char *name, const void *rows, uint32_t count);

/* Runs one frame. False if the game had already finished or failed. */
bool test_host_step(test_host *host);

/* The rows of the last frame, in key order where they have a key. Only declared fields are set.
 * They stay at that address, and follow the game. count may be NULL. */
const void *test_host_rows(const test_host *host, const char *name, uint32_t *count);

void *test_host_game(const test_host *host);
uint64_t test_host_frame(const test_host *host);
bool test_host_finished(const test_host *host);
const char *test_host_failure(const test_host *host); /* NULL if there is none */

#endif
