#!/usr/bin/env python3
"""Whether bisect --hunks finds one changed line among 20 harmless edits. See docs/bisecting.md.

Each mutant changes one line, chosen by the seed, and counts only if a trace catches it. The
harmless edits lie in its file and in three others. Two rename a function, so that their hunks only
build together. The rest indent a line, two of them beside the mutant. It is quicker with ccache.

    tools/benchmarks/hunk_study.py [--seed N] [--mutants N] [--game NAME]... [--doom FOLDER] [BUILD]

FOLDER is one that tools/examples/doom/build has made, with traces in it.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rounding_study import REAL_EDITS

ROOT = Path(__file__).resolve().parents[2]
GAMES = ["race", "skate", "shooter"]
HARMLESS_EDITS = 20
RENAMES = 2
OTHER_FILES = 3
COMPILER = "ccache cc" if shutil.which("ccache") else "cc"

MAKEFILE = """
CFLAGS = -O2 -fPIC -w -MMD {flags} $(addprefix -I,$(sort $(shell find game -type d)))
objects = $(patsubst %.c,%.o,$(shell find game -name '*.c' | sort))
game.so: $(objects)
\t$(CC) -shared -o $@ $^ {libraries} -lm
-include $(objects:.o=.d)
"""


@dataclass
class Project:
    """A game's sources in a repository of their own."""

    folder: Path
    retick: Path
    command: str
    module: str
    sources: list[Path]
    traces: list[Path]

    def git(self, *words: str) -> None:
        identity = ["-c", "user.name=retick", "-c", "user.email=retick@example.org"]
        subprocess.run(["git", *identity, *words], cwd=self.folder, check=True)

    def ask(self, *words: str | Path) -> Any:
        command = [self.retick, *words, "--json", "--timeout", "60"]
        return json.loads(subprocess.run(command, cwd=self.folder, capture_output=True).stdout)

    def builds(self) -> bool:
        done = subprocess.run(self.command, shell=True, cwd=self.folder, capture_output=True)
        return done.returncode == 0

    def catching_trace(self) -> Path | None:
        for trace in self.traces:
            (result,) = self.ask("verify", trace, "--first", "--game", f"./{self.module}")["traces"]
            if result["verdict"] != "match":
                return trace if result["verdict"] == "diverged" else None
        return None


def bundled_project(build: Path, folder: Path, game: str) -> Project:
    shutil.copytree(ROOT / "server/games" / game, folder / "game")
    commands = json.loads((build / "compile_commands.json").read_text())
    command = next(c for c in commands if c["file"].endswith(f"/{game}/channels.c"))["command"]
    words = [word for word in shlex.split(command) if "/games/" not in word]
    flags = [word for word in words if re.match(r"-[Dfm]|-std", word)]
    flags += [f"-I{(build / word[2:]).resolve()}" for word in words if word.startswith("-I")]
    libraries = f"{build}/server/kit/libkit.a {build}/proto/support/libparse.a"
    (folder / "Makefile").write_text(MAKEFILE.format(flags=shlex.join(flags), libraries=libraries))

    sources = sorted(folder.glob("game/**/*.c"))
    traces = sorted((ROOT / "traces" / game).glob("*.rtk"))
    return Project(folder, build / "retick", f"make CC='{COMPILER}'", "game.so", sources, traces)


def doom_project(build: Path, folder: Path, doom: Path) -> Project:
    shutil.copytree(doom / "source/src", folder / "source/src")
    for header in doom.glob("*.h"):
        if header.is_symlink():
            shutil.copy(header, folder)

    makefile = ROOT / "tools/examples/doom/Makefile"
    command = f"make -f {makefile} RETICK={build} CC='{COMPILER}' CFLAGS=-O2"
    sources = sorted(folder.glob("source/src/doom/p_*.c"))
    return Project(
        folder, build / "retick", command, "doom.so", sources, sorted(doom.glob("*.rtk"))
    )


def is_statement(line: str) -> bool:
    return bool(re.fullmatch(r"\s+[^/*\"#]*;", line))


