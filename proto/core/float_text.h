/* Floats in the shortest form that reads back to the same bits, whatever the locale. */
#ifndef CORE_FLOAT_TEXT_H
#define CORE_FLOAT_TEXT_H

#include <stdbool.h>

struct float_text {
    char text[32];
};

/* "0.72", "-0", "1e+21", "nan", "-inf". With `single`, the number is a float. */
struct float_text float_text(double number, bool single);

#endif
