#include "band.h"

static double *coefficient(band_row *rows, int count, int row, int column)
{
    int among_last = column - (count - BAND_REACH);
    return among_last >= 0 ? &rows[row].last[among_last] : &rows[row].near[column - row];
}

void band_add(band_row *rows, int count, int first, int second, double amount)
{
    if (first < second)
        *coefficient(rows, count, first, second) += amount;
    else
        *coefficient(rows, count, second, first) += amount;
}

/* The later unknowns that a row is tied to, in order. Returns how many. */
static int ties_of(int row, int count, int ties[2 * BAND_REACH])
{
    int found = 0;
    for (int column = row + 1; column <= row + BAND_REACH && column < count - BAND_REACH; column++)
        ties[found++] = column;
    for (int column = count - BAND_REACH; column < count; column++) {
        if (column > row)
            ties[found++] = column;
    }
    return found;
}

static void eliminate(band_row *rows, int count, int row)
{
    int ties[2 * BAND_REACH];
    int tie_count = ties_of(row, count, ties);
    double inverse = 1 / *coefficient(rows, count, row, row);

    for (int i = 0; i < tie_count; i++) {
        double factor = *coefficient(rows, count, row, ties[i]) * inverse;
        rows[ties[i]].value -= factor * rows[row].value;
        for (int j = i; j < tie_count; j++)
            *coefficient(rows, count, ties[i], ties[j]) -=
                factor * *coefficient(rows, count, row, ties[j]);
    }
}

void band_solve(band_row *rows, int count)
{
    for (int row = 0; row < count; row++)
        eliminate(rows, count, row);

    for (int row = count - 1; row >= 0; row--) {
        int ties[2 * BAND_REACH];
        for (int i = ties_of(row, count, ties); i-- > 0;)
            rows[row].value -= *coefficient(rows, count, row, ties[i]) * rows[ties[i]].value;
        rows[row].value /= *coefficient(rows, count, row, row);
    }
}
