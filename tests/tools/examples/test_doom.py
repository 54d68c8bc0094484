"""Doom as a module. .ci/doom builds it, and names its folder in RETICK_DOOM."""

import os
import struct
import subprocess
from pathlib import Path

import pytest

DOOM = Path(os.environ.get("RETICK_DOOM", "")).resolve()
MODULE = DOOM / "doom.so"
DEMOS = ["demo1", "demo2", "demo3", "demo4"]
HEADER_BYTES, TIC_BYTES = 13, 4

needs_doom = pytest.mark.skipif("RETICK_DOOM" not in os.environ, reason=".ci/doom runs this")


def lump(name):
    wad = Path("/usr/share/games/doom/freedoom1.wad").read_bytes()
    count, start = struct.unpack_from("<ii", wad, 4)
    for place, size, each in struct.iter_unpack("<ii8s", wad[start : start + 16 * count]):
        if each.rstrip(b"\0").decode() == name.upper():
            return wad[place : place + size]
    raise KeyError(name)


def record_demo(root, demo, trace):
    command = [root / "tools/examples/doom/record-demo", demo, MODULE, "-o", trace]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def traces(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demos")
    for name in DEMOS:
        (folder / f"{name}.lmp").write_bytes(lump(name))
        recorded = record_demo(root, folder / f"{name}.lmp", folder / f"{name}.rtk")
        assert recorded.returncode == 0, recorded.stderr
    return {name: folder / f"{name}.rtk" for name in DEMOS}


def test_the_example_has_at_most_200_lines(root):
    files = (root / "tools/examples/doom").iterdir()
    assert sum(len(path.read_text().splitlines()) for path in files) <= 200


@needs_doom
@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_as_inputs_gives_the_rows_of_dooms_own_playback(retick, traces, name):
    tics = (len(lump(name)) - HEADER_BYTES) // TIC_BYTES
    own = retick.record(MODULE, "--set", f"playdemo={name}", "--frames", tics)
    assert [row["forwardmove"] for row in retick.rows(own, "controls")] == [0]
    assert retick.rows(traces[name], "player.killcount", frames=tics)[0]["killcount"] > 0
    retick("diff", traces[name], own, "--ignore", "controls")


@needs_doom
@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_verifies(retick, traces, name):
    assert retick.verify(traces[name], "--game", MODULE)["verdict"] == "match"


@needs_doom
def test_doom_finishes_when_its_own_demo_does(retick):
    result = retick.json("record", MODULE, "--set", "playdemo=demo3", "-o", "own.rtk")
    assert result["end"] == "finished"


@needs_doom
def test_a_demo_of_two_players_is_refused(retick, root):
    demo = bytearray(lump("demo3"))
    demo[10] = 1
    refused = record_demo(root, retick.write("two.lmp", bytes(demo)), retick.folder / "two.rtk")
    assert refused.returncode == 2 and "one player" in refused.stderr
