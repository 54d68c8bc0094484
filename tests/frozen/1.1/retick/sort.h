/* A stable sort. qsort leaves the order of equal items to the C library, and may allocate. */
#ifndef RETICK_SORT_H
#define RETICK_SORT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Negative if a goes before b, positive if after, 0 to keep their order. */
typedef int rtk_order(const void *a, const void *b, void *context);

/* Takes O(n log n) and allocates nothing: scratch has room for count items. */
void rtk_sort(void *items, void *scratch, size_t count, size_t size, rtk_order *order,
              void *context);

#ifdef __cplusplus
}
#endif

#endif
