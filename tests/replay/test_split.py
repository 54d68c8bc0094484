"""verify --split gives what a plain run gives, and says when it had to be one."""

import pytest

SPLIT = ("--split", "--jobs", 2)

# Each process notes the first frame that it steps.
NOTES_START = """static int begun; if (!begun++) {
    FILE *log = fopen("starts.txt", "a"); fprintf(log, "%d\\n", (int)frame); fclose(log); }"""


@pytest.fixture
def trace(retick, toy):
    return retick.record(toy(), "--pilot", "--frames", 1000, "--keyframes", 100)


def starts(retick):
    log = retick.folder / "starts.txt"
    frames = sorted(map(int, log.read_text().split()))
    log.unlink()
    return frames


def test_a_new_build_runs_in_parts_and_is_reported_as_one(retick, toy, trace):
    game = toy(on_step=NOTES_START)
    split = retick.verify(trace, "--game", game, *SPLIT)
    assert starts(retick) == [1, 201, 501, 701]
    assert split == retick.verify(trace, "--game", game)


@pytest.mark.parametrize("frame", [0, 200, 201, 499, 1000])
@pytest.mark.parametrize("change", ["balls[1].speed += 1", "abort()", "host->finish(host)"])
def test_whatever_goes_wrong_is_reported_as_by_a_plain_run(retick, toy, trace, frame, change):
    game = toy(on_publish=f'if (frame == atoi(getenv("FRAME"))) {change};')
    options = {"code": 1, "env": {"FRAME": str(frame), "XDG_CACHE_HOME": str(retick.folder)}}
    plain = retick.verify(trace, "--game", game, **options)
    assert retick.verify(trace, "--game", game, *SPLIT, **options) == plain


def test_state_that_shows_only_in_a_later_part_is_not_lost(retick, toy, trace):
    game = toy(
        on_step="game->spare += frame == 150;",
        on_publish="if (frame == 900) balls[0].score += game->spare;",
    )
    assert retick.verify(trace, "--game", game, *SPLIT, code=1)["first"]["frame"] == 900


def test_held_rows_within_a_tolerance_are_not_taken_for_the_recorded_ones(retick, toy):
    def moving(frame, to):
        publish = "host->publish(host, WALL, &(wall_row){1, {%s}}, 1)"
        code = f"if (frame == 0) {publish % 1}; if (frame == {frame}) {publish % to};"
        return toy(("    publish_walls(host, frame);\n", code))

    trace = retick.record(moving(900, 1.25), "--frames", 1000, "--keyframes", 100)
    options = ("--game", moving(50, 0.75), "--tolerance", "wall=0.3")
    assert retick.verify(trace, *options, *SPLIT, code=1)["first"]["frame"] == 900


@pytest.mark.parametrize(
    "change, reason",
    [
        (("ON_STEP;", "game->spare = 1;"), "is not its keyframe's, byte for byte"),
        (("return size == sizeof(toy);", "return false;"), "did not load"),
        (("memcpy(state, buffer, size);", "abort();"), "did not load"),
        (("memcpy(state, buffer, size);", ";"), "did not match as a part of their own"),
        (("bounce_fields, 2", "bounce_fields, 3"), "its channels are not those of this build"),
    ],
)
def test_a_game_that_cannot_be_split_still_matches(retick, toy, trace, change, reason):
    (note,) = retick.verify(trace, "--game", toy(change), *SPLIT)["notes"]
    assert note.startswith("it was not split, as") and reason in note


def test_rules_and_lean_traces_get_one_run(retick, toy, trace):
    rule = ("--never", "select 1 from ball where frame = 999")
    assert retick.verify(trace, "--game", toy(), *SPLIT, *rule, code=1)["verdict"] == "violated"
    lean = retick.record(toy(), "--lean", "--frames", 1000, name="lean.rtk")
    notes = retick.verify(lean, "--game", toy(), *SPLIT)["notes"]
    assert notes == ["it was not split, as it has no keyframes"]


def run_shards(retick, game):
    options = ("--game", game, "--split", "--jobs", 1)
    return [
        retick.json("verify", ".", *options, "--shard", f"{i}/3", "--db", f"{i}.db", code=None)
        for i in (1, 2, 3)
    ]


def test_shards_share_a_long_trace(retick, toy, trace):
    retick.record(toy(), "--frames", 9, name="short.rtk")
    game = toy(on_step=NOTES_START)
    shards = run_shards(retick, game)
    assert starts(retick) == [1, 1, 301, 601]
    part = shards[1]["traces"][0]
    assert part["part"] and (part["compared"]["first_frame"], part["compared"]["last_frame"]) == (
        301,
        600,
    )

    merged = retick.json("merge", "3.db", "1.db", "2.db", "-o", "all.db", "--verdict")
    assert merged == retick.json("verify", ".", "--game", game)
    partial = retick.json("merge", "1.db", "2.db", "-o", "some.db", code=2)
    assert partial["traces"][0]["verdict"] == "error"


def test_the_shard_that_meets_a_difference_reports_the_whole_trace(retick, toy, trace):
    game = toy(on_step="if (frame == 450) game->gravity = 1;")
    verdicts = [shard["traces"][0]["verdict"] for shard in run_shards(retick, game)]
    assert verdicts == ["match", "diverged", "match"]

    merged = retick.json("merge", "1.db", "2.db", "3.db", "-o", "all.db", "--verdict", code=1)
    assert merged == retick.json("verify", ".", "--game", game, code=1)


@pytest.mark.parametrize("game", ["race", "skate", "shooter"])
def test_the_bundled_games_can_be_split(retick, game):
    trace = retick.record(game, "--pilot", "--frames", 600, "--keyframes", 150)
    assert retick.verify(trace, *SPLIT)["notes"] == []
