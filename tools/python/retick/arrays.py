"""A trace's channels as NumPy arrays and pandas tables. `retick rows` does the decoding."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from .connection import Error, PathLike
from .programs import find_program
from .schema import NUMPY_TYPES, Channel, Field

Rows = NDArray[Any]

READ_BYTES = 64 * 1024
TAIL_BYTES = 4096
BYTES_SLOT = numpy.dtype([("offset", "<u4"), ("size", "<u4")])


def packed_type(channel: Channel, widths: Sequence[int]) -> numpy.dtype[Any]:
    """Of a row as `retick rows` writes it."""
    members: list[Any] = [("frame", "<i8")]
    for field, width in zip(channel.fields.values(), widths):
        kind = {**NUMPY_TYPES, "text": f"S{width}", "bytes": BYTES_SLOT}[field.type]
        members.append((field.name, kind, (field.count,) if field.count > 1 else ()))
    return numpy.dtype(members)


def split_bytes(
    data: bytearray, packed: numpy.dtype[Any], names: Sequence[str]
) -> tuple[bytearray, dict[str, list[bytes]]]:
    """Parts the rows from the data of their bytes fields, which follows each row."""
    assert packed.fields is not None
    sizes_at = {name: packed.fields[name][1] + 4 for name in names}
    rows = bytearray()
    values: dict[str, list[bytes]] = {name: [] for name in names}
    start = 0
    while start < len(data):
        row = data[start : start + packed.itemsize]
        rows += row
        start += packed.itemsize
        for name, at in sizes_at.items():
            size = int.from_bytes(row[at : at + 4], "little")
            values[name].append(bytes(data[start : start + size]))
            start += size
    return rows, values


def decode_texts(texts: Rows) -> Rows:
    distinct, places = numpy.unique(texts, return_inverse=True)
    decoded = [text.decode(errors="replace") for text in distinct]
    return numpy.array(decoded, f"U{texts.itemsize}")[places]


def unpack(data: bytearray, channel: Channel, widths: Sequence[int]) -> Rows:
    packed = packed_type(channel, widths)
    texts = [name for name, field in channel.fields.items() if field.type == "text"]
    blobs = [name for name, field in channel.fields.items() if field.type == "bytes"]
    if not texts and not blobs:
        return numpy.frombuffer(data, packed)

    data, values = split_bytes(data, packed, blobs) if blobs else (data, {})
    rows = numpy.frombuffer(data, packed)
    columns = {name: rows[name] for name in ("frame", *channel.fields)}
    columns.update({name: decode_texts(rows[name]) for name in texts})
    columns.update({name: numpy.array(values[name], object) for name in blobs})

    members = [(name, each.dtype, each.shape[1:]) for name, each in columns.items()]
    result = numpy.empty(len(rows), members)
    for name, each in columns.items():
        result[name] = each
    return result


def categories(values: Rows, field: Field) -> Any:
    """Every label is a category, and so is each value that occurs and has no label."""
    import pandas  # type: ignore

    numbers = numpy.ascontiguousarray(values, "u1" if field.type == "bool" else None)
    if all(field.labels) and numpy.all((numbers >= 0) & (numbers < len(field.labels))):
        return pandas.Categorical.from_codes(numbers, field.labels)

    labels = {value: label for value, label in enumerate(field.labels) if label}
    known = sorted({*labels, *pandas.unique(numbers).tolist()})
    codes = pandas.Index(known).get_indexer(numbers)
    return pandas.Categorical.from_codes(codes, [labels.get(value, value) for value in known])


def column(values: Rows, field: Field) -> Any:
    if field.labels:
        return categories(values, field)
    if not field.scale:
        return values

    # As in retick's own output, 3 steps of 0.1 are 0.3.
    steps = 1 / field.scale
    return values / steps if steps.is_integer() else values * float(field.scale)


class Trace(Mapping[str, Rows]):
    """Maps each channel's name to its rows. A channel is read when it is first asked for."""

    def __init__(self, path: PathLike, frames: range | None, program: PathLike | None) -> None:
        if frames is not None and (frames.start < 0 or frames.step != 1 or not frames):
            raise ValueError(f"frames is {frames}, but must be one or more in a row, from 0 up")

        self.path = os.path.abspath(path)
        self._command = [find_program("retick", program), "rows", self.path]
        if frames is not None:
            self._command.append(f"--frames={frames[0]}..{frames[-1]}")
        self._size = os.path.getsize(self.path)
        self._tail = self._read_tail()
        self._arrays: dict[str, Rows] = {}

        description, _, flaw = self._run()
        if flaw:
            warnings.warn(flaw, stacklevel=3)
        self.game: str = description["game"]
        self.seed = int(description["seed"])
        self.last_frame: int = description["frames"]
        self.frames_per_second = float(description["frames_per_second"])
        self.end: str | None = description["end"]  # None if it was cut off
        self._described = description["channels"]
        self.channels = {name: Channel.described(name, it) for name, it in self._described.items()}

        # A trace that is still being written grows, but all its channels are read to one frame.
        if frames is None or frames[-1] > self.last_frame:
            self._command[3:] = [f"--frames={frames[0] if frames else 0}..{self.last_frame}"]

    def __repr__(self) -> str:
        return f"<retick.Trace of {self.game}, frames 0 to {self.last_frame}: {self.path}>"

    def __iter__(self) -> Iterator[str]:
        return (name for name, channel in self._described.items() if channel["stored"])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return any(name == stored for stored in self)

    def __getitem__(self, name: str) -> Rows:
        """A structured array. A held channel has the rows in force in every frame."""
        if name not in self._arrays:
            self._arrays[name] = self._read(name)
        return self._arrays[name]

    def changes(self, name: str) -> Rows:
        """The same, but a held channel only in the first frame and where it changes."""
        return self._read(name, "--changes")

    def units(self, name: str) -> dict[str, str]:
        """Of each of the channel's fields that has one."""
        return {key: field.unit for key, field in self._channel(name).fields.items() if field.unit}

    def scales(self, name: str) -> dict[str, float]:
        """Of each field in fixed point. An array has its integers, and a DataFrame its unit."""
        fields = self._channel(name).fields
        return {key: field.scale for key, field in fields.items() if field.scale}

    def labels(self, name: str) -> dict[str, tuple[str, ...]]:
        """Of each of the channel's fields that has them: the names of the values 0, 1, ..."""
        fields = self._channel(name).fields
        return {key: field.labels for key, field in fields.items() if field.labels}

    def to_pandas(self, name: str, *, changes: bool = False) -> Any:
        """A DataFrame, with a column for each value of an array, and labels as categories."""
        import pandas

        # The columns are views of these rows, so they must be the table's own.
        rows = self.changes(name) if changes else self._read(name)
        columns, units = {"frame": rows["frame"]}, {}
        for field in self.channels[name].fields.values():
            for index, values in enumerate(rows[field.name].reshape(-1, field.count).T):
                heading = f"{field.name}[{index}]" if field.count > 1 else field.name
                columns[heading] = column(values, field)
                if field.unit:
                    units[heading] = field.unit

        table = pandas.DataFrame(columns, copy=False)
        table.attrs["units"] = units
        return table

    def _channel(self, name: str) -> Channel:
        if name not in self.channels:
            raise KeyError(f"{self.path} has no channel {name}; it has {', '.join(self.channels)}")
        return self.channels[name]

    def _read(self, name: str, *options: str) -> Rows:
        channel = self._channel(name)
        _, data, _ = self._run(name, *options)
        if self._read_tail() != self._tail:
            raise Error("error", f"{self.path} was replaced since it was opened; read it again")
        return unpack(data, channel, self._described[name]["widths"])

    def _read_tail(self) -> bytes:
        """A trace only grows, so the checksums at its first end tell it from any other."""
        with open(self.path, "rb") as file:
            file.seek(max(self._size - TAIL_BYTES, 0))
            return file.read(min(self._size, TAIL_BYTES))

    def _run(self, *arguments: str) -> tuple[Any, bytearray, str]:
        """The trace's description, the rows, and what retick had to remark."""
        command = [*self._command, *arguments]
        with tempfile.TemporaryFile() as messages:
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages) as reader:
                assert reader.stdout is not None
                line, data = reader.stdout.readline(), bytearray()
                while block := reader.stdout.read(READ_BYTES):
                    data += block
            messages.seek(0)
            message = messages.read().decode(errors="replace").strip().removeprefix("retick: ")
        if reader.returncode != 0:
            raise Error("error", message or f"retick exited with {reader.returncode}")
        return json.loads(line), data, message


def read(path: PathLike, frames: range | None = None, *, program: PathLike | None = None) -> Trace:
    """Opens a trace, or some frames of it. `program` is by default $RETICK, or retick on the PATH.

    One that was cut off is read as far as it goes, with a warning.
    """
    return Trace(path, frames, program)
