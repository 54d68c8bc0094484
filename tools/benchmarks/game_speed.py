"""The games: under retick against bare, and their instructions a frame."""

import re
import sys
from collections.abc import Iterator

from measure import OUTPUT, Bench, Figure, clock_ratio, cpu_ratio
from workloads import WORKLOADS, Workload

COUNTED_FRAMES = 18_000


def against_bare(bench: Bench) -> Iterator[Figure]:
    for load in WORKLOADS:
        module = bench.build / f"games/{load.game}.so"
        plain_loop = [bench.helper("bare"), module, load.frames, *load.settings]
        if bench.record("game.rtk", *load.piloted())["frames"] != int(bench.run(plain_loop)):
            sys.exit(f"{load.game} ran another number of frames bare than when recorded")

        bare, verify, record, split = bench.costs(
            plain_loop,
            bench.retick("verify", "game.rtk"),
            bench.retick("record", *load.piloted(), "-o", OUTPUT),
            bench.retick("verify", "game.rtk", "--split", "--jobs", 2),
        )
        for name, costs, goal in (
            ("verify", verify, 0.9),
            ("record", record, 0.85),
            ("verify --split", split, 1.4),
        ):
            what = f"{load.game}: {name},"
            yield Figure(f"{what} share of bare speed", clock_ratio(bare, costs), at_least=goal)
            yield Figure(f"{what} CPU time over bare", cpu_ratio(costs, bare))


def count(bench: Bench, load: Workload, frames: int) -> tuple[int, int]:
    """The frames that were made, and the instructions of the whole worker."""
    runner = "valgrind --quiet --tool=callgrind --callgrind-out-file=counts"
    made = bench.record("game.rtk", *load.piloted(frames), "--runner", runner)["frames"]
    total = re.search(r"^summary: (\d+)", (bench.folder / "counts").read_text(), re.MULTILINE)
    if not total:
        sys.exit("callgrind wrote no total")
    return made, int(total[1])


def instructions(bench: Bench) -> Iterator[Figure]:
    for load in WORKLOADS:
        _, at_start = count(bench, load, 1)
        frames, at_end = count(bench, load, 1 + COUNTED_FRAMES)
        mean = (at_end - at_start) / (frames - 1) / load.bodies
        each = "a frame" if load.bodies == 1 else f"a frame, for each of {load.bodies}"
        yield Figure(f"{load.game}: instructions {each}", mean, at_most=load.budget)
