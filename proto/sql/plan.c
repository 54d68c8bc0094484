#include "plan.h"

#include <math.h>
#include <string.h>

#include "layout.h"

enum {
    PLAN_BACKWARD = 1,

    /* Among the operators, which are otherwise SQLite's. */
    NAMES_TRACE = '\x7f',
    FIRST_LOOKUP = NAMES_TRACE - LOOKUPS,
};

/* Rough counts of rows. They only have to make a join look a frame up, and not scan for it. */
#define ROWS_IN_ALL 1e7
#define ROWS_IN_A_FRAME 10.0
#define SHARE_WITHIN_A_BOUND 0.01
#define SHARE_WITH_A_KEY 0.6

static bool is_bound(const struct sqlite3_index_constraint *constraint)
{
    int kind = constraint->op;
    return constraint->usable && constraint->iColumn == COLUMN_FRAME &&
           (kind == SQLITE_INDEX_CONSTRAINT_EQ || kind == SQLITE_INDEX_CONSTRAINT_GT ||
            kind == SQLITE_INDEX_CONSTRAINT_GE || kind == SQLITE_INDEX_CONSTRAINT_LT ||
            kind == SQLITE_INDEX_CONSTRAINT_LE);
}

static bool names_trace(sqlite3_index_info *plan, int place)
{
    const struct sqlite3_index_constraint *constraint = &plan->aConstraint[place];
    return constraint->usable && constraint->iColumn == COLUMN_TRACE &&
           constraint->op == SQLITE_INDEX_CONSTRAINT_EQ &&
           sqlite3_stricmp(sqlite3_vtab_collation(plan, place), "BINARY") == 0;
}

/* For `in`, SQLite would scan the frames once for each value. */
static bool may_be_list(sqlite3_index_info *plan, int place, bool in_one_frame)
{
#if SQLITE_VERSION_NUMBER >= 3038000
    (void)in_one_frame;
    return sqlite3_vtab_in(plan, place, -1);
#else
    (void)plan, (void)place;
    return !in_one_frame;
#endif
}

/* The place of a constraint that gives the column one value, or -1. */
static int find_equality(sqlite3_index_info *plan, int column, bool in_one_frame)
{
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
        if (constraint->usable && constraint->iColumn == column &&
            constraint->op == SQLITE_INDEX_CONSTRAINT_EQ && !may_be_list(plan, i, in_one_frame))
            return i;
    }
    return -1;
}

int plan_choose(sqlite3_index_info *plan, size_t trace_count, const int columns[LOOKUPS])
{
    char *operators = sqlite3_malloc(plan->nConstraint + 1);
    if (!operators)
        return SQLITE_NOMEM;

    /* SQLite still tests each row, so a range may be too wide but never too narrow. */
    int count = 0;
    double rows = ROWS_IN_ALL;
    bool is_ordered = trace_count == 1;
    for (int i = 0; i < plan->nConstraint; i++) {
        if (trace_count > 1 && names_trace(plan, i)) {
            trace_count = 1;
            operators[count++] = NAMES_TRACE;
            plan->aConstraintUsage[i].argvIndex = count;
        }
        if (!is_bound(&plan->aConstraint[i]))
            continue;

        bool exact = plan->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ;
        rows = exact ? ROWS_IN_A_FRAME : fmax(rows * SHARE_WITHIN_A_BOUND, ROWS_IN_A_FRAME);
        operators[count++] = (char)plan->aConstraint[i].op;
        plan->aConstraintUsage[i].argvIndex = count;
    }

    /* Not without a bound: a join by key alone should scan the frames once, not for each row. */
    bool in_one_frame = rows == ROWS_IN_A_FRAME;
    for (int lookup = 0; rows < ROWS_IN_ALL && lookup < LOOKUPS; lookup++) {
        int place = find_equality(plan, columns[lookup], in_one_frame);
        if (place >= 0) {
            rows *= SHARE_WITH_A_KEY;
            operators[count++] = (char)(FIRST_LOOKUP + lookup);
            plan->aConstraintUsage[place].argvIndex = count;
        }
    }
    operators[count] = '\0';

    rows *= (double)trace_count;
    plan->idxStr = operators;
    plan->needToFreeIdxStr = true;
    plan->estimatedCost = rows;
    plan->estimatedRows = (sqlite3_int64)rows;
    plan->orderByConsumed =
        is_ordered && plan->nOrderBy == 1 && plan->aOrderBy[0].iColumn == COLUMN_FRAME;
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
        if (operators[i] >= FIRST_LOOKUP)
            continue;

        int type = sqlite3_value_type(bounds[i]);
        if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
            narrow(&range, operators[i], sqlite3_value_double(bounds[i]));
        else if (type == SQLITE_NULL)
            range.last = -1;
    }
    return range;
}

const char *plan_trace(const char *operators, sqlite3_value **bounds)
{
    const char *at = strchr(operators, NAMES_TRACE);
    return at ? (const char *)sqlite3_value_text(bounds[at - operators]) : NULL;
}

sqlite3_value *plan_lookup(const char *operators, sqlite3_value **bounds, int lookup)
{
    const char *at = strchr(operators, FIRST_LOOKUP + lookup);
    return at ? bounds[at - operators] : NULL;
}
