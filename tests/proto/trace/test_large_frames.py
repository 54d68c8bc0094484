"""Format 2, in which a chunk's rows are relative to those before it."""

import random

import pytest
import trace_reader

# Each value is a plain function of the frame, and expected() has the same in Python.
CROWD = """
#include <retick/game.h>
#include <stdlib.h>
#include <string.h>
typedef struct { int32_t id; uint8_t kind; int16_t pair[2]; uint64_t noise; } unit;
typedef struct { uint32_t height; } cell;
static const rtk_field unit_fields[] = {
    {RTK_FIELD(unit, kind, RTK_U8)}, {RTK_FIELD(unit, id, RTK_I32), .role = RTK_KEY},
    {RTK_FIELD(unit, pair, RTK_I16)}, {RTK_FIELD(unit, noise, RTK_U64)}};
static const rtk_field cell_fields[] = {{RTK_FIELD(cell, height, RTK_U32)}};
static const rtk_field memory_fields[] = {{"content", RTK_BYTES, 0, sizeof(rtk_bytes)}};
static const rtk_channel channels[] = {
    {RTK_CHANNEL("unit", unit, unit_fields, UNITS)},
    {RTK_CHANNEL("cell", cell, cell_fields, 400), .flags = RTK_HELD},
    {RTK_CHANNEL("memory", rtk_bytes, memory_fields, 1)}};
static uint64_t noise(uint64_t n) { n *= 0x9e3779b97f4a7c15; return (n ^ n >> 29) * 0xbf58476d1ce4e5b9; }
static void step(void *memory, rtk_host *host)
{
    int frame = (int)host->frame;
    for (int i = 0; i < UNITS && frame % 11 != 5; i++)
        if ((i + frame / 2) % 9 || UNITS > 1000)
            host->publish(host, 0, &(unit){3 * i - 50, i % 5, {-i, frame}, noise(i)}, 1);
    for (int i = 0; i < 300 + frame % 50 && frame % 7 == 0; i++)
        host->publish(host, 1, &(cell){noise(i) + frame + (frame == WRONG_CELL)}, 1);
    ((uint64_t *)memory)[frame] = frame + (frame == WRONG);
    host->publish(host, 2, &(rtk_bytes){memory, BYTES}, 1);
}
static void *create(rtk_host *host)
{
    uint64_t *memory = malloc(BYTES);
    for (int i = 0; i < BYTES / 8; i++)
        memory[i] = noise(i);
    host->declare(host, 60, channels, 3);
    step(memory, host);
    return memory;
}
static size_t save(void *memory, void *to, size_t room)
{
    if (room >= 4096)
        memcpy(to, memory, 4096);
    return 4096;
}
static bool load(void *memory, const void *from, size_t size) { return memcpy(memory, from, size); }
const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("crowd"), .create = create, .step = step,
                                  .destroy = free, .save = save, .load = load};
    return &game;
}
"""


@pytest.fixture
def crowd(compile_game):
    def make(units=100, size=300_000, wrong=-1, wrong_cell=-1):
        faults = f"-DWRONG={wrong}", f"-DWRONG_CELL={wrong_cell}"
        return compile_game(CROWD, "-O1", f"-DUNITS={units}", f"-DBYTES={size}", *faults)

    return make


def noise(n):
    n = n * 0x9E3779B97F4A7C15 % 2**64
    return (n ^ n >> 29) * 0xBF58476D1CE4E5B9 % 2**64


