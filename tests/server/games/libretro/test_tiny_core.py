"""The libretro game, on tiny_core.c."""

import pytest


@pytest.fixture
def record(retick, build, monkeypatch):
    if not (build / "games/libretro.so").exists():
        pytest.skip("the libretro game is not built")
    monkeypatch.setenv("LIBRETRO_DIRECTORY", str(build / "tests/server/games/libretro"))

    def run(*arguments, content="R", code=0, **given):
        retick.write("game.bin", content)
        settings = {"core": "tiny", "rom": "game.bin", **given}
        words = [word for item in settings.items() for word in ("--set", "=".join(item))]
        return retick(
            "record", "libretro", "-o", "run.rtk", "--frames", 300, *words, *arguments, code=code
        )

    return run


def test_pads_options_and_the_rom_reach_the_core_and_watches_read_its_ram(retick, record):
    retick.write("in.csv", "frame,pad.a,pad.up,pad2.b,pad.right_stick[1]\n5,1,1,1,-2\n")
    watch = "frames=0:u16, one=2:u16; two=$4, stick=0x6:i16, option=8, rom=9"
    record("--inputs", "in.csv", players="2", watch=watch, options="tiny_speed = very fast")
    (row,) = retick.rows("run.rtk", "watch", frames="300")
    assert row == {
        **dict(frame=300, channel="watch", frames=300, one=1 << 8 | 1 << 4, two=1, stick=-2),
        **dict(option=len("very fast"), rom=ord("R")),
    }


def test_a_difference_names_the_address_and_the_trace_needs_no_rom_file(retick, record):
    record()
    (retick.folder / "game.bin").unlink()
    assert retick.verify("run.rtk")["verdict"] == "match"
    first = retick.verify("run.rtk", "--set", "options=tiny_speed=very fast", code=1)["first"]
    assert first == {"frame": 0, "field": "ram.bytes[8]", "expected": 4, "actual": 9}


def test_ram_is_found_through_a_memory_map(retick, record):
    record(content="M", watch="frames=0xc000")
    assert retick.rows("run.rtk", "watch", frames="9")[0]["frames"] == 9
    assert retick.rows("run.rtk", "ram", frames="9")[0]["at_c000"][0] == 9


def watched(retick, frame):
    (row,) = retick.rows("run.rtk", "watch", frames=str(frame))
    return tuple(value for name, value in row.items() if name not in ("frame", "channel"))


def test_a_watch_takes_the_machines_addresses_and_their_mirrors_beside_offsets(retick, record):
    record(content="B", watch="a=0:u16, b=0xc000:u16, c=0xd040:u16, big=0xc000:u16be, d=0:i32be")
    assert watched(retick, 0x102) == (0x102, 0x102, 0x102, 0x201, 0x2010000)
    record("--force", content="B", ram="map")
    assert retick.rows("run.rtk", "ram", frames="9")[0]["at_c000"][0] == 9


def test_the_saved_state_is_watched_where_the_core_shows_no_ram(retick, record):
    record(content="N", watch="frames=0:u16")
    assert watched(retick, 300) == (300,)
    assert "ram" not in {row["channel"] for row in retick.rows("run.rtk", frames="9")}
    record("--force", content="N", ram="state")
    assert retick.rows("run.rtk", "ram", frames="9")[0]["state"][0] == 9


def test_the_reset_button_acts_once_before_its_frame(retick, record):
    retick.write("in.csv", "frame,reset.pressed\n100,1\n")
    record("--inputs", "in.csv", reset="on", watch="frames=0:u16, resets=10")
    assert [watched(retick, frame) for frame in (99, 100, 300)] == [(99, 0), (1, 1), (201, 1)]


def test_keys_can_be_polled_and_are_told_of_once_even_across_snapshots(retick, record):
    retick.write("in.csv", "frame,keyboard.q,keyboard.left_shift\n5,1,1\n200,0,1\n")
    watch = "down=11, events=12, character=13"
    record("--inputs", "in.csv", keyboard="on", snapshots="on", watch=watch)
    assert [watched(retick, n) for n in (4, 199, 200)] == [(0, 0, 0), (1, 2, 81), (0, 3, 81)]
    assert "save" in retick.json("check", "run.rtk")["cleared"]


