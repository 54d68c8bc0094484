#include "narrow.h"

#include <ctype.h>
#include <string.h>

#include "core/memory.h"

/* Pairs are tried only among this few hunks, as their number grows with the square. */
#define MOST_FOR_PAIRS 10

static size_t count_flags(const bool *flags, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += flags[i];
    return total;
}

/* Tries the choice without the marked hunks, and takes that if the effect is the same. */
static enum response try_without(struct narrowing *narrowing, const bool *marked)
{
    size_t count = narrowing->count;
    bool *rest = allocate(count, sizeof *rest);
    for (size_t i = 0; i < count; i++)
        rest[i] = narrowing->chosen[i] && !marked[i];

    bool is_new = count_flags(rest, count) > 0 && memcmp(rest, narrowing->chosen, count) != 0;
    enum response response = narrowing->stopped ? RESPONSE_STOP
                             : is_new           ? narrowing->ask(narrowing->context, rest)
                                                : RESPONSE_OTHER;
    narrowing->stopped = response == RESPONSE_STOP;
    if (response == RESPONSE_SAME)
        memcpy(narrowing->chosen, rest, count);
    free(rest);
    return response;
}

/* Of the chosen hunks, tries `size` from the `start`th on alone, or all but those. */
static bool try_run(struct narrowing *narrowing, size_t start, size_t size, bool alone)
{
    bool *marked = allocate(narrowing->count, sizeof *marked);
    for (size_t i = 0, rank = 0; i < narrowing->count; rank += narrowing->chosen[i++])
        marked[i] = (rank >= start && rank < start + size) != alone;
    bool taken = try_without(narrowing, marked) == RESPONSE_SAME;
    free(marked);
    return taken;
}

static size_t chosen_count(const struct narrowing *narrowing)
{
    return narrowing->stopped ? 0 : count_flags(narrowing->chosen, narrowing->count);
}

/* Halves, then quarters, down to single hunks. Each run is tried alone first: most changes come
 * from one hunk, which builds by itself however entangled the others are. */
static void drop_runs(struct narrowing *narrowing)
{
    for (size_t size = chosen_count(narrowing); size > 1;) {
        size = (size + 1) / 2;
        bool found = false;
        for (size_t start = 0; !found && start < chosen_count(narrowing); start += size)
            found = try_run(narrowing, start, size, true);
        for (size_t start = 0; !found && start < chosen_count(narrowing);) {
            if (!try_run(narrowing, start, size, false))
                start += size;
        }
    }
}

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* The next word from `*at` on, for the caller to free, or NULL. */
static char *next_word(const char **at)
{
    while (**at && !is_in_word(**at))
        ++*at;
    const char *start = *at;
    while (is_in_word(**at))
        ++*at;
    return *at > start ? copy_span(start, (size_t)(*at - start)) : NULL;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return true;
    }
    return false;
}

/* The hunks without which the rest does not build. */
struct knot {
    size_t *hunks;
    struct texts quotes;
};

static void find_knot(struct narrowing *narrowing, struct knot *knot, bool *marked)
{
    size_t count = 0;
    for (size_t i = 0; i < narrowing->count; i++) {
        marked[i] = true;
        if (try_without(narrowing, marked) == RESPONSE_UNUSABLE) {
            char *quote = narrowing->quote(narrowing->context, i);
            narrowing->stopped = !quote;
            *APPEND(knot->hunks, count) = i;
            texts_add(&knot->quotes, "%s", quote ? quote : "");
            free(quote);
        }
        marked[i] = false;
    }
}

/* What ties hunks together is mostly a name that they share: one that is new, gone or changed. */
static bool drop_by_word(struct narrowing *narrowing, const struct knot *knot, bool *marked)
{
    bool dropped = false;
    for (size_t i = 0; i < knot->quotes.count && !dropped; i++) {
        const char *at = knot->quotes.items[i];
        for (char *word; !dropped && !narrowing->stopped && (word = next_word(&at)); free(word)) {
            for (size_t j = 0; j < knot->quotes.count; j++)
                marked[knot->hunks[j]] = has_word(knot->quotes.items[j], word);
            dropped = try_without(narrowing, marked) == RESPONSE_SAME;
        }
    }
    return dropped;
}

/* As for an opening and a closing brace. */
static void drop_pair(struct narrowing *narrowing, const struct knot *knot, bool *marked)
{
    for (size_t i = 0; i < knot->quotes.count; i++) {
        for (size_t j = 0; j < i; j++) {
            memset(marked, false, narrowing->count);
            marked[knot->hunks[i]] = marked[knot->hunks[j]] = true;
            if (try_without(narrowing, marked) == RESPONSE_SAME)
                return;
        }
    }
}

static void drop_group(struct narrowing *narrowing)
{
    struct knot knot = {0};
    bool *marked = allocate(narrowing->count, sizeof *marked);
    find_knot(narrowing, &knot, marked);
    if (!drop_by_word(narrowing, &knot, marked) && knot.quotes.count <= MOST_FOR_PAIRS)
        drop_pair(narrowing, &knot, marked);
    free(marked);
    texts_free(&knot.quotes);
    free(knot.hunks);
}

void narrow_hunks(struct narrowing *narrowing)
{
    for (size_t before = 0; chosen_count(narrowing) > 1 && chosen_count(narrowing) != before;) {
        before = chosen_count(narrowing);
        drop_runs(narrowing);
        drop_group(narrowing);
    }
}
