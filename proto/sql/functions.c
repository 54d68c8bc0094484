#include "functions.h"

#include <float.h>
#include <math.h>

#include "core/memory.h"

#define MEDIAN_PERCENT 50

/* f32(0.72) is the float that prints as 0.72. */
static void round_to_single(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    double number = sqlite3_value_double(arguments[0]);
    if (sqlite3_value_type(arguments[0]) != SQLITE_NULL)
        sqlite3_result_double(context, fabs(number) <= FLT_MAX ? (float)number : number);
}

/* False for NULL, which is passed over as avg() does; and for a text, which is an error. */
static bool take_number(sqlite3_context *context, sqlite3_value *value, double *number)
{
    int type = sqlite3_value_numeric_type(value);
    if (type == SQLITE_TEXT || type == SQLITE_BLOB)
        sqlite3_result_error(context, "median(), percentile() and stddev() take numbers", -1);
    *number = sqlite3_value_double(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

/* Its memory is SQLite's, so that the limit on a query's memory holds for it. */
struct sample {
    double *numbers;
    size_t count, capacity;
    double percent;
};

static bool make_room_in(struct sample *sample)
{
    if (sample->count < sample->capacity)
        return true;

    size_t capacity = 2 * sample->capacity + 64;
    double *numbers = sqlite3_realloc64(sample->numbers, capacity * sizeof *numbers);
    if (numbers)
        *sample = (struct sample){numbers, sample->count, capacity, sample->percent};
    return numbers != NULL;
}

static void add_to_sample(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct sample *sample = sqlite3_aggregate_context(context, sizeof *sample);
    double number, percent = MEDIAN_PERCENT;
    if (count > 1 && !take_number(context, arguments[1], &percent))
        percent = NAN;

    if (!sample || !make_room_in(sample)) {
        sqlite3_result_error_nomem(context);
    } else if (!(percent >= 0 && percent <= 100) || (sample->count && percent != sample->percent)) {
        sqlite3_result_error(context, "percentile(X, P) needs one P, from 0 to 100", -1);
    } else if (take_number(context, arguments[0], &number)) {
        sample->numbers[sample->count++] = number;
        sample->percent = percent;
    }
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void give_percentile(sqlite3_context *context)
{
    struct sample *sample = sqlite3_aggregate_context(context, 0);
    if (sample && sample->count > 0) {
        qsort(sample->numbers, sample->count, sizeof *sample->numbers, ascending);
        double place = sample->percent / 100 * (double)(sample->count - 1);
        double below = sample->numbers[(size_t)floor(place)];
        double above = sample->numbers[(size_t)ceil(place)];
        sqlite3_result_double(
            context, below == above ? below : below + (above - below) * (place - floor(place)));
    }
    if (sample)
        sqlite3_free(sample->numbers);
}

/* Welford's method, which does not lose a small spread around a large mean. */
struct spread {
    double count, mean, squares;
};

static void add_to_spread(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct spread *spread = sqlite3_aggregate_context(context, sizeof *spread);
    double number;
    if (!spread) {
        sqlite3_result_error_nomem(context);
    } else if (take_number(context, arguments[0], &number)) {
        double offset = number - spread->mean;
        spread->mean += offset / ++spread->count;
        spread->squares += offset * (number - spread->mean);
    }
}

static void give_deviation(sqlite3_context *context, int lost_degrees)
{
    const struct spread *spread = sqlite3_aggregate_context(context, 0);
    if (spread && spread->count > lost_degrees)
        sqlite3_result_double(context, sqrt(spread->squares / (spread->count - lost_degrees)));
}

static void give_sample_deviation(sqlite3_context *context)
{
    give_deviation(context, 1);
}

static void give_population_deviation(sqlite3_context *context)
{
    give_deviation(context, 0);
}

int functions_create(sqlite3 *database)
{
    static const struct {
        const char *name;
        int argument_count;
        void (*step)(sqlite3_context *, int, sqlite3_value **);
        void (*finish)(sqlite3_context *);
    } aggregates[] = {
        {"median", 1, add_to_sample, give_percentile},
        {"percentile", 2, add_to_sample, give_percentile},
        {"stddev", 1, add_to_spread, give_sample_deviation},
        {"stdev", 1, add_to_spread, give_sample_deviation},
        {"stddev_pop", 1, add_to_spread, give_population_deviation},
    };
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;

    int code =
        sqlite3_create_function(database, "f32", 1, flags, NULL, round_to_single, NULL, NULL);
    for (size_t i = 0; code == SQLITE_OK && i < COUNT_OF(aggregates); i++)
        code = sqlite3_create_function(database, aggregates[i].name, aggregates[i].argument_count,
                                       flags, NULL, NULL, aggregates[i].step, aggregates[i].finish);
    return code;
}
