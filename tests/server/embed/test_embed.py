"""libretick, through a program that owns its main loop: see player.c."""

import ctypes.util
import os
import resource
import signal
import struct
import subprocess
import time

import pytest


@pytest.fixture
def command(build, monkeypatch):
    # A sanitizer's handlers would count as the program's own.
    monkeypatch.setenv("ASAN_OPTIONS", "handle_segv=0:handle_abort=0")

    def make(module, mischief="none", *settings, frames=600, trace="run.rtk"):
        return [
            build / "tests/server/embed/player",
            module,
            trace,
            str(frames),
            mischief,
            *settings,
        ]

    return make


@pytest.fixture
def play(command, tmp_path):
    """Returns the exit status and the output, as soon as the player itself has ended."""

    def run(*arguments, preexec_fn=None, **options):
        with open(tmp_path / "output", "w") as output:
            status = subprocess.call(
                command(*arguments, **options), cwd=tmp_path, stdout=output, preexec_fn=preexec_fn
            )
        return status, (tmp_path / "output").read_text()

    return run


def summary(retick):
    info = retick.json("info", "run.rtk")
    return info["frames"], info["end"]


@pytest.mark.parametrize("mischief", ["none", "lean", "round-upward", "recover", "crash-in-child"])
def test_a_played_session_verifies(retick, toy, play, mischief):
    assert play(toy(), mischief, "gravity=0.1") == (0, "bounce 49\nbounce 99\nplayed 600 frames\n")
    assert summary(retick) == (600, "stopped")
    assert retick.verify("run.rtk", "--game", toy())["verdict"] == "match"


def test_the_trace_has_what_the_program_gave(retick, toy, play):
    level = retick.write("level.bin", b"\x05\x06")
    play(toy(), "none", "level=level.bin", frames=80)
    level.unlink()
    assert retick.json("info", "run.rtk")["seed"] == 7
    assert retick.rows("run.rtk", "controls", frames="64")[0]["steer"] == 64 / 1024
    commands = retick.rows("run.rtk", "command")
    assert [(row["frame"], row["amount"], row["packet"]) for row in commands] == [
        (70, 1, "6162"),
        (70, 2, "6162"),
    ]
    assert retick.rows("run.rtk", "ball", frames="80")[0]["score"] == 5 + 6 + 1 + 2
    assert retick.verify("run.rtk", "--game", toy())["verdict"] == "match"


def test_a_loaded_module_has_the_build_id_that_retick_gives_it(retick, toy, play):
    play(toy(), frames=100)
    retick.record(toy(), "--frames", 1, name="headless.rtk")
    assert retick.json("info", "run.rtk")["build"] == retick.json("info", "headless.rtk")["build"]


@pytest.mark.parametrize(
    ("death", "status", "told"),
    [
        ("*(volatile int *)0 = 1", -signal.SIGSEGV, "SIGSEGV"),
        ("abort()", -signal.SIGABRT, "SIGABRT"),
        ("raise(SIGKILL)", -signal.SIGKILL, "its process ended"),
        ("_Exit(3)", 3, "its process ended"),
    ],
)
def test_a_crash_loses_no_input_and_is_reproduced(retick, toy, play, death, status, told):
    module = toy(on_step=f"if (controls->steer == 333 / 1024.0f) {death};")
    assert play(module)[0] == status
    assert summary(retick) == (333, "crashed")
    assert told in retick("info", "run.rtk").stdout

    result = retick.verify("run.rtk", "--game", module, code=1)
    assert (result["verdict"], result["first"]["frame"]) == ("crashed", 333)
    assert retick.verify("run.rtk", "--game", toy())["verdict"] == "match"


def test_the_programs_own_handler_runs_and_the_trace_is_still_completed(retick, toy, play):
    assert play(toy(on_step="if (frame == 333) raise(SIGSEGV);"), "handle")[0] == 42
    assert summary(retick) == (333, "crashed")


def test_a_crash_outside_the_game_leaves_a_trace_that_matches(retick, toy, play):
    assert play(toy(), "crash-outside")[0] == -signal.SIGABRT
    assert retick.verify("run.rtk", "--game", toy())["frames"] == 100


def test_frames_reach_the_file_in_a_pause_and_ctrl_c_completes_it(retick, toy, command, tmp_path):
    with subprocess.Popen(
        command(toy(), "pause"), cwd=tmp_path, stdin=subprocess.PIPE, start_new_session=True
    ) as player:
        deadline = time.monotonic() + 60
        while retick.json("info", "run.rtk", code=None).get("frames") != 100:
            assert time.monotonic() < deadline
        os.killpg(player.pid, signal.SIGTERM)
    assert summary(retick) == (100, "stopped")


