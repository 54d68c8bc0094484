"""What the methods return. Each is the daemon's own map, as docs/socket.md describes it."""

from typing import Any, Optional, TypedDict


class Reading(TypedDict):
    frame: int
    values: dict[str, Any]


class Stepped(Reading, total=False):
    met: bool
    interrupted: bool
    end: str
    message: str


class Table(TypedDict):
    columns: list[str]
    rows: list[list[Any]]


class Closed(TypedDict):
    trace: Optional[str]
    frames: int
    end: str
