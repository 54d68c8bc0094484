"""Measures the longest that a client waits for retickd while others load it.

The client asks for one field of a session of its own, every millisecond.
"""

from __future__ import annotations

import multiprocessing
import resource
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgpack  # type: ignore
from measure import Bench, Figure

GOAL_MILLISECONDS = 50
SECONDS = 2.0
MEMORY_CAP = 512 << 20
SLOW_FUNCTION = "select instr(printf('%.*c', 8000000, 'a'), printf('%.*c', 400000, 'a') || 'b')"

# It outlives its worker by two seconds, with the worker's descriptors closed.
LINGERING = 'run() { timeout 0.5 "$@"; exec 3>&- 4>&- 5>&-; sleep 2; }; [ -e linger ] && run'


class Client:
    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.unpacker = msgpack.Unpacker()

    def send(self, method: str, times: int = 1, **params: Any) -> None:
        self.socket.sendall(msgpack.packb([0, 1, method, [params]]) * times)

    def call(self, method: str, **params: Any) -> Any:
        self.send(method, **params)
        while (message := next(self.unpacker, None)) is None:
            data = self.socket.recv(1 << 16)
            if not data:
                raise ConnectionError("retickd has hung up")
            self.unpacker.feed(data)
        return message[3]

    def race(self) -> int:
        return int(self.call("create", game="race", pilot=True, set={"laps": 10000})["session"])

    def drain(self) -> None:
        while self.socket.recv(1 << 20):
            pass


def no_load(client: Client) -> None:
    pass


def pipelined_gets(client: Client) -> None:
    session = client.race()
    client.send("step", session=session, frames=600)
    client.send("get", 4000, session=session, paths=["scenery", "car_forecast"])


def pipelined_gets_and_a_reader(client: Client) -> None:
    pipelined_gets(client)
    client.drain()


def large_results(client: Client) -> None:
    session = client.race()
    client.send("step", session=session, frames=10000)
    client.send("get", 100, session=session, paths=["car"], since=0)
    client.drain()


def slow_queries(client: Client) -> None:
    client.send("sql", 100, session=client.race(), query=SLOW_FUNCTION)


def sessions_flat_out(client: Client) -> None:
    for session in [client.race() for _ in range(2)]:
        client.call("run", session=session, speed=0)


def too_many_sessions(client: Client) -> None:
    while True:
        client.send("create", 8, game="race")
        client.socket.recv(1 << 20)
        time.sleep(0.05)


def lingering_runner(client: Client) -> None:
    client.send("step", session=client.race(), frames=10**9)


LOADS: dict[str, Callable[[Client], None]] = {
    "no load": no_load,
    "pipelined gets, read": pipelined_gets_and_a_reader,
    "pipelined gets, never read": pipelined_gets,
    "results of 25 MB": large_results,
    "queries past their limit": slow_queries,
    "two races flat out": sessions_flat_out,
    "creates past a memory cap": too_many_sessions,
    "a runner that lingers": lingering_runner,
}


@contextmanager
def daemon(bench: Bench, load: Callable[[Client], None]) -> Iterator[Path]:
    def cap() -> None:
        if load is too_many_sessions:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    path = bench.folder / "socket"
    command = [str(bench.build / "retickd"), "--socket", str(path), "--query-timeout", "0.3"]
    if load is lingering_runner:
        command += ["--runner", f'{LINGERING} "$@" || exec']
    with subprocess.Popen(
        command, cwd=bench.folder, stdout=subprocess.PIPE, preexec_fn=cap
    ) as process:
        assert process.stdout and process.stdout.readline()
        try:
            yield path
        finally:
            process.terminate()


def apply_load(load: Callable[[Client], None], path: Path) -> None:
    client = Client(path)
    with suppress(ConnectionError):
        load(client)
    time.sleep(2 * SECONDS)


def worst_wait(bench: Bench, load: Callable[[Client], None]) -> float:
    (bench.folder / "linger").unlink(missing_ok=True)
    with daemon(bench, load) as path:
        client = Client(path)
        session = client.race()
        (bench.folder / "linger").touch()
        loader = multiprocessing.Process(target=apply_load, args=(load, path))
        loader.start()

        worst, end = 0.0, time.perf_counter() + SECONDS
        while (start := time.perf_counter()) < end:
            client.call("get", session=session, paths=["car[0].speed"])
            worst = max(worst, time.perf_counter() - start)
            time.sleep(0.001)
        loader.kill()
        loader.join()
    return worst


def under_load(bench: Bench) -> Iterator[Figure]:
    for name, load in LOADS.items():
        worst = max(worst_wait(bench, load) for _ in range(bench.repeats))
        yield Figure(f"waits: worst in ms, {name}", worst * 1000, at_most=GOAL_MILLISECONDS)
