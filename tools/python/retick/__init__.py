"""retick from Python: read traces as arrays, drive live simulations, train on games, write them.

print(retick.read("race.rtk")["car"]["speed"].max())

with retick.serve() as sim:
    race = sim.create("race", pilot=True)
    race.step(600)
    print(race["car[0].speed"])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .client import Client, Session, connect
from .connection import Error, Notification
from .results import Closed, Reading, Rollouts, Stepped, Table
from .schema import Channel, Field
from .server import serve

if TYPE_CHECKING:
    from . import gym as gym
    from .arrays import Trace as Trace
    from .arrays import read as read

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


def __getattr__(name: str) -> Any:
    """NumPy and Gymnasium are imported only by those who use them."""
    if name in ("read", "Trace"):
        return getattr(import_module(".arrays", __name__), name)
    if name == "gym":
        return import_module(".gym", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
