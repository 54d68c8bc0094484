"""Freedoom's demos: `verify` of every object, beside Chocolate Doom, which compares nothing."""

import os
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import Bench, Command, Cost, Figure, clock_ratio, cpu_ratio, exiting_with

EXAMPLE = Path(__file__).resolve().parents[1] / "examples/doom"
WAD = Path("/usr/share/games/doom/freedoom1.wad")
DEMOS = ("demo1", "demo2", "demo3", "demo4")

# It tells its time as it would an error.
TIMEDEMO_EXIT_CODE = 255


def lump(name: str) -> bytes:
    wad = WAD.read_bytes()
    count, start = struct.unpack_from("<ii", wad, 4)
    lumps = struct.iter_unpack("<ii8s", wad[start : start + 16 * count])
    place, size = next(each[:2] for each in lumps if each[2].rstrip(b"\0") == name.upper().encode())
    return wad[place : place + size]


def timedemo(bench: Bench, demo: str) -> Command:
    """In a window, since it waits a second for a full screen."""
    surroundings = ["env", f"HOME={bench.folder}", f"XDG_DATA_HOME={bench.folder}"]
    options = ["-iwad", WAD, "-timedemo", demo, "-nodraw", "-nosound", "-nogui", "-window"]
    program = [*surroundings, "SDL_VIDEODRIVER=dummy", "/usr/games/chocolate-doom", *options]
    return exiting_with(TIMEDEMO_EXIT_CODE, ["sh", "-c", 'exec "$@" 2>told.txt', "sh", *program])


def record(bench: Bench, module: Path, demo: str) -> None:
    (bench.folder / "demo.bin").write_bytes(lump(demo))
    told = bench.run([EXAMPLE / "record-demo", "demo.bin", module, "-o", f"{demo}.rtk", "--json"])
    bench.run(timedemo(bench, demo))
    tics = re.search(r"timed (\d+) gametics", (bench.folder / "told.txt").read_text())
    frames = re.search(r'"frames": ?(\d+)', told)
    if not tics or not frames or abs(int(tics[1]) - int(frames[1])) > 1:
        sys.exit(f"Chocolate Doom did not play the frames of {demo} that were recorded")


def totals(costs: list[list[Cost]]) -> list[Cost]:
    """Of each round, over all demos."""
    return [
        Cost(sum(cost.seconds for cost in each), sum(cost.cpu for cost in each))
        for each in zip(*costs)
    ]


def against_chocolate_doom(bench: Bench) -> Iterator[Figure]:
    os.environ["RETICK_BUILD"] = str(bench.build)
    subprocess.run([EXAMPLE / "build"], stdout=sys.stderr, check=True)
    module = bench.build / "doom/doom.so"

    commands = []
    for demo in DEMOS:
        record(bench, module, demo)
        commands += [timedemo(bench, demo), bench.retick("verify", f"{demo}.rtk", "--game", module)]
    costs = bench.costs(*commands)
    plain, verify = totals(costs[0::2]), totals(costs[1::2])
    yield Figure(
        "doom: verify, share of -timedemo's speed", clock_ratio(plain, verify), at_least=0.8
    )
    yield Figure("doom: verify, CPU time over -timedemo's", cpu_ratio(verify, plain))
