"""No report claims more than was compared. agreement/ holds the comparing itself to an oracle."""

import json

import pytest

BUG = "if (frame >= 50) balls[1].score += 7;"
WIDE_KEY = (
    ("typedef struct ball_row {\n    uint32_t id;", "typedef struct ball_row {\n    uint64_t id;"),
    ("{RTK_FIELD(ball_row, id, RTK_U32)", "{RTK_FIELD(ball_row, id, RTK_U64)"),
    (', .forecasts = "ball"', ""),
)
RENAMED = ("{RTK_FIELD(ball_row, speed,", '{RTK_FIELD_AS("pace", ball_row, speed,')


def test_a_match_says_which_frames_and_channels_it_covers(retick, toy):
    trace = retick.record(toy(), "--frames", 300)
    result = retick.verify(trace, "--game", toy(), "--only", "wall", "--only", "bounce")
    assert result["compared"] == {
        "first_frame": 0,
        "last_frame": 300,
        "channels": ["bounce", "wall"],
    }


@pytest.mark.parametrize(
    ("baseline", "last"),
    [("if (frame == 10) host->finish(host);", 10), ("if (frame == 10) abort();", 9)],
)
def test_a_baseline_that_ends_early_is_no_match_of_the_whole(retick, toy, baseline, last):
    retick.record(toy(), "--frames", 300)
    game = toy(on_step=baseline) if "finish" in baseline else toy()
    result = retick("verify", "run.rtk", "--game", game, "--baseline", toy(on_step=baseline))
    assert result.stdout.startswith(f"run.rtk: match, {last} of 300 frames\n")


def test_an_only_in_the_config_that_selects_no_row_is_an_error(retick, toy):
    retick.record(toy(), "--frames", 60)
    retick.write("retick.json", '{"only": ["ball[99]"]}')
    result = retick.verify("run.rtk", "--game", toy(on_publish=BUG), code=2)
    assert (result["verdict"], result["compared"]["channels"]) == ("error", [])


def test_frames_that_digests_cannot_cover_are_named(retick, toy):
    retick.record(toy(), "--frames", 400, "--lean", name="long.rtk")
    retick.record(toy(), "--frames", 300, name="short.rtk")
    (result,) = retick.json("diff", "long.rtk", "short.rtk", code=1)["traces"]
    assert result["compared"]["last_frame"] == 255
    assert result["notes"][0].startswith("frames 256 to 300 were not compared")


def test_lean_traces_compare_however_the_clock_cut_them(retick, toy):
    slow = "if (frame == 40 || frame == 270) usleep(1100000);"
    retick.record(toy(), "--frames", 300, "--lean", name="fast.rtk")
    retick.record(toy(on_step=slow), "--frames", 300, "--lean", name="slow.rtk")
    assert (retick.folder / "slow.rtk").stat().st_size > (retick.folder / "fast.rtk").stat().st_size
    retick("diff", "fast.rtk", "slow.rtk")

    retick.record(toy(on_publish=BUG), "--frames", 300, "--lean", name="other.rtk")
    (result,) = retick.json("diff", "slow.rtk", "other.rtk", code=1)["traces"]
    assert (result["first"]["field"], result["first"]["last_frame"]) == ("ball.score", 255)


def test_a_widened_key_names_the_row_that_the_recording_cannot_hold(retick, toy):
    retick.record(toy(), "--frames", 5)
    game = toy(*WIDE_KEY, on_publish="balls[count] = balls[0]; balls[count++].id = 1L << 32;")
    first = retick.verify("run.rtk", "--game", game, "--only", "ball.score", code=1)["first"]
    assert (first["field"], first["actual"]) == ("ball[4294967296]", "present")


def test_history_passes_over_baselines_and_what_ifs(retick, toy):
    retick.record(toy(), "--frames", 60)
    changed = ["run.rtk", "--db", "runs.db", "--game", toy(on_publish=BUG)]
    retick("verify", *changed, code=1)
    retick("verify", *changed, "--baseline", changed[-1])
    retick("verify", *changed, "--ignore", "ball.score")
    retick("verify", *changed, "--set", "gravity=2", code=1)
    retick("verify", *changed, "--set", "verbose=on", code=1)
    (trace,) = retick.json("history", "run.rtk", "--db", "runs.db")["traces"]
    assert [(period["verdict"], period["runs"]) for period in trace["periods"]] == [("diverged", 2)]


