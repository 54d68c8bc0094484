"""The guided search's new frames a second, against the bare game's."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator

from measure import Bench, Cost, Figure, ratio
from workloads import WORKLOADS, Workload

CORES = len(os.sched_getaffinity(0))
IDLE_FRAMES = 1_000_000
SEARCH_SECONDS = 3  # about, of one core


def bare_frame(bench: Bench, load: Workload, pilot: bool) -> Cost:
    """A run of many frames, less a run of none. A game that ends soon is run many times."""
    bare = [bench.helper("bare"), *([] if pilot else ["--idle"])]
    bare.append(bench.build / f"games/{load.game}.so")
    frames = int(bench.run([*bare, load.frames, *load.settings]))
    runs = max(1, load.frames // frames)
    spent = Cost(0, 0)
    for count, sign in [(frames, 1), (0, -1)] * runs:
        cost = bench.cost([*bare, count, *load.settings])
        spent = Cost(spent.seconds + sign * cost.seconds, spent.cpu + sign * cost.cpu)
    return Cost(spent.seconds / frames / runs, spent.cpu / frames / runs)


def search_frame(bench: Bench, load: Workload, pilot: bool, frames: int) -> Cost:
    """The whole command, over its new frames. Going back and saving the folder count as loss."""
    shutil.rmtree(bench.folder / "found", ignore_errors=True)
    words = ["explore", load.game, "--guided", "--frames", frames, "-o", "found", *load.options()]
    cost = bench.cost(bench.retick(*words, *(["--pilot"] if pilot else [])))
    return Cost(cost.seconds / frames, cost.cpu / frames)


def against_bare(bench: Bench) -> Iterator[Figure]:
    for load in WORKLOADS:
        for pilot in (True, False):
            frames = min(IDLE_FRAMES, int(SEARCH_SECONDS / bare_frame(bench, load, pilot).cpu))
            rounds = [
                (bare_frame(bench, load, pilot), search_frame(bench, load, pilot, frames))
                for _ in range(bench.repeats)
            ]
            name = f"{load.game}: search with{'' if pilot else ' no'} pilot, share of bare"
            by_clock = ratio((a.seconds for a, _ in rounds), (b.seconds * CORES for _, b in rounds))
            by_cpu = ratio((a.cpu for a, _ in rounds), (b.cpu for _, b in rounds))
            yield Figure(f"{name} on each core", by_clock, at_least=0.5)
            yield Figure(f"{name} by CPU time", by_cpu, at_least=0.5)