def test_a_game_that_finishes_or_fails_ends_the_trace_so(retick, toy, play, tmp_path):
    assert play(toy(), "none", "length=30") == (0, "played 30 frames\n")
    assert summary(retick) == (30, "finished")

    (tmp_path / "run.rtk").unlink()
    output = play(toy(on_step='if (frame == 9) host->fail(host, "lost the ball");'))[1]
    assert "step: the game failed in frame 9: lost the ball" in output
    assert summary(retick) == (9, "failed")


@pytest.mark.parametrize(
    ("mischief", "reason"),
    [
        ("steer-too-far", "controls: steer is 1.5, but must be between -1 and 1"),
        ("input-to-output", "ball is no input channel"),
        ("no-such-channel", "there is no channel 99"),
        ("too-many-rows", "too many rows in command: 5"),
    ],
)
def test_a_bad_input_is_explained_and_the_game_goes_on(retick, toy, play, mischief, reason):
    output = play(toy(), mischief, frames=200)[1]
    assert f"step: an input was refused: {reason}" in output
    assert retick.verify("run.rtk", "--game", toy())["frames"] == 199


def test_opening_says_what_is_wrong_and_harms_no_file(retick, toy, play):
    assert "did you mean gravity" in play(toy(), "none", "gravty=1")[1]
    assert "cannot make the folder" in play(toy(), trace="/dev/null/run.rtk")[1]
    old = retick.write("run.rtk", "precious")
    assert "open: run.rtk is already there" in play(toy())[1]
    assert old.read_text() == "precious"


def test_a_full_disk_is_told_and_the_game_goes_on(retick, toy, play):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    status, output = play(toy(), frames=20000, preexec_fn=limit_files)
    assert status == 1
    assert output.count("step: cannot write run.rtk") == 1
    assert "played 20000 frames\nclose: cannot write run.rtk" in output
    assert retick.verify("run.rtk", "--game", toy(), code=2)["verdict"] == "truncated"


def test_a_game_with_its_own_loop_can_be_embedded_and_its_exit_ends_only_it(retick, looping, play):
    game = looping(on_frame="if (frame == 60) exit(0);")
    assert play(game) == (0, "played 60 frames\n")
    assert summary(retick) == (60, "finished")
    assert retick.verify("run.rtk", "--game", game)["verdict"] == "match"


def test_a_game_of_one_session_is_not_started_twice(looping, toy, play):
    assert (
        "again: looping has run(), and this"
        in play(looping(), "open-again", frames=60, trace="")[1]
    )
    assert "again" not in play(toy(), "open-again", trace="")[1]


def test_a_game_that_needs_the_virtual_clock_is_refused(looping, play):
    status, output = play(looping(members=".flags = RTK_VIRTUAL_CLOCK"))
    assert status == 1
    assert "RTK_VIRTUAL_CLOCK" in output


def test_libretro_is_embedded_with_the_machines_clock(retick, build, play, monkeypatch):
    module = build / "games/libretro.so"
    if not module.exists():
        pytest.skip("the libretro game is not built")
    monkeypatch.setenv("LIBRETRO_DIRECTORY", str(build / "tests/server/games/libretro"))
    retick.write("game.bin", "R")
    settings = ("core=tiny", "rom=game.bin", "snapshots=on", "watch=frames=0:u16")

    assert play(module, "hands-off", *settings) == (0, "played 600 frames\n")
    assert retick.rows("run.rtk", "watch", frames="600")[0]["frames"] == 600
    assert retick.json("info", "run.rtk")["keyframes"] == 0
    assert retick.verify("run.rtk", "--ignore", "ram")["verdict"] == "match"  # it has the time
    assert play(module, "open-after-closing", *settings, frames=0, trace="")[0] == 0


def test_a_crash_in_save_is_said_to_be_there(retick, toy, play):
    play(toy(("if (capacity >= sizeof(toy))", "abort(); if (0)")))
    assert summary(retick) == (64, "crashed")
    assert "crashed in save(): Aborted" in retick("info", "run.rtk").stdout


