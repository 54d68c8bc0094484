/* Holds every way of comparing two runs to a naive comparison of their dumps. Each must agree with
 * it, or say that it could not judge. AGREEMENT_SEEDS=FIRST..LAST runs other cases than the usual.
 */
#include <retick/random.h>

#include <inttypes.h>
#include <unistd.h>

#include "files/folders.h"
#include "naive.h"
#include "replay/inspect/dump.h"
#include "replay/verify/diff.h"
#include "replay/verify/verify.h"
#include "test.h"

#define USUAL_SEEDS "1..300"

enum way {
    VERIFY_FULL,
    VERIFY_LEAN,
    DIFF_FULL_FULL,
    DIFF_FULL_LEAN,
    DIFF_LEAN_FULL,
    DIFF_LEAN_LEAN,
    BASELINE,
    WAYS,
};

static const struct {
    const char *name;
    bool old_is_lean, new_is_lean;
} ways[WAYS] = {
    {"verify full", false, false},    {"verify lean", true, false},
    {"diff full full", false, false}, {"diff full lean", false, true},
    {"diff lean full", true, false},  {"diff lean lean", true, true},
    {"baseline", false, false},
};

struct bench {
    char *folder;
    char *paths[2][2]; /* by build, and by whether it is lean */
    struct session *sessions[2];
    struct modules modules[2];
    uint64_t counts[WAYS][3]; /* by exit code */
};

/* One case, once it has been recorded. */
struct sample {
    struct plan plan;
    uint64_t last_frames[2];
    bool finished[2];
    struct naive_verdict naive;
};

struct recorders {
    struct recorder items[2];
    rtk_random random;
};

static const struct launch launch = {.worker = WORKER, .timeout = 60};

#define REQUIRE(call) EXPECT(call, "%s", error.message)

/* Chunks are closed at random, as the clock closes those of a slow game. */
static bool record_twice(void *context, const struct session *session, bool new_frame)
{
    struct recorders *recorders = context;
    struct error error;
    for (int lean = 0; new_frame && lean < 2; lean++) {
        struct recorder *recorder = &recorders->items[lean];
        REQUIRE(recorder_add(recorder, &session->frame, &session->snapshot, session->end, &error));
        if (rtk_random_below(&recorders->random, 6) == 0)
            REQUIRE(writer_flush(recorder->writer, &error));
    }
    return true;
}

static bool no_inputs(void *context, uint64_t frame, const struct rows **given, struct error *error)
{
    (void)context, (void)frame, (void)error;
    *given = NULL;
    return true;
}

static void record(struct bench *bench, struct sample *sample, int build)
{
    struct session *session = bench->sessions[build];
    struct recorders recorders = {.random = rtk_random_seed(sample->plan.seed, UINT64_MAX - build)};
    struct settings settings;
    struct error error;
    settings_init(&settings, &session->description);
    REQUIRE(session_create(session, sample->plan.seed, &settings, false, &error));
    for (int lean = 0; lean < 2; lean++) {
        unlink(bench->paths[build][lean]);
        struct destination destination = {.path = bench->paths[build][lean], .lean = lean};
        REQUIRE(recorder_open(&recorders.items[lean], &destination, &session->header, &settings,
                              &error));
    }

    struct source source =
        source_of_game(session, (struct feed){no_inputs, NULL, false, sample->plan.frames},
                       (struct source_options){.watch = record_twice, .context = &recorders});
    REQUIRE(source_run(&source, &error));
    sample->last_frames[build] = source.number;
    sample->finished[build] = session->end == END_FINISHED;

    for (int lean = 0; lean < 2; lean++) {
        REQUIRE(recorder_end(&recorders.items[lean], session->end, NULL, &error) &&
                writer_publish(recorders.items[lean].writer, &error));
        recorder_close(&recorders.items[lean]);
    }
    settings_free(&settings);
    session_reset(session);
}

