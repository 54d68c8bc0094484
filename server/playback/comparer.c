#include "comparer.h"

#include <assert.h>

static bool is_lean(const struct source *source)
{
    return source->trace && source->header->lean;
}

bool comparer_open(struct comparer *comparer, struct source *recorded, struct source *actual,
                   struct differ_options options, struct error *error)
{
    *comparer = (struct comparer){
        .sources = {recorded, actual},
        .rows_side = is_lean(actual) ? SIDE_RECORDED : SIDE_ACTUAL,
        .both_lean = is_lean(recorded) && is_lean(actual),
    };
    struct differ *differ = &comparer->differ;
    if (!differ_init(differ, &recorded->header->schema, &actual->header->schema, options, error))
        return false;

    /* Against a game, a full trace goes by its digests too, since decoding it takes longer. */
    if (comparer->both_lean)
        differ_assume_rows(differ);
    else if (is_lean(actual))
        comparer->check = digest_check_open(differ, actual->trace, SIDE_ACTUAL);
    else if (is_lean(recorded) || (recorded->trace && !actual->trace))
        comparer->check = digest_check_open(differ, recorded->trace, SIDE_RECORDED);
    return true;
}

void comparer_close(struct comparer *comparer)
{
    digest_check_close(comparer->check);
    differ_free(&comparer->differ);
}

/* Where two traces are compared, a message must say which one is damaged. */
static bool locate(const struct comparer *comparer, enum run_side side, struct error *error)
{
    if (comparer->sources[SIDE_RECORDED]->trace && comparer->sources[SIDE_ACTUAL]->trace)
        error_locate(error, "%s", comparer->sources[side]->trace->path);
    return false;
}

static bool read_frame(struct comparer *comparer, enum run_side side, struct frame *frame,
                       struct error *error)
{
    return source_frame(comparer->sources[side], frame, error) || locate(comparer, side, error);
}

static bool compare_rows(struct comparer *comparer, bool inputs_only, struct error *error)
{
    struct differ *differ = &comparer->differ;
    struct frame recorded, actual;
    if (!read_frame(comparer, SIDE_RECORDED, &recorded, error) ||
        !read_frame(comparer, SIDE_ACTUAL, &actual, error))
        return false;

    assert(recorded.number == actual.number);
    differ_observe(differ, comparer->rows_side,
                   comparer->rows_side == SIDE_ACTUAL ? &actual : &recorded);
    for (uint32_t i = 0; i < differ->recorded.count; i++) {
        struct pair *pair = &differ->pairs[i];
        if (pair->actual && (!inputs_only || pair->recorded->kind == CHANNEL_INPUT))
            pair_compare(pair, recorded.number, &recorded.channels[i],
                         &actual.channels[pair->actual->index]);
    }
    return true;
}

static bool selects_outputs(const struct differ *differ)
{
    for (uint32_t i = 0; i < differ->recorded.count; i++) {
        if (differ->pairs[i].actual && differ->pairs[i].recorded->kind != CHANNEL_INPUT)
            return true;
    }
    return false;
}

bool comparer_add_frame(struct comparer *comparer, struct error *error)
{
    struct differ *differ = &comparer->differ;
    if (comparer->check) {
        struct frame frame;
        if (!read_frame(comparer, comparer->rows_side, &frame, error))
            return false;
        differ_observe(differ, comparer->rows_side, &frame);
        return digest_check_add(comparer->check, &frame, error) ||
               locate(comparer, !comparer->rows_side, error);
    }

    if (!compare_rows(comparer, comparer->both_lean, error))
        return false;

    const struct source *recorded = comparer->sources[SIDE_RECORDED];
    const struct source *actual = comparer->sources[SIDE_ACTUAL];
    uint64_t number = recorded->number;
    if (!comparer->both_lean || !selects_outputs(differ))
        differ_cover(differ, number, number);
    else if (cursor_span(recorded->cursor).last == number &&
             cursor_span(actual->cursor).last == number)
        compare_lean_chunks(differ, recorded->cursor, actual->cursor);
    return true;
}

bool comparer_finish(struct comparer *comparer, bool at_unfinished_frame, struct error *error)
{
    if (comparer->check && !digest_check_finish(comparer->check, error))
        return locate(comparer, !comparer->rows_side, error);
    return !at_unfinished_frame || !comparer->differ.options.compare_inputs ||
           compare_rows(comparer, true, error);
}
