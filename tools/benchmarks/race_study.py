#!/usr/bin/env python3
"""Measures the race's drivers, and checks each claim of docs/race.md.

    race_study.py laps FOLDER    best laps against a point mass on another's racing lines
    race_study.py rules          what the surface rule and the damage rule are worth

FOLDER holds circuits/NAME.csv and racelines/NAME.csv. The study reads only what `retick` records.
The exit code is 1 if a claim fails, and 2 if it cannot tell.
"""

from __future__ import annotations

import argparse
import csv
import math
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from shooter_sweep import RetickError, seed_range

ROOT = Path(__file__).resolve().parents[2]
GOAL = 0.05

# The car's own figures, in m/s² and W/kg. It corners at its tires' peak only for a moment.
PEAK_CORNERING, STEADY_CORNERING = 14.91, 13.5
BRAKING, ENGINE_FORCE, ENGINE_POWER = 14.0, 7.2, 240.0
ROLLING, DRAG = 0.2, 0.0005

DAMAGED_GRIP = 0.95
LONGEST_EXCURSION = 300  # meters

Claim = tuple[bool, str]


@dataclass
class Race:
    retick: Path
    trace: Path

    def command(self, *arguments: object) -> str:
        words = [str(self.retick), *map(str, arguments)]
        result = subprocess.run(words, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise RetickError(result.stderr.strip() or f"{' '.join(words)} failed")
        return result.stdout

    def run(self, seed: int, *settings: str) -> None:
        options = [word for setting in settings for word in ("--set", setting)]
        play = ["--pilot", "--seed", seed, "--frames", 60000, *options]
        self.command("record", "race", *play, "--force", "-o", self.trace)

    def query(self, sql: str) -> list[list[float]]:
        lines = self.command("sql", self.trace, sql, "--format", "csv").splitlines()
        return [[float(cell) for cell in row] for row in csv.reader(lines[1:])]

    def number(self, sql: str) -> int:
        return int(self.query(sql)[0][0])

    def finishers(self, laps: int) -> int:
        return self.number(f"SELECT count(*) FROM lap WHERE lap = {laps}")


def point_mass_lap(line: Path, cornering: float) -> float:
    """The seconds of a flying lap, with all forces together held within a circle."""
    rows = csv.reader(text for text in line.read_text().splitlines() if text[:1] not in "#x")
    points = [complex(float(row[0]), float(row[1])) for row in rows]
    chords = [after - here for here, after in zip(points, points[1:] + points[:1])]
    bends = [
        2 * abs((into.conjugate() * out).imag) / abs(into * out * (into + out))
        for into, out in zip(chords[-1:] + chords, chords)
    ]
    speeds = [math.sqrt(cornering / max(bend, 1e-4)) for bend in bends]

    def limit(start: int, end: int, meters: float, most: float, resistance: float) -> None:
        speed = speeds[start]
        spare = math.sqrt(max(cornering**2 - (speed**2 * bends[start]) ** 2, 0))
        gain = min(most, spare) + resistance * (ROLLING + DRAG * speed**2)
        speeds[end] = min(speeds[end], math.sqrt(speed**2 + 2 * gain * meters))

    count = len(points)
    for i in [*range(count)] * 2:
        thrust = min(ENGINE_FORCE, ENGINE_POWER / speeds[i])
        limit(i, (i + 1) % count, abs(chords[i]), thrust, -1)
    for i in [*reversed(range(count))] * 2:
        limit(i, i - 1, abs(chords[i - 1]), BRAKING, 1)
    return sum(2 * abs(chords[i - 1]) / (speeds[i - 1] + speeds[i]) for i in range(count))


def lap_claims(race: Race, folder: Path, seeds: range) -> Iterator[Claim]:
    lines = sorted((folder / "racelines").glob("*.csv"))
    if not lines:
        raise RetickError(f"{folder / 'racelines'} holds no CSV file")

    for line in lines:
        bests, finishers = [], 0
        for seed in seeds:
            race.run(seed, f"circuit={folder / 'circuits' / line.name}", "cars=8", "laps=3")
            bests += race.query("SELECT seconds FROM lap ORDER BY seconds LIMIT 1")[0]
            finishers += race.finishers(3)

        best = sum(bests) / len(bests)
        steady, peak = (point_mass_lap(line, grip) for grip in (STEADY_CORNERING, PEAK_CORNERING))
        yield (
            best <= steady * (1 + GOAL) and finishers == 8 * len(seeds),
            f"{line.stem}: best lap {best:.1f} s, {best / steady - 1:+.1%} on {steady:.1f} s "
            f"at the steady limit, {best / peak - 1:+.1%} on {peak:.1f} s at the peak; "
            f"{finishers} of {8 * len(seeds)} cars finish",
        )


def count_excursions(race: Race) -> Counter[str]:
    """A spell on dirt that is far shorter than the dirt sector is a car that left the road."""
    changes = race.query(
        "SELECT id, on_dirt, progress, impact_grip FROM (SELECT id, frame, on_dirt, progress, "
        "impact_grip, lag(on_dirt) OVER (PARTITION BY id ORDER BY frame) AS was FROM car "
        "WHERE frame % 6 = 0 AND NOT finished) WHERE on_dirt != was ORDER BY id, frame"
    )
    counts: Counter[str] = Counter()
    for (car, on_dirt, start, grip), (next_car, _, end, _) in zip(changes, changes[1:]):
        if on_dirt and car == next_car and end - start < LONGEST_EXCURSION:
            counts["damaged_off" if grip <= DAMAGED_GRIP else "healthy_off"] += 1
    return counts


def count_events(race: Race, seeds: range, *settings: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    fired = "SELECT EXISTS (SELECT 1 FROM driver WHERE pace_reason = '{}_brake')"
    for seed in seeds:
        race.run(seed, "track=dirt", "cars=20", "laps=3", *settings)
        counts.update(count_excursions(race))
        counts.update(
            finishers=race.finishers(3),
            spins=race.number("SELECT count(*) FROM spin"),
            barrier=race.number("SELECT count(*) FROM contact WHERE kind = 'barrier'"),
            dirt=race.number(fired.format("dirt")),
            damage=race.number(fired.format("damage")),
        )
    return counts


def rule_claims(race: Race, seeds: range) -> Iterator[Claim]:
    both = count_events(race, seeds)
    dirt_only = count_events(race, seeds, "damage_pace=off")
    neither = count_events(race, seeds, "surface_pace=off")

    def summary(counts: Counter[str]) -> str:
        return (
            f"{counts['spins']} spins, {counts['barrier']} barrier hits; off the road "
            f"{counts['healthy_off']} times healthy and {counts['damaged_off']} damaged"
        )

    def is_safer(counts: Counter[str]) -> bool:
        return all(counts[kind] < neither[kind] for kind in ("spins", "barrier"))

    cars = 20 * len(seeds)
    yield both["finishers"] == cars, f"{both['finishers']} of {cars} cars finish"
    for rule in ("dirt", "damage"):
        yield (
            2 * both[rule] > len(seeds),
            f"the {rule} rule fires in {both[rule]} of {len(seeds)} races",
        )
    yield both["damaged_off"] < dirt_only["damaged_off"], f"with both rules: {summary(both)}"
    yield is_safer(dirt_only), f"without the damage rule: {summary(dirt_only)}"
    yield is_safer(both), f"with neither: {summary(neither)}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    studies = parser.add_subparsers(dest="study", required=True)
    laps, rules = studies.add_parser("laps"), studies.add_parser("rules")
    laps.add_argument("folder", type=Path)
    for study, seeds in ((laps, "1001..1003"), (rules, "1001..1050")):
        study.add_argument("--seeds", type=seed_range, default=seeds, metavar="A..B")
        study.add_argument("--retick", type=Path, default=ROOT / "build/retick", metavar="PATH")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    all_hold = True
    with tempfile.TemporaryDirectory() as scratch:
        race = Race(arguments.retick, Path(scratch) / "race.rtk")
        claims = (
            lap_claims(race, arguments.folder, arguments.seeds)
            if arguments.study == "laps"
            else rule_claims(race, arguments.seeds)
        )
        try:
            for holds, line in claims:
                print(f"{'ok' if holds else 'FAILS':6}{line}", flush=True)
                all_hold &= holds
        except (OSError, RetickError) as error:
            print(f"race_study: {error}", file=sys.stderr)
            return 2
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
