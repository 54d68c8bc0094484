"""The daemon's rollouts: against the bare game, and late in a session against early."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measure import Bench, Cost, Figure, ratio
from workloads import WORKLOADS, Workload

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))

import retick

LONG, SHORT = 3600, 60  # frames of one rollout
EARLY, LATE = 600, 60_000
TRIES_A_CORE = 16
CORES = len(os.sched_getaffinity(0))


def daemon_cpu(build: Path) -> float:
    """Of our one retickd, and of the workers that it has reaped."""
    for child in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split():
        if Path(f"/proc/{child}/exe").resolve() == (build / "retickd").resolve():
            numbers = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()
            return sum(map(int, numbers[11:15])) / os.sysconf("SC_CLK_TCK")
    sys.exit("retickd is not among our children")


def cost_of_a_frame(bench: Bench, session: retick.Session, frames: int, tries: int) -> Cost:
    start, cpu = time.perf_counter(), daemon_cpu(bench.build)
    results = session.rollout([None] * tries, frames)["rollouts"]
    made = sum(result["frame"] - session.frame for result in results)
    return Cost((time.perf_counter() - start) / made, (daemon_cpu(bench.build) - cpu) / made)


def bare_cost_of_a_frame(bench: Bench, load: Workload) -> Cost:
    """Over the same frames as a long rollout's: a run of those, less a run of none."""
    module = bench.build / f"games/{load.game}.so"
    spent = Cost(0, 0)
    for frames, sign in [(LONG, 1), (0, -1)] * TRIES_A_CORE:
        cost = bench.cost([bench.helper("bare"), module, frames, *load.settings])
        spent = Cost(spent.seconds + sign * cost.seconds, spent.cpu + sign * cost.cpu)
    return Cost(spent.seconds / LONG / TRIES_A_CORE, spent.cpu / LONG / TRIES_A_CORE)


def start(sim: retick.Client, load: Workload) -> retick.Session:
    settings = dict(setting.split("=") for setting in load.settings)
    return sim.create(load.game, pilot=True, set=settings)


def against_bare(bench: Bench) -> Iterator[Figure]:
    tries = TRIES_A_CORE * CORES
    with retick.serve(program=bench.build / "retickd") as sim:
        for load in WORKLOADS:
            session = start(sim, load)
            rounds = [
                (bare_cost_of_a_frame(bench, load), cost_of_a_frame(bench, session, LONG, tries))
                for _ in range(bench.repeats)
            ]
            name = f"{load.game}: rollouts, share of bare speed"
            by_clock = ratio((a.seconds for a, _ in rounds), (b.seconds * CORES for _, b in rounds))
            by_cpu = ratio((a.cpu for a, _ in rounds), (b.cpu for _, b in rounds))
            yield Figure(f"{name} on each core", by_clock, at_least=0.5)
            yield Figure(f"{name} by CPU time", by_cpu, at_least=0.5)

        early, late = start(sim, WORKLOADS[0]), start(sim, WORKLOADS[0])
        early.step(EARLY)
        late.step(LATE)
        costs = [
            [cost_of_a_frame(bench, session, SHORT, 10 * tries).cpu for session in (late, early)]
            for _ in range(bench.repeats)
        ]
        growth = ratio(*zip(*costs))
        yield Figure(f"race: cost of a rollout at frame {LATE:,} over {EARLY}", growth, at_most=1.5)
