"""Measures the longest that a client waits for retickd while others load it.

The client asks for one field of a session of its own, every millisecond.
"""

from __future__ import annotations

import multiprocessing
import os
import resource
import socket
import struct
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

    def daemon_id(self) -> int:
        credentials = self.socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 4)
        return int(struct.unpack("i", credentials)[0])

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


def seconds_without_a_core(*processes: int) -> float:
    """For which their main threads have been ready to run, but not running."""
    texts = [Path(f"/proc/{process}/schedstat").read_text() for process in processes]
    return sum(int(text.split()[1]) for text in texts) / 1e9


def worst_waits(bench: Bench, load: Callable[[Client], None]) -> tuple[float, float]:
    """By the clock, and less the time that the daemon and the client waited for a core."""
    (bench.folder / "linger").unlink(missing_ok=True)
    with daemon(bench, load) as path:
        client = Client(path)
        session = client.race()
        (bench.folder / "linger").touch()
        loader = multiprocessing.Process(target=apply_load, args=(load, path))
        loader.start()

        both = os.getpid(), client.daemon_id()
        waits = []
        end = time.perf_counter() + SECONDS
        while time.perf_counter() < end:
            queued, start = seconds_without_a_core(*both), time.perf_counter()
            client.call("get", session=session, paths=["car[0].speed"])
            wait = time.perf_counter() - start
            waits.append((wait, wait - (seconds_without_a_core(*both) - queued)))
            time.sleep(0.001)
        loader.kill()
        loader.join()
    return max(wait for wait, _ in waits), max(net for _, net in waits)


def under_load(bench: Bench) -> Iterator[Figure]:
    for name, load in LOADS.items():
        rounds = [worst_waits(bench, load) for _ in range(bench.repeats)]
        for kind, waits in zip(("worst wait", "less waits for a core"), zip(*rounds)):
            yield Figure(f"{name}: {kind}, ms", max(waits) * 1000, at_most=GOAL_MILLISECONDS)
