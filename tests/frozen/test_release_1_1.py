"""What the users of 1.1 wrote and stored still works. README.md says what each file holds."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "1.1"
FIRST_DATE = 946_684_800


@pytest.fixture
def mill(compile_module):
    return compile_module(RELEASE / "mill.c", "-DCLOCKED")


def test_a_trace_of_format_2_opens_whole(retick):
    trace = RELEASE / "large.rtk"
    info = retick.json("info", trace)
    assert (info["format"], info["frames"], info["settings"]) == (2, 100, {"pace": "3"})
    (gear,) = info["channels"]["lever"]["fields"]
    assert (gear["keys"], gear["weights"]) == ("S=slow F=fast", "still=0 slow=0")

    sails = [(row["angle"], row["date"]) for row in retick.rows(trace, "sails")]
    assert sails == [(frame * 6 / 256, FIRST_DATE + frame // 10) for frame in range(101)]
    for frame in (0, 57, 100):
        (store,) = retick.rows(trace, "store", frames=frame)
        sacks = [0] * 40_000
        sacks[: frame * 7 + 1 : 7] = range(frame + 1)
        assert store["sacks"] == sacks


@pytest.mark.parametrize("name", ["large.rtk", "fine.rtk"])
def test_a_module_with_its_own_loop_still_matches_its_traces(retick, mill, name):
    assert retick.verify(RELEASE / name, "--game", mill)["frames"] == 100
    first = retick.verify(RELEASE / name, "--game", mill, "--set", "pace=4", code=1)["first"]
    assert (first["field"], first["frame"], first.get("last_frame", 1)) == ("sails.angle", 1, 1)


def test_weights_still_steer_random_play(retick, mill):
    trace = retick.record(mill, "--random", "--seed", 9)
    assert {row["gear"] for row in retick.rows(trace, "lever")} == {"fast"}


def test_rules_are_still_judged(retick, mill):
    shutil.copy(RELEASE / "rules.json", retick.folder / "retick.json")
    trace = shutil.copy(RELEASE / "large.rtk", retick.folder)
    result = retick.json("verify", trace, "--game", mill, code=1)
    assert result["unmet"] == []
    assert result["traces"][0]["violations"] == [
        {"rule": "too far", "frame": 43, "row": {"frame": 43}, "rows": 58}
    ]


def test_a_peer_still_gets_the_same_digests(retick, compile_module, compile_program):
    program = compile_program(RELEASE / "mill.c", RELEASE / "grind.c")
    digests = subprocess.check_output(program, cwd=retick.folder)
    assert digests == b"6f64f6c0a6dc026a 040fb07986374e58\n"
    module = compile_module(RELEASE / "mill.c")
    assert retick.verify("ground.rtk", "--game", module)["frames"] == 100


def test_a_program_of_protocol_1_still_plays(retick):
    game = ("--game-command", shlex.join([sys.executable, str(RELEASE / "tally.py")]))
    script = retick.write("in.csv", "frame,amount\n1,2\n")
    retick("record", *game, "--inputs", script, "--seed", 5, "--frames", 10, "-o", "run.rtk")
    assert [row["total"] for row in retick.rows("run.rtk", "tally")] == list(range(7, 27, 2))
    assert retick.verify("run.rtk", *game)["frames"] == 10


def test_a_level_opens_whole(retick):
    trace = retick.record("shooter", "--set", f"level={RELEASE / 'cave.csv'}", "--frames", 300)
    (wall,) = retick.rows(trace, "scenery")
    assert (wall["box_min"], wall["box_max"]) == ([0, 400], [64, 440])
    assert retick.rows(trace, "ship", frames=0)[0]["position"] == [100, 600]
    bodies = {row["id"]: row["kind"] for row in retick.rows(trace, "body")}
    assert sorted(bodies.values()) == ["cash", "swarm", "swarm", "swarm"]
