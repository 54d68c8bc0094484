#include "plan.h"

#include <math.h>
#include <stddef.h>

enum {
    PLAN_BACKWARD = 1,
};

/* Rough counts of rows. They only have to make a join look a frame up, and not scan for it. */
#define ROWS_IN_ALL 1e7
#define ROWS_IN_A_FRAME 10.0
#define SHARE_WITHIN_A_BOUND 0.01

static bool is_bound(const struct sqlite3_index_constraint *constraint)
{
    int kind = constraint->op;
    return constraint->usable && constraint->iColumn == 0 &&
           (kind == SQLITE_INDEX_CONSTRAINT_EQ || kind == SQLITE_INDEX_CONSTRAINT_GT ||
            kind == SQLITE_INDEX_CONSTRAINT_GE || kind == SQLITE_INDEX_CONSTRAINT_LT ||
            kind == SQLITE_INDEX_CONSTRAINT_LE);
}

int plan_choose(sqlite3_index_info *plan)
{
    char *operators = sqlite3_malloc(plan->nConstraint + 1);
    if (!operators)
        return SQLITE_NOMEM;

    /* SQLite still tests each row, so a range may be too wide but never too narrow. */
    int count = 0;
    double rows = ROWS_IN_ALL;
    for (int i = 0; i < plan->nConstraint; i++) {
        if (!is_bound(&plan->aConstraint[i]))
            continue;

        bool exact = plan->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ;
        rows = exact ? ROWS_IN_A_FRAME : fmax(rows * SHARE_WITHIN_A_BOUND, ROWS_IN_A_FRAME);
        operators[count++] = (char)plan->aConstraint[i].op;
        plan->aConstraintUsage[i].argvIndex = count;
    }
    operators[count] = '\0';

    plan->idxStr = operators;
    plan->needToFreeIdxStr = true;
    plan->estimatedCost = rows;
    plan->estimatedRows = (sqlite3_int64)rows;
    plan->orderByConsumed = plan->nOrderBy == 1 && plan->aOrderBy[0].iColumn == 0;
    plan->idxNum = plan->orderByConsumed && plan->aOrderBy[0].desc ? PLAN_BACKWARD : 0;
    return SQLITE_OK;
}

static void narrow(struct frame_range *range, int kind, double bound)
{
    bool from_below = kind != SQLITE_INDEX_CONSTRAINT_LT && kind != SQLITE_INDEX_CONSTRAINT_LE;
    bool from_above = kind != SQLITE_INDEX_CONSTRAINT_GT && kind != SQLITE_INDEX_CONSTRAINT_GE;
    bound = fmin(fmax(bound, (double)range->first - 1), (double)range->last + 1);

    int64_t first = (int64_t)(kind == SQLITE_INDEX_CONSTRAINT_GT ? floor(bound) + 1 : ceil(bound));
    int64_t last = (int64_t)(kind == SQLITE_INDEX_CONSTRAINT_LT ? ceil(bound) - 1 : floor(bound));
    if (from_below && first > range->first)
        range->first = first;
    if (from_above && last < range->last)
        range->last = last;
}

struct frame_range plan_range(int flags, const char *operators, sqlite3_value **bounds,
                              uint64_t last_frame)
{
    struct frame_range range = {0, (int64_t)last_frame, flags & PLAN_BACKWARD};
    for (size_t i = 0; operators[i] && range.first <= range.last; i++) {
        int type = sqlite3_value_type(bounds[i]);
        if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
            narrow(&range, operators[i], sqlite3_value_double(bounds[i]));
        else if (type == SQLITE_NULL)
            range.last = -1;
    }
    return range;
}
