"""retick-import clips, and what the skate game makes of its files."""

import json
import re

import motion
import numpy as np
import pytest

needs_mocap = pytest.mark.skipif(not motion.MOCAP.exists(), reason="needs assimp-testmodels")

GRAPH = {
    "parameters": ["a", "b"],
    "clips": {"kick": {}, "still": {"from": 1, "to": 1}},
    "trees": {
        "mix": {
            "type": "space",
            "parameters": ["a", "b"],
            "children": [
                {"tree": "kick", "at": [0, 0]},
                {"tree": "still", "at": [1, 0]},
                {"tree": "pick", "at": [0, 1]},
            ],
            "simplices": [[0, 1, 2]],
        },
        "pick": {"type": "select", "parameters": ["a"], "children": ["held", "kick"]},
        "held": {"type": "clip", "clip": "still"},
    },
    "start": "go",
    "states": {
        "go": {"behaviors": [{"do": "play", "tree": "mix"}]},
        "unreached": {
            "behaviors": [{"do": "set_bump_coefficients", "x": "a", "y": "b"}],
            "transitions": [{"to": "go", "when": ["speed > 1"]}],
        },
    },
}


@pytest.fixture
def rig(tmp_path):
    return motion.write_rig(tmp_path / "rig.gltf")


def play(retick, *arguments, frames):
    return retick.record("skate", "--set", "animation=set.rtanim", "--frames", frames, *arguments)


def on_deck(board, positions):
    """In the board's frame, which is a regular rider's. It rocks a little as the wheels settle."""
    *axis, w = board["rotation"]
    sine = np.linalg.norm(axis)
    turn = motion.about(axis, np.degrees(2 * np.arctan2(sine, w))) if sine else np.eye(3)
    return np.subtract(positions, board["position"]) @ turn


def joints_at(retick, trace, frame):
    board, *pose = retick.rows(trace, "body[0]", "pose", frames=frame)
    return {row["name"]: on_deck(board, row["position"]) for row in pose}


@needs_mocap
def test_motion_capture_agrees_with_an_independent_computation(retick, retick_import):
    scale = 0.056
    report = retick_import.json("clips", motion.MOCAP, "--scale", scale, "-o", "set.rtanim")
    bvh = motion.Bvh(motion.MOCAP)
    assert report["joints"] == bvh.names
    assert [clip["keyframes"] for clip in report["clips"]] == [len(bvh.frames)]

    last = int((len(bvh.frames) - 1) * bvh.frame_time * 60)
    trace = play(retick, "--set", "pedestrians=0", "--set", "vehicles=0", frames=last)
    boards = retick.rows(trace, "body[0]")
    world = np.array([row["position"] for row in retick.rows(trace, "pose.position")])
    found = list(map(on_deck, boards, world.reshape(last + 1, -1, 3)))

    height = np.ptp(bvh.positions(0)[:, 1]) * scale
    worst = max(
        np.linalg.norm(found[frame] - bvh.positions(frame / 60) * scale, axis=1).max()
        for frame in range(0, last + 1, 5)
    )
    assert worst / height < 1e-4


def test_a_gltf_rig_with_turned_frames_and_sparse_keys_keeps_its_joints_in_place(
    retick, retick_import, rig
):
    report = retick_import.json("clips", rig, "-o", "set.rtanim")
    assert report["joints"] == [joint[0] for joint in motion.RIG[1:]]
    assert report["clips"][0]["name"] == "Armature_kick"

    trace = play(retick, frames=119)
    for frame in (0, 17, 61, 119):
        found = list(joints_at(retick, trace, frame).values())
        assert np.allclose(found, motion.rig_positions(frame / 60), atol=1e-4)


def test_scale_and_up_axis_apply_to_every_joint(retick, retick_import, rig):
    retick_import("clips", rig, "--scale", 2, "--up", "z", "-o", "set.rtanim")
    found = list(joints_at(retick, play(retick, frames=30), 30).values())
    expected = 2 * motion.rig_positions(0.5) @ motion.about([1, 0, 0], -90).T
    assert np.allclose(found, expected, atol=2e-4)


@pytest.mark.parametrize("mirror, kicking", [([], "shin.R"), ([["thigh.L", "thigh.L"]], "shin.L")])
def test_in_the_other_stance_the_joint_that_is_paired_kicks(
    retick, retick_import, rig, mirror, kicking
):
    states = {"go": {"behaviors": [{"do": "play", "tree": "Armature_kick"}]}}
    graph = retick.write("graph.json", json.dumps({"mirror": mirror, "states": states}))
    retick_import("clips", rig, "--graph", graph, "-o", "set.rtanim")

    found = joints_at(retick, play(retick, "--set", "stance=goofy", frames=90), 90)
    raised = [name for name in ("shin.L", "shin.R") if found[name][1] > found["hips"][1]]
    assert raised == [kicking]


