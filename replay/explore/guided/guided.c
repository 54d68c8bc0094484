#include "guided.h"

#include <assert.h>

#include "files/folders.h"
#include "os/clock.h"
#include "os/descriptors.h"
#include "replay/suite/unused_options.h"
#include "search.h"

/* The archive takes little, and is what cannot be made again. */
#define ARCHIVE_SHARE 4

static enum keeping search_once(struct keeper *keeper, struct suite *suite,
                                struct search_setup setup, struct error *error)
{
    const struct guided_request *request = keeper->request;
    struct starts starts = {suite, &request->wishes, keeper->game,
                            .pilot = request->common.options.pilot};
    struct tree tree;
    tree_init(&tree, request->memory - request->memory / ARCHIVE_SHARE);
    struct folder folder = {keeper, &starts, .tree = &tree};
    setup.folder = &folder;

    enum keeping keeping = NOT_KEPT;
    if (folder_open(&folder, error) && suite_check_assignments(suite, error)) {
        keeper->result->taken_up = folder.found;
        keeping = search_run(&setup, error);
    }
    folder_free(&folder);
    assert(tree.step_count == 0 && tree.bytes == 0);
    starts_free(&starts);
    return keeping;
}

static bool search(struct keeper *keeper, struct suite *suite, struct error *error)
{
    struct results *findings = &keeper->result->exploration.findings;
    struct search_setup setup = {.began = clock_seconds()};
    enum keeping keeping = search_once(keeper, suite, setup, error);
    if (keeping == NOT_REPEATED) {
        texts_add(
            &findings->notes,
            "the game went another way from a snapshot than from frame 0, so the search began "
            "again without snapshots; retick check finds the cause");
        setup.shuns_snapshots = true;
        keeping = search_once(keeper, suite, setup, error);
    }
    assert(keeping != NOT_REPEATED);

    keeper->result->seconds = clock_seconds() - setup.began;
    if (keeping == NOT_KEPT)
        results_fail(findings, error);
    return keeping == KEPT || findings->count > 0;
}

bool explore_guided(const struct guided_request *request, struct guided_result *result,
                    struct error *error)
{
    const struct live_session_options *options = &request->common.options;
    *result = (struct guided_result){0};
    descriptors_raise_limit();

    struct suite suite;
    suite_init(&suite);
    suite.launch = options->launch;
    for (size_t i = 0; i < options->assignments->count; i++)
        texts_add(&suite.assignments, "%s", options->assignments->items[i]);

    struct exploring exploring;
    bool good = exploring_open(&exploring, &request->common, &suite.modules, error);
    if (good) {
        struct keeper keeper = {request, result, exploring.game, .rules = &exploring.rules};
        good = search(&keeper, &suite, error);
        keeper_free(&keeper);
    }
    exploring_close(&exploring);
    suite_free(&suite);
    return good;
}

void guided_result_free(struct guided_result *result)
{
    exploration_free(&result->exploration);
    texts_free(&result->axes);
    free(result->goal_path);
    free(result->best_path);
    texts_free(&result->new_paths);
}
