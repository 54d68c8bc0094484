"""Gymnasium's spaces for field paths, and values from the daemon as members of them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from gymnasium import spaces  # type: ignore

from ..schema import NUMPY_TYPES, Channel, Field

# A channel with more rows is observed only if it is asked for.
MOST_DEFAULT_ROWS = 64

# An integer input with more values is a Box.
MOST_DISCRETE_VALUES = 256

PATH = re.compile(r"((?:pilot\.)?\w+)(\[[^\]]+\])?(?:\.(\w+)(\[\d+\])?)?")


@dataclass(frozen=True)
class Part:
    """The numbers of one field, or one of them: in one row, or in all the rows of a channel."""

    path: str
    field: Field
    shape: tuple[int, ...]  # rows, if it is about many; then values, if it is an array
    many_rows: bool

    def space(self, *, is_input: bool) -> Any:
        """Only an input is held to its range. An output may have any value of its type."""
        kind = numpy.dtype(NUMPY_TYPES["f64" if self.field.scale else self.field.type])
        limits = self.field.range if is_input else None
        if kind.kind == "f":
            low, high = limits or (-numpy.inf, numpy.inf)
            return spaces.Box(kind.type(low), kind.type(high), self.shape or (1,), kind)

        low, high = (0, 1) if kind.kind == "b" else (numpy.iinfo(kind).min, numpy.iinfo(kind).max)
        if limits:
            low, high = int(numpy.ceil(max(low, limits[0]))), int(min(high, limits[1]))
        elif self.field.labels:
            low, high = 0, len(self.field.labels) - 1

        is_choice = kind.kind == "b" or self.field.labels
        if not is_choice and (not limits or high - low >= MOST_DISCRETE_VALUES):
            return spaces.Box(low, high, self.shape or (1,), kind)
        if not self.shape:
            return spaces.Discrete(high - low + 1, start=low)
        counts, starts = numpy.full(self.shape, high - low + 1), numpy.full(self.shape, low)
        return spaces.MultiDiscrete(counts, start=starts)

    def observed(self, value: Any, space: Any) -> Any:
        """Rows that are not there are zeros."""
        numbers = numpy.zeros(space.shape, space.dtype)
        if self.field.labels:
            value = self._unlabeled(value)
        if value is not None and value != []:
            numbers[slice(len(value)) if self.many_rows else ...] = value
        return numbers[()]

    def given(self, action: Any) -> Any:
        return numpy.reshape(action, self.shape).tolist()

    def _unlabeled(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._unlabeled(item) for item in value]
        return self.field.labels.index(value) if isinstance(value, str) else value


def parts_of(path: str, channels: Mapping[str, Channel]) -> list[Part]:
    """A path without a field stands for all its numbers."""
    match = PATH.fullmatch(path)
    if not match or match[1] not in channels:
        raise ValueError(f"{path} is no path in any of the channels {', '.join(channels)}")

    channel, key, name, index = channels[match[1]], match[2] or "", match[3], match[4] or ""
    numbers = {it.name: it for it in channel.fields.values() if it.type in NUMPY_TYPES}
    if not numbers or (name and name not in numbers):
        raise ValueError(f"{path} is none of the numbers of {channel.name}: {', '.join(numbers)}")

    rows = (channel.max_rows,) if channel.max_rows > 1 and not key else ()
    return [
        Part(
            f"{channel.name}{key}.{field.name}{index}",
            field,
            rows + ((field.count,) if field.count > 1 and not index else ()),
            bool(rows),
        )
        for field in ([numbers[name]] if name else numbers.values())
    ]


def has_numbers(channel: Channel) -> bool:
    return any(field.type in NUMPY_TYPES for field in channel.fields.values())


def usual_observation(channels: Mapping[str, Channel]) -> list[str]:
    """The outputs, but for forecasts and for those of very many rows, such as scenery."""
    return [
        name
        for name, channel in channels.items()
        if not channel.input and "." not in name and not channel.forecasts
        if channel.max_rows <= MOST_DEFAULT_ROWS and has_numbers(channel)
    ]


def usual_action(channels: Mapping[str, Channel]) -> list[str]:
    """The held inputs, which are a game's controls; or if it has none, its events."""
    inputs = [it for it in channels.values() if it.input and has_numbers(it)]
    return [it.name for it in inputs if it.held] or [it.name for it in inputs]


class Layout:
    """A space for some paths: a Dict, unless one text that names a field was given."""

    def __init__(self, parts: Sequence[Part], *, is_bare: bool, is_input: bool) -> None:
        self.parts = parts
        self._is_bare = is_bare
        self._spaces = {part.path: part.space(is_input=is_input) for part in parts}
        self.space = (
            self._spaces[parts[0].path] if is_bare else spaces.Dict([*self._spaces.items()])
        )

    def _members(self, value: Any) -> Mapping[str, Any]:
        return {self.parts[0].path: value} if self._is_bare else dict(value)


class Observations(Layout):
    def __init__(self, paths: str | Sequence[str] | None, channels: Mapping[str, Channel]) -> None:
        wanted = usual_observation(channels) if paths is None else listed(paths)
        parts = [part for path in wanted for part in parts_of(path, channels)]
        if not parts:
            raise ValueError("there is nothing to observe; name some paths with observe=")
        super().__init__(parts, is_bare=paths == parts[0].path, is_input=False)

    def of(self, values: Mapping[str, Any]) -> Any:
        members = {
            it.path: it.observed(values[it.path], self._spaces[it.path]) for it in self.parts
        }
        return members[self.parts[0].path] if self._is_bare else members


class Actions(Layout):
    def __init__(self, paths: str | Sequence[str] | None, channels: Mapping[str, Channel]) -> None:
        inputs = {name: channel for name, channel in channels.items() if channel.input}
        wanted = usual_action(inputs) if paths is None else listed(paths)
        parts = [part for path in wanted for part in parts_of(path, inputs)]
        if not parts:
            raise ValueError("the game has no input that is a number, or act= names none")

        # An action on a channel of many rows makes one row, in place of all that it had.
        parts = [
            Part(part.path, part.field, part.shape[part.many_rows :], part.many_rows)
            for part in parts
        ]
        super().__init__(parts, is_bare=paths == parts[0].path, is_input=True)

    def inputs(self, action: Any) -> dict[str, Any]:
        """As the daemon's `step` takes them."""
        members = self._members(action)
        inputs: dict[str, Any] = {}
        for part in self.parts:
            value = part.given(members[part.path])
            if part.many_rows:
                inputs.setdefault(part.path.partition(".")[0], [{}])[0][part.field.name] = value
            else:
                inputs[part.path] = value
        return inputs


def listed(paths: str | Sequence[str]) -> Sequence[str]:
    return [paths] if isinstance(paths, str) else paths
