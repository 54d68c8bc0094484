#include <retick/random.h>
#include <retick/sort.h>

#include "test.h"

typedef struct item {
    int key;
    int place;
} item;

static int by_key(const void *a, const void *b, void *context)
{
    (void)context;
    return ((const item *)a)->key - ((const item *)b)->key;
}

TEST(equal_items_keep_their_order)
{
    rtk_random random = rtk_random_seed(1, 0);
    item items[200], scratch[200];
    for (int count = 0; count <= 200; count++) {
        for (int i = 0; i < count; i++)
            items[i] = (item){(int)rtk_random_below(&random, 10), i};

        rtk_sort(items, scratch, (size_t)count, sizeof(item), by_key, NULL);

        for (int i = 1; i < count; i++) {
            item a = items[i - 1], b = items[i];
            EXPECT(a.key < b.key || (a.key == b.key && a.place < b.place), "%d of %d", i, count);
        }
    }
}
