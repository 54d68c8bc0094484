"""What `why` costs, beside `verify` of the same trace on the same changed build."""

import subprocess
import time
from collections.abc import Iterator

from measure import Bench, Command, Figure, ratio
from workloads import SHOOTER, SKATE

# A game, and a build of it in tools/variants.
CHANGES = [
    (SKATE, "newest-preferred"),
    (SKATE, "other-min-blend"),
    (SHOOTER, "wider-reserve"),
    (SHOOTER, "lagging-face"),
]
FRAMES = 20_000


def seconds(bench: Bench, command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in command], cwd=bench.folder, capture_output=True)
    if done.returncode > 1:
        raise RuntimeError(done.stderr.decode())
    return time.perf_counter() - start


def against_verify(bench: Bench) -> Iterator[Figure]:
    for workload, change in CHANGES:
        bench.record("run.rtk", *workload.piloted(FRAMES))
        changed = ["run.rtk", "--game", bench.build / f"tools/variants/{change}.so"]
        commands = [
            bench.retick("why", *changed, "--baseline", workload.game),
            bench.retick("verify", *changed),
        ]
        rounds = [[seconds(bench, each) for each in commands] for _ in range(bench.repeats)]
        what = f"{workload.game}, {change}: why's time, over verify's"
        yield Figure(what, ratio(*zip(*rounds)), at_most=20)
