#!/usr/bin/env python3
"""Plays the shooter on many seeds and checks each claim of docs/shooter.md.

It reads only what `retick` records. The exit code is 1 if a claim fails, and 2 if it cannot tell.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MOST_FRAMES = 40000
ID_SPACING = 10000  # a round's id, rounded down to this, is its source's

NO_FORECASTS = ["--set", "forecast_stride=0"]
PLAYERS: dict[str, list[str]] = {
    "pilot": ["--pilot"],
    "forward": ["--pilot", "--set", "loadout=forward", *NO_FORECASTS],
    "linear": ["--pilot", "--set", "predictor=linear", *NO_FORECASTS],
    "idle": [],
    "random": ["--random"],
}


class RetickError(Exception):
    pass


@dataclass
class Run:
    player: str
    seed: int
    frames: int = 0
    stage: str = ""
    hits: int = 0
    verified: int = 0
    verified_hits: int = 0
    audit: dict[str, Any] = field(default_factory=dict)
    forecasts: int = 0
    unexplained: int = 0


@dataclass
class Trace:
    retick: Path
    path: Path

    def command(self, *arguments: object) -> str:
        words = [str(self.retick), *map(str, arguments)]
        result = subprocess.run(words, capture_output=True, text=True, check=False)
        if result.returncode not in (0, 1):
            raise RetickError(result.stderr.strip() or f"{' '.join(words)} failed")
        return result.stdout

    def rows(self, pattern: str, *options: str) -> Iterator[dict[str, str]]:
        text = self.command("dump", self.path, "--format", "csv", "--only", pattern, *options)
        return csv.DictReader(text.splitlines())


def count_unexplained(trace: Trace, run: Run) -> None:
    """Counts the forecasts that find no subject, though neither it nor its source has gone."""
    born: dict[int, int] = {}
    for row in trace.rows("body.id"):
        born.setdefault(int(row["id"]), int(row["frame"]))

    gone: dict[int, int] = {}
    for channel in ("kill.id", "pickup.id"):
        for row in trace.rows(channel):
            gone.setdefault(int(row["id"]), int(row["frame"]))

    never = run.frames + 1
    for row in trace.rows("body_forecast.id"):
        subject, due = int(row["id"]), int(row["frame"]) + int(row["ahead"])
        if due > run.frames:
            continue
        source = subject - subject % ID_SPACING
        ended = min(gone.get(subject, never), gone.get(source, never))
        run.forecasts += 1
        run.unexplained += due < born.get(subject, never) and due < ended


def play(retick: Path, generated: bool, player: str, seed: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        trace = Trace(retick, Path(folder) / "run.rtk")
        options = ["--seed", str(seed), "--frames", str(MOST_FRAMES), *PLAYERS[player]]
        if generated:
            options += ["--set", f"level_seed={seed}"]
        recorded = trace.command("record", "shooter", "-o", trace.path, "--json", *options)

        run = Run(player, seed, frames=json.loads(recorded)["frames"])
        run.stage = next(trace.rows("ship.stage", "--frames", str(run.frames)))["stage"]
        hits = [row["frame"] for row in trace.rows("incident.type") if row["type"] == "damage"]
        run.hits = len(hits)
        if player != "pilot":
            return run

        decisions = trace.rows("decision.verified")
        verified = {row["frame"] for row in decisions if row["verified"] == "true"}
        run.verified = len(verified)
        run.verified_hits = sum(frame in verified for frame in hits)
        (run.audit,) = json.loads(trace.command("audit", trace.path, "--json"))["forecasts"]
        count_unexplained(trace, run)
        return run


def share_claim(text: str, runs: list[Run], others: list[Run], percent: int) -> tuple[bool, str]:
    """A claim about at least a share of the runs. It is not true of `others`."""
    count = len(runs) - len(others)
    line = f"{text} on {count} of {len(runs)} seeds"
    if others:
        line += f" (not on {', '.join(str(run.seed) for run in others)})"
    return 100 * count >= percent * len(runs), line


def outcome_claims(runs: dict[str, list[Run]]) -> Iterator[tuple[bool, str]]:
    for player, text, stage in [
        ("pilot", "the pilot completes", "complete"),
        ("forward", "a forward-only ship completes", "complete"),
        ("idle", "with no input the ship dies", "dead"),
        ("random", "with random input the ship dies", "dead"),
    ]:
        if player in runs:
            others = [run for run in runs[player] if run.stage != stage]
            yield share_claim(text, runs[player], others, 100)

    if "pilot" in runs:
        hurt = [run for run in runs["pilot"] if run.hits]
        yield share_claim("the pilot loses no shield", runs["pilot"], hurt, 95)
    if "linear" in runs:
        unhurt = [run for run in runs["linear"] if not run.hits]
        yield share_claim("the linear predictor is hurt", runs["linear"], unhurt, 80)


def pilot_claims(runs: list[Run]) -> Iterator[tuple[bool, str]]:
    def audited(name: str) -> int:
        return sum(run.audit[name] for run in runs)

    frames = [run.frames for run in runs]
    yield min(frames) >= 8000, f"a run takes {min(frames):,} to {max(frames):,} frames"

    least = min(run.verified / run.frames for run in runs)
    hits = sum(run.verified_hits for run in runs)
    yield least >= 0.9, f"at least {least:.2%} of each run's moves are verified"
    yield hits == 0, f"{hits} hits in the frame of a verified move"

    positions, error = audited("exact"), max(run.audit["max_error"] for run in runs)
    yield positions >= 100_000 and error == 0, f"{positions:,} exact positions, off by {error}"

    boxes, uncovered = audited("boxes"), audited("uncovered")
    width, height = (
        sum(run.audit["mean_box"][axis] * run.audit["boxes"] for run in runs) / max(boxes, 1)
        for axis in (0, 1)
    )
    widest, tallest = (max(run.audit["largest_box"][axis] for run in runs) for axis in (0, 1))
    yield (
        boxes >= 250_000 and uncovered == 0,
        f"{boxes:,} hulls, {uncovered} uncovered, by a mean box of {width:.1f} x {height:.1f} "
        f"and at most {widest:g} x {tallest:g}",
    )

    forecasts = max(sum(run.forecasts for run in runs), 1)
    unexplained = sum(run.unexplained for run in runs) / forecasts
    yield (
        unexplained < 0.05,
        f"{unexplained:.2%} of forecasts find no subject, kills and exits aside "
        f"({audited('unmatched') / forecasts:.1%} with them)",
    )


def seed_range(text: str) -> range:
    first, _, last = text.partition("..")
    if not first.isdecimal() or not (last or first).isdecimal() or int(last or first) < int(first):
        raise argparse.ArgumentTypeError(f"{text} is not a range of seeds, such as 1..100")
    return range(int(first), int(last or first) + 1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default="1..100", metavar="A..B")
    parser.add_argument(
        "--generated", action="store_true", help="play each seed on the level that it generates"
    )
    parser.add_argument("--players", nargs="+", choices=PLAYERS, default=list(PLAYERS))
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--retick", type=Path, default=ROOT / "build/retick", metavar="PATH")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    runs: dict[str, list[Run]] = {player: [] for player in arguments.players}
    games = [(player, seed) for seed in arguments.seeds for player in runs]

    try:
        with ProcessPoolExecutor(max(arguments.jobs, 1)) as pool:
            played = pool.map(partial(play, arguments.retick, arguments.generated), *zip(*games))
            for count, run in enumerate(played, 1):
                runs[run.player].append(run)
                if sys.stderr.isatty():
                    print(f"{count} of {len(games)} games", end="\r", file=sys.stderr)
    except (OSError, RetickError) as error:
        print(f"shooter_sweep: {error}", file=sys.stderr)
        return 2

    claims = list(outcome_claims(runs))
    if "pilot" in runs:
        claims += pilot_claims(runs["pilot"])
    for holds, line in claims:
        print(f"{'ok' if holds else 'FAILS':6}{line}")
    return 0 if all(holds for holds, _ in claims) else 1


if __name__ == "__main__":
    sys.exit(main())
