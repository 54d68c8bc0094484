#!/usr/bin/env python3
"""How near to a changed line `retick why` comes. See docs/why.md.

Each mutant changes one line of a game, chosen by the seed, and counts only if a trace catches it.
The origin is near if its first write is in the changed function, in one that calls it, or in one
that it calls. The calls are read from the source, so one through a pointer does not count.

    tools/benchmarks/why_study.py [--seed N] [--mutants N] [--game NAME]... [--doom FOLDER] [BUILD]

FOLDER is one that tools/examples/doom/build has made, with traces in it.
"""

import argparse
import json
import os
import random
import re
import resource
import shlex
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from measure import cpu_seconds

ROOT = Path(__file__).resolve().parents[2]
GAMES = ["race", "skate", "shooter"]
HANG_SECONDS = 4  # of CPU time, for any one process
NEAR = ["line", "function", "caller", "callee"]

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
    text = re.sub(r"//.*", "", file.read_text())
    for found in re.finditer(r"(\w+)\s*\([^{};]*\)\s*\n\{(.*?)\n\}", text, re.DOTALL):
        head = re.split(r"\n\n|[;}]", text[: found.start()])[-1]
        first = text.count("\n", 0, found.start(2)) + 1
        lines = range(first, first + found[2].count("\n"))
        calls = set(re.findall(r"(\w+)\s*\(", found[2]))
        yield Function(file, found[1], lines, bool(re.search(r"\bstatic\b", head)), calls)


@dataclass
class Game:
    """A copy of a game's sources, and how to build them at -O2 with -g."""

    folder: Path
    command: list[str]
    module: Path
    sources: list[Path]
    traces: list[Path]

    def builds(self) -> bool:
        return subprocess.run(self.command, cwd=self.folder, capture_output=True).returncode == 0


def bundled_game(build: Path, folder: Path, name: str) -> Game:
    """It starts from the objects of the build, so only a changed file is compiled."""
    source = ROOT / "server/games" / name
    shutil.copytree(source, folder / "game")
    rules, objects = [], []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = (build / entry["file"]).resolve()
        if file.is_relative_to(source) and ".a.p/" in entry["output"]:
            copy = folder / "game" / file.relative_to(source)
            flags = [
                w for w in shlex.split(entry["command"]) if re.match(r"-[DIm]|-f(?!d)|-std", w)
            ]
            objects.append(f"{copy}.o")
            shutil.copy(build / entry["output"], objects[-1])
            recipe = f"cc -O2 -g -w {shlex.join(flags)} -I{file.parent} -c $< -o $@"
            rules.append(f"{objects[-1]}: {copy}\n\tcd {build} && {recipe}\n")

    libraries = f"{build}/server/kit/libkit.a {build}/proto/support/libparse.a -lm"
    link = f"game.so: {' '.join(objects)}\n\tcc -shared -o $@ $^ {libraries}\n"
    (folder / "Makefile").write_text(link + "".join(rules))
    sources = sorted(Path(each.removesuffix(".o")) for each in objects)
    traces = sorted((ROOT / "traces" / name).glob("*.rtk"))
    return Game(folder, ["make"], folder / "game.so", sources, traces)


def doom_game(build: Path, folder: Path, doom: Path) -> Game:
    shutil.copytree(doom, folder, symlinks=True, ignore=shutil.ignore_patterns("apt", "*.rtk"))
    command = ["make", "-f", f"{ROOT}/tools/examples/doom/Makefile", f"RETICK={build}"]
    sources = sorted(folder.glob("source/src/doom/p_*.c"))
    return Game(folder, command, folder / "doom.so", sources, sorted(doom.glob("*.rtk")))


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


def nearness(origins: list[Any], changed: Function, line: int, functions: list[Function]) -> str:
    if not origins or not origins[0]["writes"]:
        return "no write"
    write = origins[0]["writes"][0]
    file = Path(write["file"] or "").name
    if (file, write["function"]) == (changed.file.name, changed.name):
        return "line" if write["line"] == line + 1 else "function"
    if write["function"] in changed.calls:
        return "callee"

    writers = [
        each for each in functions if (each.file.name, each.name) == (file, write["function"])
    ]
    may_call = not changed.is_static or file == changed.file.name
    if may_call and any(changed.name in writer.calls for writer in writers):
        return "caller"
    on_stack = changed.name in (call["function"] for call in write["stack"])
    return "further down its stack" if on_stack else "elsewhere"


def ask(build: Path, *words: object, before: Callable[[], None] | None = None) -> tuple[Any, float]:
    """The JSON, and the CPU time of all its processes."""
    start = cpu_seconds()
    command = [str(word) for word in (build / "retick", *words, "--json", "--timeout", 60)]
    done = subprocess.run(command, capture_output=True, preexec_fn=before)
    return json.loads(done.stdout), cpu_seconds() - start


def limit_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (HANG_SECONDS, HANG_SECONDS + 1))


