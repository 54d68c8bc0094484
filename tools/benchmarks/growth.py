"""How time and memory grow with the length of a trace, and speed with the number of cores."""

import os
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from measure import OUTPUT, Bench, Command, Figure, exiting_with, ratio
from workloads import RACE

CORPUS = Path(__file__).resolve().parents[2] / "traces"
CORPUS_COPIES = 3
SHORT_RUN = 10_000


def one_frame(bench: Bench) -> Iterator[Figure]:
    def reading(frames: int) -> Command:
        bench.record(f"{frames}.rtk", "race", "--set", "cars=2", "--frames", frames)
        return bench.retick("dump", f"{frames}.rtk", "--only", "car", "--frames", frames * 3 // 4)

    short, long = bench.times(reading(10_000), reading(1_000_000))
    what = "one frame of 1,000,000, over one of 10,000"
    yield Figure(what, ratio(long, short), at_most=2)


def two_cores(bench: Bench) -> Iterator[Figure]:
    for copy in range(CORPUS_COPIES):
        shutil.copytree(CORPUS, bench.folder / f"suite/{copy}")

    cores = [str(core) for core in sorted(os.sched_getaffinity(0))]
    verify = bench.retick("verify", "suite")
    one, two = bench.times(
        ["taskset", "-c", cores[0], *verify], ["taskset", "-c", ",".join(cores[:2]), *verify]
    )
    yield Figure("a suite's speed on 2 cores, over 1", ratio(one, two), at_least=1.8)


def commands_on(bench: Bench, frames: int) -> dict[str, Command]:
    trace = f"{frames}.rtk"
    bench.record(trace, *RACE.piloted(frames))

    # Against another seed, since chunks with equal digests are not even decoded.
    other = f"other-{frames}.rtk"
    bench.record(other, *RACE.piloted(frames), "--seed", 1)
    differing = exiting_with(1, bench.retick("diff", trace, other))
    return {
        "record": bench.retick("record", *RACE.piloted(frames), "-o", OUTPUT),
        "verify": bench.retick("verify", trace),
        "diff": differing,
        "audit": bench.retick("audit", trace),
        "dump": bench.retick("dump", trace, "--only", "car.speed"),
    }


def ten_times_the_frames(bench: Bench) -> Iterator[Figure]:
    short, long = commands_on(bench, SHORT_RUN), commands_on(bench, 10 * SHORT_RUN)
    for name in short:
        # Ten short runs last as long as the long one, and so meet as many of the slow spells.
        *shorts, longs = bench.times(*[short[name]] * 10, long[name])
        growth = ratio(longs, map(statistics.mean, zip(*shorts)))
        memory = bench.peak_memory(long[name]) / bench.peak_memory(short[name])

        what = f"ten times the frames: {name}'s"
        yield Figure(f"{what} time", growth, at_most=11)
        yield Figure(f"{what} memory", memory, at_most=1.2)
