"""retick from Python: read traces as arrays, drive live simulations, train on games, write them.

print(retick.read("race.rtk")["car"]["speed"].max())

with retick.serve() as sim:
    race = sim.create("race", pilot=True)
    race.step(600)
    print(race["car[0].speed"])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import gym as gym
    from .arrays import Trace as Trace
    from .arrays import read as read
    from .client import Client, Session, connect
    from .connection import Error, Notification
    from .results import Closed, Reading, Rollouts, Stepped, Table
    from .schema import Channel, Field
    from .server import serve

# Without those that need an extra, so that `from retick import *` needs none.
__all__ = [
    "Channel",
    "Client",
    "Closed",
    "Error",
    "Field",
    "Notification",
    "Reading",
    "Rollouts",
    "Session",
    "Stepped",
    "Table",
    "connect",
    "serve",
]

# Each is imported when it is first used. So a game starts sooner, and NumPy stays optional.
_MODULES = {
    "arrays": ("Trace", "read"),
    "client": ("Client", "Session", "connect"),
    "connection": ("Error", "Notification"),
    "game": (),
    "gym": (),
    "results": ("Closed", "Reading", "Rollouts", "Stepped", "Table"),
    "schema": ("Channel", "Field"),
    "server": ("serve",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name == module or name in names:
            imported = import_module(f".{module}", __name__)
            return imported if name == module else getattr(imported, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
