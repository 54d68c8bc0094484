"""Runs retickd for a test, and talks to it in plain msgpack, with no code of the product's."""

import json
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import msgpack

# Only there to end a hang: no test is about time.
TIMEOUT = 120


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Peer:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.socket.settimeout(TIMEOUT)
        self.unpacker = msgpack.Unpacker(max_buffer_size=1 << 28)
        self.notifications = []
        self.last_id = 0

    def request(self, method, **params):
        self.last_id += 1
        return msgpack.packb([0, self.last_id, method, [params]])

    def send(self, method, **params):
        self.socket.sendall(self.request(method, **params))
        return self.last_id

    def receive(self):
        """The next message, or None once the daemon has hung up."""
        while (message := next(self.unpacker, None)) is None:
            try:
                data = self.socket.recv(1 << 16)
            except ConnectionResetError:
                return None
            if not data:
                return None
            self.unpacker.feed(data)
        return message

    def response(self):
        """(id, error, result)"""
        while (message := self.receive())[0] == 2:
            self.notifications.append((message[1], message[2][0]))
        return tuple(message[1:])

    def result(self):
        _, error, result = self.response()
        assert error is None, error
        return result

    def __call__(self, method, **params):
        self.send(method, **params)
        return self.result()

    def refusal(self, code, method, **params):
        """The message of an error, which must have that code."""
        self.send(method, **params)
        _, error, result = self.response()
        assert error and error["code"] == code and result is None, (error, result)
        return error["message"]

    def create(self, game="toy", **params):
        return self("create", game=game, **params)["session"]

    def value(self, session, path, **params):
        return self("get", session=session, paths=[path], **params)["values"][path]

    def describe(self, session):
        (found,) = [entry for entry in self("sessions")["sessions"] if entry["session"] == session]
        return found

    def await_frame(self, session, frame):
        wait_until(lambda: self.describe(session)["frame"] >= frame)


class Daemon:
    def __init__(self, program, folder, *arguments, **options):
        self.process = subprocess.Popen(
            [program, "--json", "--dir", folder / "runs", *map(str, arguments)],
            stdout=subprocess.PIPE,
            cwd=folder,
            **options,
        )
        with self.process.stdout:
            announcement = json.loads(self.process.stdout.readline())
        self.socket = Path(announcement["socket"])
        self.folder = Path(announcement["dir"])
        self.peers = []

    def connect(self):
        self.peers.append(Peer(self.socket))
        return self.peers[-1]

    def memory(self):
        """Resident, in MiB."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    def workers(self):
        found = []
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):
                if f"\nPPid:\t{self.process.pid}\n" in status.read_text(errors="replace"):
                    found.append(int(status.parent.name))
        return found

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Under a sanitizer, this is also where a leak shows."""
        for peer in self.peers:
            peer.socket.close()
        if self.process.returncode is None:
            self.process.terminate()
            try:
                assert self.process.wait(TIMEOUT) == 0
            finally:
                self.kill()
