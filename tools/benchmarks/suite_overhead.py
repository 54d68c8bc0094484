#!/usr/bin/env python3
"""Measures what verify costs for each trace apart from its frames: finding retick.json, starting
the worker, creating the game, and the catalog. It also checks that merged shards equal the whole
run."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RETICK = ROOT / os.environ.get("RETICK_BUILD", "build") / "retick"
TRACES = 1000
SEEDS = 10
FRAMES = 10
SHARDS = 4
REPEATS = 3


def retick(*words: object) -> bytes:
    return subprocess.check_output([RETICK, *map(str, words)])


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def milliseconds_each(*words: object) -> tuple[float, float]:
    """By the clock, and of all processors together."""
    start, cpu = time.perf_counter(), cpu_seconds()
    retick(*words)
    return (time.perf_counter() - start) * 1000 / TRACES, (cpu_seconds() - cpu) * 1000 / TRACES


def measure(game: str, options: list[str]) -> None:
    Path("traces").mkdir()
    Path("traces/retick.json").write_text("{}")
    for seed in range(SEEDS):
        retick("record", game, "--random", "--seed", seed, "--frames", FRAMES, "-o", f"{seed}.rtk")
    for number in range(TRACES):
        shutil.copy(f"{number % SEEDS}.rtk", f"traces/{number}.rtk")

    verify = ["verify", "traces", *options]
    for jobs in sorted({1, len(os.sched_getaffinity(0))}):
        clock, cpu = min(milliseconds_each(*verify, "--jobs", jobs) for _ in range(REPEATS))
        print(f"--jobs {jobs}: {clock:.2f} ms a trace by the clock, {cpu:.2f} ms of CPU")

    catalogs = [f"{shard}.db" for shard in range(1, SHARDS + 1)]
    for shard, catalog in enumerate(catalogs, 1):
        retick(*verify, "--shard", f"{shard}/{SHARDS}", "--db", catalog)
    if retick("merge", *catalogs, "-o", "all.db", "--json") != retick(*verify, "--json"):
        sys.exit("The merged shards differ from the whole run.")
    print(f"{SHARDS} merged shards equal the whole run; {Path('all.db').stat().st_size} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", help="an installed game; by default the tests' toy")
    game = parser.parse_args().game

    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_CACHE_HOME"] = scratch
        if game:
            measure(game, [])
        else:
            toy = [f"-I{ROOT}/proto/include", f"{ROOT}/tests/support/toy.c", "-o", "toy.so"]
            subprocess.run(["cc", "-O2", "-shared", "-fPIC", *toy], check=True)
            measure("./toy.so", ["--game", "./toy.so"])


if __name__ == "__main__":
    main()
