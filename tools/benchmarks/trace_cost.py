"""What traces cost: retick's own CPU time, and the format's size and speed."""

import json
from collections.abc import Iterator
from typing import Any

from measure import OUTPUT, Bench, Figure, ratio
from workloads import PREPARED_FRAMES, WORKLOADS

# Enough to measure, as msgpack is slow.
FORMAT_FRAMES = 40_000
SCRIPT_FRAMES = 3600
FRAMES_A_TURN = 30


def time_formats(bench: Bench, trace: str, *steps: str) -> Any:
    return json.loads(bench.run([bench.helper("formats"), trace, "copy.rtk", *steps]))


def own_cpu_time(bench: Bench) -> Iterator[Figure]:
    module = bench.helper("publisher.so")
    bench.record("rows.rtk", module, "--frames", PREPARED_FRAMES)
    verifying = bench.retick("verify", "rows.rtk", "--game", module)
    recording = bench.retick("record", module, "--frames", PREPARED_FRAMES, "-o", OUTPUT)

    verify, xxh3, zstd, record = [], [], [], []
    for _ in range(bench.repeats):
        verify.append(bench.cost(verifying).cpu)
        plain = time_formats(bench, "rows.rtk", "xxh3", "zstd_1")
        xxh3.append(plain["xxh3"])
        zstd.append(plain["zstd_1"])
        record.append(bench.cost(recording).cpu)

    what = "prepared rows: CPU time of"
    yield Figure(f"{what} verify, over XXH3's", ratio(verify, xxh3), at_most=5)
    yield Figure(f"{what} record, over zstd 1's", ratio(record, zstd), at_most=2)


def against_msgpack(bench: Bench) -> Iterator[Figure]:
    recordings = {load.game: load.piloted(FORMAT_FRAMES) for load in WORKLOADS}
    recordings["prepared rows"] = [bench.helper("publisher.so"), "--frames", FORMAT_FRAMES]
    for name, arguments in recordings.items():
        bench.record("full.rtk", *arguments)
        steps = ("write_plain", "write_trace", "read_trace", "read_plain")
        rounds = [time_formats(bench, "full.rtk", *steps) for _ in range(bench.repeats)]
        got = {key: [each[key] for each in rounds] for key in rounds[0]}

        what = f"{name}: against msgpack and zstd 3"
        yield Figure(f"{what}, size", ratio(got["trace_bytes"], got["plain_bytes"]), at_most=0.7)
        yield Figure(f"{what}, writing", ratio(got["write_plain"], got["write_trace"]), at_least=4)
        yield Figure(f"{what}, reading", ratio(got["read_plain"], got["read_trace"]), at_least=8)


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
