"""Doom as a module. .ci/doom builds it, and names its folder in RETICK_DOOM."""

import os
import shutil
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
@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_passes_check(retick, traces, name):
    retick("check", traces[name], "--game", MODULE)


def processor_ticks(process):
    words = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return int(words[11]) + int(words[12])


@needs_doom
def test_a_late_fork_equals_its_parent_and_replays_nothing(retick, traces, start_daemon):
    daemon = start_daemon("--game", MODULE, "--clones", 0)
    peer = daemon.connect()
    parent = peer("open", trace=str(traces["demo4"]), frame=6000)["session"]
    (original,) = daemon.workers()
    child = peer("fork", session=parent)
    (clone,) = set(daemon.workers()) - {original}

    # A replay would have cost the clone as much as it cost its parent to get there.
    assert child["frame"] == 6000 and "note" not in child
    assert processor_ticks(clone) * 4 < processor_ticks(original)

    ends = []
    for session in (parent, child["session"]):
        peer("step", session=session, frames=300, inputs={"forwardmove": 25, "buttons": 1})
        ends.append(peer("close", session=session)["trace"])
    retick("diff", *ends)


@needs_doom
def test_why_finds_a_bug_that_shows_a_thousand_frames_later(retick, root, build, traces):
    folder = retick.folder / "doom"
    shutil.copytree(DOOM, folder, symlinks=True, ignore=shutil.ignore_patterns("apt"))
    source = folder / "source/src/doom/p_inter.c"
    right, wrong = "target->threshold = BASETHRESHOLD", "source->threshold = BASETHRESHOLD"
    text = source.read_text()
    source.write_text(text.replace(right, wrong))
    make = ["make", "-f", root / "tools/examples/doom/Makefile", f"RETICK={build}"]
    subprocess.run(make, cwd=folder, check=True, capture_output=True)

    builds = ["--baseline", MODULE, "--game", folder / "doom.so"]
    result = retick.json("why", traces["demo2"], *builds, "--only", "world", code=1)
    first, (origin, *_) = result["traces"][0]["first"], result["origins"]
    assert (first["frame"], first["field"]) == (1221, "world.rng")
    assert (origin["frame"], origin["name"]) == (70, "players[0].mo->threshold")
    assert (origin["expected"], origin["actual"]) == (0, 100)

    (write,) = origin["writes"]
    line = text[: text.index(right)].count("\n") + 1
    assert (write["build"], write["file"], write["line"]) == ("game", str(source), line)
    assert [call["function"] for call in write["stack"][:2]] == [
        "P_DamageMobj",
        "PTR_ShootTraverse",
    ]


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
