/* Solves a symmetric, positive definite system whose unknowns lie in a ring, each tied only to the
 * two before it and the two after. That takes time in proportion to their number. */
#ifndef RACE_BAND_H
#define RACE_BAND_H

enum {
    BAND_REACH = 2
};

/* One equation, from the diagonal on. Closing the ring fills in the last columns of every row. */
typedef struct band_row {
    double near[BAND_REACH + 1];
    double last[BAND_REACH];
    double value; /* the right side, and once solved the unknown */
} band_row;

/* Adds to the coefficient that ties two unknowns, which is kept once for both orders. */
void band_add(band_row *rows, int count, int first, int second, double amount);

/* Uses up the coefficients. */
void band_solve(band_row *rows, int count);

#endif
