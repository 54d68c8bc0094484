"""What a game declares and publishes."""

import os

import pytest

MIB = 1 << 20


@pytest.fixture
def game(compile_game, root):
    return compile_game((root / "tests/support/sized.c").read_text())


def sized(sizes):
    return {"env": {**os.environ, **{name: str(size) for name, size in sizes.items()}}}


# The variables of sized.c at the limit; which of them to raise, and by how much; the refusal.
LIMITS = {
    "name": ({"NAME": 63}, "NAME", 1, "63"),
    "settings": ({"SETTINGS": 256}, "SETTINGS", 1, "256"),
    "channels": ({"CHANNELS": 256}, "CHANNELS", 1, "256"),
    "fields": ({"FIELDS": 1024}, "FIELDS", 1, "1024"),
    "keys": ({"FIELDS": 5, "KEYS": 4}, "KEYS", 1, "4"),
    "labels": ({"LABELS": 4096}, "LABELS", 1, "4096"),
    "text of labels": ({"LABELS": 4096, "LABEL": 15}, "LABEL", 1, "65536"),
    "max_rows": ({"MAX_ROWS": 1 << 24}, "MAX_ROWS", 1, "16777216"),
    "row": ({"FIELD_BYTES": 16 * MIB}, "FIELD_BYTES", 4, "16 MiB"),
    "frame": ({"FIELD_BYTES": 1024, "ROWS": 64 * 1024}, "ROWS", 1, "64 MiB"),
    "frame of small rows": ({"FIELDS": 2, "ROWS": 8 * MIB}, "ROWS", 1, "64 MiB"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_game_at_a_limit_is_recorded_and_verified(retick, game, cap, name):
    options = {**sized(LIMITS[name][0]), **cap(large=True)}
    trace = retick.record(game, "--frames", 1, **options)
    assert retick.verify(trace, "--game", game, **options)["frames"] == 1
    assert retick("dump", trace, "--frames", 0, **options).stdout == ""


@pytest.mark.parametrize("name", LIMITS)
def test_a_game_past_a_limit_is_told_which(refusal, game, name):
    sizes, variable, more, words = LIMITS[name]
    past = sized({**sizes, variable: sizes[variable] + more})
    code = 1 if name.startswith("frame") else 2
    assert words in refusal("record", game, "--frames", 1, "-o", "run.rtk", code=code, **past)


@pytest.mark.parametrize(("size", "keyframes"), [(128 * MIB, 1), (128 * MIB + 1, 0)])
def test_a_snapshot_past_the_limit_is_not_taken(retick, game, cap, size, keyframes):
    options = {**sized({"SNAPSHOT": size}), **cap(large=True)}
    trace = retick.record(game, "--frames", 3, "--keyframes", 2, **options)
    assert retick.json("info", trace, **options)["keyframes"] == keyframes

    arguments = ("--from", trace, "--frames", 4, "--keyframes", 0)
    longer = retick.record(game, *arguments, name="longer.rtk", **options)
    assert retick.verify(longer, "--game", game, **options)["frames"] == 4


def test_a_forecast_too_far_ahead_is_refused_by_audit(retick, toy, refusal):
    def audit(ahead, code):
        game = toy(on_forecast=f"if (ahead == HORIZON) row.ahead = {ahead};")
        trace = retick.record(game, "--pilot", "--frames", 20, "--force")
        return refusal("audit", trace, code=code)

    audit(65535, code=0)
    assert "65535" in audit(65536, code=2)


def test_bytes_count_towards_the_frame_in_whichever_channels_they_are(retick, toy, refusal):
    game = toy(
        ("RTK_BYTES), .max = 16}", "RTK_BYTES)}"),
        on_pilot="rtk_bytes big = {calloc(1, 30 << 20), 30 << 20};"
        "host->publish(host, COMMAND, &(command_row){.packet = big}, 1); free((void *)big.data);",
    )
    # It is proposed, taken as the input, and then echoed: 90 MiB.
    words = refusal("record", game, "--pilot", "-o", "run.rtk", code=1, large=True)
    assert "echo takes the frame past its limit of 64 MiB" in words
    assert retick.verify("run.rtk", "--game", game, code=1)["verdict"] == "failed"


@pytest.mark.parametrize(("most", "past"), [("1e100", "1.1e100"), ("1e-100", "0.9e-100")])
def test_a_scale(toy, refusal, most, past):
    def record(scale, code):
        game = toy(("score, RTK_I64)", f"score, RTK_I64), .scale = {scale}"))
        return refusal("record", game, "--frames", 1, "-o", f"{scale}.rtk", code=code)

    record(most, code=0)
    assert "1e-100" in record(past, code=2)


def test_the_stack_of_run(looping, refusal, plain_build):
    def record(size, code):
        touch = (
            f"volatile char *s = alloca({size}); for (int i = {size}; i; i -= 1024) s[i - 1] = 1;"
        )
        game = looping(on_start=touch)
        return refusal("record", game, "--frames", 1, "-o", f"{size}.rtk", code=code)

    record(63 * MIB, code=0)
    assert "crashed in run()" in record(65 * MIB, code=1)


@pytest.mark.parametrize(("size", "is_cloned"), [(64 * MIB, True), (64 * MIB + 1, False)])
def test_a_file_that_a_clone_copies(start_daemon, looping, cap, size, is_cloned):
    game = looping(on_start=f"ftruncate(fileno(tmpfile()), {size});")
    peer = start_daemon("--game", game, **cap(large=True)).connect()
    session = peer.create("looping")
    peer("step", session=session)
    note = peer("rollout", session=session, inputs=[None]).get("note")
    assert (note is None) if is_cloned else ("64 MiB" in note)


def test_the_watches_and_the_rom_of_a_core(retick, build, refusal, monkeypatch):
    if not (build / "games/libretro.so").exists():
        pytest.skip("the libretro game is not built")
    monkeypatch.setenv("LIBRETRO_DIRECTORY", str(build / "tests/server/games/libretro"))
    retick.write("game.bin", b"R".ljust(16 * MIB))

    def record(count, code):
        watch = ",".join(f"w{number}=0" for number in range(count))
        settings = ("--set", "core=tiny", "--set", "rom=game.bin", "--set", f"watch={watch}")
        return refusal(
            "record", "libretro", *settings, "--frames", 1, "-o", f"{count}.rtk", code=code
        )

    record(256, code=0)
    assert "256" in record(257, code=1)
    (retick.folder / "game.bin").unlink()
    refusal("verify", "256.rtk", code=0)


@pytest.mark.parametrize(
    ("size", "start", "words"),
    [(129 * MIB + 1, b"", "129 MiB"), (8 * MIB + 6, b"\xdd\0\x80\0\1", "8388608 values")],
    ids=["bytes", "values"],
)
def test_a_message_of_a_program(retick, refusal, size, start, words):
    retick.write("start", size.to_bytes(4, "little") + start)
    program = f"(cat start; head -c {size - len(start)} /dev/zero) >&3"
    assert words in refusal("record", "--game-command", program, "-o", "run.rtk")
