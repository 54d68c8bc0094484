/* Stand-ins that give a folder's entries in another order than its file system does. */
#include <dirent.h>
#include <pthread.h>

#include "probe.h"
#include "side.h"
#include "uses.h"

struct listing {
    DIR *folder;
    struct dirent *entries;
    size_t count;
    size_t given;
};

static struct {
    pthread_mutex_t lock;
    struct listing *items;
    size_t count;
} listings = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int in_order(const void *a, const void *b)
{
    int order = strcmp(((const struct dirent *)a)->d_name, ((const struct dirent *)b)->d_name);
    return probe.setup.folder_order == VARIANT_ONE ? order : -order;
}

static int pointers_in_order(const struct dirent **a, const struct dirent **b)
{
    return in_order(*a, *b);
}

static struct listing *find_listing(const DIR *folder)
{
    for (size_t i = 0; i < listings.count; i++) {
        if (listings.items[i].folder == folder)
            return &listings.items[i];
    }
    return NULL;
}

/* Its memory is the host's, so that the game's addresses do not move. */
static struct listing *read_listing(DIR *folder, struct dirent *(*next)(DIR *))
{
    in_host = true;
    struct listing *listing = find_listing(NULL);
    if (!listing)
        listing = APPEND(listings.items, listings.count);
    listing->folder = folder;

    for (const struct dirent *entry; (entry = next(folder));) {
        size_t size = offsetof(struct dirent, d_name) + strlen(entry->d_name) + 1;
        memcpy(APPEND(listing->entries, listing->count), entry, size);
    }
    if (listing->count > 0)
        qsort(listing->entries, listing->count, sizeof *listing->entries, in_order);
    in_host = false;
    return listing;
}

static struct dirent *next_entry(DIR *folder, struct dirent *(*next)(DIR *))
{
    if (in_host || !probe.setup.folder_order)
        return next(folder);

    pthread_mutex_lock(&listings.lock);
    struct listing *listing = find_listing(folder);
    if (!listing)
        listing = read_listing(folder, next);
    struct dirent *entry =
        listing->given < listing->count ? &listing->entries[listing->given++] : NULL;
    pthread_mutex_unlock(&listings.lock);
    return entry;
}

static void forget_listing(const DIR *folder)
{
    pthread_mutex_lock(&listings.lock);
    struct listing *listing = find_listing(folder);
    if (listing) {
        free(listing->entries);
        *listing = (struct listing){0};
    }
    pthread_mutex_unlock(&listings.lock);
}

STAND_IN_AS(DIR *, opendir, (const char *path))
{
    DIR *folder = REAL_AS(opendir)(path);
    note_use(folder ? USE_FOLDER : USE_MISSING_FILE, path);
    return folder;
}

STAND_IN_AS(void, rewinddir, (DIR * folder))
{
    forget_listing(folder);
    REAL_AS(rewinddir)(folder);
}

STAND_IN_AS(int, closedir, (DIR * folder))
{
    forget_listing(folder);
    return REAL_AS(closedir)(folder);
}

typedef int entry_filter(const struct dirent *entry);
typedef int entry_order(const struct dirent **a, const struct dirent **b);

#define READDIR(name)                                  \
    STAND_IN_AS(struct dirent *, name, (DIR * folder)) \
    {                                                  \
        return next_entry(folder, REAL_AS(name));      \
    }
#define SCANDIR(name)                                                                           \
    STAND_IN_AS(                                                                                \
        int, name,                                                                              \
        (const char *path, struct dirent ***entries, entry_filter *filter, entry_order *order)) \
    {                                                                                           \
        note_use(USE_FOLDER, path);                                                             \
        bool reorders = !order && probe.setup.folder_order;                                     \
        return REAL_AS(name)(path, entries, filter, reorders ? pointers_in_order : order);      \
    }

READDIR(readdir)
READDIR(readdir64)
SCANDIR(scandir)
SCANDIR(scandir64)
