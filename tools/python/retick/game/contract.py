"""A game, its settings and its host: the same contract as that of retick/game.h."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, overload

from .rows import ArrayChannel, Channel, Declared, Row

if TYPE_CHECKING:
    from numpy.typing import NDArray

Value = TypeVar("Value")

SETTING_TYPES = {bool: "bool", int: "i32", float: "f64", str: "text", type(None): "file"}


class Setting(Generic[Value]):
    """An option of the game, of the type of its default: bool, int, float or str."""

    def __init__(
        self,
        name: str,
        default: Value,
        help: str | None = None,
        *,
        min: float | None = None,
        max: float | None = None,
        choices: Sequence[str] = (),
        local: bool = False,
        pinned: bool = False,
    ) -> None:
        if type(default) not in SETTING_TYPES:
            raise TypeError(f"the default of {name} must be a bool, an int, a float or a str")
        if (min is None) != (max is None):
            raise TypeError(f"{name} needs both min and max, or neither")

        self.name = name
        self.declaration = {
            "name": name,
            "type": SETTING_TYPES[type(default)],
            "default": default,
            "help": help,
            "min": min,
            "max": max,
            "labels": "|".join(choices) or None,
            "local": local,
            "pinned": pinned,
        }


class FileSetting(Setting["bytes | None"]):
    """The content of the file that the user names, or None."""

    def __init__(self, name: str, help: str | None = None, *, local: bool = False) -> None:
        super().__init__(name, None, help, local=local)


class Host:
    """The services of retick. They are for use within the game's own methods."""

    def __init__(self, seed: int, settings: Mapping[str, Any]) -> None:
        self.seed = seed
        self.frame = 0
        self._settings = settings
        self._inputs: Mapping[str, Any] | None = None
        self._answer: dict[str, Any] = {}

    def setting(self, setting: Setting[Value]) -> Value:
        if setting.name not in self._settings:
            raise LookupError(f"{setting.name} is not among the game's settings")
        value: Value = self._settings[setting.name]
        return value

    def declare(self, frames_per_second: float, channels: Sequence[Declared]) -> None:
        """Once, in __init__. Declare causes before their effects."""
        self._answer["frames_per_second"] = frames_per_second
        self._answer["channels"] = [channel.declaration for channel in channels]

    def depends(self, name: str, version: str) -> None:
        """In __init__: names something else that the game rests on, for its build id."""
        self._answer.setdefault("depends", []).append(f"{name} {version}")

    @overload
    def input(self, channel: Channel[Row]) -> list[Row]: ...

    @overload
    def input(self, channel: ArrayChannel) -> NDArray[Any]: ...

    def input(self, channel: Channel[Row] | ArrayChannel) -> Any:
        """In step(): this frame's rows. A held input of one row always has that row."""
        if self._inputs is None or channel.name not in self._inputs:
            raise LookupError(f"{channel.name} is no input here; input() is for step()")
        return channel.decode(self._inputs[channel.name])

    @overload
    def publish(self, channel: Channel[Row], rows: Row | Iterable[Row]) -> None: ...

    @overload
    def publish(self, channel: ArrayChannel, rows: NDArray[Any]) -> None: ...

    def publish(self, channel: Channel[Row] | ArrayChannel, rows: Any) -> None:
        """Copies rows into this frame. Those of a held channel stay until others are published."""
        published = self._answer.setdefault("publish", {})
        if channel.name in published:
            published[channel.name] += channel.encode(rows)
        else:
            published[channel.name] = channel.encode(rows)

    def finish(self) -> None:
        """The game is over after this frame. To fail, raise an exception."""
        self._answer["finish"] = True

    def _begin(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the answer to a request, which the calls above then fill in."""
        self.frame = request["frame"]
        self._inputs = request.get("inputs")
        self._answer = {}
        return self._answer


class Game(ABC):
    """It takes its seed, its settings and its inputs from the host, and from nowhere else."""

    name: ClassVar[str]
    summary: ClassVar[str | None] = None
    settings: ClassVar[Sequence[Setting[Any]]] = ()
    one_session: ClassVar[bool] = False  # it lives in globals, so a process can run it only once
    rewinds: ClassVar[bool] = False  # load() also works on a game that has run on

    @abstractmethod
    def __init__(self, host: Host) -> None:
        """Declares the channels, and publishes frame 0."""

    @abstractmethod
    def step(self, host: Host) -> None:
        """Reads the inputs, advances by a frame, and publishes it."""

    def pilot(self, host: Host) -> None:
        """Optional: proposes inputs by publishing them. It changes nothing that step() reads."""
        raise NotImplementedError

    def save(self) -> bytes | None:
        """Optional, with load(): the whole state, or None for no snapshot here."""
        raise NotImplementedError

    def load(self, state: bytes) -> bool:
        """On a new game of the same seed and settings. If it says False, retick replays instead."""
        raise NotImplementedError("a game that has save() needs load() too")

    def close(self) -> None:  # noqa: B027
        """Optional: releases what the game holds."""
