"""verify over many traces: jobs, groups, baselines, shards, and the reports for CI."""

import os
import shutil
import xml.etree.ElementTree as xml

import pytest

FASTER = "if (frame == 30) balls[1].speed += 1;"
HOSTILE = "<&\"]]>'%0A,::\x1b[31m\n=1"


@pytest.fixture
def suite(retick, toy):
    """Six traces of 20 to 120 frames, and a build that changes `speed` in the odd seeds and `score`
    in seed 2."""
    (retick.folder / "traces").mkdir()
    for seed in range(1, 7):
        retick.record(
            toy(),
            "--random",
            "--seed",
            seed,
            "--frames",
            140 - 20 * seed,
            name=f"traces/{seed}.rtk",
        )
    return toy(
        on_publish="""if (host->seed % 2 && frame == 10 + host->seed) balls[host->seed % 3].speed++;
                      if (host->seed == 2 && frame == 5) balls[0].score++;"""
    )


def test_any_number_of_jobs_and_any_order_give_the_same_results(retick, suite):
    alone = retick.json("verify", "traces", "--game", suite, "--jobs", 1, code=1)
    assert retick.json("verify", "traces", "--game", suite, "--jobs", 5, code=1) == alone
    backwards = [trace["path"] for trace in alone["traces"]][::-1]
    turned = retick.json("verify", *backwards, "--game", suite, code=1)
    assert turned["traces"] == alone["traces"][::-1]


def test_the_longest_trace_starts_first(retick, toy):
    game = toy(on_create='fprintf(stderr, "%d", (int)host->seed);')
    for seed, frames in [(1, 10), (2, 300), (3, 40)]:
        retick.record(game, "--seed", seed, "--frames", frames, name=f"{seed}.rtk")
    assert retick("verify", ".", "--game", game, "--jobs", 1, "--game-output").stderr == "231"


def test_jobs_run_at_the_same_time(retick, toy):
    game = toy(
        on_create="""if (getenv("MEET")) { fclose(fopen(host->seed ? "one" : "zero", "w"));
                     while (access(host->seed ? "zero" : "one", F_OK)) usleep(1000); }"""
    )
    for seed in (0, 1):
        retick.record(game, "--seed", seed, "--frames", 1, name=f"{seed}.rtk")
    retick("verify", ".", "--game", game, "-j2", "--timeout", 1, env={**os.environ, "MEET": "1"})


def test_traces_are_grouped_by_their_first_field(retick, suite):
    assert retick.json("verify", "traces", "--game", suite, code=1)["groups"] == [
        {"field": "ball.speed", "traces": ["traces/1.rtk", "traces/3.rtk", "traces/5.rtk"]},
        {"field": "ball.score", "traces": ["traces/2.rtk"]},
    ]
    assert retick("verify", "traces", "--game", suite, code=1).stdout.splitlines()[-3:] == [
        "6 traces: 2 match, 4 diverged",
        "     3  ball.speed  traces/1.rtk at frame 11, and 2 more",
        "     1  ball.score  traces/2.rtk at frame 5",
    ]


@pytest.mark.usefixtures("plain_build")
def test_the_exit_code_is_no_count_of_failures(retick, toy):
    trace = retick.record(toy(), "--frames", 30)
    retick("verify", *[trace] * 256, "--game", toy(on_publish=FASTER), "--git-bisect", code=1)


def test_a_module_rebuilt_with_the_same_size_and_time_is_run(retick, toy):
    module = retick.folder / "toy.so"
    shutil.copy(toy(), module)
    trace = retick.record(module, "--frames", 10)
    retick("verify", trace, "--game", module)

    before = module.stat()
    shutil.copy(toy(("0.25f", "0.75f")), module)
    os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert module.stat().st_size == before.st_size
    retick("verify", trace, "--game", module, code=1)


