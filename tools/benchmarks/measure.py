"""Runs commands side by side, and tells what each cost."""

from __future__ import annotations

import json
import resource
import statistics
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[object]

# A command that writes a trace gives it this name. To replace a file would wait for the disk, so it
# is deleted before each run.
OUTPUT = "output.rtk"


@dataclass
class Cost:
    seconds: float
    cpu: float  # of all its processes


@dataclass
class Figure:
    what: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    def holds(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        too_high = self.at_most is not None and self.value > self.at_most
        return not (too_low or too_high)

    def __str__(self) -> str:
        goal = f"at least {self.at_least:,}" if self.at_least else ""
        goal = f"at most {self.at_most:,}" if self.at_most else goal
        value = f"{self.value:,.0f}" if self.value >= 1000 else f"{self.value:.2f}"
        return f"{self.what:<58}{value:>8}   {goal}{'' if self.holds() else ', missed'}".rstrip()


def ratio(tops: Iterable[float], bottoms: Iterable[float]) -> float:
    """The median over rounds. A machine has slow spells, so only neighbors in time are compared."""
    return statistics.median(top / bottom for top, bottom in zip(tops, bottoms))


def clock_ratio(tops: Iterable[Cost], bottoms: Iterable[Cost]) -> float:
    return ratio((top.seconds for top in tops), (bottom.seconds for bottom in bottoms))


def cpu_ratio(tops: Iterable[Cost], bottoms: Iterable[Cost]) -> float:
    return ratio((top.cpu for top in tops), (bottom.cpu for bottom in bottoms))


def exiting_with(code: int, command: Command) -> Command:
    """A command that must end with that code, such as 1 for a difference."""
    return ["sh", "-c", f'"$@"; test $? = {code}', "sh", *command]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Bench:
    build: Path
    folder: Path  # in which commands run
    repeats: int

    def retick(self, *arguments: object) -> Command:
        return [self.build / "retick", *arguments]

    def helper(self, name: str) -> Path:
        return self.build / "tools/benchmarks" / name

    def run(self, command: Command, output: int = subprocess.PIPE) -> str:
        words = [str(word) for word in command]
        return subprocess.run(words, cwd=self.folder, stdout=output, check=True, text=True).stdout

    def record(self, name: str, game: object, *arguments: object) -> Any:
        """Returns what `retick info` says of the new trace."""
        (self.folder / name).unlink(missing_ok=True)
        self.run(self.retick("record", game, "-o", name, *arguments))
        return json.loads(self.run(self.retick("info", name, "--json")))

    def cost(self, command: Command) -> Cost:
        (self.folder / OUTPUT).unlink(missing_ok=True)
        start, cpu = time.perf_counter(), cpu_seconds()
        self.run(command, subprocess.DEVNULL)
        return Cost(time.perf_counter() - start, cpu_seconds() - cpu)

    def costs(self, *commands: Command) -> list[list[Cost]]:
        """For each command, its cost in each round."""
        rounds = [[self.cost(each) for each in commands] for _ in range(self.repeats)]
        return [list(costs) for costs in zip(*rounds)]

    def times(self, *commands: Command) -> list[list[float]]:
        return [[cost.seconds for cost in costs] for costs in self.costs(*commands)]

    def peak_memory(self, command: Command) -> int:
        """Of its largest process, in KiB. A child of Python's own would count Python too."""
        self.cost(["/usr/bin/time", "-f", "%M", "-o", "memory.txt", *command])
        return int((self.folder / "memory.txt").read_text())