def mutate(
    project: Project, chance: random.Random, tried: set[tuple[Path, int]]
) -> tuple[Path, int, Path]:
    """Leaves a mutant in the working tree. Returns its file and line, and a trace it fails."""
    while True:
        project.git("checkout", "-q", ".")
        source = chance.choice(project.sources)
        old, new = chance.choice(REAL_EDITS)
        lines = source.read_text().split("\n")
        places = [n for n, line in enumerate(lines) if is_statement(line) and re.search(old, line)]
        places = [place for place in places if (source, place) not in tried]
        if not places:
            continue

        place = chance.choice(places)
        tried.add((source, place))
        lines[place] = re.sub(old, new, lines[place], count=1)
        source.write_text("\n".join(lines))
        if trace := project.builds() and project.catching_trace():
            return source, place, trace


def add_harmless_edits(project: Project, chance: random.Random, source: Path, place: int) -> None:
    """None moves a line, so the mutant's number holds."""
    others = chance.sample([each for each in project.sources if each != source], OTHER_FILES)
    files = {path: path.read_text().split("\n") for path in [source, *others]}
    functions = [
        (path, name)
        for path, lines in files.items()
        for name in re.findall(r"^static [\w *]*?(\w+)\(", "\n".join(lines), re.MULTILINE)
        if not re.search(rf"\b{name}\b(?!\()", "\n".join(lines))
    ]
    renamed = chance.sample(functions, min(RENAMES, len(functions)))
    for path, name in renamed:
        files[path] = [re.sub(rf"\b{name}\(", f"{name}_renamed(", line) for line in files[path]]

    statements = [
        (path, number)
        for path, lines in files.items()
        for number, line in enumerate(lines)
        if is_statement(line) and (path != source or abs(number - place) > 1)
    ]
    spots = [(source, place - 1), (source, place + 1)]
    spots += chance.sample(statements, HARMLESS_EDITS - len(renamed) - len(spots))
    for path, number in spots:
        files[path][number] = "  " + files[path][number]
    for path, lines in files.items():
        path.write_text("\n".join(lines))


def study(name: str, project: Project, chance: random.Random, count: int) -> None:
    (project.folder / ".gitignore").write_text("*.o\n*.d\n*.so\n/fields.h\n/stubs.ld\n")
    project.git("init", "-q")
    project.git("add", ".")
    project.git("commit", "-qm", "The game as it is")

    if not project.builds() or project.catching_trace():
        raise SystemExit(f"{name} does not build, or does not match its traces")

    tried: set[tuple[Path, int]] = set()
    found = alone = builds = 0
    for _ in range(count):
        source, place, trace = mutate(project, chance, tried)
        add_harmless_edits(project, chance, source, place)
        recipe = ["--build", project.command, "--game", project.module]
        result = project.ask("bisect", trace, "--good", "HEAD", "--hunks", *recipe)

        wanted = (str(source.relative_to(project.folder)), place + 1)
        hunks = [(h["file"], h["line"]) for change in result["changes"] for h in change["hunks"]]
        found += wanted in hunks
        alone += hunks == [wanted]
        builds += result["builds"]
        print(f"  {wanted}: {result.get('message', hunks)}, {result['builds']} builds", flush=True)
    print(f"{name}: {found} of {count} found, {alone} alone; {builds / count:.0f} builds each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "build")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mutants", type=int, default=25, help="for each game")
    parser.add_argument("--game", choices=[*GAMES, "doom"], action="append")
    parser.add_argument("--doom", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    for game in arguments.game or GAMES + ["doom"] * bool(arguments.doom):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.setdefault("CCACHE_DIR", str(Path.home() / ".cache/ccache"))
            os.environ["XDG_CACHE_HOME"] = scratch
            folder = Path(scratch) / game
            project = (
                doom_project(build, folder, arguments.doom.resolve())
                if game == "doom"
                else bundled_project(build, folder, game)
            )
            study(game, project, random.Random(arguments.seed), arguments.mutants)


if __name__ == "__main__":
    main()