def test_a_baseline_gives_a_lean_trace_its_frame_and_values(retick, toy):
    trace = retick.record(toy(), "--lean", "--random", "--frames", 300)
    changed = ["--game", toy(on_publish=FASTER)]
    alone = retick.verify(trace, *changed, code=1)["first"]
    assert (alone["field"], alone["frame"], alone["last_frame"]) == ("ball.speed", 0, 255)

    first = retick.verify(trace, *changed, "--baseline", toy(), code=1)["first"]
    assert (first["field"], first["frame"]) == ("ball[1].speed", 30)
    assert first["actual"] == first["expected"] + 1
    assert "baseline " in retick("verify", trace, *changed, "--baseline", toy(), code=1).stdout


def test_a_baseline_that_differs_from_the_recording_is_noted(retick, toy):
    trace = retick.record(toy(), "--lean", "--frames", 40)
    changed = toy(on_publish=FASTER)
    assert retick.verify(trace, "--game", toy(), "--baseline", toy())["notes"] == []
    assert retick.verify(trace, "--game", changed, "--baseline", changed)["notes"] == [
        "the baseline itself differs from the recording, in ball.speed"
    ]


def test_a_baseline_settles_a_tolerance_on_a_lean_trace(retick, toy):
    trace = retick.record(toy(), "--lean", "--frames", 40)
    changed = [trace, "--game", toy(on_publish=FASTER), "--tolerance"]
    retick("verify", *changed, "ball.speed=2", code=2)
    retick("verify", *changed, "ball.speed=2", "--baseline", toy())
    retick("verify", *changed, "ball.speed=0.5", "--baseline", toy(), code=1)


CRASH = "if (frame == 20) abort();"
FINISH = "if (frame == 20) host->finish(host);"


@pytest.mark.parametrize(
    "before, after, verdict, first",
    [
        ("", CRASH, "crashed", 20),
        (CRASH, CRASH, "crashed", 20),
        (CRASH, "", "match", None),
        (CRASH, "if (frame == 35) abort();", "crashed", 35),
        ("", FINISH, "diverged", 20),
        (FINISH, "", "diverged", 20),
        (FINISH, FINISH, "match", None),
    ],
)
def test_the_ends_of_two_builds_are_compared(retick, toy, before, after, verdict, first):
    trace = retick.record(toy(), "--frames", 40)
    builds = ["--baseline", toy(on_step=before), "--game", toy(on_step=after)]
    result = retick.verify(trace, *builds, code=int(verdict != "match"))
    assert (result["verdict"], result["first"] and result["first"]["frame"]) == (verdict, first)


def test_a_baseline_of_another_game_is_an_error(retick, toy):
    trace = retick.record(toy(), "--frames", 1)
    other = toy(('RTK_GAME("toy")', 'RTK_GAME("other")'))
    result = retick("verify", trace, "--game", toy(), "--baseline", other, code=2)
    assert "none of these traces" in result.stderr


def test_git_bisect_never_takes_our_trouble_for_a_bad_commit(retick, toy):
    trace = retick.record(toy(), "--random", "--frames", 40)
    cut = retick.write("cut.rtk", trace.read_bytes()[:-40])
    for code, arguments in [
        (0, [trace, "--game", toy()]),
        (1, [trace, "--game", toy(on_publish=FASTER)]),
        (1, [trace, "--game", toy(on_step=CRASH)]),
        (125, [trace]),
        (125, [trace, "--game", "./missing.so"]),
        (125, [trace, "--game", retick.write("junk.so", "junk")]),
        (125, [trace, "--game", toy(("boost", "turbo"))]),
        (128, [trace, cut, "--game", toy()]),
        (128, ["missing.rtk", "--game", toy()]),
        (128, [trace, "--game", toy(), "--baseline", "./missing.so"]),
        (128, [trace, "--game", toy(), "--ignore", "nothing"]),
        (128, [trace, "--no-such-option"]),
        (128, []),
    ]:
        retick("verify", *arguments, "--git-bisect", code=code)


def test_junit_tells_failures_from_errors(retick, suite):
    retick.write("traces/empty.rtk", "")
    retick("verify", "traces", "--game", suite, "--junit", "out/results.xml", code=2)
    (element,) = xml.parse(retick.folder / "out/results.xml").getroot()
    assert [element.get(name) for name in ("tests", "failures", "errors")] == ["7", "4", "1"]
    kinds = [[child.tag for child in case] for case in element]
    assert kinds == [["failure"]] * 3 + [[], ["failure"], [], ["error"]]
    assert "ball[1].speed" in element[0][0].get("message")


