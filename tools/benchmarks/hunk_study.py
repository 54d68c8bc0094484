#!/usr/bin/env python3
"""Whether bisect --hunks finds one changed line among 20 harmless edits. See docs/bisecting.md.

The harmless edits lie in the mutant's file and in three others. Two rename a function, so that
their hunks only build together. The rest indent a line, two of them beside the mutant.
"""

import random
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from mutants import Game, Mutant, mutated_games, study_options

HARMLESS_EDITS = 20
RENAMES = 2
OTHER_FILES = 3
PRODUCTS = ["*.o", "*.d", "*.so", "fields.h", "stubs.ld"]


def git(game: Game, *words: str) -> None:
    identity = ["-c", "user.name=retick", "-c", "user.email=retick@example.org"]
    subprocess.run(["git", *identity, *words], cwd=game.folder, check=True)


def is_statement(line: str) -> bool:
    return bool(re.fullmatch(r"\s+[^/*\"#]*;", line))


def add_harmless_edits(game: Game, chance: random.Random, source: Path, place: int) -> None:
    """None moves a line, so the mutant's number holds."""
    others = chance.sample([each for each in game.sources() if each != source], OTHER_FILES)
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


def apply(game: Game, mutant: Mutant) -> None:
    source = game.folder / mutant.file
    lines = source.read_text().split("\n")
    lines[mutant.line] = mutant.text
    source.write_text("\n".join(lines))
    add_harmless_edits(game, random.Random(f"{mutant.file} {mutant.line}"), source, mutant.line)


def study(game: Game) -> None:
    git(game, "init", "-q")
    git(game, "add", ".")
    git(game, "commit", "-qm", "The game as it is")

    # Without -g, a bisection does not end with `why`.
    recipe = ["--build", shlex.join([*game.command, "CFLAGS=-O2"]), "--game", game.module]
    found = alone = 0
    builds = []
    for mutant in game.mutants():
        git(game, "checkout", "-q", ".")
        apply(game, mutant)
        result, _ = game.ask("bisect", mutant.trace, "--good", "HEAD", "--hunks", *recipe)

        wanted = (mutant.file, mutant.line + 1)
        hunks = [(h["file"], h["line"]) for change in result["changes"] for h in change["hunks"]]
        found += wanted in hunks
        alone += hunks == [wanted]
        builds.append(result["builds"])
        print(f"  {wanted}: {result.get('message', hunks)}, {builds[-1]} builds", flush=True)
    print(f"{game.name}: {found} of {len(builds)} found, {alone} alone")
    print(f"  builds: {statistics.median(builds):.0f} at the median, at most {max(builds)}")


def main() -> None:
    for game in mutated_games(study_options(__doc__).parse_args()):
        with tempfile.TemporaryDirectory() as scratch:
            repository = Path(scratch) / game.name
            shutil.copytree(game.folder, repository, ignore=shutil.ignore_patterns(*PRODUCTS))
            study(replace(game, folder=repository))


if __name__ == "__main__":
    main()
