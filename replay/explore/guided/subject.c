#include "subject.h"

#include <math.h>

enum {
    RUNS = 12,
    RUN_SECONDS = 10,
    MOST_FRAMES = 1024,
    MOST_CANDIDATES = 1024,
};

#define CELL_SECONDS 0.125
#define BRISK_SHARE 0.9 /* of its moves are slower than the one that the size goes by */

struct point {
    float at[3];
};

struct candidate {
    struct path path;
    uint64_t first_moved; /* the earliest frame in which it was elsewhere than with no inputs */
    struct point *idle;   /* by frame; NaN where it was not there */
    struct point last;
    float *moves; /* how far it went in each frame in which it did */
    size_t move_count;
};

struct survey {
    struct candidate *candidates;
    size_t count;
    bool is_idle;
};

static void add_candidates(struct survey *survey, const struct channel *channel,
                           const struct rows *rows, uint64_t frames)
{
    const struct field *position = channel_role(channel, RTK_POSITION);
    if (!position || channel->kind != CHANNEL_OUTPUT || channel->forecasts)
        return;

    for (uint32_t row = 0; row < rows->count && survey->count < MOST_CANDIDATES; row++) {
        struct candidate *candidate = APPEND(survey->candidates, survey->count);
        candidate->path = (struct path){channel, channel->max_rows > 1, row_key(channel, rows, row),
                                        position, NO_INDEX};
        candidate->first_moved = UINT64_MAX;
        candidate->idle = allocate(frames + 1, sizeof *candidate->idle);
        for (uint64_t frame = 0; frame <= frames; frame++)
            candidate->idle[frame].at[0] = NAN;
    }
}

static struct point point_of(const struct path *path, const struct frame *frame)
{
    const struct rows *rows = &frame->channels[path->channel->index];
    int64_t row = path_find_row(path, rows);
    struct point point = {{NAN}};
    for (uint32_t i = 0; row >= 0 && i < path->field->count; i++) {
        struct value value = value_get(path->channel, rows, (uint32_t)row, path->field, i);
        point.at[i] = (float)value_number(&value);
    }
    return point;
}

static float distance(struct point a, struct point b)
{
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (a.at[i] - b.at[i]) * (a.at[i] - b.at[i]);
    return sqrtf(sum);
}

static bool follow(void *context, const struct session *session, bool new_frame)
{
    struct survey *survey = context;
    uint64_t frame = session->frame.number;
    for (size_t i = 0; new_frame && !end_is_fault(session->end) && i < survey->count; i++) {
        struct candidate *candidate = &survey->candidates[i];
        struct point point = point_of(&candidate->path, &session->frame);
        if (survey->is_idle)
            candidate->idle[frame] = point;
        else if (frame < candidate->first_moved && distance(point, candidate->idle[frame]) > 0)
            candidate->first_moved = frame;

        float move = frame > 0 ? distance(point, candidate->last) : 0;
        if (move > 0 && isfinite(move))
            *APPEND(candidate->moves, candidate->move_count) = move;
        candidate->last = point;
    }
    return true;
}

static bool run_survey(struct survey *survey, struct traveler *traveler, struct step *root,
                       uint64_t frames, struct error *error)
{
    rtk_random random = rtk_random_seed(0, 0);
    bool good = true;
    for (int run = 0; good && run <= RUNS && survey->count > 0; run++) {
        survey->is_idle = run == 0;
        struct step end = {root, root->start, frames,
                           .manner = run ? manner_vary(NULL, &random) : (struct manner){0}};
        good = travel_to(traveler, root, error) == ARRIVED &&
               step_play(&end, traveler->session, traveler->inputs,
                         (struct source_options){.watch = follow, .context = survey}, NULL, error);
    }
    return good;
}

static int by_size(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double size_for(struct candidate *subject, double frames_per_second)
{
    if (subject->move_count == 0)
        return 1;

    qsort(subject->moves, subject->move_count, sizeof *subject->moves, by_size);
    double brisk = subject->moves[(size_t)((double)subject->move_count * BRISK_SHARE)];
    int exponent;
    frexp(brisk * fmax(1, frames_per_second * CELL_SECONDS), &exponent);
    return ldexp(1, exponent - 1);
}

/* If the inputs have moved nothing so soon, the first position is the best guess. */
static struct candidate *choose_subject(const struct survey *survey)
{
    struct candidate *subject = survey->candidates;
    for (size_t i = 1; i < survey->count; i++) {
        if (survey->candidates[i].first_moved < subject->first_moved)
            subject = &survey->candidates[i];
    }
    return subject;
}

bool choose_cells(struct traveler *traveler, struct step *root, struct error *error)
{
    struct level *level = root->start->level;
    const struct schema *schema = &level->schema;
    uint64_t frames = (uint64_t)fmin(ceil(RUN_SECONDS * schema->frames_per_second), MOST_FRAMES);

    /* Some games publish nothing before their first step. */
    struct step first = {root, root->start, .frame = 1};
    if (travel_to(traveler, root, error) != ARRIVED ||
        !step_play(&first, traveler->session, traveler->inputs, (struct source_options){0}, NULL,
                   error))
        return false;

    struct survey survey = {0};
    struct rows *counts = allocate(schema->count, sizeof *counts);
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct rows *rows = &traveler->session->frame.channels[i];
        counts[i].count = rows->count;
        add_candidates(&survey, &schema->channels[i], rows, frames);
    }

    bool good = run_survey(&survey, traveler, root, frames, error);
    struct axis position = {0};
    if (survey.count > 0) {
        struct candidate *subject = choose_subject(&survey);
        position = (struct axis){subject->path, size_for(subject, schema->frames_per_second)};
    }
    cells_choose(&level->cells, schema, &(struct frame){1, counts},
                 survey.count > 0 ? &position : NULL);

    for (size_t i = 0; i < survey.count; i++) {
        free(survey.candidates[i].idle);
        free(survey.candidates[i].moves);
    }
    free(survey.candidates);
    free(counts);
    return good;
}
