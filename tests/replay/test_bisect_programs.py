"""bisect, on a game in Python that has two files and nothing to build."""

import subprocess
import sys

import pytest

GAME = f"""#!{sys.executable}
from dataclasses import dataclass
from retick.game import Channel, Game, i32, run
import scoring

@dataclass
class Count:
    value: i32

COUNT = Channel("count", Count)

class Counter(Game):
    name = "counter"

    def __init__(self, host):
        host.declare(1, [COUNT])

    def step(self, host):
        host.publish(COUNT, Count(scoring.BONUS * (host.frame == 3)))

run(Counter)
"""


@pytest.fixture
def history(retick, root, monkeypatch):
    """The second commit has a syntax error, and the fourth changes the bonus."""
    monkeypatch.setenv("PYTHONPATH", str(root / "tools/python"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(retick.folder / "it's a cache"))
    game = retick.write("project/game.py", GAME)
    game.chmod(0o755)

    def git(*words):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *identity, *words], cwd=game.parent, check=True)

    git("init", "-q")
    for number, scoring in enumerate(
        ["A = 1\nBONUS = 5", "(", "A = 2\nBONUS = 5", "A = 3\nBONUS = 6"]
    ):
        retick.write("project/scoring.py", scoring + "\n")
        git("add", "-A")
        git("commit", "-qm", f"Edit {number + 1}")
        if number == 0:
            trace = retick.record(game, "--frames", 4)
    return lambda *options: retick.json(
        "bisect", trace, "--good", "HEAD~3", "--bad", "HEAD", *options, cwd=game.parent
    )["changes"]


def test_a_script_is_run_with_the_other_files_of_its_commit(history):
    (change,) = history("--game", "game.py")
    assert change["subject"] == "Edit 4"
    assert change["first"] == {"frame": 3, "field": "count.value", "expected": 5, "actual": 6}


def test_a_command_is_run_in_each_checkout_down_to_the_hunk(history):
    (change,) = history("--game-command", f"{sys.executable} game.py", "--hunks")
    assert change["subject"] == "Edit 4"
    assert change["hunks"] == [
        {"file": "scoring.py", "line": 2, "text": "-BONUS = 5\n+BONUS = 6\n"}
    ]
