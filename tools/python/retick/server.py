"""A private daemon, for the length of a test or a script."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .client import Client
from .connection import Error, PathLike
from .programs import find_program

MAX_SOCKET_PATH = 107


def private_folder() -> tempfile.TemporaryDirectory[str]:
    """A socket's path must be short, and the usual temporary folder may not be."""
    longest = os.path.join(tempfile.gettempdir(), "retick-12345678", "socket")
    parent = None if len(os.fsencode(longest)) <= MAX_SOCKET_PATH else "/tmp"
    return tempfile.TemporaryDirectory(prefix="retick-", dir=parent)


def await_start(daemon: subprocess.Popen[bytes]) -> None:
    assert daemon.stdout is not None
    line = daemon.stdout.readline()
    announcement = json.loads(line) if line else {"message": f"it exited with {daemon.wait()}"}
    if "socket" not in announcement:
        raise Error("error", f"retickd did not start: {announcement['message']}")


@contextmanager
def serve(
    *games: PathLike,
    dir: PathLike | None = None,
    program: PathLike | None = None,
    options: Sequence[str] = (),
    timeout: float | None = None,
) -> Iterator[Client]:
    """Starts retickd on a socket of its own, and gives a client of it.

    `games` are modules to offer beside the installed games. The traces go to `dir`, and are
    complete when the block ends; without one they are removed then. `program` is by default
    $RETICKD, or retickd on the PATH. `options` are added to its command line.
    """
    with private_folder() as folder:
        socket = os.path.join(folder, "socket")
        command = [find_program("retickd", program), "--json", "--stop-with-stdin"]
        command += [f"--socket={socket}"]
        command += [f"--dir={os.fspath(dir) if dir is not None else folder}", *options]
        command += [f"--game={os.fspath(game)}" for game in games]

        # Any death of this process closes the daemon's input. Ctrl-C is for this process alone.
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as daemon:
            try:
                await_start(daemon)
                with Client(socket, timeout) as client:
                    yield client
            finally:
                daemon.terminate()
        if daemon.returncode != 0:
            raise Error("error", f"retickd exited with {daemon.returncode}")
