"""Write a game in Python. It is a program, which ends with `run(YourGame)`.

docs/programs.md has a whole one.
"""

from .contract import FileSetting, Game, Host, Setting
from .loop import run
from .rows import About, ArrayChannel, Channel, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64

__all__ = [
    "About",
    "ArrayChannel",
    "Channel",
    "FileSetting",
    "Game",
    "Host",
    "Setting",
    "f32",
    "f64",
    "i8",
    "i16",
    "i32",
    "i64",
    "run",
    "u8",
    "u16",
    "u32",
    "u64",
]
