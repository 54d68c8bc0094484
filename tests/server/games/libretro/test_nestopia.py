"""A real core and a real game: Debian's libretro-nestopia and efp. .ci/emulator runs this in full."""

import os
import re
from pathlib import Path

import pytest

ROM = Path(os.environ.get("RETICK_EFP", "/usr/share/nes/efp.nes"))
FRAMES = int(os.environ.get("RETICK_EFP_FRAMES", 300))
SETTINGS = ["--set", "core=nestopia", "--set", f"rom={ROM}"]


@pytest.fixture(autouse=True)
def nestopia(build, monkeypatch):
    cores = list(Path("/usr/lib").glob("*/libretro/nestopia_libretro.so"))
    installed = cores and ROM.exists() and (build / "games/libretro.so").exists()
    if not installed and "RETICK_EFP" not in os.environ:
        pytest.skip("libretro-nestopia and efp are not installed")

    # Its leaks are not ours.
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")


def test_random_play_verifies_and_other_power_on_ram_diverges_at_an_address(retick):
    trace = retick.record("libretro", *SETTINGS, "--random", "--frames", FRAMES)
    result = retick.verify(trace)
    assert (result["verdict"], result["frames"]) == ("match", FRAMES)

    other = "options=nestopia_ram_power_state=0xFF"
    first = retick.verify(trace, "--set", other, "--first", code=1)["first"]
    assert re.fullmatch(r"ram\.bytes\[\d+\]", first["field"])
    assert (first["expected"], first["actual"]) == (0x00, 0xFF)


def test_a_fork_in_the_daemon_goes_on_as_its_parent_does(retick, start_daemon):
    peer = start_daemon().connect()
    parent = peer("create", game="libretro", set={"core": "nestopia", "rom": str(ROM)})
    middle = FRAMES // 4
    peer("step", session=parent["session"], frames=middle, inputs={"pad.start": True})
    peer("step", session=parent["session"], frames=60, inputs={"pad.left": True})

    fork = peer("fork", session=parent["session"], frame=middle)
    peer("step", session=fork["session"], frames=60, inputs={"pad.left": True})
    traces = [peer("close", session=each["session"])["trace"] for each in (parent, fork)]
    retick("diff", *traces)
    assert retick.verify(traces[1])["frames"] == middle + 60


def test_the_pad_reaches_the_game(retick):
    idle = retick.record("libretro", *SETTINGS, "--frames", 120, name="idle.rtk")
    played = retick.record("libretro", *SETTINGS, "--frames", 120, "--random")
    assert "ram" in retick.json("diff", idle, played, code=1)["traces"][0]["channels"]
