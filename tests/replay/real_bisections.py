#!/usr/bin/env python3
"""Makes three one-line changes to the bundled games in a scratch clone, among commits that change
nothing, and checks that `retick bisect` finds each one's commit and channel. It compiles the games
some twenty times, so it is no part of tools/test. It needs a build, and tests what is committed."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
RETICK = ROOT / os.environ.get("RETICK_BUILD", "build") / "retick"
COMMITS = 8
CULPRIT = 4


class Change(NamedTuple):
    subject: str
    file: str
    old: str
    new: str
    game: str
    traces: str
    channel: str  # that differs first
    effect: str  # a channel that must follow


CHANGES = [
    Change(
        "Score smooth ground lower",
        "server/kit/map/surface.c",
        "[1] = {.score = 100}",
        "[1] = {.score = 50}",
        "skate",
        "traces/skate",
        "checkpoint_saved",
        "checkpoint",
    ),
    Change(
        "Lean further into a light bump",
        "server/games/skate/animation/bump.c",
        "MIN_BLEND 0.25f",
        "MIN_BLEND 0.3f",
        "skate",
        "traces/skate",
        "bump",
        "blend",
    ),
    Change(
        "Keep a wider reserve around hulls",
        "server/games/shooter/pilot/prediction.h",
        "RESERVE = 2",
        "RESERVE = 3",
        "shooter",
        "traces/shooter",
        "decision",
        "body_forecast",
    ),
]


def git(clone: Path, *words: str) -> str:
    identity = ["-c", "user.name=retick", "-c", "user.email=retick@example.org"]
    return subprocess.check_output(["git", *identity, *words], cwd=clone, text=True).strip()


def make_history(clone: Path, change: Change) -> str:
    """Returns the commit that has the change."""
    culprit = ""
    for number in range(COMMITS):
        path = clone / (change.file if number == CULPRIT else "README.md")
        text = path.read_text()
        if number != CULPRIT:
            path.write_text(f"{text}\nNote {number}.\n")
            git(clone, "commit", "-qam", f"Add note {number}")
        elif text.count(change.old) == 1:
            path.write_text(text.replace(change.old, change.new))
            git(clone, "commit", "-qam", change.subject)
            culprit = git(clone, "rev-parse", "HEAD")
        else:
            sys.exit(f"{change.file} no longer has {change.old} just once")
    return culprit


def is_found(clone: Path, change: Change) -> bool:
    culprit = make_history(clone, change)
    module = f"build/server/games/{change.game}.so"
    setup = "meson setup build -Dtools=false -Doptimization=0"
    build = f"{setup} && ninja -C build {module.removeprefix('build/')}"
    command = [str(RETICK), "bisect", change.traces, "--good", f"HEAD~{COMMITS}", "--bad", "HEAD"]
    command += ["--build", build, "--game", module]
    subprocess.run(command, cwd=clone, check=True)

    again = subprocess.run([*command, "--json"], cwd=clone, check=True, capture_output=True)
    result = json.loads(again.stdout)
    (found,) = result["changes"]
    channel = next(iter(found["channels"]))
    as_expected = (found["commit"], channel, result["builds"]) == (culprit, change.channel, 2)
    return as_expected and change.effect in found["channels"]


def main() -> None:
    missed = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        clone = Path(scratch) / "clone"
        git(ROOT, "clone", "-q", ".", str(clone))
        start = git(clone, "rev-parse", "HEAD")
        for change in CHANGES:
            git(clone, "checkout", "-q", "--detach", start)
            print(f"\n== {change.subject}", flush=True)
            if not is_found(clone, change):
                missed.append(change.subject)
    if missed:
        sys.exit(f"Not traced to their commit and channel: {missed}")


if __name__ == "__main__":
    main()
