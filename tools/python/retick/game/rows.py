"""Channels, whose fields come from a dataclass or from a NumPy dtype."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    Literal,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from ..schema import NUMPY_TYPES

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

Row = TypeVar("Row")
Role = Literal[
    "key", "position", "rotation", "box_min", "box_max", "parent", "vertices", "ahead", "exact"
]


@dataclasses.dataclass(frozen=True)
class About:
    """What an annotation says of a field: Annotated[f32, About(unit="m/s")]."""

    role: Role | None = None
    unit: str | None = None
    min: float | None = None  # of an input
    max: float | None = None  # of an input; or of bytes, their longest size
    length: int | None = None  # of a list, in values; or of a str, in bytes
    scale: float | None = None  # of an integer in fixed point
    keys: str | None = None  # of an input, in retick play: "Left=-1 Right=1"
    weights: str | None = None  # of an input, in random play: "restart=0.01"
    labels: type[IntEnum] | None = None  # where the annotation is not that enum itself
    type: str | None = None


i8 = Annotated[int, About(type="i8")]
u8 = Annotated[int, About(type="u8")]
i16 = Annotated[int, About(type="i16")]
u16 = Annotated[int, About(type="u16")]
i32 = Annotated[int, About(type="i32")]
u32 = Annotated[int, About(type="u32")]
i64 = Annotated[int, About(type="i64")]
u64 = Annotated[int, About(type="u64")]
f32 = Annotated[float, About(type="f32")]
f64 = Annotated[float, About(type="f64")]

PLAIN_TYPES = {bool: "bool", int: "i64", float: "f64", str: "text", bytes: "bytes"}
MOST_LABELS = 4096


def labels_of(choices: type[IntEnum]) -> str:
    """ON_FOOT is the label on_foot."""
    names = {it.value: it.name.lower() if it.name.isupper() else it.name for it in choices}
    if not names or min(names) < 0 or max(names) >= MOST_LABELS:
        raise TypeError(f"the values of {choices.__name__} must be from 0 to {MOST_LABELS - 1}")
    return "|".join(names.get(value, "") for value in range(max(names) + 1))


def stated(about: About) -> dict[str, Any]:
    members = {key: value for key, value in vars(about).items() if value is not None}
    return {**members, "labels": labels_of(about.labels)} if about.labels else members


def describe(hint: Any) -> tuple[dict[str, Any], Callable[[Any], Any]]:
    """A field as the protocol declares it, and what makes its value out of an input's."""
    origin: Any = get_origin(hint)
    parts = get_args(hint)
    if origin is Annotated:
        field, convert = describe(parts[0])
        for about in parts[1:]:
            field.update(stated(about) if isinstance(about, About) else {})
        return field, convert

    if origin in (tuple, list) and parts and len({*parts} - {...}) == 1:
        field, convert = describe(parts[0])
        if field["type"] not in NUMPY_TYPES or "length" in field:
            raise TypeError(f"{hint} must be of bools or numbers")
        field["length"] = len(parts) if origin is tuple and ... not in parts else None
        return field, lambda values: origin(
            map(convert, values if type(values) is list else [values])
        )

    if isinstance(hint, type) and issubclass(hint, IntEnum):
        return {"type": "u8" if max(hint) < 256 else "u16", "labels": labels_of(hint)}, hint
    if hint not in PLAIN_TYPES:
        raise TypeError(f"{hint} is no type for a field")
    return {"type": PLAIN_TYPES[hint], **({"length": None} if hint is str else {})}, hint


class Declared:
    """What both kinds of channel are."""

    def __init__(
        self, name: str, max_rows: int, input: bool, held: bool, forecasts: Declared | None
    ) -> None:
        self.name = name
        self.fields: list[dict[str, Any]] = []
        self.declaration = {
            "name": name,
            "max_rows": max_rows,
            "input": input,
            "held": held,
            "forecasts": forecasts and forecasts.name,
            "fields": self.fields,
        }


class Channel(Declared, Generic[Row]):
    """Its rows are instances of a dataclass. A member whose name begins with _ is no field."""

    def __init__(
        self,
        name: str,
        row: type[Row],
        max_rows: int = 1,
        *,
        input: bool = False,
        held: bool = False,
        forecasts: Declared | None = None,
    ) -> None:
        super().__init__(name, max_rows, input, held, forecasts)
        self.row = row
        self._converters: dict[str, Callable[[Any], Any]] = {}
        self._is_array: dict[str, bool] = {}

        hints = get_type_hints(row, include_extras=True)
        for member in dataclasses.fields(row):
            if member.name.startswith("_"):
                continue
            try:
                field, self._converters[member.name] = describe(hints[member.name])
                if field.get("length", 1) is None:
                    raise TypeError("it needs a length, as in Annotated[str, About(length=16)]")
            except TypeError as problem:
                raise TypeError(f"{row.__name__}.{member.name}: {problem}") from None
            self.fields.append({"name": member.name, **field})
            self._is_array[member.name] = "length" in field and field["type"] != "text"

    def decode(self, rows: Iterable[Mapping[str, Any]]) -> list[Row]:
        converters = self._converters.items()
        return [self.row(**{name: make(row[name]) for name, make in converters}) for row in rows]

    def encode(self, rows: Row | Iterable[Row]) -> list[Any]:
        """A copy, so that the game can go on changing its own."""
        each: Any = [rows] if isinstance(rows, self.row) else rows
        fields = self._is_array.items()
        return [
            [[*getattr(row, name)] if many else getattr(row, name) for name, many in fields]
            for row in each
        ]


class ArrayChannel(Declared):
    """Its rows are a structured NumPy array, which crosses to retick in one piece."""

    def __init__(
        self,
        name: str,
        dtype: DTypeLike,
        max_rows: int = 1,
        *,
        about: Mapping[str, About] | None = None,
        input: bool = False,
        held: bool = False,
        forecasts: Declared | None = None,
    ) -> None:
        import numpy

        super().__init__(name, max_rows, input, held, forecasts)
        self.dtype = cast("numpy.dtype[numpy.void]", numpy.dtype(dtype))
        names, about = self.dtype.names or (), about or {}
        if not names or not about.keys() <= {*names}:
            raise TypeError(f"{name} needs a structured dtype, with each field that `about` names")

        types = {numpy.dtype(code): kind for kind, code in NUMPY_TYPES.items()}
        for member in names:
            whole = self.dtype[member]
            if whole.kind == "S":
                field = {"type": "text", "length": whole.itemsize}
            elif whole.base in types:
                field = {"type": types[whole.base], "length": whole.itemsize // whole.base.itemsize}
            else:
                raise TypeError(f"{name}.{member}: {whole} is no bool, number or S for a text")
            self.fields.append({**stated(about.get(member, About())), "name": member, **field})
        self._packed = numpy.dtype([(member, self.dtype[member]) for member in names])

    def decode(self, rows: list[Mapping[str, Any]]) -> NDArray[Any]:
        import numpy

        array = numpy.zeros(len(rows), self.dtype)
        for place, row in enumerate(rows):
            for name, value in row.items():
                flat = numpy.array(value.encode() if isinstance(value, str) else value)
                array[name][place] = flat.reshape(self.dtype[name].shape)
        return array

    def encode(self, rows: NDArray[Any]) -> bytes:
        if getattr(rows, "dtype", None) != self.dtype:
            raise TypeError(f"the rows of {self.name} must be an array of {self.dtype}")
        return rows.astype(self._packed, copy=False).tobytes()