def test_the_build_id_covers_libraries_as_a_workers_does(retick, toy, compile_game, play):
    needed, loaded = retick.folder / "libneeded.so", retick.folder / "loaded.so"
    ids = set()
    for versions in [(1, 1), (2, 1), (2, 2)]:
        for library, version in zip([needed, loaded], versions, strict=True):
            retick.write(library, compile_game(f"int version = {version};").read_bytes())
        game = toy(
            on_create=f'dlopen("{loaded}", 2);', flags=("-xnone", "-Wl,--no-as-needed", needed)
        )
        play(game, frames=1)
        embedded = retick.json("info", "run.rtk")["build"]
        assert (
            retick.json("info", retick.record(game, "--frames", 1, "--force"))["build"] == embedded
        )
        (retick.folder / "run.rtk").unlink()
        ids.add(embedded)
    assert len(ids) == 3


def test_a_session_needs_no_trace(toy, play):
    assert play(toy(), frames=10, trace="") == (0, "played 10 frames\n")


def test_the_library_exports_only_its_own_names(build):
    listing = subprocess.check_output(
        ["nm", "-D", "--defined-only", build / "server/embed/libretick.so"], text=True
    )
    names = [line.split()[-1] for line in listing.splitlines()]
    assert "rtk_session_open" in names
    assert [name for name in names if not name.startswith("rtk_session_")] == []


def test_a_locale_with_decimal_commas_does_not_reach_the_trace(retick, play, game_with_commas):
    status, output = play(game_with_commas, "none", "gravity=0.25", frames=2)
    assert (status, output.count("{0,5")) == (0, 2)
    assert retick.rows("run.rtk", "ball[0]", frames=2)[0]["position"][1] == -0.5
    assert "gravity=0.25" in retick("info", "run.rtk").stdout
    retick.verify("run.rtk", "--game", game_with_commas)


def digests_of(output):
    lines = [line.split() for line in output.splitlines()]
    return [[*map(int, words[1:])] for words in lines if words[0] == "digests"]


def test_peers_digests_differ_in_just_the_frames_that_do(retick, toy, play):
    flicker = toy(on_publish="if (frame == 33) balls[1].score ^= 1;")
    theirs = digests_of(play(flicker, "digests", frames=80, trace="")[1])
    ours = digests_of(play(toy(), "digests", frames=80)[1])
    assert [frame for frame in range(1, 81) if ours[frame - 1] != theirs[frame - 1]] == [33]

    first = retick.verify("run.rtk", "--game", flicker, code=1)["first"]
    assert (first["frame"], first.get("last_frame", 33), first["field"]) == (33, 33, "ball.score")


def test_peers_whose_chunks_the_clock_has_cut_differently_part_at_the_very_frame(retick, toy, play):
    play(toy(), "digests", frames=80)
    play(
        toy(
            on_publish="if (frame == 20 || frame == 50) usleep(800000); if (frame == 33) balls[1].score ^= 1;"
        ),
        "digests",
        frames=80,
        trace="slow.rtk",
    )
    first = retick.json("diff", "run.rtk", "slow.rtk", code=1)["traces"][0]["first"]
    assert (first["frame"], first.get("last_frame", 33), first["field"]) == (33, 33, "ball.score")


def test_digests_are_as_the_manual_defines_them(compile_game, play):
    xxhash = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits_withSeed
    xxhash.restype = ctypes.c_uint64

    def digest(seed, data):
        return xxhash(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(seed))

    game = compile_game("""
        #include <retick/game.h>
        typedef struct { float steer; uint8_t gear; bool boost; } controls;
        typedef struct { uint8_t action; int32_t amount; char note[8]; rtk_bytes packet; } command;
        static const rtk_field steer[] = {{RTK_FIELD(controls, steer, RTK_F32)}};
        static const rtk_field some[] = {{RTK_FIELD(command, amount, RTK_I32)}, {RTK_FIELD(command, packet, RTK_BYTES)}};
        static const rtk_channel channels[] = {
            {RTK_CHANNEL("controls", controls, steer, 1), .flags = RTK_INPUT | RTK_HELD},
            {RTK_CHANNEL("command", command, some, 2), .flags = RTK_INPUT}};
        static void *create(rtk_host *host) { host->declare(host, 1, channels, 2); return host; }
        static void step(void *game, rtk_host *host) {}
        const rtk_game *retick_game(void) {
            static const rtk_game game = {RTK_GAME("inputs"), .create = create, .step = step};
            return &game;
        }""")
    commands = digest(digest(0, struct.pack("<iIIiII", 1, 0, 2, 2, 2, 2)), b"abab")
    for frame, command in [(69, 0), (70, commands)]:
        channels = struct.pack("<QQ", digest(0, struct.pack("<f", frame / 1024)), command)
        output = play(game, "digests", frames=frame, trace="")[1]
        assert digests_of(output)[-1] == [digest(0, channels), command, 0]
