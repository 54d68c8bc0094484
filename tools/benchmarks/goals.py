"""Measures retick against each of its goals for speed and size, as ratios within this one run.

The exit code is 1 if a goal is missed.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import arrays
import command_growth
import doom_speed
import game_speed
import growth
import large_games
import rollouts
import search_speed
import socket_rate
import socket_waits
import trace_cost
import why_cost
from measure import Bench

ROOT = Path(__file__).resolve().parents[2]
HELPERS = ("bare", "bulk.so", "bulk-changed.so", "formats", "publisher.so", "round-trips")
GROUPS = {
    "games": game_speed.against_bare,
    "doom": doom_speed.against_chocolate_doom,
    "large": large_games.against_easy_shapes,
    "overhead": trace_cost.own_cpu_time,
    "format": trace_cost.against_msgpack,
    "lean": trace_cost.lean_size,
    "seek": growth.one_frame,
    "suite": growth.two_cores,
    "length": growth.ten_times_the_frames,
    "commands": command_growth.ten_times_as_much,
    "instructions": game_speed.instructions,
    "socket": socket_rate.against_redis,
    "arrays": arrays.against_csv,
    "rollouts": rollouts.against_bare,
    "search": search_speed.against_bare,
    "why": why_cost.against_verify,
    "waits": socket_waits.under_load,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each measurement")
    arguments = parser.parse_args()

    for group in arguments.groups:
        if group not in GROUPS:
            parser.error(f"there is no group {group}; there are {', '.join(GROUPS)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    build = arguments.build.resolve()
    helpers = [f"tools/benchmarks/{name}" for name in HELPERS]
    subprocess.run([ROOT / "tools/build", build], stdout=sys.stderr, check=True)
    subprocess.run(["ninja", "--quiet", "-C", build, *helpers], stdout=sys.stderr, check=True)

    missed = False
    for group in arguments.groups or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = folder
            for figure in GROUPS[group](Bench(build, Path(folder), arguments.repeats)):
                print(figure, flush=True)
                missed |= not figure.holds()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
