"""A client for retickd: step, query, fork and watch game simulations.

with retick.serve() as sim:
    race = sim.create("race", pilot=True)
    race.step(600)
    print(race["car[0].speed"])
"""

from .client import Client, Session, connect
from .connection import Error, Notification
from .results import Closed, Reading, Stepped, Table
from .server import serve

__all__ = [
    "Client",
    "Closed",
    "Error",
    "Notification",
    "Reading",
    "Session",
    "Stepped",
    "Table",
    "connect",
    "serve",
]
