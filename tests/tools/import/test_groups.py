"""Collision groups: who sees a triangle."""

import pytest
from levels import box, floor, glb

GROUND = {"name": "ground", "faces": floor(-40, -40, 40, 40)}


def start(y=0):
    return {"name": "start", "translation": [0, y, 0]}


@pytest.fixture
def play(retick, importer, tmp_path):
    def record(script, *settings):
        (tmp_path / "inputs.csv").write_text(script)
        options = [f"--set={setting}" for setting in (f"map={importer.output}", *settings)]
        return retick.record(
            "skate", *options, "--inputs", tmp_path / "inputs.csv", "--frames", 200
        )

    return record


@pytest.mark.parametrize(
    ("groups", "fault"), [("skater,checkpoint", "none"), ("skater, crowd", "drop")]
)
def test_a_checkpoint_needs_ground_of_its_own_group(retick, importer, play, groups, fault):
    prop = {"faces": box(-9, -9, 9, 9, 0, 2), "extras": {"collides_with": groups}}
    importer.map(glb(GROUND, prop, start(2)))
    current = retick.rows(play("frame,action\n1,bail\n", "pedestrians=0"), "candidate")[0]

    assert current["position"][1] > 2
    assert current["ground"] == fault


@pytest.mark.parametrize(("groups", "fault"), [("crowd", "none"), ("checkpoint", "blocked")])
def test_the_capsule_sees_only_its_own_group(retick, importer, play, groups, fault):
    cover = {"name": "cover", "faces": floor(-9, -9, 9, 9, 1)}
    importer.map(glb(GROUND, cover, start()), "--collides-with", f"cover={groups}")
    assert retick.rows(play("frame,action\n1,bail\n"), "candidate")[0]["ground"] == fault


def test_a_barrier_for_the_crowd_stops_a_pedestrian_and_not_the_skater(retick, importer, play):
    barrier = {"name": "barrier", "faces": box(-20, 3, 20, 4, 0, 3)}
    walker = {"name": "pedestrian", "translation": [5, 0, 0]}
    importer.map(glb(GROUND, barrier, walker, start()), "--collides-with", "barrier=crowd")
    trace = play("frame,push\n1,1\n", "pedestrians=1", "vehicles=0")

    assert retick.rows(trace, "skater")[-1]["root"][2] > 8
    assert 2 < max(row["position"][2] for row in retick.rows(trace, "body[100]")) < 3
    assert len(retick.rows(trace, "scenery", frames=0)) == 2


def test_a_start_is_not_shut_in_by_what_the_skater_passes_through(importer):
    volume = {"name": "volume", "faces": box(-2, -2, 2, 2, -1, 3)}
    level = glb(GROUND, volume, start())

    assert importer.map(level)["warnings"] == ["the start lies inside a closed volume"]
    assert importer.output.read_bytes()[8] == 1
    assert importer.map(level, "--collides-with", "volume=crowd")["warnings"] == []
    assert importer.output.read_bytes()[8] == 2
    assert importer.check()["warnings"] == []


@pytest.mark.parametrize("given", ["ground", "ground=", "ground=skater,camera"])
def test_an_unknown_group_is_refused(importer, given):
    message = importer.refusal(glb(GROUND), "--collides-with", given)
    assert "skater, checkpoint and crowd" in message
