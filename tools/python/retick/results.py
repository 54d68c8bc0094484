"""What the methods return. Each is the daemon's own map, as docs/socket.md describes it."""

from typing import Any, Optional, TypedDict


class Reading(TypedDict):
    frame: int
    values: dict[str, Any]


class Stepped(Reading, total=False):
    met: bool
    which: int
    interrupted: bool
    end: str
    message: str


class _Rollouts(TypedDict):
    frame: int
    rollouts: list[Stepped]


class Rollouts(_Rollouts, total=False):
    note: str


class Table(TypedDict):
    columns: list[str]
    rows: list[list[Any]]


class Closed(TypedDict):
    trace: Optional[str]
    frames: int
    end: str
