"""Maps and animations. tests/tools/import has the limits on a level's extent and a take's length."""

import json

import levels
import motion
import pytest

MIB = 1 << 20


def named(count, value):
    return {f"n{number}": value for number in range(count)}


def nested(depth):
    names = ["kick", *(f"n{level}" for level in range(depth - 1))]
    pairs = zip(names[1:], names)
    return {name: {"type": "select", "parameters": ["a"], "children": [of]} for name, of in pairs}


def choice(children):
    return {"n": {"type": "select", "parameters": ["a"], "children": ["kick"] * children}}


def line(simplices):
    children = [{"tree": "kick", "at": [at]} for at in (0, 1)]
    space = {"type": "space", "parameters": ["a"], "children": children}
    return {"n": {**space, "simplices": [[0, 1]] * simplices}}


def state(**parts):
    return {"states": {"n0": {"behaviors": [PLAY], **parts}}}


PLAY = {"do": "play", "tree": "kick"}
LEAVE = {"to": "n0", "when": ["a > 1"]}

# Each gives the part of a graph that has so many.
GRAPH_LIMITS = {
    "clips": (512, lambda n: {"clips": {"kick": {}, **named(n - 1, {})}}),
    "attributes": (32, lambda n: {"clips": {"kick": {"attributes": named(n, [[0, 0]])}}}),
    "parameters": (32, lambda n: {"parameters": list(named(n, None))}),
    "trees": (256, lambda n: {"trees": named(n, {"type": "clip", "clip": "kick"})}),
    "children": (256, lambda n: {"trees": choice(n)}),
    "simplices": (1024, lambda n: {"trees": line(n)}),
    "levels": (8, lambda n: {"trees": nested(n)}),
    "states": (256, lambda n: {"states": named(n, {"behaviors": [PLAY]})}),
    "behaviors": (32, lambda n: state(behaviors=[PLAY] * n)),
    "transitions": (64, lambda n: state(transitions=[LEAVE] * n)),
    "conditions": (8, lambda n: state(transitions=[{**LEAVE, "when": ["a > 1"] * n}])),
    "name": (63, lambda n: {"parameters": ["a" * n]}),
    "number": (1_000_000, lambda n: {"clips": {"kick": {"attributes": {"b": [[0, n]]}}}}),
}


@pytest.mark.parametrize("name", GRAPH_LIMITS)
def test_a_graph(retick, retick_import, refusal, tmp_path, name):
    most, part = GRAPH_LIMITS[name]
    rig = motion.write_rig(tmp_path / "rig.gltf")

    def attempt(count, code):
        graph = {"parameters": ["a"], "clips": {"kick": {}}, "start": "n0", **state()}
        retick.write("graph.json", json.dumps({**graph, **part(count)}))
        arguments = ("clips", rig, "--graph", "graph.json", "-o", f"{count}.rtanim")
        return refusal(*arguments, tool=retick_import, code=code)

    attempt(most, code=0)
    assert str(most) in attempt(most + 1, code=2).replace(",", "")


def test_the_joints_of_a_skeleton(retick, retick_import, refusal):
    joint = "JOINT j{} {{ OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation\n"
    root = "HIERARCHY ROOT hips { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation\n"
    frames = "MOTION\nFrames: 1\nFrame Time: 0.1\n" + "0 " * 3 * 257
    chain = root + "".join(map(joint.format, range(256))) + "}\n" * 257 + frames
    arguments = ("clips", retick.write("chain.bvh", chain), "-o", "set.rtanim")
    assert "256 joints" in refusal(*arguments, tool=retick_import)


@pytest.mark.usefixtures("plain_build")
def test_the_files_of_an_animation(retick_import, refusal, sparse_file, tmp_path):
    rig = motion.write_rig(tmp_path / "rig.gltf")
    graph = sparse_file("graph.json", MIB + 1)
    assert "1 MiB" in refusal(
        "clips", rig, "--graph", graph, "-o", "set.rtanim", tool=retick_import
    )

    retick_import("clips", rig, "-o", "set.rtanim")
    with open(tmp_path / "set.rtanim", "r+b") as file:
        file.truncate(256 * MIB + 1)
    arguments = ("record", "skate", "--set", "animation=set.rtanim", "-o", "run.rtk")
    assert str(256 * MIB) in refusal(*arguments, code=1, large=True)


def test_the_locations_of_a_map(retick, retick_import, refusal):
    spots = [{"name": f"spawn{n}", "translation": [0, 1, 0]} for n in range(65536)]
    level = retick.write("level.glb", levels.glb({"faces": levels.floor(-9, -9, 9, 9)}, *spots))
    assert "65535" in refusal("map", level, "-o", "level.rtmap", tool=retick_import, large=True)


@pytest.mark.usefixtures("plain_build")
def test_the_triangles_of_a_map(retick, retick_import, refusal):
    tiles = [face for x in range(5000) for face in levels.floor(x, 0, x + 1, 1)]
    copies = [{"mesh": 0, "translation": [0, 0, z + 1]} for z in range(5000)]
    level = retick.write("level.glb", levels.glb({"faces": tiles}, *copies))
    assert "50000000" in refusal("map", level, "-o", "level.rtmap", tool=retick_import)


def test_the_width_of_a_map(retick, retick_import, refusal):
    level = retick.write("level.obj", levels.obj(ground=levels.floor(0, 0, 32_761, 9)))
    assert "32760" in refusal("map", level, "-o", "level.rtmap", tool=retick_import)


def test_the_gaps_of_a_log(retick, retick_import, refusal, plain_build):
    def attempt(gap, code):
        log = retick.write("log.csv", f"frame,score\n0,1\n{gap + 1},2\n")
        return refusal("log", log, "-o", f"{gap}.rtk", tool=retick_import, code=code)

    attempt(10_000_000, code=0)
    assert "10000000" in attempt(10_000_001, code=2)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (lambda: named(257, {"a": 1}), "256"),
        (lambda: named(1025, 1), "1024"),
        (lambda: {"a": "x" * 32 * MIB}, "32 MiB"),
        (lambda: {"a": "x" * 17 * MIB}, "16 MiB"),
    ],
    ids=["channels", "fields", "line", "row"],
)
def test_a_line_of_a_log(retick, retick_import, refusal, line, words):
    log = retick.write("log.jsonl", json.dumps({"frame": 0, **line()}))
    assert words in refusal("log", log, "-o", "log.rtk", tool=retick_import, large=True)
