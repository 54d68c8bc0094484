#include "replay/verify/verify.h"

#include "commands.h"
#include "git_bisect.h"
#include "page_options.h"
#include "replay/catalog/runs.h"
#include "replay/git.h"
#include "replay/suite/schedule.h"
#include "replay/view/verified.h"
#include "shared_options.h"
#include "suite_report.h"
#include "text/message.h"

static const struct option_spec options[] = {
    GAME_OPTION,
    {.name = "baseline",
     .argument = "MODULE",
     .repeats = true,
     .help = "Compare with this build on the recorded inputs, instead of with what was recorded. "
             "For a lean trace, this gives the exact frame and both values."},
    RESYNC_OPTION,
    NEVER_OPTION,
    SOMETIMES_OPTION,
    {.name = "rules", .help = "Judge by the rules never and sometimes alone, and compare nothing."},
    FIRST_OPTION,
    JOBS_OPTION,
    SPLIT_OPTION,
    {.name = "shard",
     .argument = "I/N",
     .help = "Run only part I, from 1 to N, of the traces. retick merge joins the parts."},
    JUNIT_OPTION,
    MARKDOWN_OPTION,
    HTML_OPTION,
    PAGE_FRAMES_OPTION,
    {.name = "db",
     .argument = "FILE",
     .help = "Note the run in this catalog, for history and merge. By default retick/catalog.db in "
             "the user's cache folder."},
    {.name = "git-bisect",
     .help = "Exit as git bisect run expects: 0, 1, 125 if the module is missing, does not load or "
             "is incompatible, and 128 for other trouble."},
    {0},
};

static bool parse_shard(struct shard *shard, const char *text, struct error *error)
{
    const char *slash = strchr(text, '/');
    uint64_t number, count;
    if (!slash || !parse_natural(text, (size_t)(slash - text), &number) ||
        !parse_natural(slash + 1, strlen(slash + 1), &count) || number < 1 || number > count ||
        count > MAX_SHARDS)
        return fail(error,
                    "--shard is \"%.100s\", but must be I/N, with I from 1 to N and N at "
                    "most %d",
                    text, MAX_SHARDS);

    *shard = (struct shard){(uint32_t)number, (uint32_t)count};
    return true;
}

static bool read_shard(const struct arguments *arguments, struct suite *suite, bool split,
                       struct error *error)
{
    const char *text = option_text(arguments, "shard");
    struct shard shard;
    if (!text)
        return true;
    if (!parse_shard(&shard, text, error))
        return false;

    suite_keep_shard(suite, shard, split);
    if (suite->count == 0)
        print_message("retick: shard %s has nothing to do, as there are fewer traces than shards",
                      text);
    return true;
}

static void note_in_catalog(const struct arguments *arguments, struct suite *suite,
                            const struct results *results)
{
    /* Git's leaps between old commits are no part of a trace's history. */
    const char *path = option_text(arguments, "db");
    if (!path && option_given(arguments, "git-bisect"))
        return;

    struct error error;
    if (!catalog_note_results(path, suite, results, &error))
        print_message("retick: this run is not in the catalog: %s", error.message);
    else if (suite->shard.count > 1 && !git_check_head(&error))
        print_message("retick: this shard's commit is unknown, so merge cannot check that all "
                      "shards ran at the same one: %s",
                      error.message);
}

static void mention_idle_options(const struct arguments *arguments)
{
    static const char *const of_comparing[] = {"baseline", "resync",    "first",
                                               "only",     "tolerance", "split"};
    for (size_t i = 0; option_given(arguments, "rules") && i < COUNT_OF(of_comparing); i++) {
        if (option_given(arguments, of_comparing[i]))
            print_message("retick: --%s has no effect, as --rules compares nothing",
                          of_comparing[i]);
    }
    if (option_given(arguments, "split") && option_given(arguments, "baseline") &&
        !option_given(arguments, "rules"))
        print_message("retick: --split has no effect, as keyframes are no states of a baseline");
}

static int verify(const struct arguments *arguments, struct suite *suite,
                  const struct verify_options *wanted, const struct page_request *page)
{
    struct results results;
    mention_idle_options(arguments);
    verify_suite(suite, wanted, &results);
    if (page->path)
        save_verified_page(page, suite, wanted->baseline, &results);
    save_junit(arguments, &results);
    save_markdown(arguments, (struct markdown_options){.command = "verify"}, &results);
    print_suite(arguments, &results);
    note_in_catalog(arguments, suite, &results);

    int code = option_given(arguments, "git-bisect") ? git_bisect_code(&results)
                                                     : verdict_exit_code(results_verdict(&results));
    results_free(&results);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    struct modules baseline = {0};
    struct page_request page = {0};
    struct verify_options wanted = {
        .first = option_given(arguments, "first"),
        .split = option_given(arguments, "split") && !option_given(arguments, "baseline") &&
                 !option_given(arguments, "rules"),
        .baseline = &baseline,
        .judging = option_given(arguments, "rules") ? BY_RULES : BY_BOTH,
        .resync = option_given(arguments, "resync"),
    };

    bool ready = read_suite(arguments, &suite, error) &&
                 read_page_request(arguments, "verify", "html", &page, error) &&
                 read_baseline(arguments, &suite, &baseline, error) &&
                 read_jobs(arguments, &wanted.jobs, error) &&
                 read_shard(arguments, &suite, wanted.split, error);
    int code = ready ? verify(arguments, &suite, &wanted, &page) : COMMAND_FAILED;
    page_request_free(&page);
    modules_free(&baseline);
    suite_free(&suite);
    return code;
}

const struct command verify_command = {
    .name = "verify",
    .operands = "TRACE|DIR...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Run traces again, and say what changed",
    .details =
        "The exit code is 0 if all match, 1 if the game behaves differently or badly, and 2 if "
        "any trace could not be judged.",
    .example = "retick verify traces/ --junit results.xml\n"
               "retick verify game.rtk --game build/pong.so --tolerance 'ball.position=1e-6'\n"
               "retick verify lean.rtk --game new/pong.so --baseline old/pong.so",
    .options = {options, comparing_options, running_options},
    .run = run,
};
