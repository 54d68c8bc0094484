"""Measures retickd beside redis-server: one client, a Unix socket, one request at a time.

The same small C client drives both. Each round measures Redis's GET, then `get` of one field, then
`step` of one frame of the race with its pilot on. The result is the median of the rounds' ratios.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgpack  # type: ignore
from measure import Bench, Figure, ratio

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))

import retick

GOALS = {"get": 1.0, "step": 0.5}
SECONDS = 0.5  # of each measurement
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


def against_redis(bench: Bench) -> Iterator[Figure]:
    client = bench.helper("round-trips")
    with redis_server() as redis, retick.serve(program=bench.build / "retickd") as sim:
        rate(client, redis, 0, redis_command("SET", FIELD, "27.2"), b"+OK")
        rounds = [measure_round(client, redis, sim, SECONDS) for _ in range(2 * bench.repeats - 1)]

    for method, goal in GOALS.items():
        times = ratio((rates[method] for rates in rounds), (rates["redis"] for rates in rounds))
        yield Figure(f"socket: the rate of {method}, over Redis's of GET", times, at_least=goal)