def test_merge_notes_shards_of_different_builds(retick, toy):
    retick.record(toy(), "--frames", 20, name="suite/a.rtk")
    retick.record(toy(), "--frames", 10, name="suite/b.rtk")

    def notes(*games):
        for shard, game in enumerate(games, 1):
            retick("verify", "suite", "--game", game, "--shard", f"{shard}/2", "--db", shard)
        return retick.json("merge", "1", "2", "-o", "all.db", "--verdict")["notes"]

    assert notes(toy(), toy()) == []
    assert notes(toy(), toy(on_publish=BUG))[0].startswith("shards 1 and 2 ran different builds")


def test_a_suite_says_if_its_game_was_rebuilt_meanwhile(retick, toy):
    retick.record(toy(), "--frames", 20, name="suite/a.rtk")
    retick.record(toy(), "--frames", 10, name="suite/b.rtk")
    retick.write("next.so", toy(on_publish=BUG).read_bytes())
    retick.write("game.so", toy(on_step='rename("next.so", "game.so");').read_bytes())
    result = retick.json("verify", "suite", "--game", "./game.so", "--jobs", 1, code=2)
    assert "toy was rebuilt during the run" in result["message"]


def test_builds_that_differ_by_what_each_trace_loads_are_one_build(retick, toy):
    game = toy(on_create='host->depends(host, "mode", host->text(host, "mode"));')
    for mode in "calm", "wild":
        retick.record(game, "--frames", 10, "--set", f"mode={mode}", name=f"suite/{mode}.rtk")
    retick("verify", "suite", "--game", game)


def test_a_spare_module_is_a_note_if_no_trace_ran_on_an_installed_game(retick, toy):
    retick.record(toy(), "--frames", 10)
    result = retick.json("verify", "run.rtk", "--game", toy(), "--game", "race")
    assert "is the game race, and none of these traces" in result["notes"][0]


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        ("record race -o b.rtk --frames 1 --replay", "--replay has no effect"),
        ("record race -o b.rtk --frames 1 --lean --keyframes 5", "--keyframes has no effect"),
        ("bless run.rtk --repilot", "--repilot has no effect"),
        ("verify run.rtk --tolerance car.id=1", "the tolerance for car.id has no effect"),
    ],
)
def test_an_option_without_effect_gets_a_note(retick, arguments, note):
    retick.record("race", "--frames", 1)
    result = retick(*arguments.split())
    assert note in result.stdout + result.stderr


def test_a_removed_field_beside_a_new_one_suggests_a_rename_that_works(retick, toy):
    retick.record(toy(), "--frames", 10)
    note = retick.verify("run.rtk", "--game", toy(RENAMED), code=1)["notes"][0]
    config = json.loads("{" + note.split("retick.json: ")[1] + "}")
    retick.write("retick.json", json.dumps(config))
    retick("verify", "run.rtk", "--game", toy(RENAMED))


def test_every_channel_names_its_first_difference_beside_its_widest_gap(retick, toy):
    retick.record(toy(), "--frames", 60)
    game = toy(on_publish="if (frame > 9) balls[frame > 20].position[0] += frame;")
    lines = retick("verify", "run.rtk", "--game", game, code=1).stdout.splitlines()
    assert lines[2].endswith("[0].position[0]: recorded 0, now 10")
    assert lines[3].lstrip().startswith("[1].position: up to 60")


def test_a_long_text_is_shown_where_it_differs(retick, toy):
    def named(ending):
        fill = f'memset(balls[0].name, 45, 150); strcpy(balls[0].name + 150, "{ending}");'
        return toy(("char name[12]", "char name[200]"), on_publish=fill)

    retick.record(named("left"), "--frames", 1)
    report = retick("verify", "run.rtk", "--game", named("right"), code=1).stdout
    assert f"recorded ...{'-' * 16}left, now ...{'-' * 16}right (from byte 150)" in report


def test_going_on_from_a_trace_says_when_it_starts_from_frame_0(retick, toy):
    retick.record(toy(), "--frames", 250, "--keyframes", 100)
    common = ["--from", "run.rtk", "--frames", 260, "-o", "next.rtk", "--force"]
    assert retick("record", toy(), *common).stderr == ""
    other_build = retick("record", toy(at_top="int spare;"), *common).stderr
    assert "replayed from frame 0, as its keyframes are those of another build" in other_build
