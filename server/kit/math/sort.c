#include <retick/sort.h>

#include <string.h>

void rtk_sort(void *items, void *scratch, size_t count, size_t size, rtk_order *order,
              void *context)
{
    if (count < 2)
        return;

    size_t half = count / 2;
    char *out = items;
    char *right = out + half * size;
    const char *right_end = out + count * size;
    rtk_sort(out, scratch, half, size, order, context);
    rtk_sort(right, scratch, count - half, size, order, context);
    if (order(right - size, right, context) <= 0)
        return;

    /* Only the left half needs to make way: the merge never overtakes the right one. */
    char *left = memcpy(scratch, items, half * size);
    const char *left_end = left + half * size;
    for (; left < left_end; out += size) {
        char **next = right < right_end && order(left, right, context) > 0 ? &right : &left;
        memcpy(out, *next, size);
        *next += size;
    }
}
