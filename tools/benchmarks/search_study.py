#!/usr/bin/env python3
"""Runs the guided search for each goal of docs/exploring.md, and gives plain chance the same time.

The exit code is 1 if the search missed a goal within its time.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import Cost, cpu_seconds

ROOT = Path(__file__).resolve().parents[2]
RETICK = ROOT / os.environ.get("RETICK_BUILD", "build") / "retick"
RANDOM_FRAMES = 20_000
RANDOM_BATCH = 4


@dataclass(frozen=True)
class Goal:
    game: str  # and its settings
    condition: str
    options: str
    seconds: int


SHOOTER = (
    "--maximize ship.stage --minimize body.health "
    "--cell ship.position=32 --cell ship.side --cell ship.shields=8 --cell ship.stage"
)
GOALS = {
    "lap": Goal(
        "race --set circuit={circuit}", "car[0].lap >= 2", "--maximize car[0].progress", 120
    ),
    "boss": Goal("shooter", "ship.stage == first_shop", SHOOTER, 300),
    "level": Goal("shooter", "ship.stage == complete", SHOOTER, 600),
    "exit": Goal(
        "{doom} --set iwad=freedoom2.wad",
        "world.state == GS_INTERMISSION",
        "--maximize player.health",
        600,
    ),
}


def retick(*words: object) -> tuple[Any, Cost]:
    """A game's fault is a result like any other."""
    start, cpu = time.perf_counter(), cpu_seconds()
    command = [str(word) for word in (RETICK, *words, "--json")]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=False)
    if result.returncode > 1:
        sys.exit(result.stdout.decode())
    return json.loads(result.stdout), Cost(time.perf_counter() - start, cpu_seconds() - cpu)


def play_at_random(game: list[str], goal: Goal, first_seed: int, cpu: float) -> str:
    runs = met = 0
    for seed in itertools.count(first_seed, RANDOM_BATCH):
        with tempfile.TemporaryDirectory() as folder:
            seeds = f"{seed}..{seed + RANDOM_BATCH - 1}"
            words = ["--seeds", seeds, "--frames", RANDOM_FRAMES, "--until", goal.condition]
            result, cost = retick("record", *game, "--random", "--lean", *words, "-o", folder)
        runs += RANDOM_BATCH
        met += sum(trace.get("met", False) for trace in result["traces"])
        cpu -= cost.cpu
        if cpu <= 0:
            break
    return f"chance in {met} of {runs} runs"


def study(name: str, seed: int, arguments: argparse.Namespace) -> bool:
    goal = GOALS[name]
    game = [word.format(**vars(arguments)) for word in goal.game.split()]
    with tempfile.TemporaryDirectory() as folder:
        words = ["--seed", seed, "--seconds", goal.seconds * arguments.patience, "--lean"]
        words += ["--goal", goal.condition, *goal.options.split()]
        result, cost = retick("explore", *game, "--guided", *words, "-o", folder)

    met = bool(result["goal"]["met"])
    print(
        f"{name}, seed {seed}: {'met' if met else 'NOT MET'} after {cost.seconds:.0f} s,",
        f"{cost.cpu:.0f} s of CPU time and {result['frames']:,} frames;",
        f"{len(result['traces'])} went wrong;",
        "" if met else f"at best {result['best']['values']} in frame {result['best']['frame']};",
        "" if arguments.no_chance else play_at_random(game, goal, seed * 1_000_000, cost.cpu),
        flush=True,
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goals", nargs="+", choices=GOALS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1001, 1002, 1003, 1004, 1005])
    parser.add_argument("--circuit", type=Path, help="Norisring.csv, for the lap")
    parser.add_argument("--doom", type=Path, default=RETICK.parent / "doom/doom.so")
    parser.add_argument("--patience", type=float, default=1, help="times each goal's time")
    parser.add_argument("--no-chance", action="store_true", help="run only the guided search")
    arguments = parser.parse_args()
    if "lap" in arguments.goals and not arguments.circuit:
        parser.error("the lap needs --circuit")

    results = [study(name, seed, arguments) for name in arguments.goals for seed in arguments.seeds]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