static char *dump(const char *path)
{
    struct error error;
    char *text;
    size_t size;
    struct trace *trace = trace_open(path, &error);
    FILE *stream = open_memstream(&text, &size);
    struct dump_options options = {&(struct rules){0}, 0, MAX_FRAME, DUMP_JSON_LINES};
    REQUIRE(trace && dump_trace(stream, trace, &options, &error));
    fclose(stream);
    trace_close(trace);
    return text;
}

static void add_rename(struct rules *rules, char *old_name, const char *new_name)
{
    rules_add(rules, RULE_RENAME, old_name, &(struct error){0})->new_name = copy_text(new_name);
    free(old_name);
}

static void add_rules(struct rules *rules, const struct plan *plan)
{
    const struct planned_channel *old = plan->builds[OLD].channels;
    const struct planned_channel *new = plan->builds[NEW].channels;
    for (int i = 0; i < CHANNELS; i++) {
        add_rename(rules, copy_text(old[i].name), new[i].name);
        add_rename(rules, format_text("%s.counter", old[i].name), new[i].fields[COUNTER].name);
    }

    static const enum rule_kind kinds[] = {RULE_ONLY, RULE_IGNORE, RULE_TOLERANCE};
    for (const struct planned_rule *rule = plan->rules; rule < plan->rules + plan->rule_count;
         rule++) {
        struct buffer pattern = {0};
        const struct planned_channel *named = rule->meaning == COUNTER ? new : old;
        buffer_add_text(&pattern, new[rule->channel].name);
        if (rule->row != ANY)
            buffer_print(&pattern, "[%d]", rule->row);
        if (rule->meaning != ANY)
            buffer_print(&pattern, ".%s", named[rule->channel].fields[rule->meaning].name);
        if (rule->index != ANY)
            buffer_print(&pattern, "[%d]", rule->index);
        rules_add(rules, kinds[rule->kind], buffer_text(&pattern), &(struct error){0})->tolerance =
            TOLERANCE;
        buffer_free(&pattern);
    }
}

static void compare(struct bench *bench, const struct plan *plan, enum way way,
                    struct results *results)
{
    struct suite suite;
    struct error error;
    suite_init(&suite);
    suite.launch = launch;
    add_rules(&suite.rules, plan);
    REQUIRE(suite_add(&suite, bench->paths[OLD][ways[way].old_is_lean], &error));

    if (way >= DIFF_FULL_FULL && way <= DIFF_LEAN_LEAN) {
        REQUIRE(suite_add(&suite, bench->paths[NEW][ways[way].new_is_lean], &error));
        diff_suite(&suite, plan->seed % 2, results);
    } else {
        struct verify_options options = {
            .first = plan->seed % 2,
            .modules = &bench->modules[NEW],
            .baseline = way == BASELINE ? &bench->modules[OLD] : NULL,
        };
        verify_traces(&suite, &options, results);
    }
    suite_free(&suite);
}

static bool has_note(const struct outcome *outcome, const char *words)
{
    for (size_t i = 0; i < outcome->notes.count; i++) {
        if (strstr(outcome->notes.items[i], words))
            return true;
    }
    return false;
}

/* Returns what is wrong with the outcome, or NULL. */
static const char *judge(const struct sample *sample, enum way way, const struct outcome *outcome)
{
    uint64_t last = sample->last_frames[sample->last_frames[NEW] < sample->last_frames[OLD]];
    bool ends_differ = sample->last_frames[OLD] != sample->last_frames[NEW] ||
                       sample->finished[OLD] != sample->finished[NEW];
    uint64_t frame = sample->naive.frame == NO_FRAME && ends_differ ? last : sample->naive.frame;
    bool by_digests = ways[way].old_is_lean || ways[way].new_is_lean;
    const struct difference *first = &outcome->first;

    if (outcome->verdict == VERDICT_ERROR) {
        bool has_excuse = (by_digests && strstr(outcome->message, "a lean trace")) ||
                          strstr(outcome->message, "belong together") ||
                          (!sample->naive.selects_a_row && strstr(outcome->message, "nothing was"));
        return has_excuse ? NULL : outcome->message;
    }
    if (frame == NO_FRAME && outcome->verdict == VERDICT_MATCH)
        return outcome->compared.count == last + 1 ? NULL : "a match of too few frames";
    if (outcome->verdict != VERDICT_DIVERGED || frame == NO_FRAME)
        return "the wrong verdict";
    if (first->last_frame < frame)
        return "a difference that is not there";

    bool admits_doubt = has_note(outcome, "a lean trace") || has_note(outcome, "belong together");
    return first->frame <= frame || admits_doubt ? NULL : "not the first difference";
}

