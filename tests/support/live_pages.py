"""A command that serves the live page, and a tab of it without a browser."""

import base64
import json
import signal
import socket
import struct
import subprocess
from urllib.parse import urlsplit

# Only there to end a hang: no test is about time.
PATIENCE = 120

TEXT, BINARY, CLOSE = 1, 2, 8


class Closed(Exception):
    """With the WebSocket's status code, or None."""


class Tab:
    """The client's half of RFC 6455, and the pictures of replay/play/screen.h."""

    def __init__(self, connection, stream):
        self.connection, self.stream = connection, stream
        self.frame, self.status, self.run = None, {}, {}

    def send(self, payload, opcode=TEXT, final=True):
        head = struct.pack(">BBH", final << 7 | opcode, 0x80 | 126, len(payload))
        if len(payload) < 126:
            head = struct.pack(">BB", final << 7 | opcode, 0x80 | len(payload))
        self.connection.sendall(head + bytes(4) + payload)  # a mask of zeros changes nothing

    def ask(self, *request):
        self.send(json.dumps(request).encode())

    def take(self, size):
        data = self.stream.read(size)
        if len(data) < size:
            raise Closed(None)
        return data

    def receive(self, draw=True):
        first, size = self.take(2)
        if size >= 126:
            size = int.from_bytes(self.take(2 if size == 126 else 8), "big")
        payload = self.take(size)
        if first & 15 == CLOSE:
            raise Closed(int.from_bytes(payload[:2], "big"))

        (size,) = struct.unpack_from("<I", payload)
        self.status = json.loads(payload[4 : 4 + size])
        self.run = self.status.get("run", self.run)
        self.frame = int(struct.unpack_from("<Id", payload, 4 + size)[1])
        if draw:
            self.ask("drawn")

    def until(self, check):
        while self.frame is None or not check():
            self.receive()

    def step(self, count=1):
        """Returns once the last of those frames is shown."""
        wanted = self.frame + count
        for _ in range(count):
            self.ask("step")
        self.until(lambda: self.frame == wanted)

    def seek(self, frame):
        self.ask("seek", frame)
        self.until(lambda: self.frame == frame and not self.status["playing"])

    def press(self, key, amount=1):
        (place,) = (n for n, binding in enumerate(self.run["bindings"]) if binding["key"] == key)
        self.ask("key", place, amount)

    def tap(self, key):
        self.press(key)
        self.press(key, 0)

    def close(self):
        self.stream.close()
        self.connection.close()


class Served:
    """Runs retick with these arguments, up to the line with its address. If it may fail before
    that, the address may be None."""

    def __init__(self, retick, *arguments, may_fail=False, **options):
        self.process = retick.start(
            *arguments, "--json", stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
        )
        self.line = self.process.stdout.readline().decode()
        self.address = json.loads(self.line or "{}").get("address")
        assert self.address or may_fail, self.line
        parts = urlsplit(self.address or "")
        self.host, self.port, self.path = parts.netloc, parts.port, parts.path
        self.tabs = []

    def request(self, path=None, method="GET", **headers):
        """Returns the status code or None, the head's text, and the connection as a tab.
        A header that is None is left out."""
        connection = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        lines = [f"{method} {path or self.path} HTTP/1.1"]
        for name, value in {"Host": self.host, **headers}.items():
            lines += [] if value is None else [f"{name.replace('_', '-')}: {value}"]
        connection.sendall("\r\n".join([*lines, "", ""]).encode())

        self.tabs.append(Tab(connection, connection.makefile("rb")))
        head = b""
        while (line := self.tabs[-1].stream.readline()).strip():
            head += line
        return int(head.split()[1]) if head else None, head.decode().lower(), self.tabs[-1]

    def upgrade(self, path=None, **headers):
        usual = {
            "Origin": f"http://{self.host}",
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec_WebSocket_Version": 13,
            "Sec_WebSocket_Key": base64.b64encode(bytes(16)).decode(),
        }
        return self.request(path, **{**usual, **headers})

    def tab(self):
        """With its first picture."""
        code, _, tab = self.upgrade()
        assert code == 101
        tab.receive()
        return tab

    def wait(self, code=0):
        """Returns the takes."""
        output, self.errors = (text.decode() for text in self.process.communicate(timeout=PATIENCE))
        assert self.process.returncode == code, output + self.errors
        return json.loads(output)["takes"] if output else None

    def interrupt(self, code=0):
        self.process.send_signal(signal.SIGINT)
        return self.wait(code)

    def close(self):
        for tab in self.tabs:
            tab.close()
        if self.process.returncode is None:
            self.interrupt()
