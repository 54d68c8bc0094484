"""Finds retick's own programs."""

from __future__ import annotations

import os
import shutil

from .connection import PathLike


def find_program(name: str, given: PathLike | None) -> str:
    """The one that is given, or that $RETICK or $RETICKD names, or else the one on the PATH."""
    variable = name.upper()
    wanted = os.fspath(given) if given is not None else os.environ.get(variable, name)
    program = shutil.which(wanted)
    if program is None:
        raise FileNotFoundError(
            f"{wanted} was not found; put it on the PATH, or set {variable} to it"
        )
    return program