def test_a_clip_is_cut_turned_and_given_its_attributes(retick, retick_import, rig):
    clip = {"from": 0.5, "to": 1.4, "turn": 90, "loop": False}
    clip["attributes"] = {"effort": [[0, 0], [0.9, 9]], "grip": 2}
    states = {"go": {"behaviors": [{"do": "play", "tree": "part"}]}}
    graph = retick.write("graph.json", json.dumps({"clips": {"part": clip}, "states": states}))
    retick_import("clips", rig, "--graph", graph, "-o", "set.rtanim")
    trace = play(retick, frames=80)

    (row,) = retick.rows(trace, "graph", frames=30)
    assert (row["effort"], row["grip"]) == pytest.approx((5, 2), abs=1e-4)
    expected = motion.rig_positions(1.4) @ motion.about([0, 1, 0], 90).T
    assert np.allclose(list(joints_at(retick, trace, 80).values()), expected, atol=1e-4)


@needs_mocap
def test_the_manuals_graph_rides_jumps_bails_and_comes_back(retick, retick_import, root):
    manual = (root / "docs/animation-import.md").read_text()
    graph = retick.write("graph.json", re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])
    retick_import("clips", motion.MOCAP, "--scale", 0.056, "--graph", graph, "-o", "set.rtanim")

    script = "frame,push,ollie,action\n1,1,0,\n30,0,1,\n45,0,0,\n120,,,bail\n"
    trace = play(retick, "--inputs", retick.write("inputs.csv", script), frames=400)
    states = [row["state"] for row in retick.rows(trace, "graph.state")]
    assert list(dict.fromkeys(states)) == ["ride", "ollie", "bail", "teleport"]
    assert states[-1] == "ride"

    above = joints_at(retick, trace, 40)
    assert above["LeftFoot"][1] == pytest.approx(0.08, abs=0.005)
    assert np.hypot(*above["Hips"][::2]) < 0.1

    skater, *pose = retick.rows(trace, "skater", "pose", frames=states.index("teleport") - 2)
    assert max(row["position"][1] for row in pose) - skater["root"][1] < 0.9

    (retick.folder / "set.rtanim").unlink()
    assert retick.verify(trace)["verdict"] == "match"


def spoil(retick, old, new):
    """Writes the graph with one change, and returns the line of that change."""
    text = json.dumps(GRAPH, indent=1)
    text = re.sub(r"\[[\d\s,]+\]", lambda numbers: json.dumps(json.loads(numbers[0])), text)
    assert text.count(old) == 1
    retick.write("graph.json", text.replace(old, new))
    return text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"select"', '"additive"', 'trees.pick.type: unknown type of tree "additive"'),
        ('"tree": "mix"', '"tree": "max"', "states.go.behaviors[0].tree: unknown tree or clip"),
        ('"clip": "still"', '"clip": "idle"', 'trees.held.clip: unknown clip "idle"'),
        ('"a"\n   ]', '"c"\n   ]', 'trees.pick.parameters[0]: unknown parameter "c"'),
        ("[0, 1, 2]", "[0, 1, 1]", "trees.mix.simplices[0]: the simplex is flat"),
        ("[0, 1, 2]", "[0, 1]", "trees.mix.simplices[0]: the number of corners is 2"),
        ("[0, 1, 2]", "[0, 1, -2]", "trees.mix.simplices[0]: -2 is not the number of a child"),
        ('"held",', '"mix",', 'trees.pick.children[0]: a cycle: "mix" would contain itself'),
        ('"to": "go"', '"to": "og"', 'states.unreached.transitions[0].to: unknown state "og"'),
        ('"when"', '"if"', 'states.unreached.transitions[0].if: unknown member "if"'),
        ('"from": 1', '"from": "1"', "clips.still.from: must be a number, not a string"),
        ('"kick": {}', '"kick": {"to": 3}', "clips.kick: to is 3, but must be between 0 and 2"),
        ('"kick": {}', '"kick": {"take": "x"}', 'clips.kick: unknown take "x"; there is Armature_'),
    ],
)
def test_a_bad_graph_is_refused_with_its_place(retick, retick_import, rig, old, new, message):
    line = spoil(retick, old, new)
    result = retick_import("clips", rig, "--graph", "graph.json", "-o", "set.rtanim", code=2)
    assert f"graph.json:{line}: {message}" in result.stderr
    assert not (retick.folder / "set.rtanim").exists()


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"set_bump_coefficients"', '"wave"', 'behaviors[0].do: unknown behavior "wave"'),
        ('"y": "b"', '"y": "c"', 'behaviors[0].y: unknown parameter "c"'),
        ("speed > 1", "sped > 1", 'transitions[0].when[0]: unknown parameter or input "sped"'),
    ],
)
def test_what_only_the_game_knows_is_refused_as_it_starts(
    retick, retick_import, rig, old, new, message
):
    line = spoil(retick, old, new)
    retick_import("clips", rig, "--graph", "graph.json", "-o", "set.rtanim")
    result = retick("record", "skate", "--set", "animation=set.rtanim", "-o", "x.rtk", code=None)
    assert result.returncode != 0
    assert f"graph.json:{line}: states.unreached.{message}" in result.stderr


