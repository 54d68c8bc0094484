"""Traces as files: the format, and what becomes of cut, damaged and foreign ones."""

import os
import resource
import signal
import subprocess

import pytest
import trace_reader
from daemons import wait_until


def test_zstd_checks_it_and_msgpack_reads_it(retick, toy):
    retick.write("some/level.bin", b"\x01\x02")
    trace = retick.record(toy(), "--frames", 1100, "--seed", 7, "--set", "level=some/level.bin")
    subprocess.run(["zstd", "-tq", trace], check=True)

    header, file, *middle, end = trace_reader.records(trace)
    assert (header["format"], header["game"], header["seed"]) == (1, "toy", 7)
    assert (file["name"], file["content"]) == ("level.bin", b"\x01\x02")
    assert [record["record"] for record in middle] == ["chunk"] * 4 + ["keyframe", "chunk"]
    assert end == {"record": "end", "frames": 1100, "end": "stopped"}


def test_the_documented_format_is_enough_to_read_the_rows(retick, toy):
    game = toy(on_publish="if (frame % 7 == 3) { balls[0] = balls[--count]; }")
    script = retick.write("in.csv", "frame,steer,packet\n1,0.5,\n9,,c0ffee\n9,,00\n")
    trace = retick.record(game, "--frames", 700, "--inputs", script)

    balls = trace_reader.read_channel(trace, "ball")
    assert [row["id"] for row in balls[290]] == [1, 2]
    assert balls[700][2] == {
        "id": 2, "position": [350, -350, 350], "rotation": [0, 0, 0, 1], "state": 1,
        "speed": 87.5, "alive": True, "name": "calm", "score": 0,
    }  # fmt: skip
    assert trace_reader.read_channel(trace, "echo") == {
        9: [{"packet": b"\xc0\xff\xee"}, {"packet": b"\0"}]
    }
    walls = trace_reader.read_channel(trace, "wall")
    assert {frame: len(rows) for frame, rows in walls.items()} == {0: 2, 300: 2, 600: 0}


def test_that_reader_gets_the_pilots_channels_too(retick, toy):
    lines = [
        '{"frame": 2, "pad[7].stick[1]": 5, "pad[3].stick[0]": 4}',
        '{"frame": 4, "pad[1].stick[0]": 9, "command[0].note": "hi", "command[0].packet": "c0"}',
    ]
    script = retick.write("in.jsonl", "\n".join(lines))
    trace = retick.record(toy(), "--frames", 30, "--pilot", "--inputs", script)

    assert trace_reader.read_channel(trace, "pilot.controls")[20][0]["steer"] == -0.5
    pads = trace_reader.read_channel(trace, "override.pad")[4]
    assert {row["id"]: (row["stick"], row["stick$set"]) for row in pads} == {
        1: ([9, 0], [True, False]),
        3: ([4, 0], [True, False]),
        7: ([0, 5], [False, True]),
    }
    (command,) = trace_reader.read_channel(trace, "override.command")[4]
    assert (command["note"], command["packet"]) == ("hi", b"\xc0")
    assert (command["note$set"], command["packet$set"], command["amount$set"]) == (
        True,
        True,
        False,
    )


def test_the_same_run_gives_the_same_bytes_and_names_no_folder(retick, toy):
    level = retick.write("level.bin", b"abc")
    arguments = ("--random", "--frames", 600, "--set", f"level={level}", "--set", "verbose=on")
    first = retick.record(toy(), *arguments, name="a.rtk").read_bytes()
    assert first == retick.record(toy(), *arguments, name="b.rtk").read_bytes()

    content = trace_reader.zstd(first, "-d")
    assert str(retick.folder).encode() not in content
    assert b"verbose" not in content


