"""msgpack-RPC over a Unix socket."""

from __future__ import annotations

import os
import socket
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Union

import msgpack  # type: ignore

PathLike = Union[str, "os.PathLike[str]"]

REQUEST, RESPONSE, NOTIFICATION = 0, 1, 2
READ_BYTES = 64 * 1024
MAX_MESSAGE_BYTES = 128 << 20
MAX_ID = 2**32

# Beyond this many unread notifications the oldest go, and are counted as the daemon's drops are.
MAX_NOTIFICATIONS = 100_000


class Error(Exception):
    """retick refused, or could not do it. `code` is one of the words in docs/socket.md."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Notification(NamedTuple):
    method: str  # "frame" or "end"
    params: dict[str, Any]


def default_socket() -> str:
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    return os.path.join(runtime, "retick.sock") if runtime else os.path.expanduser("~/.retick.sock")


def plain(value: Any) -> Any:
    """Lets paths, and NumPy's arrays and numbers, be sent as they are."""
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be sent to retickd")


class Connection:
    """It is for one thread at a time."""

    def __init__(self, path: PathLike | None = None, timeout: float | None = None) -> None:
        self.path = os.fspath(path) if path is not None else default_socket()
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        try:
            self._socket.connect(self.path)
        except OSError as cause:
            self._socket.close()
            raise ConnectionError(f"no daemon answers at {self.path}: {cause}") from cause

        self._socket.settimeout(timeout)
        self._packer = msgpack.Packer(default=plain)
        self._unpacker = msgpack.Unpacker(max_buffer_size=MAX_MESSAGE_BYTES)
        self._last_id = 0
        self._notifications: dict[int, deque[Notification]] = {}

    def close(self) -> None:
        """The sessions go on without it."""
        self._socket.close()

    def call(self, method: str, /, **params: Any) -> Any:
        """Calls any method. A param that is None counts as not given."""
        return self.call_each(method, [params])[0]

    def call_each(self, method: str, calls: Sequence[Mapping[str, Any]]) -> list[Any]:
        """Calls a method with each of these params at once, so that sessions work side by side."""
        answers: dict[int, Any] = {}
        requests = []
        for params in calls:
            self._last_id = (self._last_id + 1) % MAX_ID
            answers[self._last_id] = None
            requests.append(self._packer.pack([REQUEST, self._last_id, method, [params]]))

        # A daemon that has hung up may have left its reason for us to read.
        with suppress(BrokenPipeError, ConnectionResetError):
            self._socket.sendall(b"".join(requests))

        # The answer to a call that timed out, or was interrupted, is passed over.
        for _ in requests:
            message = self._receive()
            while message[0] != RESPONSE or message[1] not in answers:
                message = self._receive()
            answers[message[1]] = message

        for _, _, error, _ in answers.values():
            if error is not None:
                raise Error(error["code"], error["message"])
        return [result for _, _, _, result in answers.values()]

    def next_notification(self, session: int) -> Notification:
        """Waits for one about that session, unless one has come already."""
        while not self._notifications.get(session):
            self._receive()
        return self._notifications[session].popleft()

    def forget_notifications(self, session: int) -> None:
        self._notifications.pop(session, None)

    def _receive(self) -> Any:
        while (message := next(self._unpacker, None)) is None:
            data = self._socket.recv(READ_BYTES)
            if not data:
                raise ConnectionError("the daemon has closed the connection")
            self._unpacker.feed(data)

        if message[0] == NOTIFICATION:
            self._keep(Notification(message[1], message[2][0]))
        return message

    def _keep(self, notification: Notification) -> None:
        params = notification.params
        if notification.method == "error":
            raise Error(params["code"], params["message"])

        waiting = self._notifications.setdefault(params["session"], deque())
        waiting.append(notification)
        if len(waiting) > MAX_NOTIFICATIONS:
            lost = waiting.popleft().params["dropped"] + 1
            waiting[0].params["dropped"] += lost
