"""How much faster a channel reaches pandas through retick.read() than through CSV."""

from __future__ import annotations

import resource
import subprocess
import time
from collections.abc import Callable, Iterator

import pandas  # type: ignore
import retick
from measure import Bench, Figure, ratio
from workloads import RACE, SHOOTER, SKATE

# The fullest channel of each game that is not a forecast, and a small part of a large trace.
CHANNELS = ((RACE, "car"), (SKATE, "pose"), (SHOOTER, "body"), (SKATE, "skater"))


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of this process and its children."""

    def so_far() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = so_far()
    work()
    return so_far() - start


def speedup(bench: Bench, channel: str) -> float:
    trace, table = bench.folder / "run.rtk", bench.folder / "run.csv"
    program = bench.build / "retick"

    def through_csv() -> object:
        with table.open("wb") as file:
            options = ["--only", channel, "--format", "csv"]
            subprocess.run([program, "dump", trace, *options], stdout=file, check=True)
        return pandas.read_csv(table)

    def direct() -> object:
        return retick.read(trace, program=program).to_pandas(channel)

    rounds = [(cpu_seconds(through_csv), cpu_seconds(direct)) for _ in range(bench.repeats)]
    return ratio(*zip(*rounds))


def against_csv(bench: Bench) -> Iterator[Figure]:
    for workload, channel in CHANNELS:
        bench.record("run.rtk", *workload.piloted(min(workload.frames, 30_000)))
        what = f"{workload.game}: {channel} into pandas, over the way through CSV"
        yield Figure(what, speedup(bench, channel), at_least=10)