def test_bad_json_is_refused_with_its_line_and_column(retick, retick_import, rig):
    retick.write("graph.json", '{\n  "states": {},\n  "states": {}\n}')
    result = retick_import("clips", rig, "--graph", "graph.json", "-o", "set.rtanim", code=2)
    assert "graph.json:3:10: duplicate object key" in result.stderr


def test_the_game_refuses_a_file_that_is_no_animation(retick, rig):
    result = retick("record", "skate", "--set", f"animation={rig}", "-o", "x.rtk", code=None)
    assert result.returncode != 0
    assert "not a retick animation file; make one with: retick-import clips" in result.stderr


WAVE = """HIERARCHY
ROOT arm { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  End Site { OFFSET 0 1 0 } }
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0
0 0 0 90 0 0
"""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_give_the_same_bytes(retick, retick_import, encoding):
    graph = json.dumps({"states": {"é": {"behaviors": [{"do": "play", "tree": "wave"}]}}}, indent=1)
    results = []
    for folder, codec, ending in [("plain", "utf-8", "\n"), ("windows", encoding, "\r\n")]:
        bvh = retick.write(f"{folder}/wave.bvh", WAVE.replace("\n", ending).encode(codec))
        saved = retick.write(f"{folder}/graph.json", graph.replace("\n", ending).encode(codec))
        retick_import("clips", bvh, "--graph", saved, "-o", f"{folder}/set.rtanim")
        results.append((retick.folder / folder / "set.rtanim").read_bytes())
    assert results[0] == results[1]


def test_further_files_add_takes_of_the_same_joints(retick, retick_import, rig):
    files = [retick.write(name, WAVE) for name in ("wave.bvh", "again/wave.bvh")]
    report = retick_import.json("clips", *files, "-o", "set.rtanim")
    assert [clip["name"] for clip in report["clips"]] == ["wave", "wave_2"]
    assert (
        "moves no joint" in retick_import("clips", files[0], rig, "-o", "x.rtanim", code=2).stderr
    )


def test_no_input_is_written_over(retick, retick_import, rig):
    graph = retick.write("graph.json", json.dumps(GRAPH))
    retick_import("clips", rig, "--graph", graph, "-o", graph, code=2)
    assert json.loads(graph.read_text()) == GRAPH


def test_a_skeleton_in_other_units_gets_a_warning(retick_import, rig):
    (warning,) = retick_import.json("clips", rig, "--scale", 100, "-o", "set.rtanim")["warnings"]
    assert "try --scale" in warning


def test_a_take_too_long_to_hold_is_refused(retick, retick_import):
    endless = retick.write("wave.bvh", WAVE.replace("Time: 0.5", "Time: 1e9"))
    assert "more than 5000000" in retick_import("clips", endless, "-o", "x.rtanim", code=2).stderr


def walk(offset, frames):
    """A joint on the ground above the hips, which a head is 0.8 above. A frame has six numbers of
    the first, and then the place of the hips."""
    return f"""HIERARCHY ROOT Reference {{ OFFSET 0 0 0
        CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
        JOINT Hips {{ OFFSET 0 {offset} 0
        CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
        End Site {{ OFFSET 0 0.8 0 }} }} }}
        MOTION Frames: {len(frames)} Frame Time: 1 {" 0 0 0 ".join(frames)} 0 0 0"""


@pytest.mark.parametrize("cut", [{}, {"from": 1}, {"from": 1, "to": 1}])
@pytest.mark.parametrize("ground, hips, heading", [(1.5, 0, 0), (0, 1.5, 0), (1, 0.5, 90)])
def test_in_place_takes_out_the_travel_of_whichever_joint_carries_it(
    retick, retick_import, cut, ground, hips, heading
):
    frames = [f"0 0 {ground * time} 0 0 {heading} 0 0.9 {hips * time}" for time in range(3)]
    states = {"go": {"behaviors": [{"do": "play", "tree": "walk"}]}}
    graph = {"clips": {"walk": {"in_place": True, **cut}}, "states": states}
    retick.write("walk.bvh", walk(0.9, frames))
    retick.write("graph.json", json.dumps(graph))
    retick_import("clips", "walk.bvh", "--graph", "graph.json", "-o", "set.rtanim")

    found = joints_at(retick, play(retick, frames=50), 50)
    assert np.allclose([found["Reference"], found["Hips"]], [[0, 0, 0], [0, 0.9, 0]], atol=1e-4)


@pytest.mark.parametrize("offset, hips, hint", [(90, 0.9, None), (0, 16.2, "try --scale 0.1")])
def test_the_hint_on_scale_comes_from_the_posed_skeleton(retick_import, offset, hips, hint):
    retick_import.write("walk.bvh", walk(offset, [f"0 0 0 0 0 0 0 {hips} 0"] * 2))
    report = retick_import.json("clips", "walk.bvh", "-o", "set.rtanim")
    assert report["height"] == pytest.approx(hips + 0.8)
    assert [hint in warning for warning in report["warnings"]] == ([True] if hint else [])