def test_a_cut_trace_never_matches_but_can_be_dumped_and_continued(retick, toy):
    whole = retick.record(toy(), "--frames", 1000, "--pilot")
    cut = retick.write("cut.rtk", whole.read_bytes()[: whole.stat().st_size * 2 // 3])

    result = retick.verify(cut, "--game", toy(), code=2)
    assert (result["verdict"], result["frames"], result["first"]) == ("truncated", 511, None)
    assert "cut off after frame 511" in retick("info", cut).stderr
    assert retick.rows(cut, "ball[0]")[-1]["frame"] == 511

    again = retick.record(toy(), "--from", cut, "--frames", 1000, name="again.rtk")
    assert again.read_bytes() == whole.read_bytes()


def test_damage_is_placed_and_not_blamed_on_the_game(retick, toy):
    data = bytearray(retick.record(toy(), "--frames", 1000, "--pilot").read_bytes())
    data[len(data) * 2 // 3] ^= 0x10
    result = retick.verify(retick.write("bad.rtk", data), "--game", toy(), code=2)
    assert (result["verdict"], result["first"]) == ("damaged", None)
    assert "frames 512 to 767" in result["message"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty file"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        (b"frame,steer\n1,0\n", "not a trace, but text"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (trace_reader.zstd(b"\x01"), "zstd data, but not a trace"),
    ],
    ids=["empty", "lfs", "text", "gzip", "zstd"],
)
def test_another_kind_of_file_is_named(retick, content, words):
    assert words in retick.verify(retick.write("x.rtk", content), code=2)["message"]


def test_unknown_records_and_keys_are_skipped_and_the_index_is_rebuilt(retick, toy):
    trace = retick.record(toy(), "--frames", 600)
    news = {"record": "comment", "text": "from a later version"}
    known = [{**record, "later": [1]} for record in trace_reader.records(trace)]
    trace_reader.write_records(trace, [record for each in known for record in (each, news)])
    assert retick.verify(trace, "--game", toy())["frames"] == 600


def test_a_newer_format_is_refused_with_both_versions(retick, toy):
    trace = retick.record(toy(), "--frames", 1)
    header, *rest = trace_reader.records(trace)
    trace_reader.write_records(trace, [{**header, "format": 9}, *rest])
    result = retick.verify(trace, code=2)
    assert result["verdict"] == "incompatible"
    assert "version 9" in result["message"] and "version 1" in result["message"]


def test_a_missing_chunk_is_damage(retick, toy):
    trace = retick.record(toy(), "--frames", 600)
    header, first, _, *rest = trace_reader.records(trace)
    trace_reader.write_records(trace, [header, first, *rest])
    assert retick.verify(trace, "--game", toy(), code=2)["verdict"] == "damaged"


def test_held_rows_that_point_back_to_no_change_are_damage(retick, toy):
    trace = retick.record(toy(), "--frames", 300)
    header, first, second, end = trace_reader.records(trace)
    assert second["channels"][5]["since"] == 0
    second["channels"][5]["since"] = 7
    trace_reader.write_records(trace, [header, first, second, end])
    assert "wall is damaged" in retick("dump", trace, "--frames", 260, code=2).stderr


@pytest.mark.parametrize("claim", [{"size": 1 << 40}, {"rows": 1 << 40}, {"entries": 1 << 30}])
def test_a_size_past_the_limit_is_refused(retick, toy, claim):
    trace = retick.record(toy(), "--frames", 10)
    header, chunk, end = trace_reader.records(trace)
    chunk["channels"][3].update(claim)
    trace_reader.write_records(trace, [header, chunk, end])
    assert "damaged" in retick("dump", trace, code=2).stderr


def test_a_trace_cannot_name_code_or_a_file(retick, toy):
    trace = retick.record(toy(), "--frames", 1)
    header, *rest = trace_reader.records(trace)
    trace_reader.write_records(trace, [{**header, "game": str(toy())}, *rest])
    assert "is not installed" in retick.verify(trace, code=2)["message"]

    secret = {"name": "level", "value": str(retick.write("secret", "x")), "given": True}
    trace_reader.write_records(trace, [{**header, "settings": [secret]}, *rest])
    assert retick.verify(trace, "--game", toy(), code=2)["verdict"] == "incompatible"


def frames_in(retick, name):
    return retick.json("info", name, code=None).get("frames", -1)


def test_frames_of_a_stalled_game_reach_the_file_and_outlive_sigkill(retick, toy):
    game = toy(on_step='if (frame == 11) { fprintf(stderr, "%d\\n", getpid()); for (;;) pause(); }')
    process = retick.start("record", game, "-o", "run.rtk", "--timeout", 0, stderr=subprocess.PIPE)
    process.stderr.readline()
    wait_until(lambda: frames_in(retick, "run.rtk") == 10)
    process.kill()

    # The pipe closes only once the worker has died too.
    process.communicate(timeout=120)
    assert retick.json("info", "run.rtk")["end"] == "truncated"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_whole_group_leaves_a_complete_trace(retick, toy, number):
    arguments = ("record", toy(on_step="usleep(200);"), "-o", "run.rtk", "--frames", 10**9)
    process = retick.start(*arguments, start_new_session=True)
    wait_until(lambda: frames_in(retick, "run.rtk") > 0)

    # More than once, as timeout does it.
    for _ in range(200):
        os.killpg(process.pid, number)
    assert process.wait(timeout=120) == 0
    assert retick.json("info", "run.rtk")["end"] == "stopped"
    retick.verify("run.rtk", "--game", toy())


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_full_disk_is_an_error_and_what_was_written_opens(retick, toy):
    noisy = toy(on_publish="for (int i = 0; i < 8; i++) balls[i].score = (long)rand() * rand();")
    arguments = ("--frames", 10**6, "--set", "balls=8")
    result = retick(
        "record", noisy, "-o", "run.rtk", *arguments, code=2, preexec_fn=limit_files_to(100_000)
    )
    assert "cannot write run.rtk" in result.stderr
    assert frames_in(retick, "run.rtk") > 256


def test_bless_leaves_the_old_trace_whole_when_the_disk_is_full(retick, toy):
    noisy = toy(on_publish="for (int i = 0; i < 8; i++) balls[i].score = (long)rand() * rand();")
    trace = retick.record(toy(), "--frames", 4000, "--set", "balls=8")
    before = trace.read_bytes()
    result = retick("bless", trace, "--game", noisy, code=2, preexec_fn=limit_files_to(100_000))
    assert "cannot write" in result.stdout
    assert trace.read_bytes() == before
    assert [path.name for path in retick.folder.iterdir()] == ["run.rtk"]


def test_a_file_too_large_to_embed_is_found_again_through_set(retick, toy):
    level = retick.write("big.bin", b"\x01" * ((16 << 20) + 1))
    trace = retick.record(toy(), "--frames", 1, "--set", f"level={level}")
    assert "--set level=PATH" in retick.verify(trace, "--game", toy(), code=2)["message"]
    retick.verify(trace, "--game", toy(), "--set", f"level={level}")

    other = retick.write("other.bin", b"\x02")
    result = retick.verify(trace, "--game", toy(), "--set", f"level={other}", code=2)
    assert "is not the big.bin" in result["message"]


def peak_memory(retick, *arguments):
    # A sanitizer would hold on to all that is freed.
    environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0:exitcode=86"}
    command = ["time", "--format=%M", retick.program, *map(str, arguments)]
    result = subprocess.run(
        command, cwd=retick.folder, env=environment, capture_output=True, check=True
    )
    return int(result.stderr)


@pytest.mark.usefixtures("plain_build")
def test_memory_does_not_grow_with_the_length_of_a_session(retick, toy):
    def peaks(frames):
        script = retick.write(
            "in.csv", "frame,boost\n" + "".join(f"{n},{n % 2}\n" for n in range(frames))
        )
        trace = f"{frames}.rtk"
        commands = [
            ("record", toy(), "--pilot", "--inputs", script, "--frames", frames, "-o", trace),
            ("verify", trace, "--game", toy()),
            ("diff", trace, trace),
            ("dump", trace, "--only", "ball[0].speed"),
        ]
        return [peak_memory(retick, *command) for command in commands]

    for short, long in zip(peaks(10_000), peaks(100_000)):
        assert long < 1.2 * short


def without_the_rights_of_root():
    """Root writes to any folder, unless it gives that up."""
    if os.geteuid() != 0:
        return []
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


def test_a_read_only_folder_is_an_error_and_bless_leaves_the_old_trace_whole(retick, toy):
    def run(*arguments):
        command = [*without_the_rights_of_root(), *map(str, arguments)]
        return subprocess.run(command, cwd=retick.folder, capture_output=True, text=True)

    folder = retick.folder / "kept"
    folder.mkdir()
    trace = retick.record(toy(), "--frames", 10, name="kept/run.rtk")
    before = trace.read_bytes()
    folder.chmod(0o555)
    if run("test", "!", "-w", folder).returncode != 0:
        pytest.skip("no folder can be made read-only here")

    changed = toy(on_publish="balls[0].speed++;")
    for arguments in (("record", toy(), "-o", "kept/new.rtk"), ("bless", trace, "--game", changed)):
        result = run(retick.program, *arguments)
        assert result.returncode == 2
        assert "kept" in result.stdout + result.stderr
        assert "Permission denied" in result.stdout + result.stderr
    assert trace.read_bytes() == before
    assert run(retick.program, "verify", folder, "--game", toy()).returncode == 0
    folder.chmod(0o755)
