"""Seeded one-line mutants of the games, which the studies of `why` and `bisect --hunks` share.

Each changes one line, and counts only if a trace catches it. They are made faster with ccache.
"""

import argparse
import json
import os
import random
import re
import resource
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from measure import cpu_seconds

ROOT = Path(__file__).resolve().parents[2]
GAMES = ["race", "skate", "shooter"]
HANG_SECONDS = 4  # of CPU time, for any one process
COMPILER = "ccache cc" if shutil.which("ccache") else "cc"

MAKEFILE = """
CFLAGS = -O2 -g
override CFLAGS += -w -MMD {flags} $(addprefix -I,$(sort $(shell find game -type d)))
objects = $(patsubst %.c,%.o,$(shell find game -name '*.c' | sort))
game.so: $(objects)
\t$(CC) -shared -o $@ $^ {libraries} -lm
-include $(objects:.o=.d)
"""

# A pattern, and what takes its place.
MUTATIONS = [
    (r"(?<=[\w)\]]) ?\+ ?(?=[\w(])", " - "),
    (r"(?<=[\w)\]]) - (?=[\w(])", " + "),
    (r"(?<=[\w)\]]) \* (?=[\w(])", " + "),
    (r"(?<=[\w)\]]) / (?=[\w(])", " * "),
    (r" \+= ", " -= "),
    (r" -= ", " += "),
    (r" < ", " >= "),
    (r" > ", " <= "),
    (r" <= ", " < "),
    (r" >= ", " > "),
    (r" == ", " != "),
    (r" != ", " == "),
    (r" && ", " || "),
    (r" \|\| ", " && "),
    (r"!(?=[\w(])", ""),
    (r"\btrue\b", "false"),
    (r"\bfalse\b", "true"),
    (r"(?<![\w.\[])(\d+)(?![\w.\]])", r"(\1 + 1)"),
    (r"(?<![\w.])(\d+\.\d+f?)(?![\w.])", r"(\1 * 1.25f)"),
    (r"(?<=[.>])x\b", "y"),
    (r"^(\s+)[\w.>\[\]*-]+ [-+|&*]?= [^;]*;$", r"\1;"),
    (r"^(\s+)\w+ ?\([^;]*\);$", r"\1;"),
]


@dataclass
class Function:
    file: Path
    name: str
    lines: range  # of its body, counted from 0
    is_static: bool
    calls: set[str]


def functions_of(file: Path) -> Iterator[Function]:
    """A body begins and ends with a brace at the start of a line."""
    comment = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
    text = comment.sub(lambda found: " \n" * found[0].count("\n"), file.read_text())
    for found in re.finditer(r"(\w+)\s*\([^{};]*\)\s*\n\{(.*?)\n\}", text, re.DOTALL):
        head = re.split(r"\n\n|[;}]", text[: found.start()])[-1]
        first = text.count("\n", 0, found.start(2)) + 1
        lines = range(first, first + found[2].count("\n"))
        calls = set(re.findall(r"(\w+)\s*\(", found[2]))
        yield Function(file, found[1], lines, bool(re.search(r"\bstatic\b", head)), calls)


@dataclass
class Mutant:
    file: str  # in the game's folder, as the module is
    line: int  # counted from 0
    text: str
    module: str
    trace: str


@dataclass
class Game:
    """A copy of a game's sources, which `make` builds at -O2 with -g."""

    name: str
    folder: Path
    build: Path  # of retick

    @property
    def command(self) -> list[str]:
        doom = ["-f", f"{ROOT}/tools/examples/doom/Makefile", f"RETICK={self.build}"]
        return ["make", f"CC={COMPILER}", *(doom if self.name == "doom" else [])]

    @property
    def module(self) -> str:
        return "doom.so" if self.name == "doom" else "game.so"

    def sources(self) -> list[Path]:
        """Those that may be changed."""
        return sorted(
            self.folder.glob("source/src/doom/p_*.c" if self.name == "doom" else "**/*.c")
        )

    def mutants(self) -> list[Mutant]:
        return [Mutant(**each) for each in json.loads((self.folder / "mutants.json").read_text())]

    def builds(self) -> bool:
        return subprocess.run(self.command, cwd=self.folder, capture_output=True).returncode == 0

    def ask(self, *words: object, before: Callable[[], None] | None = None) -> tuple[Any, float]:
        """Runs retick in the folder. It gives the JSON, and the CPU time of all its processes."""
        start = cpu_seconds()
        command = [str(each) for each in (self.build / "retick", *words, "--json", "--timeout", 60)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, preexec_fn=before)
        return json.loads(done.stdout), cpu_seconds() - start


