/* One forecast channel, joined with what then happened.
 *
 * A row recorded in frame F is about frame F + ahead. It waits until then, so no more than one
 * horizon of rows is ever held. */
#ifndef REPLAY_AUDIT_FORECAST_H
#define REPLAY_AUDIT_FORECAST_H

#include "compare/outcome.h"
#include "compare/selection.h"

#define MAX_HORIZON 65535

/* Distances between forecast and actual positions. */
struct errors {
    uint64_t count;
    double sum;
    double largest;
    uint64_t worst_frame; /* in which that forecast was made */
    char *worst_row;      /* its path; NULL while all are 0 */
};

struct tally {
    uint64_t compared;     /* rows that met their subject */
    struct errors exact;   /* of positions that were promised */
    struct errors guessed; /* of those where only the box was */
    uint64_t misplaced;    /* exact, and off by more than the tolerance */
    uint64_t boxes;
    uint64_t uncovered;
    double box_sizes[3];   /* summed, along each axis */
    double largest_box[3]; /* along each axis by itself */
    uint64_t unmatched;    /* the subject was not there */
    uint64_t voided;       /* the pilot was overridden on the way */
    uint64_t beyond_end;   /* about frames that the trace does not have */
};

/* What is left once the trace is closed. It owns all of this. */
struct forecast_result {
    char *channel;
    char *subject;
    char *unit;
    uint32_t box_axes;
    struct tally total;
    struct tally *horizons; /* by `ahead` */
    size_t horizon_count;
    struct difference first_miss;
};

void forecast_result_free(struct forecast_result *result);

/* The fields of one channel that an audit reads. Any may be NULL. */
struct shape {
    const struct field *position;
    const struct field *low;
    const struct field *high;
};

struct forecast {
    const struct channel *channel;
    const struct channel *subject;
    struct shape predicted;
    struct shape actual;
    const struct field *ahead;
    const struct field *exact;
    struct selection selection;
    struct selection subject_selection; /* a tolerance may be given for either */

    struct table *waiting; /* a ring, by the frame that its rows are about */
    size_t ring_size;
    struct forecast_result result;
};

/* It borrows the schema and the rules. Free it whether this succeeds or not. */
bool forecast_init(struct forecast *forecast, const struct schema *schema,
                   const struct channel *channel, const struct rules *rules, struct error *error);
void forecast_free(struct forecast *forecast);

static inline uint64_t forecast_ahead(const struct forecast *forecast, const struct rows *rows,
                                      uint32_t row)
{
    return load_integer(forecast->ahead->type,
                        rows_at(forecast->channel, rows, row) + forecast->ahead->offset);
}

/* Takes the rows that were published in a frame. */
bool forecast_add(struct forecast *forecast, uint64_t frame, const struct rows *rows,
                  struct error *error);

/* Judges the rows that are about a frame. Those made in `disturbed` or before are void; 0 for none.
 */
void forecast_settle(struct forecast *forecast, uint64_t frame, const struct rows *subjects,
                     uint64_t disturbed);

/* After the last frame. The result is then the caller's. */
struct forecast_result forecast_finish(struct forecast *forecast);

#endif
