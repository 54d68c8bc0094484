"""Answers retick's requests, by the protocol of docs/protocol.md."""

from __future__ import annotations

import io
import os
import sys
import sysconfig
import traceback
from collections.abc import Mapping
from functools import cache
from typing import Any

import msgpack  # type: ignore

from .contract import Game, Host

PROTOCOL = 1
SIZE_BYTES = 4
OWN_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep


@cache
def is_games_own(path: str) -> bool:
    """Not of Python, of retick or of an installed package."""
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))
    foreign = (sysconfig.get_path("stdlib") + os.sep, OWN_FOLDER)
    return not is_installed and not os.path.abspath(path).startswith(foreign)


def sources(game: type[Game]) -> list[str]:
    """Those that are imported so far. The game's own package counts even if it is installed."""
    package = game.__module__.partition(".")[0]
    files = {name: getattr(module, "__file__", None) for name, module in [*sys.modules.items()]}
    return [
        os.path.abspath(path)
        for name, path in sorted(files.items())
        if isinstance(path, str) and (name.partition(".")[0] == package or is_games_own(path))
    ]


def explain(problem: Exception) -> str:
    """With the last place in the game's own code, but not its folder: this goes into the trace."""
    places = traceback.extract_tb(problem.__traceback__)
    own = [place for place in places if is_games_own(place.filename)]
    message = f"{type(problem).__name__}: {problem}".removesuffix(": ")
    if own:
        message += f" ({os.path.basename(own[-1].filename)}:{own[-1].lineno})"
    return message.encode(errors="replace").decode()


def plain(value: Any) -> Any:
    """Lets NumPy's numbers be published as they are."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r:.100} cannot be published")


class Responder:
    def __init__(self, kind: type[Game]) -> None:
        self._kind = kind
        self._games: dict[int, tuple[Game, Host]] = {}
        self._sources = sources(kind)
        self._late: list[str] = []  # those that __init__ imports

    def greeting(self) -> dict[str, Any]:
        kind = self._kind
        return {
            "protocol": PROTOCOL,
            "name": kind.name,
            "summary": kind.summary,
            "settings": [setting.declaration for setting in kind.settings],
            "snapshots": kind.save is not Game.save,
            "pilot": kind.pilot is not Game.pilot,
            "rewinds": kind.rewinds,
            "one_session": kind.one_session,
            "sources": self._sources,
        }

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        call = request["call"]
        if call == "create":
            return self._create(request)

        game, host = self._games[request["game"]]
        answer = host._begin(request)
        if call == "step":
            game.step(host)
        elif call == "pilot":
            game.pilot(host)
        elif call == "save":
            return {"state": game.save()}
        elif call == "load":
            return {"loaded": game.load(request["state"]) is not False}
        else:
            del self._games[request["game"]]
            game.close()
            return {}
        return answer

    def _create(self, request: Mapping[str, Any]) -> dict[str, Any]:
        host = Host(request["seed"], request["settings"])
        answer = host._begin(request)
        modules = len(sys.modules)
        self._games[request["game"]] = self._kind(host), host
        if "channels" not in answer:
            raise RuntimeError("__init__ must call host.declare()")

        host.depends("Python", "{}.{}".format(*sys.version_info))
        if "numpy" in sys.modules:
            host.depends("NumPy", sys.modules["numpy"].__version__)
        if len(sys.modules) > modules:
            self._late = [path for path in sources(self._kind) if path not in self._sources]
        return {**answer, "sources": self._late}


def run(game: type[Game]) -> None:
    """Serves the game to retick, until that has no more use for it."""
    if "RETICK_FD" not in os.environ:
        program = sys.argv[0] if os.sep in sys.argv[0] else f"./{sys.argv[0]}"
        sys.exit(f"This is a game for retick to run: retick record {program} -o run.rtk")

    # What the game prints before a crash is the most useful.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)

    descriptor = int(os.environ.pop("RETICK_FD"))
    os.set_inheritable(descriptor, False)
    responder = Responder(game)
    message = msgpack.packb(responder.greeting())

    # The descriptor stays open, since retick takes its closing for the end of the process.
    with open(descriptor, "r+b", buffering=0, closefd=False) as raw:
        stream = io.BufferedRWPair(raw, raw)
        while True:
            stream.write(len(message).to_bytes(SIZE_BYTES, "little") + message)
            stream.flush()
            size = int.from_bytes(stream.read(SIZE_BYTES), "little")
            if size == 0:
                return

            request = msgpack.unpackb(stream.read(size))
            try:
                message = msgpack.packb(responder.answer(request), default=plain)
            except Exception as problem:
                traceback.print_exc()
                message = msgpack.packb({"fail": explain(problem)})