def catching_trace(build: Path, game: Game, chance: random.Random) -> Path | None:
    """A mutant that hangs is passed over, as each would take minutes."""
    for trace in chance.sample(game.traces, min(3, len(game.traces))):
        builds = ["--baseline", game.folder / "baseline.so", "--game", game.module]
        result, _ = ask(build, "verify", trace, "--first", *builds, before=limit_time)
        if result["verdict"] != "match":
            is_caught = result["verdict"] in ("diverged", "failed", "crashed")
            return trace if is_caught and "SIGXCPU" not in json.dumps(result) else None
    return None


@dataclass
class Mutant:
    file: str
    line: int  # counted from 0
    change: str
    module: str
    trace: str


def make_mutants(name: str, folder: Path, arguments: argparse.Namespace) -> None:
    """Leaves the game's sources in the folder, with baseline.so, the mutants and their list."""
    build, chance = arguments.build, random.Random(f"{name} {arguments.seed}")
    shutil.rmtree(folder, ignore_errors=True)
    if name == "doom":
        game = doom_game(build, folder, arguments.doom.resolve())
    else:
        game = bundled_game(build, folder, name)
    assert game.builds(), f"{name} does not build"
    shutil.copy(game.module, folder / "baseline.so")

    mutants: list[Mutant] = []
    functions = [function for file in game.sources for function in functions_of(file)]
    for function, number, line in mutations(functions, chance):
        original = function.file.read_text()
        lines = original.split("\n")
        function.file.write_text("\n".join([*lines[:number], line, *lines[number + 1 :]]))
        trace = catching_trace(build, game, random.Random(line)) if game.builds() else None
        function.file.write_text(original)
        if trace:
            module = shutil.copy(game.module, folder / f"{function.file.stem}-{number + 1}.so")
            change = f"    - {lines[number].strip()}\n    + {line.strip()}"
            mutants.append(Mutant(str(function.file), number, change, str(module), str(trace)))
        if len(mutants) == arguments.mutants:
            break
    (folder / "mutants.json").write_text(json.dumps([asdict(mutant) for mutant in mutants]))


def study(name: str, folder: Path, build: Path) -> Counter[str]:
    functions = [function for file in folder.glob("**/*.c") for function in functions_of(file)]
    baseline = folder / "baseline.so"
    counts: Counter[str] = Counter()
    usual: dict[str, float] = {}
    ratios = []
    for mutant in (Mutant(**each) for each in json.loads((folder / "mutants.json").read_text())):
        if mutant.trace not in usual:
            usual[mutant.trace] = ask(build, "verify", mutant.trace, "--game", baseline)[1]
        result, cost = ask(
            build, "why", mutant.trace, "--baseline", baseline, "--game", mutant.module
        )
        changed = next(
            f for f in functions if str(f.file) == mutant.file and mutant.line in f.lines
        )
        near = nearness(result["origins"], changed, mutant.line, functions)
        counts[near] += 1
        ratios.append(cost / usual[mutant.trace])

        place = f"{changed.file.name}:{mutant.line + 1} in {changed.name}"
        print(f"  {near}: {place}, {Path(mutant.trace).stem}, {ratios[-1]:.0f}x", flush=True)
        if near not in NEAR:
            print(mutant.change)
            for origin in result["origins"][:1]:
                stacks = [[call["function"] for call in each["stack"]] for each in origin["writes"]]
                print(f"    {origin['kind']} {origin['name']} in {origin['frame']}: {stacks}")

    print(f"{name}: {summary(counts)}")
    print(f"  CPU time: {statistics.median(ratios):.0f} times verify's, at most {max(ratios):.0f}")
    return counts


def summary(counts: Counter[str]) -> str:
    near = sum(counts[kind] for kind in NEAR)
    return f"{near} of {counts.total()} are near; " + ", ".join(
        f"{count} {kind}" for kind, count in counts.most_common()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "build")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mutants", type=int, default=25, help="for each game")
    parser.add_argument("--game", choices=[*GAMES, "doom"], action="append")
    parser.add_argument("--doom", type=Path, metavar="FOLDER")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the mutants, to use again")
    arguments = parser.parse_args()
    arguments.build = arguments.build.resolve()
    if "doom" in (arguments.game or []) and not arguments.doom:
        parser.error("--game doom needs --doom FOLDER")

    names = arguments.game or GAMES + ["doom"] * bool(arguments.doom)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        top = (arguments.keep or Path(scratch)).resolve()
        folders = {name: top / f"{name}-{arguments.seed}-{arguments.mutants}" for name in names}
        for name, folder in folders.items():
            if not (folder / "mutants.json").exists():
                make_mutants(name, folder, arguments)
        counts = [study(name, folder, arguments.build) for name, folder in folders.items()]
    print(f"all: {summary(sum(counts, Counter()))}")


if __name__ == "__main__":
    main()
