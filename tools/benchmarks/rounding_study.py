#!/usr/bin/env python3
"""How well verify --resync tells rounding from bugs, in race and skate. See docs/rounding.md.

Each edit changes one line, chosen by the seed, and counts only if the corpus exercises it. A real
change is built on top of an edit that changes only rounding.

    tools/benchmarks/rounding_study.py [--seed N] [--rounding N] [--real N] [BUILD_FOLDER]
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GAMES = ["race", "skate"]
TERM = r"[\w.]+(?:->[\w.]+)*"

ROUNDING_EDITS = [
    (rf"(?<=[=(,+-] )({TERM}) \* ({TERM}) \* ({TERM})(?=[;),]| [+-])", r"\1 * (\2 * \3)"),
    (rf" / ({TERM})(?=[;),]| [*+-])", r" * (1.0f / \1)"),
    (rf"(?<== )({TERM}) \* ({TERM}) \+ ([^;,?]+);", r"__builtin_fmaf(\1, \2, \3);"),
    (rf"({TERM}) \+= ({TERM}) \* ({TERM});", r"\1 = __builtin_fmaf(\2, \3, \1);"),
]

REAL_EDITS = [
    (r"(?<![\w.])(\d+\.\d+f)", r"(\1 * 1.014f)"),
    (r"^(#define \w+ |    [A-Z_]+ = )(\d+)\b(?!\.)", r"\1(\2 + 1)"),
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" && ", " || "),
    (r" >= ", " > "),
    (r" < ", " <= "),
    (r" == ", " != "),
]


@dataclass(frozen=True)
class Edit:
    """One new line for a file, or with `flags` another way to compile all of a game."""

    source: Path
    line: int = 0
    text: str = ""
    flags: str = ""

    def __str__(self) -> str:
        place = self.source.relative_to(ROOT)
        return f"{place} {self.flags}" if self.flags else f"{place}:{self.line + 1}: {self.text}"


FLAG_EDITS = [
    "-mfma -ffp-contract=fast",
    "-fassociative-math -freciprocal-math -fno-signed-zeros -fno-trapping-math",
]


class Workshop:
    """Builds a game with edits: the edited files are linked ahead of its library."""

    def __init__(self, build: Path, folder: Path, game: str):
        self.build, self.folder, self.game = build, folder, game
        self.sources = ROOT / "server/games" / game
        commands = json.loads((build / "compile_commands.json").read_text())
        command = next(c for c in commands if f"/games/{game}/" in c["file"])["command"]
        self.flags = [word for word in shlex.split(command) if re.match(r"-[IDOfm]|-std", word)]
        self.objects: dict[tuple[Path, tuple[Edit, ...]], Path | None] = {}

    def compile(self, source: Path, edits: tuple[Edit, ...]) -> Path | None:
        if (source, edits) not in self.objects:
            lines = source.read_text().split("\n")
            flags = [word for edit in edits for word in edit.flags.split()]
            for edit in edits:
                if not edit.flags:
                    lines[edit.line] = edit.text
            target = self.folder / f"{self.game}-{len(self.objects)}.o"
            command = ["cc", *self.flags, *flags, f"-I{source.parent}", "-w", "-c", "-xc", "-"]
            done = subprocess.run(
                [*command, "-o", target],
                input="\n".join(lines).encode(),
                cwd=self.build,
                capture_output=True,
            )
            self.objects[source, edits] = None if done.returncode else target
        return self.objects[source, edits]

    def module(self, *edits: Edit) -> Path | None:
        objects = []
        for source in sorted(self.sources.rglob("*.c")):
            own = tuple(edit for edit in edits if edit.flags or edit.source == source)
            if own:
                objects.append(self.compile(source, own))
        libraries = [f"server/games/{self.game}/lib{self.game}-game.a", "server/kit/libkit.a"]
        libraries.append("proto/support/libparse.a")
        module = self.folder / "edited.so"
        if None in objects:
            return None
        words = ["-u", "retick_game", "-o", module, *objects, *libraries, "-lm"]
        subprocess.run(["cc", "-shared", *map(str, words)], cwd=self.build, check=True)
        return module

    def verify(self, module: Path, *options: str) -> list[dict[str, Any]]:
        command = [self.build / "retick", "verify", ROOT / "traces" / self.game, "--json"]
        command += ["--game", module, "--baseline", self.build / f"games/{self.game}.so"]
        command += ["--db", self.folder / "runs.db", "--first", *options]
        traces: list[dict[str, Any]]
        traces = json.loads(subprocess.run(list(map(str, command)), capture_output=True).stdout)[
            "traces"
        ]
        return traces

    def exercised(self, rules: list[tuple[str, str]], chance: random.Random) -> Iterator[Edit]:
        """Edits that make some trace diverge, and none crash. Each rule gets its turn."""
        by_rule = []
        for old, new in rules:
            edits = [
                Edit(source, number, re.sub(old, new, line, count=1))
                for source in sorted(self.sources.rglob("*.c"))
                for number, line in enumerate(source.read_text().split("\n"))
                if re.search(old, line) and not re.match(r"\s*(/?\*|for )|.*\"", line)
            ]
            by_rule.append(chance.sample(edits, len(edits)))

        while any(by_rule):
            for edits in filter(None, by_rule):
                edit = edits.pop()
                module = self.module(edit)
                verdicts = {trace["verdict"] for trace in self.verify(module)} if module else set()
                if verdicts - {"match"} == {"diverged"}:
                    yield edit

    def keeps_integers(self, edit: Edit) -> bool:
        """An edit that is meant for floats is a real change where it meets integers."""
        lines = edit.source.read_text().split("\n")

        def complaints() -> int:
            flags = ["-fsyntax-only", "-Wconversion", f"-I{edit.source.parent}", "-xc", "-"]
            done = subprocess.run(
                ["cc", *self.flags, *flags],
                input="\n".join(lines).encode(),
                cwd=self.build,
                capture_output=True,
            )
            return done.stderr.count(b"warning:")

        before = complaints()
        lines[edit.line] = edit.text
        return complaints() <= before


def describe(trace: dict[str, Any]) -> str:
    return f"{Path(trace['path']).name} {trace['resync']} {trace['first']}"


def study(shop: Workshop, chance: random.Random, rounding_count: int, real_count: int) -> None:
    roundings = [Edit(shop.sources, flags=flags) for flags in FLAG_EDITS]
    candidates = filter(shop.keeps_integers, shop.exercised(ROUNDING_EDITS, chance))
    roundings += [edit for _, edit in zip(range(rounding_count - len(roundings)), candidates)]

    traces = alarms = 0
    set_off: dict[Edit, set[str]] = {}
    for edit in roundings:
        module = shop.module(edit)
        assert module
        results = [t for t in shop.verify(module, "--resync") if t["resync"] != "identical"]
        set_off[edit] = {trace["path"] for trace in results if trace["verdict"] != "match"}
        traces += len(results)
        alarms += len(set_off[edit])
        for trace in results:
            if trace["verdict"] != "match":
                print(f"false alarm: {edit}\n    {describe(trace)}", flush=True)

    tried = found = 0
    for _, edit in zip(range(real_count), shop.exercised(REAL_EDITS, chance)):
        below = chance.choice(
            [r for r in roundings if (r.source, r.line) != (edit.source, edit.line)]
        )
        module = shop.module(below, edit)
        assert module
        # A trace that the rounding alone sets off proves nothing.
        results = [t for t in shop.verify(module, "--resync") if t["path"] not in set_off[below]]
        tried += 1
        if any(trace["resync"] == "changed" for trace in results):
            found += 1
        else:
            print(f"missed: {edit}\n    as {sorted({t['resync'] for t in results})}", flush=True)

    print(
        f"{shop.game}: {len(roundings)} rounding edits, {alarms} false alarms in {traces} traces "
        f"that differ; {found} of {tried} real changes found",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "build")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounding", type=int, default=10, help="edits for each game")
    parser.add_argument("--real", type=int, default=20, help="changes for each game")
    parser.add_argument("--game", choices=GAMES, action="append")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        for game in arguments.game or GAMES:
            shop = Workshop(arguments.build.resolve(), Path(folder), game)
            study(shop, random.Random(arguments.seed), arguments.rounding, arguments.real)


if __name__ == "__main__":
    main()
