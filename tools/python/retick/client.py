"""The daemon's methods, as those of a client and of its sessions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Optional, Union, cast

from .connection import Connection, Error, PathLike
from .results import Closed, Reading, Rollouts, Stepped, Table

# For the first frame, or for each frame.
Inputs = Union[Mapping[str, Any], Sequence[Optional[Mapping[str, Any]]]]

# One condition, or several of which any will do.
Until = Union[tuple[str, str, Any], Sequence[tuple[str, str, Any]]]


class Client(Connection):
    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def hello(self) -> dict[str, Any]:
        return cast("dict[str, Any]", self.call("hello"))

    def create(
        self,
        game: str,
        *,
        seed: int | None = None,
        set: Mapping[str, Any] | None = None,
        pilot: bool | None = None,
        name: str | None = None,
        lean: bool | None = None,
    ) -> Session:
        result = self.call(
            "create", game=game, seed=seed, set=set, pilot=pilot, name=name, lean=lean
        )
        return Session(self, result)

    def open(
        self,
        trace: PathLike,
        frame: int | None = None,
        *,
        replay: bool | None = None,
        set: Mapping[str, Any] | None = None,
        pilot: bool | None = None,
        name: str | None = None,
        lean: bool | None = None,
    ) -> Session:
        """A new session that goes on from a frame of a trace; by default, from its last."""
        params = {"replay": replay, "set": set, "pilot": pilot, "name": name, "lean": lean}
        return Session(self, self.call("open", trace=trace, frame=frame, **params))

    def sessions(self) -> list[Session]:
        """Every client's."""
        return [Session(self, entry) for entry in self.call("sessions")["sessions"]]

    def session(self, wanted: int | str) -> Session:
        """One that is there already, by its id or its name."""
        for session in self.sessions():
            if wanted in (session.id, session.trace.stem):
                return session
        raise Error("no_session", f"there is no session {wanted}")

    def shutdown(self) -> None:
        """Returns once every trace is complete."""
        self.call("shutdown")


class Session:
    """A live simulation. `frame` is where it was when it last stepped, ran or paused."""

    def __init__(self, client: Client, description: Mapping[str, Any]) -> None:
        self.client = client
        self.id: int = description["session"]
        self.frame: int = description["frame"]
        self.trace = Path(description["trace"])
        self._closed = False

    def __repr__(self) -> str:
        return f"<retick.Session {self.id} at frame {self.frame}: {self.trace}>"

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._closed:
            self.close()

    def __getitem__(self, path: str) -> Any:
        """One path's present value: session["car[0].speed"]."""
        return self.get([path])["values"][path]

    def call(self, method: str, /, **params: Any) -> Any:
        return self.client.call(method, session=self.id, **params)

    def step(
        self,
        frames: int | None = None,
        *,
        inputs: Inputs | None = None,
        until: Until | None = None,
        paths: Sequence[str] | None = None,
    ) -> Stepped:
        """One frame by default. A game that has ended says so in "end", and raises nothing."""
        result: Stepped = self.call("step", frames=frames, inputs=inputs, until=until, paths=paths)
        self.frame = result["frame"]
        return result

    def rollout(
        self,
        inputs: Sequence[Inputs | None],
        frames: int | None = None,
        *,
        until: Until | None = None,
        paths: Sequence[str] | None = None,
    ) -> Rollouts:
        """What step() would return for each of the inputs. The session stays where it is."""
        result = self.call("rollout", inputs=inputs, frames=frames, until=until, paths=paths)
        return cast(Rollouts, result)

    def get(
        self,
        paths: Sequence[str] | None = None,
        *,
        frame: int | None = None,
        since: int | None = None,
    ) -> Reading:
        return cast(Reading, self.call("get", paths=paths, frame=frame, since=since))

    def sql(self, query: str) -> Table:
        return cast(Table, self.call("sql", query=query))

    def schema(self) -> dict[str, Any]:
        return cast("dict[str, Any]", self.call("schema"))

    def fork(
        self,
        frame: int | None = None,
        *,
        replay: bool | None = None,
        pilot: bool | None = None,
        name: str | None = None,
        lean: bool | None = None,
    ) -> Session:
        result = self.call("fork", frame=frame, replay=replay, pilot=pilot, name=name, lean=lean)
        return Session(self.client, result)

    def run(self, speed: float = 1) -> int:
        """1 is real time, and 0 flat out. Returns at once, with the frame."""
        self.frame = self.call("run", speed=speed)["frame"]
        return self.frame

    def pause(self) -> int:
        self.frame = self.call("pause")["frame"]
        return self.frame

    def subscribe(
        self, paths: Sequence[str] | None = None, *, every: int | None = None
    ) -> Iterator[dict[str, Any]]:
        """Subscribes now. The iterator waits for each frame, and stops when the session ends."""
        self.call("subscribe", paths=paths, every=every)
        return self._frames()

    def _frames(self) -> Iterator[dict[str, Any]]:
        while (notification := self.client.next_notification(self.id)).method == "frame":
            yield notification.params

    def unsubscribe(self) -> None:
        """Frames that have come but were not read are forgotten."""
        self.call("unsubscribe")
        self.client.forget_notifications(self.id)

    def close(self, *, discard: bool = False) -> Closed:
        self._closed = True
        return cast(Closed, self.call("close", discard=discard))


def connect(socket: PathLike | None = None, *, timeout: float | None = None) -> Client:
    """Connects to a running daemon. The timeout, in seconds, is for each wait on it."""
    return Client(socket, timeout)
