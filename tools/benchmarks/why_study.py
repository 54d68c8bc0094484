#!/usr/bin/env python3
"""How near to a changed line `retick why` comes. See docs/why.md.

The origin is near if its first write is in the changed function, in one that calls it, or in one
that it calls. The calls are read from the source, so one through a pointer does not count.
"""

import random
import shutil
import statistics
from collections import Counter
from pathlib import Path
from typing import Any

from mutants import Function, Game, functions_of, mutated_games, study_options

NEAR = ["line", "function", "caller", "callee"]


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


def with_counters(game: Game, count: int) -> str:
    """A baseline in which so many functions count their calls: harmless, but other code."""
    functions = [function for file in game.sources() for function in functions_of(file)]
    originals = {function.file: function.file.read_text() for function in functions}
    counted = random.Random(game.folder.name).sample(functions, count)
    for function in counted:
        lines = function.file.read_text().split("\n")
        lines[function.lines.start - 1] += " static volatile unsigned tally; tally++;"
        function.file.write_text("\n".join(lines))

    built = game.builds()
    for function in counted:
        function.file.write_text(originals[function.file])
    assert built, f"{game.name} does not build with counters"
    return str(shutil.copy(game.folder / game.module, game.folder / "counting.so"))


def study(game: Game, counters: int, kinds: Counter[str]) -> Counter[str]:
    baseline = with_counters(game, counters) if counters else "./baseline.so"
    functions = [function for file in game.folder.glob("**/*.c") for function in functions_of(file)]
    counts: Counter[str] = Counter()
    usual: dict[str, float] = {}
    ratios = []
    for mutant in game.mutants():
        if mutant.trace not in usual:
            usual[mutant.trace] = game.ask("verify", mutant.trace, "--game", "./baseline.so")[1]
        builds = ["--baseline", baseline, "--game", mutant.module]
        result, cost = game.ask("why", mutant.trace, *builds)
        file = game.folder / mutant.file
        changed = next(f for f in functions if f.file == file and mutant.line in f.lines)
        near = nearness(result["origins"], changed, mutant.line, functions)
        counts[near] += 1
        kinds.update(origin["kind"] for origin in result["origins"][:1] if near in NEAR)
        ratios.append(cost / usual[mutant.trace])

        place = f"{file.name}:{mutant.line + 1} in {changed.name}"
        print(f"  {near}: {place}, {Path(mutant.trace).stem}, {ratios[-1]:.0f}x", flush=True)
        if near not in NEAR:
            right = file.read_text().split("\n")[mutant.line]
            print(f"    - {right.strip()}\n    + {mutant.text.strip()}")
            for origin in result["origins"][:1]:
                stacks = [[call["function"] for call in each["stack"]] for each in origin["writes"]]
                print(f"    {origin['kind']} {origin['name']} in {origin['frame']}: {stacks}")

    print(f"{game.name}: {summary(counts)}")
    print(f"  CPU time: {statistics.median(ratios):.0f} times verify's, at most {max(ratios):.0f}")
    print(f"  more than 20 times: {sum(ratio > 20 for ratio in ratios)}")
    return counts


def summary(counts: Counter[str]) -> str:
    near = sum(counts[kind] for kind in NEAR)
    return f"{near} of {counts.total()} are near; " + ", ".join(
        f"{count} {kind}" for kind, count in counts.most_common()
    )


def main() -> None:
    parser = study_options(__doc__)
    parser.add_argument("--counters", type=int, default=0, help="harmless changes to other code")
    arguments = parser.parse_args()
    kinds: Counter[str] = Counter()
    counts = [study(game, arguments.counters, kinds) for game in mutated_games(arguments)]
    print(f"all: {summary(sum(counts, Counter()))}")
    print(f"  the near ones, by their kind: {dict(kinds.most_common())}")


if __name__ == "__main__":
    main()