static void try_case(struct bench *bench, uint64_t seed)
{
    struct sample sample = {.plan = plan_make(seed)};
    record(bench, &sample, OLD);
    record(bench, &sample, NEW);

    char *dumps[2] = {dump(bench->paths[OLD][false]), dump(bench->paths[NEW][false])};
    sample.naive = naive_compare(
        &sample.plan, dumps, sample.last_frames[sample.last_frames[NEW] < sample.last_frames[OLD]]);

    for (enum way way = 0; way < WAYS; way++) {
        struct results results;
        compare(bench, &sample.plan, way, &results);
        const struct outcome *outcome = &results.outcomes[0];
        const char *wrong = judge(&sample, way, outcome);
        EXPECT(!wrong,
               "seed %" PRIu64 ", %s: %s. It said %s, at %s in frame %" PRIu64
               "; the dumps differ in frame %" PRId64 ". The traces are in %s",
               seed, ways[way].name, wrong, verdict_name(outcome->verdict),
               outcome->first.field ? outcome->first.field : "nothing", outcome->first.frame,
               (int64_t)sample.naive.frame, bench->folder);
        bench->counts[way][verdict_exit_code(outcome->verdict)]++;
        results_free(&results);
    }
    free(dumps[OLD]);
    free(dumps[NEW]);
}

static void bench_open(struct bench *bench)
{
    static const char *const modules[] = {OLD_MODULE, NEW_MODULE};
    struct error error;
    *bench = (struct bench){.folder = format_text("%s/agreement-XXXXXX", temporary_folder())};
    ck_assert_ptr_nonnull(mkdtemp(bench->folder));
    for (int build = OLD; build <= NEW; build++) {
        struct launch of_build = launch;
        of_build.module = modules[build];
        bench->sessions[build] = session_open(&of_build, &error);
        REQUIRE(bench->sessions[build] &&
                modules_add(&bench->modules[build], modules[build], launch, &error));
        for (int lean = 0; lean < 2; lean++)
            bench->paths[build][lean] = format_text("%s/%s-%s.rtk", bench->folder,
                                                    build ? "new" : "old", lean ? "lean" : "full");
    }
}

static void bench_close(struct bench *bench)
{
    remove_folder(bench->folder, &(struct error){0});
    free(bench->folder);
    for (int build = OLD; build <= NEW; build++) {
        session_close(bench->sessions[build]);
        modules_free(&bench->modules[build]);
        free(bench->paths[build][false]);
        free(bench->paths[build][true]);
    }
}

TEST(every_way_of_comparing_agrees_with_the_dumps)
{
    char *dots;
    const char *seeds = getenv("AGREEMENT_SEEDS");
    uint64_t first = strtoull(seeds ? seeds : USUAL_SEEDS, &dots, 10);
    uint64_t last = *dots ? strtoull(dots + strlen(".."), NULL, 10) : first;

    struct bench bench;
    bench_open(&bench);
    for (uint64_t seed = first; seed <= last; seed++)
        try_case(&bench, seed);

    /* To judge nothing would be one way never to be wrong. */
    for (enum way way = 0; way < WAYS; way++) {
        const uint64_t *counts = bench.counts[way];
        printf("%-15s %6" PRIu64 " match %6" PRIu64 " diverged %6" PRIu64 " not judged\n",
               ways[way].name, counts[0], counts[1], counts[2]);
        fflush(stdout);
        uint64_t sixth = (last - first) / 6;
        if (last - first >= 100)
            ck_assert(counts[0] > 2 * sixth && counts[1] > sixth);
    }
    bench_close(&bench);
}
