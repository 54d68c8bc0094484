#include "parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "core/memory.h"

struct queue {
    uint64_t count;
    bool (*work)(void *context, uint64_t number);
    void *context;
    atomic_uint_fast64_t next;
    atomic_bool stopped;
};

static void *drain(void *argument)
{
    struct queue *queue = argument;
    for (uint64_t number; !queue->stopped && (number = queue->next++) < queue->count;) {
        if (!queue->work(queue->context, number))
            queue->stopped = true;
    }
    return NULL;
}

void run_in_parallel(uint64_t count, unsigned jobs, bool (*work)(void *context, uint64_t number),
                     void *context)
{
    struct queue queue = {.count = count, .work = work, .context = context};
    pthread_t *threads = allocate(jobs, sizeof *threads);

    /* If the system grants fewer threads, the work only takes longer. */
    unsigned started = 0;
    while (started + 1 < jobs && started + 1 < count &&
           pthread_create(&threads[started], NULL, drain, &queue) == 0)
        started++;

    drain(&queue);
    for (unsigned i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}
