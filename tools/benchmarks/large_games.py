"""Large frames in shapes that are hard on retick, beside easy ones of the same size."""

from collections.abc import Iterator

from measure import OUTPUT, Bench, Command, Figure, cpu_ratio

FRAMES = 1000

# Ten times as many rows of 16 bytes fill a chunk with one frame.
ROWS_OF_A_SMALL_FRAME = 30_000
SIZE_FRAMES = 300

JOIN = "select count(*) from item a join item b on b.frame = a.frame - 1 and b.id = a.id"
JOIN_ROWS = 2000
JOIN_FRAMES = 100


def bulk(bench: Bench, shape: str, frames: int, rows: int = 20_000) -> list[object]:
    settings = ["--set", f"shape={shape}", "--set", f"rows={rows}"]
    return [bench.helper("bulk.so"), "--frames", frames, *settings]


def hard_over_easy(bench: Bench, what: str, hard: str, easy: str) -> Iterator[Figure]:
    verifying, recording = [], []
    for shape in (hard, easy):
        bench.record(f"{shape}.rtk", *bulk(bench, shape, FRAMES))
        verifying.append(bench.retick("verify", f"{shape}.rtk", "--game", bench.helper("bulk.so")))
        recording.append(bench.retick("record", *bulk(bench, shape, FRAMES), "-o", OUTPUT))
    yield Figure(f"{what}: verify", cpu_ratio(*bench.costs(*verifying)), at_most=3)
    yield Figure(f"{what}: record", cpu_ratio(*bench.costs(*recording)), at_most=2)


def size_growth(bench: Bench, what: str, shape: str) -> Figure:
    small, large = (
        bench.record("sized.rtk", *bulk(bench, shape, SIZE_FRAMES, rows))["bytes"]
        for rows in (ROWS_OF_A_SMALL_FRAME, 10 * ROWS_OF_A_SMALL_FRAME)
    )
    return Figure(f"ten times the {what}: size", large / small, at_most=12)


def join_growth(bench: Bench) -> Figure:
    def joining(rows: int) -> Command:
        bench.record(f"{rows}.rtk", *bulk(bench, "settled", JOIN_FRAMES, rows))
        return bench.retick("sql", f"{rows}.rtk", JOIN)

    growth = cpu_ratio(*bench.costs(joining(10 * JOIN_ROWS), joining(JOIN_ROWS)))
    return Figure("ten times the rows: CPU time of a join by key", growth, at_most=12)


def against_easy_shapes(bench: Bench) -> Iterator[Figure]:
    yield from hard_over_easy(bench, "CPU time in no order, over key order", "churning", "ordered")
    yield from hard_over_easy(bench, "CPU time of 100,000 fields, over 2", "wide", "narrow")
    yield size_growth(bench, "rows", "settled")
    yield size_growth(bench, "bytes", "memory")
    yield join_growth(bench)
