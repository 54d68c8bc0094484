"""What the users of 1.0 wrote and stored still works. README.md says what each file holds."""

import math
import shutil
import subprocess
from pathlib import Path

import motion
import numpy as np
import pytest

RELEASE = Path(__file__).parent / "1.0"


@pytest.fixture
def kites(compile_module):
    return compile_module(RELEASE / "kites.c")


def test_a_trace_opens_whole(retick):
    trace = RELEASE / "full.rtk"
    info = retick.json("info", trace)
    assert (info["frames"], info["end"], info["seed"], info["keyframes"]) == (600, "finished", 7, 2)
    (flag,) = retick.rows(trace, "flag")
    assert (flag["word"], flag["pattern"]) == ("héj", "010203")

    rows = retick.rows(trace, "kite")
    assert len(rows) == 3 * 600
    for row in rows:
        frame = row["frame"]
        overridden = min(max(frame - 299, 0), 10)
        assert row["position"] == [frame + 2 * overridden, 0.5 * row["id"] * frame]
        assert row["sway"] == pytest.approx(math.sin(frame / 50), abs=1e-15)
        assert row["high"] == (row["position"][1] > 100)
        assert (row["tilt"], row["turns"], row["age"]) == (frame % 7 - 3, -frame, frame)
        assert row["debt"] == -frame << 40
    assert sum(row["score"] for row in rows[-3:]) == 600

    (audit,) = retick.json("audit", trace)["forecasts"]
    assert (audit["exact"], audit["void"]) == (590, 10)


@pytest.mark.parametrize("name", ["full.rtk", "lean.rtk"])
def test_a_module_still_runs_and_still_matches_its_traces(retick, kites, name):
    assert retick.verify(RELEASE / name, "--game", kites)["frames"] == 600
    changed = retick.verify(RELEASE / name, "--game", kites, "--set", "lift=1", code=1)
    assert set(changed["channels"]) == {"kite", "kite_forecast"}


def test_a_trace_can_be_continued_and_its_module_is_deterministic(retick, kites):
    longer = retick.record(kites, "--from", f"{RELEASE / 'full.rtk'}@450")
    assert retick.json("diff", RELEASE / "full.rtk", longer)["verdict"] == "match"
    retick("check", longer, "--game", kites)


def test_a_program_that_embeds_its_game_still_runs(retick, kites, compile_program):
    program = compile_program(RELEASE / "kites.c", RELEASE / "fly.c")
    assert subprocess.check_output(program, cwd=retick.folder) == b"3 kites in frame 600\n"
    assert retick.verify("played.rtk", "--game", kites)["frames"] == 600
    assert retick.rows("played.rtk", "kite[1]", frames=600)[0]["position"] == [1200, 300]


def test_a_catalog_opens_whole_and_takes_more_runs(retick, kites):
    catalog = shutil.copy(RELEASE / "catalog.db", retick.folder)
    (merged,) = retick.json("merge", catalog, "-o", "merged.db")["traces"]
    assert merged["channels"]["kite"]["largest"][0]["apart"] == 600

    retick.verify(RELEASE / "lean.rtk", "--game", kites, "--db", catalog)
    history = retick.json("history", "--db", catalog)["traces"]
    (old,) = [trace for trace in history if trace["path"].endswith("full.rtk")]
    assert [period["verdict"] for period in old["periods"]] == ["match", "diverged"]
    assert old["first"] == {
        "frame": 1,
        "field": "kite[1].position[1]",
        "expected": 0.5,
        "actual": 1,
    }
    assert len(history) == 2


def test_a_map_opens_whole(retick):
    script = retick.write("in.csv", "frame,action,destination\n5,teleport,1\n")
    yard = ("--set", f"map={RELEASE / 'yard.rtmap'}")
    trace = retick.record("skate", *yard, "--inputs", script, "--frames", 60)

    assert [row["category"] for row in retick.rows(trace, "scenery")] == [3, 3]
    edges = [row["vertices"] for row in retick.rows(trace, "edge")]
    assert edges == [[4, 1, 0, 4, 1, 2], [4, 1, 2, 5, 1, 4]]
    for frame, place in ((0, [1, 2]), (60, [5, 5])):
        (skater,) = retick.rows(trace, "skater.root", frames=frame)
        assert skater["root"][::2] == pytest.approx(place, abs=0.01)


def test_an_animation_opens_whole(retick):
    trace = retick.record("skate", "--set", f"animation={RELEASE / 'kick.rtanim'}", "--frames", 61)
    pose = retick.rows(trace, "pose", frames=61)
    assert [row["name"] for row in pose] == [joint[0] for joint in motion.RIG[1:]]

    def distances(points):
        return np.linalg.norm(np.subtract(points[:, None], points), axis=2)

    found = np.array([row["position"] for row in pose])
    assert np.allclose(distances(found), distances(motion.rig_positions(61 / 60)), atol=1e-4)
