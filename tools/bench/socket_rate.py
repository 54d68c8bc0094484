#!/usr/bin/python3
"""Measures retickd beside redis-server: one client, a Unix socket, one request at a time.

The same small C client drives both. Each round measures Redis's GET, then `get` of one field, then
`step` of one frame of the race with its pilot on. The result is the median of the rounds' ratios.
It needs redis-server, and exits with 1 if a goal is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgpack  # type: ignore

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools/python"))

import retick  # noqa: E402

GOALS = {"get": 1.0, "step": 0.5}
CLIENT = "tools/bench/round-trips"
FIELD = "car[0].speed"
ANSWER_WITHOUT_ERROR = b"\x94\x01\x01\xc0"


def rate(client: Path, socket: str, seconds: float, request: bytes, answer: bytes) -> float:
    command = [str(client), socket, str(seconds), answer.hex()]
    return float(subprocess.run(command, input=request, stdout=subprocess.PIPE, check=True).stdout)


def redis_command(*words: str) -> bytes:
    return (
        f"*{len(words)}\r\n" + "".join(f"${len(word)}\r\n{word}\r\n" for word in words)
    ).encode()


@contextmanager
def redis_server() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        socket = os.path.join(folder, "redis.sock")
        command = ["redis-server", "--port", "0", "--unixsocket", socket, "--save", ""]
        # The scheduler may group by session, and serve() gives retickd one of its own too.
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, start_new_session=True
        ) as server:
            try:
                while not os.path.exists(socket) and server.poll() is None:
                    time.sleep(0.05)
                yield socket
            finally:
                server.terminate()


def measure_round(client: Path, redis: str, sim: retick.Client, seconds: float) -> dict[str, float]:
    def call(method: str, **params: Any) -> float:
        request = msgpack.packb([0, 1, method, [{"session": race.id, **params}]])
        return rate(client, sim.path, seconds, request, ANSWER_WITHOUT_ERROR)

    # Past the countdown, and far from the finish: every frame has eight cars at speed.
    race = sim.create("race", pilot=True, set={"laps": 10000})
    race.step(600)
    rates = {
        "redis": rate(client, redis, seconds, redis_command("GET", FIELD), b"$4\r\n27.2\r\n"),
        "get": call("get", paths=[FIELD]),
        "step": call("step"),
    }
    if race.close(discard=True)["frames"] - 600 < int(rates["step"] * seconds) - 1:
        sys.exit("the race made fewer frames than there were steps")
    return rates


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=0.5, help="of each measurement")
    options = parser.parse_args()

    targets = [CLIENT, "retickd", "retick-worker", "server/games/race.so"]
    subprocess.run(["ninja", "--quiet", "-C", options.build, *targets], check=True)
    client = options.build / CLIENT

    rounds = []
    print(f"{'Redis GET':>10} {'get':>10} {'step':>10}   a second")
    with redis_server() as redis, retick.serve(program=options.build / "retickd") as sim:
        rate(client, redis, 0, redis_command("SET", FIELD, "27.2"), b"+OK")
        for _ in range(options.rounds):
            rounds.append(measure_round(client, redis, sim, options.seconds))
            print(" ".join(f"{value:10,.0f}" for value in rounds[-1].values()), flush=True)

    missed = False
    for method, goal in GOALS.items():
        ratios = [rates[method] / rates["redis"] for rates in rounds]
        median = statistics.median(ratios)
        missed |= median < goal
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{method}: {median:.2f} times Redis ({spread}); the goal is {goal}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