def units(frame):
    return [
        {"kind": i % 5, "id": 3 * i - 50, "pair": [-i, frame], "noise": noise(i)}
        for i in range(100)
        if frame % 11 != 5 and (i + frame // 2) % 9
    ]


def cells(frame):
    frame -= frame % 7
    return [{"height": (noise(i) + frame) % 2**32} for i in range(300 + frame % 50)]


def relative_parts(trace):
    chunks = [record for record in trace_reader.records(trace) if record["record"] == "chunk"]
    return {
        chunk["first"]: [part.get("relative") for part in chunk["channels"]] for chunk in chunks
    }


def test_only_a_full_trace_of_a_large_game_has_format_2(retick, toy, crowd):
    def version(game, *options):
        trace = retick.record(game, "--frames", 1, "--force", *options)
        return retick.json("info", trace)["format"]

    assert version(toy()) == version(crowd(size=8000)) == version(crowd(), "--lean") == 1
    assert version(crowd()) == version(crowd(), "--seed", 1) == 2
    assert version(toy(("bounce_fields, 2", "bounce_fields, 1000000"))) == 2


def test_the_documented_format_is_enough_to_read_relative_parts(retick, crowd):
    trace = retick.record(crowd(), "--frames", 45)
    assert [True, True, True] in relative_parts(trace).values()

    assert trace_reader.read_channel(trace, "unit") == {f: units(f) for f in range(46) if units(f)}
    assert trace_reader.read_channel(trace, "cell") == {f: cells(f) for f in range(0, 46, 7)}
    words = [*range(46), *map(noise, range(46, 300_000 // 8))]
    (last,) = trace_reader.read_channel(trace, "memory")[45]
    assert last["content"] == b"".join(word.to_bytes(8, "little") for word in words)


def test_frames_are_read_in_any_order_and_chains_begin_anew(retick, crowd):
    trace = retick.record(crowd(), "--frames", 300)
    assert relative_parts(trace)[256] == [None] * 3

    frames = [*random.Random(1).sample(range(301), 40), 257, 255, 256]
    wanted = f"with wanted(f) as (values {','.join(f'({frame})' for frame in frames)}) select"
    found = retick("sql", trace, "--format", "csv", wanted + """
        (select total(id * pair_1) from unit where frame = f),
        (select sum(height) from cell where frame = f) from wanted""")  # fmt: skip
    assert [[float(word) for word in line.split(",")] for line in found.stdout.split()[-43:]] == [
        [sum(row["id"] * f for row in units(f)), sum(row["height"] for row in cells(f))]
        for f in frames
    ]
    rows = retick.rows(trace, "unit.id", "cell", frames=250)
    assert len(rows) == len(units(250)) + len(cells(250))


def test_a_difference_late_in_a_chain_is_found_and_a_run_goes_on_from_one(retick, crowd):
    trace = retick.record(crowd(), "--frames", 100, "--keyframes", 40)
    first = retick.verify(trace, "--game", crowd(wrong=90), code=1)["first"]
    assert (first["frame"], first["field"]) == (90, "memory.content")

    longer = retick.record(crowd(), "--from", trace, "--frames", 160, name="longer.rtk")
    assert retick.verify(longer, "--game", crowd())["verdict"] == "match"
    retick(
        "diff",
        longer,
        retick.record(
            crowd(), "--frames", retick.json("info", longer)["frames"], name="direct.rtk"
        ),
    )


def test_a_held_channel_that_first_differs_anywhere_is_read_from_its_chain(retick, crowd):
    trace = retick.record(crowd(), "--frames", 300)
    for frame in (7, 126, 252, 259, 294):
        first = retick.verify(trace, "--game", crowd(wrong_cell=frame), code=1)["first"]
        assert (first["frame"], first["field"]) == (frame, "cell[0].height")


@pytest.mark.parametrize("since", [0, 1000, None])
def test_a_part_that_points_to_other_rows_is_damage(retick, crowd, since):
    trace = retick.record(crowd(), "--frames", 45)
    records = trace_reader.records(trace)
    part = next(r for r in reversed(records) if r["record"] == "chunk")["channels"][0]
    assert part["relative"]
    part["since"] = since
    trace_reader.write_records(trace, records)
    assert "unit is damaged" in retick("dump", trace, "--frames", 45, code=2).stderr


@pytest.mark.parametrize("small", [{"units": 25_000, "size": 8000}, {"units": 1, "size": 480_000}])
def test_size_follows_the_rows_though_a_chunk_holds_one_frame(retick, crowd, plain_build, small):
    large = {name: value * 10 if value > 10_000 else value for name, value in small.items()}
    sizes = [
        retick.record(crowd(**size), "--frames", 4, "--force").stat().st_size
        for size in (small, large)
    ]
    assert sizes[1] <= 12 * sizes[0]
