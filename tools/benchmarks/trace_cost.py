"""What traces cost: retick's own CPU time, and the format's size and speed."""

import json
from collections.abc import Iterator

from measure import OUTPUT, Bench, Figure
from workloads import PREPARED_FRAMES, WORKLOADS

# Enough to measure, as msgpack is slow.
FORMAT_FRAMES = 40_000
SCRIPT_FRAMES = 3600
FRAMES_A_TURN = 30


def time_formats(bench: Bench, trace: str, *steps: str) -> dict[str, float]:
    command = [bench.helper("formats"), trace, "copy.rtk", *steps]
    runs = [json.loads(bench.run(command)) for _ in range(bench.repeats)]
    return {key: min(run[key] for run in runs) for key in runs[0]}


def own_cpu_time(bench: Bench) -> Iterator[Figure]:
    module = bench.helper("publisher.so")
    bench.record("rows.rtk", module, "--frames", PREPARED_FRAMES)
    verify, record = bench.least(
        bench.retick("verify", "rows.rtk", "--game", module),
        bench.retick("record", module, "--frames", PREPARED_FRAMES, "-o", OUTPUT),
    )
    times = time_formats(bench, "rows.rtk", "xxh3", "zstd_1")

    what = "prepared rows: CPU time of"
    yield Figure(f"{what} verify, over XXH3's", verify.cpu / times["xxh3"], at_most=5)
    yield Figure(f"{what} record, over zstd 1's", record.cpu / times["zstd_1"], at_most=2)


def against_msgpack(bench: Bench) -> Iterator[Figure]:
    recordings = {load.game: load.piloted(FORMAT_FRAMES) for load in WORKLOADS}
    recordings["prepared rows"] = [bench.helper("publisher.so"), "--frames", FORMAT_FRAMES]
    for name, arguments in recordings.items():
        bench.record("full.rtk", *arguments)
        got = time_formats(
            bench, "full.rtk", "write_trace", "read_trace", "write_plain", "read_plain"
        )

        what = f"{name}: against msgpack and zstd 3"
        yield Figure(f"{what}, size", got["trace_bytes"] / got["plain_bytes"], at_most=0.7)
        yield Figure(f"{what}, writing", got["write_plain"] / got["write_trace"], at_least=4)
        yield Figure(f"{what}, reading", got["read_plain"] / got["read_trace"], at_least=8)


def lean_size(bench: Bench) -> Iterator[Figure]:
    for load in WORKLOADS:
        lines = [f"frame,{','.join(load.script_fields)}\n"]
        for frame in range(1, SCRIPT_FRAMES, FRAMES_A_TURN):
            lines.append(f"{frame},1,{frame // FRAMES_A_TURN % 3 - 1}\n")
        (bench.folder / "script.csv").write_text("".join(lines))

        played = bench.record("played.rtk", load.game, "--lean", "--inputs", "script.csv")
        empty = bench.record("empty.rtk", load.game, "--lean", "--frames", 0)
        each = (played["bytes"] - empty["bytes"]) / played["frames"]
        yield Figure(f"{load.game}: bytes a frame of a lean trace", each, at_most=8)
