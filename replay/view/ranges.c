#include "ranges.h"

static bool joins(const struct ranges *ranges, struct range before, struct range after)
{
    return after.first - before.last <= ranges->bridged + 1;
}

static void coarsen(struct ranges *ranges)
{
    ranges->bridged = 2 * ranges->bridged + 1;

    size_t kept = 1;
    for (size_t i = 1; i < ranges->count; i++) {
        if (joins(ranges, ranges->items[kept - 1], ranges->items[i]))
            ranges->items[kept - 1].last = ranges->items[i].last;
        else
            ranges->items[kept++] = ranges->items[i];
    }
    ranges->count = kept;
}

void ranges_add(struct ranges *ranges, struct range range, size_t most)
{
    ranges->frames += range.last - range.first + 1;
    if (ranges->count > 0 && joins(ranges, ranges->items[ranges->count - 1], range)) {
        ranges->items[ranges->count - 1].last = range.last;
        return;
    }

    if (!ranges->items)
        ranges->items = allocate(most + 1, sizeof *ranges->items);
    ranges->items[ranges->count++] = range;
    while (ranges->count > most)
        coarsen(ranges);
}

void ranges_free(struct ranges *ranges)
{
    free(ranges->items);
    *ranges = (struct ranges){0};
}

void write_ranges(struct json_writer *json, const char *key, const struct ranges *ranges)
{
    write_object(json, key);
    write_natural(json, "frames", ranges->frames);
    write_natural(json, "bridged", ranges->bridged);
    write_array(json, "ends");
    for (size_t i = 0; i < ranges->count; i++) {
        write_natural(json, NULL, ranges->items[i].first);
        write_natural(json, NULL, ranges->items[i].last);
    }
    write_end(json);
    write_end(json);
}
