"""Channels and fields, as a trace or the daemon describes them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

# NumPy's name for each type that is a bool or a number.
NUMPY_TYPES = {
    "bool": "?",
    "i8": "i1",
    "u8": "u1",
    "i16": "<i2",
    "u16": "<u2",
    "i32": "<i4",
    "u32": "<u4",
    "i64": "<i8",
    "u64": "<u8",
    "f32": "<f4",
    "f64": "<f8",
}


@dataclass(frozen=True)
class Field:
    name: str
    type: str  # "f32", "text" and so on
    count: int  # of values; a text or bytes is one
    role: str | None
    unit: str | None
    labels: tuple[str, ...]  # of the values 0, 1, ...; "" for one that has none
    range: tuple[float, float] | None  # in its unit
    scale: float | None  # of an integer in fixed point: how much of the unit one step is

    @classmethod
    def described(cls, field: Mapping[str, Any]) -> Field:
        return cls(
            field["name"],
            field["type"],
            field["count"],
            field.get("role"),
            field.get("unit"),
            tuple(field.get("labels", ())),
            (float(field["min"]), float(field["max"])) if "min" in field else None,
            field.get("scale"),
        )


@dataclass(frozen=True)
class Channel:
    name: str
    input: bool
    held: bool
    max_rows: int
    forecasts: str | None
    fields: dict[str, Field]

    @classmethod
    def described(cls, name: str, channel: Mapping[str, Any]) -> Channel:
        fields = {field["name"]: Field.described(field) for field in channel["fields"]}
        forecasts = channel.get("forecasts")
        return cls(name, channel["input"], channel["held"], channel["max_rows"], forecasts, fields)
