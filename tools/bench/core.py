#!/usr/bin/env python3
"""Measures recording, replay and the trace format, each as a ratio within this one run.

docs/performance.md has the method. Use an idle machine: each time is the least of several.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HELPERS = ("tools/bench/bare", "tools/bench/formats", "tools/bench/publisher.so")

# For each game: the frames to ask for, and a script for the lean trace.
GAMES = {
    "race": (20_000, "frame,throttle,steer\n", "{frame},1,{turn}\n"),
    "skate": (40_000, "frame,push,steer\n", "{frame},1,{turn}\n"),
    "shooter": (20_000, "frame,fire,x\n", "{frame},1,{turn}\n"),
}
PUBLISHER_FRAMES = 100_000


@dataclass
class Cost:
    seconds: float
    cpu: float  # of all its processes
    output: str


@dataclass
class Figure:
    what: str
    value: float
    bound: float
    at_least: bool

    def holds(self) -> bool:
        return self.value >= self.bound if self.at_least else self.value <= self.bound


@dataclass
class Bench:
    build: Path
    folder: Path
    repeats: int

    def once(self, *command: object) -> Cost:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        start = time.perf_counter()
        words = [str(word) for word in command]
        result = subprocess.run(
            words, cwd=self.folder, stdout=subprocess.PIPE, check=True, text=True
        )
        seconds = time.perf_counter() - start
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return Cost(seconds, cpu, result.stdout)

    def least(self, *command: object) -> Cost:
        costs = [self.once(*command) for _ in range(self.repeats)]
        return Cost(min(c.seconds for c in costs), min(c.cpu for c in costs), costs[-1].output)

    def retick(self, *arguments: object) -> Cost:
        return self.least(self.build / "retick", *arguments)

    def record(self, game: object, name: str, *arguments: object) -> Cost:
        """Without replacing a file, which would wait for the disk."""
        costs = []
        for _ in range(self.repeats):
            (self.folder / name).unlink(missing_ok=True)
            costs.append(self.once(self.build / "retick", "record", game, "-o", name, *arguments))
        return Cost(min(c.seconds for c in costs), min(c.cpu for c in costs), "")

    def info(self, name: str, key: str) -> int:
        return int(json.loads(self.once(self.build / "retick", "info", name, "--json").output)[key])

    def formats(self, name: str) -> dict[str, float]:
        program = self.build / "tools/bench/formats"
        runs = [
            json.loads(self.once(program, name, "copy.rtk").output) for _ in range(self.repeats)
        ]
        return {key: min(run[key] for run in runs) for key in runs[0]}


def format_figures(name: str, times: dict[str, float]) -> Iterator[Figure]:
    what = f"{name}: trace against msgpack and zstd 3"
    yield Figure(f"{what}, size", times["trace_bytes"] / times["plain_bytes"], 0.7, False)
    yield Figure(f"{what}, write speed", times["write_plain"] / times["write_trace"], 4, True)
    yield Figure(f"{what}, read speed", times["read_plain"] / times["read_trace"], 8, True)


def lean_figure(bench: Bench, game: str) -> Figure:
    _, header, line = GAMES[game]
    turns = (line.format(frame=frame, turn=frame // 30 % 3 - 1) for frame in range(1, 3600, 30))
    (bench.folder / "script.csv").write_text(header + "".join(turns))
    bench.record(game, "lean.rtk", "--lean", "--inputs", "script.csv")
    bench.record(game, "empty.rtk", "--lean", "--frames", 0)
    growth = bench.info("lean.rtk", "bytes") - bench.info("empty.rtk", "bytes")
    return Figure(
        f"{game}: lean bytes a frame", growth / bench.info("lean.rtk", "frames"), 8, False
    )


def game_figures(bench: Bench, game: str) -> Iterator[Figure]:
    frames = GAMES[game][0]
    bare = bench.least(bench.build / "tools/bench/bare", bench.build / f"games/{game}.so", frames)
    record = bench.record(game, "game.rtk", "--pilot", "--frames", frames)
    verify = bench.retick("verify", "game.rtk")
    if int(bare.output) != bench.info("game.rtk", "frames"):
        sys.exit(f"{game} ran another number of frames bare than when recorded")

    yield Figure(f"{game}: verify, share of bare speed", bare.seconds / verify.seconds, 0.9, True)
    yield Figure(f"{game}: record, share of bare speed", bare.seconds / record.seconds, 0.8, True)
    yield from format_figures(game, bench.formats("game.rtk"))
    yield lean_figure(bench, game)


def overhead_figures(bench: Bench) -> Iterator[Figure]:
    module = bench.build / "tools/bench/publisher.so"
    record = bench.record(module, "rows.rtk", "--frames", PUBLISHER_FRAMES)
    verify = bench.retick("verify", "rows.rtk", "--game", module)
    times = bench.formats("rows.rtk")
    yield Figure(
        "prepared rows: verify's CPU time over XXH3's", verify.cpu / times["xxh3"], 5, False
    )
    yield Figure(
        "prepared rows: record's CPU time over zstd 1's", record.cpu / times["zstd_1"], 2, False
    )
    yield from format_figures("prepared rows", times)


def seek_figure(bench: Bench) -> Figure:
    def one_frame(frames: int) -> float:
        name = f"{frames}.rtk"
        bench.once(
            bench.build / "retick",
            "record",
            "race",
            "--set",
            "cars=2",
            "--frames",
            frames,
            "-o",
            name,
        )
        return bench.retick("dump", name, "--only", "car", "--frames", frames * 3 // 4).seconds

    return Figure(
        "one frame of 1,000,000 against one of 10,000",
        one_frame(10**6) / one_frame(10**4),
        2,
        False,
    )


def all_figures(bench: Bench) -> Iterator[Figure]:
    for game in GAMES:
        yield from game_figures(bench, game)
    yield from overhead_figures(bench)
    yield seek_figure(bench)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each measurement")
    arguments = parser.parse_args()
    subprocess.run(["ninja", "-C", arguments.build, *HELPERS], stdout=sys.stderr, check=True)

    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for figure in all_figures(
            Bench(arguments.build.resolve(), Path(folder), arguments.repeats)
        ):
            goal = f"{'at least' if figure.at_least else 'at most'} {figure.bound:g}"
            verdict = "" if figure.holds() else ", missed"
            print(f"{figure.what:<62}{figure.value:7.2f}   {goal}{verdict}", flush=True)


if __name__ == "__main__":
    main()
