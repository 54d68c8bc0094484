#!/usr/bin/env python3
"""Lets the skate pilot tour the park, generated levels and your own maps for five minutes each.
Says how much ground it covered, how often it bailed, and how good its forecasts were. Exits with 1
if a tour covered under 150 cells of 2 m or had over 3 bails, or if a forecast's box missed."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skate_levels import interior, terrain

FRAMES = 5 * 60 * 60
CELL = 2  # m
LEAST_CELLS = 150
MOST_BAILS = 3
HORIZONS = (10, 30, 60)
GENERATORS = {"terrain": terrain, "interior": interior}


@dataclass
class Tour:
    cells: int
    bails: Counter[str]
    entered: Counter[str]
    on_foot: float  # the share of the time
    audit: dict[str, Any]

    @property
    def is_good(self) -> bool:
        return self.cells >= LEAST_CELLS and self.bails.total() <= MOST_BAILS


def run(*command: object, codes: tuple[int, ...] = (0,)) -> str:
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if result.returncode not in codes:
        sys.exit(result.stderr)
    return result.stdout


def ride(build: Path, trace: Path, seed: int, settings: list[str]) -> Tour:
    """Only where the skater rides or walks counts, and every bail, even one on purpose."""
    retick = build / "retick"
    options = [f"--set={setting}" for setting in settings] + [f"--seed={seed}", "--force"]
    run(retick, "record", "skate", "--pilot", "--frames", FRAMES, "-o", trace, *options)
    only = [f"--only=skater.{field}" for field in ("state", "state_age", "root", "mishap")]
    rows = list(csv.DictReader(run(retick, "dump", trace, *only, "--format=csv").splitlines()))
    begun = [row for row in rows if row["state_age"] == "0"]
    cells = {
        (float(row["root[0]"]) // CELL, float(row["root[2]"]) // CELL)
        for row in rows
        if row["state"] in ("riding", "on_foot")
    }
    return Tour(
        cells=len(cells),
        bails=Counter(row["mishap"] for row in begun if row["state"] == "bail"),
        entered=Counter(row["state"] for row in begun),
        on_foot=sum(row["state"] == "on_foot" for row in rows) / len(rows),
        audit=json.loads(run(retick, "audit", trace, "--json", codes=(0, 1)))["forecasts"][0],
    )


def describe(tour: Tour) -> str:
    bails = ", ".join(f"{count} {mishap}" for mishap, count in tour.bails.items()) or "none"
    return (
        f"{tour.cells} cells, {tour.on_foot:.0%} on foot, {tour.entered['grind']} grinds, "
        f"{tour.entered['teleport'] - tour.bails.total()} teleports, "
        f"{tour.audit['uncovered']} boxes missed; bails: {bails}"
    )


def summarize(name: str, tours: list[Tour]) -> None:
    cells = [tour.cells for tour in tours]
    print(
        f"{name}: {sum(tour.is_good for tour in tours)} of {len(tours)} tours met the goal; "
        f"cells: least {min(cells)}, median {statistics.median(cells):.0f}; "
        f"most bails {max(tour.bails.total() for tour in tours)}; "
        f"{statistics.mean(tour.on_foot for tour in tours):.0%} on foot"
    )


def summarize_forecasts(tours: list[Tour]) -> None:
    for ahead in HORIZONS:
        rows = [row for tour in tours for row in tour.audit["horizons"] if row["ahead"] == ahead]
        box = [statistics.mean(row["mean_box"][axis] for row in rows) for axis in range(3)]
        print(
            f"{ahead} frames ahead: "
            f"mean error {statistics.mean(row['inexact']['mean_error'] for row in rows):.2f} m, "
            f"largest {max(row['inexact']['max_error'] for row in rows):.2f} m, "
            f"mean box {' by '.join(f'{side:.1f}' for side in box)} m"
        )
    missed, boxes = (sum(tour.audit[key] for tour in tours) for key in ("uncovered", "boxes"))
    print(f"{missed} of {boxes} boxes missed")


def settings_for(build: Path, folder: Path, name: str, seed: int) -> list[str]:
    if name not in GENERATORS:
        return [] if name == "park" else [f"map={name}"]

    level, imported = folder / "level.obj", folder / "level.rtmap"
    level.write_text(GENERATORS[name](seed))
    run(build / "retick-import", "map", level, "-o", imported)
    return [f"map={imported}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=["park", *GENERATORS], help="or .rtmap files")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--first-seed", type=int, default=1000, help="lower ones were tuned on")
    parser.add_argument("--seeds", type=int, default=20, help="how many")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--verbose", action="store_true", help="list the good tours too")
    arguments = parser.parse_args()

    every_tour = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in arguments.levels:
            tours = []
            for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
                settings = settings_for(arguments.build, folder, name, seed) + arguments.set
                tour = ride(arguments.build, folder / "tour.rtk", seed, settings)
                if arguments.verbose or not tour.is_good or tour.audit["uncovered"]:
                    print(f"  {name}, seed {seed}: {describe(tour)}", flush=True)
                tours.append(tour)
            summarize(name, tours)
            every_tour += tours
    summarize_forecasts(every_tour)
    return int(any(not tour.is_good or tour.audit["uncovered"] for tour in every_tour))


if __name__ == "__main__":
    sys.exit(main())
