#include "steps.h"

#include <assert.h>

/* The steps that are still to be played, the last first. */
struct route {
    const struct step **steps;
    size_t count;
    struct inputs *inputs;
};

static bool feed_manners(void *context, uint64_t frame, const struct rows **given,
                         struct error *error)
{
    (void)error;
    struct route *route = context;
    if (frame > route->steps[route->count - 1]->frame)
        route->count--;
    assert(route->count > 0);

    const struct step *step = route->steps[route->count - 1];
    mannered_inputs(route->inputs, &step->start->level->schema, &step->manner,
                    frame - step->parent->frame);
    *given = inputs_take(route->inputs);
    return true;
}

/* True if the game can go on. */
static bool play_recorded(const struct step *step, struct session *session,
                          struct source_options options, struct outcome *outcome)
{
    const struct job *job = &step->start->job;
    struct recorded_inputs *inputs = NULL;
    struct error error;
    if (step->frame > session->frame.number) {
        inputs = recorded_inputs_open(job->trace, &step->start->level->schema, &job->rules, &error);
        if (!inputs) {
            outcome_fail(outcome, &error);
            return false;
        }
    }

    struct feed feed = {recorded_inputs_feed, inputs, false,
                        inputs ? step->frame : session->frame.number};
    struct source source = source_of_game(session, feed, options);
    run_alone(&source, outcome);
    recorded_inputs_close(inputs);
    return !outcome->message && !source.stopped && session->end == END_NONE;
}

bool step_play(const struct step *step, struct session *session, struct inputs *inputs,
               struct source_options options, struct outcome *outcome, struct error *error)
{
    struct outcome unwanted = {0};
    outcome = outcome ? outcome : &unwanted;
    struct route route = {.inputs = inputs};
    const struct step *earlier = step;
    for (; !earlier->is_recorded && earlier->frame > session->frame.number;
         earlier = earlier->parent)
        *APPEND(route.steps, route.count) = earlier;

    /* The first part also gives the present frame, if that is asked for. */
    if (play_recorded(earlier, session, options, outcome) && route.count > 0) {
        assert(session->frame.number == earlier->frame);
        inputs_inherit(inputs, &session->frame);
        options.first_frame = earlier->frame + 1;
        struct feed feed = {feed_manners, &route, step->start->pilot, step->frame};
        struct source source = source_of_game(session, feed, options);
        run_alone(&source, outcome);
    }

    bool good = !outcome->message || fail_as(error, outcome->verdict, "%s", outcome->message);
    outcome_free(&unwanted);
    free(route.steps);
    return good;
}