def copy_bundled(game: Game) -> list[Path]:
    """Returns its traces."""
    build = game.build
    shutil.copytree(ROOT / "server/games" / game.name, game.folder / "game")
    commands = json.loads((build / "compile_commands.json").read_text())
    command = next(c for c in commands if c["file"].endswith(f"/{game.name}/channels.c"))["command"]
    words = [word for word in shlex.split(command) if "/games/" not in word]
    flags = [word for word in words if re.match(r"-[Dm]|-f(?!d)|-std", word)]
    flags += [f"-I{(build / word[2:]).resolve()}" for word in words if word.startswith("-I")]
    libraries = f"{build}/server/kit/libkit.a {build}/proto/support/libparse.a"
    makefile = MAKEFILE.format(flags=shlex.join(flags), libraries=libraries)
    (game.folder / "Makefile").write_text(makefile)
    return sorted((ROOT / "traces" / game.name).glob("*.rtk"))


def copy_doom(game: Game, doom: Path) -> list[Path]:
    shutil.copytree(doom / "source/src", game.folder / "source/src")
    for header in doom.glob("*.h"):
        if header.is_symlink():
            shutil.copy(header, game.folder)
    return sorted(doom.glob("*.rtk"))


def is_code(line: str) -> bool:
    return not re.match(r"\s*(//|/\*|\*|#|assert|$)", line) and '"' not in line


def mutations(
    functions: list[Function], chance: random.Random
) -> Iterator[tuple[Function, int, str]]:
    """Every line that can be changed is as likely, and is changed once at most."""
    texts = {function.file: function.file.read_text().split("\n") for function in functions}
    places = [(each, line) for each in functions for line in each.lines]
    for function, number in chance.sample(places, len(places)):
        line = texts[function.file][number].split("//")[0].rstrip()
        fitting = [(old, new) for old, new in MUTATIONS if is_code(line) and re.search(old, line)]
        if fitting:
            yield function, number, re.sub(*chance.choice(fitting), line, count=1)


def limit_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (HANG_SECONDS, HANG_SECONDS + 1))


def catching_trace(game: Game, traces: list[Path], chance: random.Random) -> Path | None:
    """A mutant that hangs is passed over, as each would take minutes."""
    for trace in chance.sample(traces, min(3, len(traces))):
        builds = ["--baseline", "./baseline.so", "--game", f"./{game.module}"]
        result, _ = game.ask("verify", trace, "--first", *builds, before=limit_time)
        if result["verdict"] != "match":
            is_caught = result["verdict"] in ("diverged", "failed", "crashed")
            return trace if is_caught and "SIGXCPU" not in json.dumps(result) else None
    return None


def make_mutants(game: Game, arguments: argparse.Namespace) -> None:
    """Leaves the game's sources in its folder, with baseline.so, the mutants and their list."""
    folder, chance = game.folder, random.Random(f"{game.name} {arguments.seed}")
    shutil.rmtree(folder, ignore_errors=True)
    traces = (
        copy_doom(game, arguments.doom.resolve()) if game.name == "doom" else copy_bundled(game)
    )
    assert game.builds(), f"{game.name} does not build"
    shutil.copy(folder / game.module, folder / "baseline.so")

    mutants: list[Mutant] = []
    functions = [function for file in game.sources() for function in functions_of(file)]
    for function, number, line in mutations(functions, chance):
        original = function.file.read_text()
        lines = original.split("\n")
        function.file.write_text("\n".join([*lines[:number], line, *lines[number + 1 :]]))
        trace = catching_trace(game, traces, random.Random(line)) if game.builds() else None
        function.file.write_text(original)
        if trace:
            module = f"./mutant-{len(mutants)}.so"
            shutil.copy(folder / game.module, folder / module)
            file = str(function.file.relative_to(folder))
            mutants.append(Mutant(file, number, line, module, str(trace)))
        if len(mutants) == arguments.mutants:
            break
    (folder / "mutants.json").write_text(json.dumps([asdict(mutant) for mutant in mutants]))


def study_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "build")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mutants", type=int, default=25, help="for each game")
    parser.add_argument("--game", choices=[*GAMES, "doom"], action="append")
    parser.add_argument("--doom", type=Path, metavar="FOLDER", help="a build of it, with traces")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the mutants, to use again")
    return parser


def mutated_games(arguments: argparse.Namespace) -> Iterator[Game]:
    """The games that the command line asks for, each with its mutants."""
    if "doom" in (arguments.game or []) and not arguments.doom:
        raise SystemExit("--game doom needs --doom FOLDER")

    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("CCACHE_DIR", str(Path.home() / ".cache/ccache"))
        os.environ["XDG_CACHE_HOME"] = scratch
        top = (arguments.keep or Path(scratch)).resolve()
        for name in arguments.game or GAMES + ["doom"] * bool(arguments.doom):
            folder = top / f"{name}-{arguments.seed}-{arguments.mutants}"
            game = Game(name, folder, arguments.build.resolve())
            if not (folder / "mutants.json").exists():
                make_mutants(game, arguments)
            yield game
