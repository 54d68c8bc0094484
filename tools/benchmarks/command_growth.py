"""How each command's CPU time grows with frames and with rows, and its memory with frames."""

from collections.abc import Iterator

from measure import OUTPUT, Bench, Command, Figure, cpu_ratio, exiting_with

# Frames and rows. The shorter run fills several chunks, as memory grows until it has one.
BY_FRAMES = (20_000, 20), (200_000, 20)
BY_ROWS = (100, 4000), (100, 40_000)

NEVER = "select frame from item where values_2 > 100"
SOMETIMES = "select frame from item where id = 1"


def commands_on(bench: Bench, frames: int, rows: int) -> dict[str, Command]:
    """The changed build goes another way near the end."""
    module, changed = bench.helper("bulk.so"), bench.helper("bulk-changed.so")
    settings = ["--set", f"rows={rows}", "--set", f"change_at={frames * 9 // 10}"]
    playing = ["--frames", frames, *settings]
    full, lean, other, log = (f"{frames}-{rows}{end}" for end in (".rtk", "l.rtk", "o.rtk", ".csv"))
    bench.record(full, module, *playing, "--random", "--keyframes", frames // 10)
    bench.record(lean, module, *playing, "--random", "--lean")
    bench.record(other, changed, *playing, "--random")
    dumped = bench.run(bench.retick("dump", full, "--only", "item", "--format", "csv"))
    (bench.folder / log).write_text(dumped)

    same = [full, "--game", module]
    builds = [full, "--game", changed, "--baseline", module]
    searching = [module, *playing, "--seeds", "1..2", "-o", "found"]
    late = f"select frame from item where frame = {frames}"
    matching: dict[str, Command] = {
        "record --digests": ["record", module, *playing, "--lean", "--digests", 8, "-o", OUTPUT],
        "verify --split": ["verify", *same, "--split"],
        "verify --never": ["verify", *same, "--never", NEVER],
        "verify --rules": ["verify", *same, "--rules", "--sometimes", SOMETIMES],
        "info --events": ["info", full, "--events"],
        "rows": ["rows", full, "item"],
        "sql --game": ["sql", lean, "select sum(values_0) from item", "--game", module],
        "check --rollback": ["check", *same, "--rollback"],
        "bless --baseline": ["bless", *builds, "--dry-run"],
        "explore --never": ["explore", *searching, "--never", NEVER],
        "shrink --never": ["shrink", *same, "--never", late, "-o", OUTPUT],
    }
    differing: dict[str, Command] = {
        "verify --resync": ["verify", *builds, "--resync"],
        "verify --markdown": ["verify", full, "--game", changed, "--markdown", "report.md"],
        "diff --markdown": ["diff", full, other, "--markdown", "report.md"],
        "why": ["why", *builds],
    }
    importing = ["log", log, "--channel", "item", "--key", "item.id", "-o", OUTPUT]
    return {
        **{name: bench.retick(*words) for name, words in matching.items()},
        **{name: exiting_with(1, bench.retick(*words)) for name, words in differing.items()},
        "retick-import log": [bench.build / "retick-import", *importing],
    }


def ten_times_as_much(bench: Bench) -> Iterator[Figure]:
    for what, sizes in (("frames", BY_FRAMES), ("rows", BY_ROWS)):
        small, large = (commands_on(bench, *size) for size in sizes)
        for name in small:
            growth = cpu_ratio(*bench.costs(large[name], small[name]))
            yield Figure(f"ten times the {what}: {name}, CPU time", growth, at_most=12)
            if what == "frames":
                memory = bench.peak_memory(large[name]) / bench.peak_memory(small[name])
                yield Figure(f"ten times the frames: {name}, memory", memory, at_most=1.2)
