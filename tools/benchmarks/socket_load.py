#!/usr/bin/python3
"""Runs many races in real time beside many subscribers, one of which never reads.

It prints the daemon's memory as it goes. It exits with 1 unless memory stayed flat, every other
subscriber saw every frame, and every trace passes `retick verify`.
"""

import argparse
import os
import socket
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools/python"))

import retick  # noqa: E402

FRAMES_PER_SECOND = 60
SAMPLES = 6
MOST_GROWTH = 0.05  # over the second half of the run


def process_behind(path: str) -> Path:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.connect(path)
        credentials = probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
    return Path(f"/proc/{struct.unpack('3i', credentials)[0]}")


def megabytes(process: Path) -> float:
    return int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def processor_seconds(process: Path) -> float:
    user, system = (process / "stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def run_load(sim: retick.Client, stack: ExitStack, options: argparse.Namespace) -> bool:
    daemon = process_behind(sim.path)
    races = [
        sim.create("race", seed=seed, pilot=True, set={"laps": 10000})
        for seed in range(options.sessions)
    ]
    deaf, *readers = (
        stack.enter_context(retick.connect(sim.path)) for _ in range(options.clients - 1)
    )
    watches = [
        reader.session(races[place % len(races)].id).subscribe(["car[0].speed"])
        for place, reader in enumerate(readers)
    ]
    for race in races:
        deaf.call("subscribe", session=race.id, paths=["car"])

    began, used = time.monotonic(), processor_seconds(daemon)
    for race in races:
        race.run()

    missed = 0
    memory = []
    frames = round(options.seconds * FRAMES_PER_SECOND / SAMPLES)
    for sample in range(SAMPLES):
        for frame in range(sample * frames + 1, (sample + 1) * frames + 1):
            missed += sum(next(watch)["frame"] != frame for watch in watches)
        memory.append(megabytes(daemon))
        print(f"{time.monotonic() - began:5.1f} s  {memory[-1]:6.1f} MB", flush=True)

    elapsed = time.monotonic() - began
    slowest = min(race.frame for race in sim.sessions()) / elapsed
    share = (processor_seconds(daemon) - used) / elapsed
    print(f"the slowest session made {slowest:.1f} frames a second; readers missed {missed}")
    print(f"the daemon used {share:.0%} of a core")
    return not missed and memory[-1] <= memory[SAMPLES // 2 - 1] * (1 + MOST_GROWTH)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--sessions", type=int, default=64)
    parser.add_argument("--clients", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        with (
            retick.serve(dir=folder, program=options.build / "retickd") as sim,
            ExitStack() as stack,
        ):
            good = run_load(sim, stack, options)

        command = [options.build / "retick", "verify", folder]
        environment = {**os.environ, "XDG_CACHE_HOME": folder}
        verified = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=environment)
        print(verified.stdout.splitlines()[-1])
    return int(not good or verified.returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
