#include "sweep.h"

#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#include "files/folders.h"
#include "replay/suite/parallel.h"

enum {
    LONGEST_NAME = 200, /* of a file, with room to spare for what is added to that */
};

struct axes {
    struct texts *items; /* each has NAME=VALUE for the values of one setting */
    size_t count;
};

static bool add_axis(struct axes *axes, const char *text, struct error *error)
{
    int length = (int)strcspn(text, "=");
    if (length == 0 || !text[length])
        return fail(error, "it must be a setting and its values, as in cars=2,4,8");
    for (size_t i = 0; i < axes->count; i++) {
        if (strncmp(axes->items[i].items[0], text, (size_t)length + 1) == 0)
            return fail(error, "%.*s is varied twice", length, text);
    }

    struct texts *axis = APPEND(axes->items, axes->count);
    for (const char *at = text + length; *at; at += 1 + strcspn(at + 1, ","))
        texts_add(axis, "%.*s=%.*s", length, text, (int)strcspn(at + 1, ","), at + 1);
    return true;
}

static bool check_values(const struct texts *axis, const struct description *description,
                         struct error *error)
{
    bool good = true;
    for (size_t i = 0; good && i < axis->count; i++) {
        struct settings trial;
        settings_init(&trial, description);
        good = settings_assign(&trial, axis->items[i], error);
        settings_free(&trial);
    }
    return good;
}

/* A value may be a path, of which the file's name is enough. */
static void add_to_name(struct buffer *name, const char *assignment)
{
    const char *value = strchr(assignment, '=') + 1;
    const char *slash = strrchr(value, '/');
    buffer_print(name, "-%.*s", (int)(value - assignment), assignment);
    for (const char *at = slash ? slash + 1 : value; *at; at++)
        buffer_add(name, (unsigned char)*at <= ' ' ? "_" : at, 1);
}

static void plan_one(struct swept *swept, const struct sweep_request *request, const char *game,
                     const struct axes *axes, uint64_t number)
{
    uint64_t seeds = request->last_seed - request->first_seed + 1;
    swept->seed = request->first_seed + number % seeds;

    struct buffer name = {0};
    buffer_print(&name, "%" PRIu64, swept->seed);
    number /= seeds;
    for (size_t i = 0; i < axes->count; number /= axes->items[i++].count) {
        const char *assignment = axes->items[i].items[number % axes->items[i].count];
        texts_add(&swept->values, "%s", assignment);
        add_to_name(&name, assignment);
    }
    swept->path = trace_path_in(request->each.options.destination.path, game, buffer_text(&name));
    buffer_free(&name);
}

static int by_path(const void *a, const void *b)
{
    return strverscmp(((const struct swept *)a)->path, ((const struct swept *)b)->path);
}

static bool check_paths(const struct sweep *sweep, bool replace, struct error *error)
{
    for (size_t i = 0; i < sweep->count; i++) {
        const char *path = sweep->items[i].path;
        if (strlen(strrchr(path, '/') + 1) > LONGEST_NAME)
            return fail(error, "the name of %.300s... is longer than %d bytes", path, LONGEST_NAME);
        if (i > 0 && strcmp(path, sweep->items[i - 1].path) == 0)
            return fail(error,
                        "two of the traces would be %s; give each value once, and files "
                        "names that differ",
                        path);
        if (!replace && access(path, F_OK) == 0)
            return fail(error, "%s is there already; --force replaces it", path);
    }
    return true;
}

static bool plan(const struct sweep_request *request, const struct description *description,
                 struct sweep *sweep, struct error *error)
{
    struct axes axes = {0};
    double count = (double)(request->last_seed - request->first_seed) + 1;
    bool good = true;
    for (size_t i = 0; good && i < request->varied->count; i++) {
        const char *text = request->varied->items[i];
        good = (add_axis(&axes, text, error) && check_values(&axes.items[i], description, error)) ||
               fail_in(error, "--vary %.100s", text);
        count *= good ? (double)axes.items[i].count : 1;
    }
    good = good && (count <= MAX_SWEEP_TRACES ||
                    fail(error, "a sweep can have %d traces, and this has more", MAX_SWEEP_TRACES));

    if (good) {
        sweep->count = (size_t)count;
        sweep->items = allocate(sweep->count, sizeof *sweep->items);
        for (size_t i = 0; i < sweep->count; i++)
            plan_one(&sweep->items[i], request, description->name, &axes, i);
        qsort(sweep->items, sweep->count, sizeof *sweep->items, by_path);
    }
    for (size_t i = 0; i < axes.count; i++)
        texts_free(&axes.items[i]);
    free(axes.items);
    return good && check_paths(sweep, request->each.options.destination.replace, error);
}

struct sweeping {
    const struct sweep_request *request;
    struct sweep *sweep;
    pthread_mutex_t lock;
    size_t done;
};

static bool record_one(void *context, uint64_t number)
{
    struct sweeping *sweeping = context;
    const struct record_request *each = &sweeping->request->each;
    struct swept *swept = &sweeping->sweep->items[number];

    /* The later of two wins. */
    struct texts assignments = {0};
    const struct texts *sources[] = {each->options.assignments, &swept->values};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (size_t j = 0; j < sources[i]->count; j++)
            texts_add(&assignments, "%s", sources[i]->items[j]);
    }

    struct record_request request = *each;
    request.options.assignments = &assignments;
    request.options.seed = swept->seed;
    request.options.destination.path = swept->path;
    request.progress = NULL;
    swept->begun = true;
    record_session(&request, &swept->result);
    free(swept->result.outcome.path);
    swept->result.outcome.path = copy_text(swept->path);
    texts_free(&assignments);

    pthread_mutex_lock(&sweeping->lock);
    each->progress((double)++sweeping->done / (double)sweeping->sweep->count);
    pthread_mutex_unlock(&sweeping->lock);
    return !swept->result.outcome.message && !*each->stop;
}

bool sweep_record(const struct sweep_request *request, struct sweep *sweep, struct error *error)
{
    const struct live_session_options *options = &request->each.options;
    *sweep = (struct sweep){0};
    if (!*options->destination.path)
        return fail(error, "the folder needs a name");

    struct session *session = session_open(&options->launch, error);
    bool good = session && check_values(options->assignments, &session->description, error) &&
                plan(request, &session->description, sweep, error) &&
                make_folder(options->destination.path, error);
    session_close(session);

    if (good)
        run_in_parallel(sweep->count, request->jobs, record_one,
                        &(struct sweeping){request, sweep, PTHREAD_MUTEX_INITIALIZER, 0});
    return good;
}

void sweep_free(struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->count; i++) {
        free(sweep->items[i].path);
        texts_free(&sweep->items[i].values);
        outcome_free(&sweep->items[i].result.outcome);
    }
    free(sweep->items);
}
