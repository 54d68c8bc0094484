#include "state_gauge.h"

#include <math.h>

#include "core/memory.h"
#include "yardstick.h"

/* A word may be written only once in a run, so little is known of it. The margins are wide. */
#define ERROR_MARGIN (YARDSTICK_MARGIN * YARDSTICK_MARGIN)
#define SMALL_SHARE 1e-3

/* What is left where terms cancel exactly in one build, and not in the other. */
#define RESIDUE 1e-6

/* Floats from RESIDUE up to this have the bits of integers near 1e9, which are rare. */
#define LARGEST_USUAL_FLOAT 1e6

enum {
    WORD_BYTES = sizeof(uint32_t),
    BLOCK_BYTES = 64,
};

struct word_gauge {
    bool is_noise;
    bool is_rounded; /* another mode has moved it */
    float largest_error;
    uint32_t largest_step; /* as an integer: the lower half of a double moves so */

    bool has_changed; /* in the run that was examined, first in this frame */
    uint64_t frame;
    uint32_t before, after;
};

static float as_float(uint32_t bits)
{
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static uint32_t step_between(uint32_t a, uint32_t b)
{
    return a - b < b - a ? a - b : b - a;
}

/* Small integers are subnormal as floats, and small negative ones are NaN. */
static bool may_be_floats(uint32_t a, uint32_t b)
{
    float x = as_float(a), y = as_float(b);
    return (isnormal(x) || x == 0) && (isnormal(y) || y == 0);
}

static bool is_rounding(const struct word_gauge *word, uint32_t before, uint32_t after)
{
    float x = as_float(before), y = as_float(after);
    if (may_be_floats(before, after) && (x == 0 || y == 0) && fabsf(x - y) < RESIDUE)
        return true;

    /* What was exact in the old build, in every mode, need not be in the new. */
    bool is_usual_float = fabsf(x) >= RESIDUE && fabsf(x) <= LARGEST_USUAL_FLOAT;
    if (is_usual_float && step_between(before, after) <= YARDSTICK_MARGIN)
        return true;
    if (!word->is_rounded)
        return false;
    if (step_between(before, after) <= (uint64_t)ERROR_MARGIN * word->largest_step)
        return true;
    return may_be_floats(before, after) &&
           fabsf(x - y) <= fmax(ERROR_MARGIN * word->largest_error, SMALL_SHARE * fabsf(x));
}

static void learn(struct word_gauge *word, uint32_t before, uint32_t after)
{
    word->is_rounded = true;
    if (may_be_floats(before, after))
        word->largest_error = fmaxf(word->largest_error, fabsf(as_float(before) - as_float(after)));
    else if (step_between(before, after) > word->largest_step)
        word->largest_step = step_between(before, after);
}

static void add_word(struct word_gauge *word, enum state_lesson lesson, uint64_t frame,
                     uint32_t before, uint32_t after)
{
    if (lesson == STATE_NOISE) {
        word->is_noise = true;
    } else if (lesson == STATE_ROUNDING) {
        learn(word, before, after);
    } else if (!word->is_noise && !word->has_changed && !is_rounding(word, before, after)) {
        word->has_changed = true;
        word->frame = frame;
        word->before = before;
        word->after = after;
    }
}

static uint32_t word_at(const struct buffer *snapshot, size_t offset)
{
    uint32_t word = 0;
    size_t left = snapshot->size - offset;
    memcpy(&word, snapshot->data + offset, left < WORD_BYTES ? left : WORD_BYTES);
    return word;
}

static void make_room_for(struct state_gauge *gauge, size_t count)
{
    if (count <= gauge->count)
        return;

    gauge->words = reallocate(gauge->words, count, sizeof *gauge->words);
    memset(gauge->words + gauge->count, 0, (count - gauge->count) * sizeof *gauge->words);
    gauge->count = count;
}

void state_gauge_add(struct state_gauge *gauge, enum state_lesson lesson, uint64_t frame,
                     const struct buffer *leading, const struct buffer *following)
{
    size_t size = leading->size;
    if (size != following->size) {
        make_room_for(gauge, 1);
        add_word(&gauge->words[0], lesson, frame, (uint32_t)size, (uint32_t)following->size);
        return;
    }

    for (size_t block = 0; block < size; block += BLOCK_BYTES) {
        size_t end = size - block < BLOCK_BYTES ? size : block + BLOCK_BYTES;
        if (memcmp(leading->data + block, following->data + block, end - block) == 0)
            continue;

        make_room_for(gauge, end / WORD_BYTES + 2);
        for (size_t at = block; at < end; at += WORD_BYTES) {
            uint32_t before = word_at(leading, at), after = word_at(following, at);
            if (before != after)
                add_word(&gauge->words[1 + at / WORD_BYTES], lesson, frame, before, after);
        }
    }
}

struct state_change state_gauge_change(const struct state_gauge *gauge)
{
    struct state_change change = {0};
    for (size_t i = 0; i < gauge->count; i++) {
        const struct word_gauge *word = &gauge->words[i];
        if (word->has_changed && (!change.found || word->frame < change.frame))
            change = (struct state_change){
                true, word->frame, i == 0, i ? (i - 1) * WORD_BYTES : 0, word->before, word->after};
    }
    return change;
}

void state_gauge_free(struct state_gauge *gauge)
{
    free(gauge->words);
    *gauge = (struct state_gauge){0};
}
