"""What a user gives: settings, options, scripts, queries and traces."""

import json
import subprocess
from contextlib import closing

import msgpack
import pytest
import trace_reader
from live_pages import Served

MIB = 1 << 20


@pytest.fixture
def record(toy):
    return ("record", toy(), "-o", "run.rtk", "--force")


def test_a_text_setting(retick, toy, refusal):
    game = toy((', .labels = "calm|wild"', ""))
    trace = retick.record(game, "--frames", 1, "--set", "mode=" + "x" * 65535)
    retick.verify(trace, "--game", game)
    assert "65535" in refusal("record", game, "-o", "b.rtk", "--set", "mode=" + "x" * 65536)


def test_a_file_setting(record, refusal, sparse_file):
    level = sparse_file("level.bin", 1024 * MIB + 1)
    assert "1024 MiB" in refusal(*record, "--set", f"level={level}")


def test_frame_numbers(record, refusal):
    refusal(*record, "--frames", 2**53, "--set", "length=3", code=0)
    assert str(2**53) in refusal(*record, "--frames", 2**53 + 1)


def test_paths_and_patterns(retick, toy, refusal, record):
    trace = retick.record(toy(), "--frames", 1)
    refusal("dump", trace, "--only", "ball" + "*" * 508, code=0)
    assert "512" in refusal("dump", trace, "--only", "ball" + "*" * 509)
    assert "512" in refusal(*record, "--until", f"ball[{'0' * 520}].speed > 1")


@pytest.mark.parametrize(
    ("name", "script", "words"),
    [
        ("in.csv", lambda: "frame" + ",x" * 16384, "16384"),
        ("in.csv", lambda: "frame,note\n1," + "x" * MIB, "1048576"),
        ("in.csv", lambda: "a title\n" * 1001 + "frame,boost\n1,1\n", "1000"),
        ("in.jsonl", lambda: '{"frame": 1, "note": "' + "x" * 32 * MIB + '"}\n', "32 MiB"),
    ],
    ids=["columns", "line", "title", "JSON line"],
)
def test_a_script(retick, record, refusal, name, script, words):
    assert words in refusal(*record, "--inputs", retick.write(name, script()))


def test_a_script_out_of_order(retick, record, refusal, plain_build):
    script = retick.write("in.csv", "frame,boost\n2,1\n" + "1,1\n" * 4 * MIB)
    assert "4194304" in refusal(*record, "--inputs", script, large=True)


def test_the_values_of_an_input(retick, toy, refusal):
    game = toy(("RTK_BYTES), .max = 16}", "RTK_BYTES)}"))
    line = {"frame": 1, "channel": "command", "packet": "00" * (8 * MIB + 1)}
    script = retick.write("in.jsonl", json.dumps(line))
    assert "8 MiB" in refusal("record", game, "--inputs", script, "-o", "run.rtk")


def test_the_rules_of_a_suite(retick, toy, refusal):
    trace = retick.record(toy(), "--frames", 1)
    retick.write("retick.json", "{}".ljust(MIB))
    refusal("verify", trace, "--game", toy(), code=0)
    retick.write("retick.json", "{}".ljust(MIB + 1))
    assert "1 MiB" in refusal("verify", trace, "--game", toy())


@pytest.mark.parametrize(
    ("option", "most", "past", "words"),
    [("--jobs", 1024, 1025, "1024"), ("--shard", "1/65536", "1/65537", "65536")],
)
def test_jobs_and_shards(retick, toy, refusal, option, most, past, words):
    verify = ("verify", retick.record(toy(), "--frames", 1), "--game", toy())
    refusal(*verify, option, most, code=0)
    assert words in refusal(*verify, option, past)


def test_a_value_in_sql(retick, toy, refusal):
    trace = retick.record(toy(), "--frames", 1)
    refusal("sql", trace, f"select length(randomblob({32 * MIB}))", code=0)
    assert "32 MiB" in refusal("sql", trace, f"select length(randomblob({32 * MIB + 1}))")


@pytest.mark.parametrize(
    "content",
    [
        lambda: msgpack.packb(bytes(129 * MIB)),
        lambda: msgpack.packb([0] * (6 * MIB + 1)),
        lambda: b"\x91" * 33 + b"\0",
    ],
    ids=["bytes", "values", "levels"],
)
def test_a_record_of_a_trace(retick, toy, refusal, content):
    trace = retick.record(toy(), "--frames", 1)
    header, *_ = trace_reader.records(trace)
    trace.write_bytes(b"".join(map(trace_reader.zstd, [msgpack.packb(header), content()])))
    assert "damaged" in refusal("info", trace)


@pytest.mark.parametrize("claim", [{"last": 256}, {"rows": 68 * MIB // 4}], ids=str)
def test_a_chunk_of_a_trace(retick, toy, refusal, claim):
    trace = retick.record(toy(), "--frames", 10)
    header, chunk, end = trace_reader.records(trace)
    (chunk if "last" in claim else chunk["channels"][3]).update(claim)
    trace_reader.write_records(trace, [header, chunk, end])
    assert "the record at byte" in refusal("dump", trace)


def test_a_circuit(retick, refusal):
    header = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n"
    far = retick.write("far.csv", header + "0,0,5,5\n20000,0,5,5\n10000,20000,5,5\n0,0,5,5\n")
    assert "50000 m" in refusal("record", "race", "--set", f"circuit={far}", "-o", "a.rtk", code=1)


def test_a_timeout(record, refusal):
    refusal(*record, "--frames", 1, "--timeout", 1_000_000, code=0)
    assert "--timeout" in refusal(*record, "--timeout", 1_000_001)


@pytest.mark.parametrize(
    ("row", "most"), [("wall,0,{},8,8", 256), ("mine,8,{}", 1024), ("hooks,,{}", 1024)]
)
def test_a_level_of_the_shooter(retick, refusal, row, most):
    def record(count, code):
        rows = ["thing,x,y,width,height", "start,160,30000"]
        level = retick.write(
            "level.csv", "\n".join(rows + [row.format(16 * n) for n in range(count)])
        )
        arguments = ("--set", f"level={level}", "--frames", 1, "-o", f"{count}.rtk")
        return refusal("record", "shooter", *arguments, code=code)

    record(most, code=0)
    assert f"at most {most}" in record(most + 1, code=1)


def test_the_rows_of_a_rule(retick, toy, refusal):
    endless = "with n(frame) as (select 0 union all select frame + 1 from n) select frame from n"
    verify = ("verify", retick.record(toy(), "--frames", 1), "--game", toy(), "--json")
    (trace,) = json.loads(refusal(*verify, "--never", endless, code=1))["traces"]
    assert trace["violations"][0]["rows"] == 100_000


def test_the_commits_of_a_range(retick, toy, refusal):
    commit = "commit refs/heads/main\ncommitter A <a@example.org> {} +0000\ndata 0\n"
    history = "".join(map(commit.format, range(20_002))).encode()
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=retick.folder, check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=retick.folder, input=history, check=True)

    trace = retick.record(toy(), "--frames", 1)
    ends = ("--good", "main~20001", "--bad", "main")
    assert "20000" in refusal("bisect", trace, *ends, "--build", "false", "--game", "toy.so")


def test_the_tabs_of_a_game_that_is_played(retick, toy, cap, can_serve):
    if not can_serve:
        pytest.skip("retick was built without libwebsockets")
    with closing(Served(retick, "play", toy(), "-o", "run.rtk", **cap())) as served:
        first, *_ = [served.tab() for _ in range(8)]
        assert served.upgrade()[0] == 503
        first.step(10)
    assert retick.json("info", "run.rtk")["frames"] == 10