def test_the_mouse_is_plugged_in_after_the_pads(retick, record):
    retick.write("in.csv", "frame,mouse.move[1],mouse.right\n5,-3,1\n")
    record("--inputs", "in.csv", mouse="on", watch="y=14:i16, button=16, port=17")
    assert [watched(retick, frame) for frame in (4, 5)] == [(0, 0, 1), (-3, 1, 1)]


def test_the_cores_clock_follows_the_frames(retick, record):
    record(watch="second=18:u16")
    assert watched(retick, 275)[0] - watched(retick, 25)[0] == 5


@pytest.mark.parametrize("revision, saves, name", [("2", 1, b"game.bin"), ("1", 0, b"rom.bin")])
def test_the_rom_has_its_name_and_each_run_an_empty_save_folder_that_goes_with_it(
    retick, record, monkeypatch, revision, saves, name
):
    left_by_a_killed_run = retick.write("tmp/retick-libretro-abcdef/claim", "")
    monkeypatch.setenv("TMPDIR", str(left_by_a_killed_run.parents[1]))
    record(revision=revision)
    ram = bytes(retick.rows("run.rtk", "ram", frames="0")[0]["bytes"])
    assert (ram[20], ram[21:].rstrip(b"\0")) == (saves, name)
    assert retick.verify("run.rtk")["verdict"] == "match"
    assert not list((retick.folder / "tmp").iterdir())


def test_digests_change_just_when_the_picture_or_the_sound_does(retick, record):
    record()
    for channel, changes in ("video", [10, 20, 30, 40]), ("audio", [20, 40]):
        rows = retick.rows("run.rtk", channel, frames="2..45")
        assert [
            now["frame"] for was, now in zip(rows, rows[1:]) if was["digest"] != now["digest"]
        ] == changes


def test_snapshots_are_exact_and_taken_only_if_asked_for(retick, record):
    record("--random", "--keyframes", 100)
    assert "0 keyframes" in retick("info", "run.rtk").stdout
    record("--random", "--keyframes", 100, "--force", snapshots="on")
    assert "3 keyframes" in retick("info", "run.rtk").stdout
    assert "save" in retick.json("check", "run.rtk")["cleared"]


def test_a_core_that_shuts_down_finishes_the_game(retick, record):
    record(content="S")
    info = retick.json("info", "run.rtk")
    assert (info["frames"], info["end"]) == (7, "finished")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (dict(core="tinny"), "must name an installed core (tiny)"),
        (dict(core="../libretro/tiny"), "must name an installed core"),
        (dict(core="t*"), "must name an installed core"),
        (dict(rom=""), "needs a ROM"),
        (dict(content=""), "cannot load game.bin; it takes bin"),
        (dict(options="speed=slow"), "the nearest is tiny_speed"),
        (dict(options="tiny_speed=very"), "must be one of slow|very fast"),
        (dict(options="tiny_speed"), "must be NAME=VALUE"),
        (dict(watch="a=1,a=2"), "a is given twice"),
        (dict(watch="a=63:u16"), "a, at 0x3f, lies outside"),
        (dict(watch="a=1:u24"), "must be an address such as"),
        (
            dict(content="B", watch="a=0x1c000"),
            "outside the core's 64 bytes of RAM, and its memory map",
        ),
        (dict(content="N", watch="a=64"), "outside the core's 64 bytes of saved state"),
        (dict(ram="map"), "has no memory map"),
        (dict(watch="a=-1"), "must be an address such as"),
    ],
)
def test_a_bad_setting_is_explained(retick, record, given, message):
    result = record(code=None, **given)
    assert result.returncode != 0
    assert message in result.stderr
    assert not (retick.folder / "run.rtk").exists()


def test_a_fork_is_a_clone_that_keeps_the_scratch_folder(retick, record, start_daemon, monkeypatch):
    scratch = retick.write("tmp/keep", "").parent
    monkeypatch.setenv("TMPDIR", str(scratch))
    rom = str(retick.write("game.bin", "R"))
    peer = start_daemon().connect()
    parent = peer("create", game="libretro", set={"core": "tiny", "rom": rom})["session"]
    peer("step", session=parent, frames=50)
    fork = peer("fork", session=parent)
    assert "note" not in fork

    peer("close", session=parent)
    record()
    assert len(list(scratch.glob("*/roms/game.bin"))) == 1
    peer("step", session=fork["session"], frames=50)
    assert retick.verify(peer("close", session=fork["session"])["trace"])["frames"] == 100