def test_junit_is_red_when_the_run_as_a_whole_is(retick, toy):
    trace = retick.record(toy(), "--frames", 1)
    retick("verify", trace, "--game", toy(), "--ignore", "bal", "--junit", "r.xml", code=2)
    assert "matches nothing" in xml.parse(retick.folder / "r.xml").find(".//error").get("message")


def test_names_and_messages_stay_text_in_junit_and_annotations(retick, toy):
    name = f"{HOSTILE}.rtk"
    retick.record(toy(), "--frames", 5, name=name)
    game = toy(on_step=r'host->fail(host, "]]></failure>\xff\n::warning::x");')
    environment = {**os.environ, "GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(retick.folder)}
    result = retick("verify", ".", "--game", game, "--junit", "r.xml", code=1, env=environment)

    case = xml.parse(retick.folder / "r.xml").find(".//testcase")
    assert case.get("name").startswith("./<&\"]]>'%0A,::") and "]]></failure>" in case[0].text
    (command,) = [line for line in result.stdout.splitlines() if line.startswith("::")]
    assert command.startswith("::error file=<&\"]]>'%250A%2C%3A%3A\\x1b[31m%0A=1.rtk,title=")


def test_annotations_leave_json_alone(retick, suite):
    environment = {**os.environ, "GITHUB_ACTIONS": "true"}
    result = retick("verify", "traces", "--game", suite, "--json", code=1, env=environment)
    assert "::error" not in result.stdout and result.stderr.count("::error file=traces/") == 4


def test_merged_shards_equal_the_unsharded_run(retick, toy, suite):
    retick.record(toy(), "--lean", "--seed", 7, "--frames", 30, name="traces/lean.rtk")
    retick.write("traces/empty.rtk", "")
    parts = []
    for shard in (1, 2, 3):
        options = ["--shard", f"{shard}/3", "--db", f"{shard}.db"]
        parts.append(
            retick.json("verify", "traces", "--game", suite, *options, code=None)["traces"]
        )
    assert sum(map(len, parts)) == 8
    loads = [sum(trace["frames"] for trace in part) for part in parts]
    assert max(loads) - min(loads) < 120

    for form in (["--json"], []):
        whole = retick("verify", "traces", "--game", suite, *form, code=2)
        merged = retick("merge", "3.db", "1.db", "2.db", "-o", "all.db", "--verdict", *form, code=2)
        assert merged.stdout == whole.stdout
    retick("merge", "all.db", "-o", "all.db")


def test_a_missing_shard_is_never_a_pass(retick, toy, suite):
    for shard in (1, 3):
        retick("verify", "traces", "--game", toy(), "--shard", f"{shard}/3", "--db", f"{shard}.db")
    retick("verify", "traces/1.rtk", "--game", toy(), "--shard", "2/3", "--db", "other.db")
    assert "shard 2/3 is missing" in retick("merge", "1.db", "3.db", "-o", "all.db", code=2).stderr
    retick("merge", "1.db", "other.db", "3.db", "-o", "all.db", code=2)


def test_a_shard_accepts_what_is_meant_for_the_other_shards(retick, toy):
    other = toy(
        ('RTK_GAME("toy")', 'RTK_GAME("other")'), ('"bounce"', '"hop"'), ("verbose", "loud")
    )
    retick.record(toy(), "--frames", 9, name="a.rtk")
    retick.record(other, "--frames", 5, name="b.rtk")
    options = [".", "--game", toy(), "--game", other, "--ignore", "hop", "--set", "loud=on"]
    for shard in (1, 2, 3):
        retick("verify", *options, "--shard", f"{shard}/3")
    retick("verify", *options, "--ignore", "skip", "--shard", "1/3", code=2)


@pytest.mark.parametrize("shard", ["0/4", "5/4", "1/0", "1", "a/b", "1/4/2", "1/99999999999"])
def test_a_shard_runs_from_1_to_n(retick, toy, shard):
    trace = retick.record(toy(), "--frames", 1)
    assert "I from 1 to N" in retick("verify", trace, "--shard", shard, code=2).stderr
