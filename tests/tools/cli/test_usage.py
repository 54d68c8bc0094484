import os
import pty
import re
import subprocess

import levels
import motion
import pytest


def test_every_command_has_help_with_an_example_and_json(retick):
    commands = re.findall(r"^  (\w+)  ", retick("--help").stdout, re.MULTILINE)
    assert {"record", "verify", "diff", "bless", "info", "dump", "games"} <= set(commands)
    for command in commands:
        text = retick(command, "--help").stdout
        assert "--json" in text and f"retick {command}" in text.split("Example:")[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("verfy x", "did you mean verify?"),
        ("record race -o x --frmes 1", "did you mean --frames?"),
        ("record rase -o x", "did you mean race?"),
        ("record race -o x --set car=2", "did you mean cars?"),
        ("record race -o x --set cars=21", "between 1 and 20"),
        ("record race -o x --set cars", "NAME=VALUE"),
        ("record race -o x --frames -1", "a whole number"),
        ("record race -o x --frames", "needs a value"),
        ("record race -o /dev/null/x", "cannot make the folder /dev/null"),
        ("record race", "-o TRACE|DIR must be given"),
        ("info a b", "one argument too many"),
    ],
)
def test_a_mistake_is_explained_and_is_exit_2(retick, arguments, words):
    assert words in retick(*arguments.split(), code=2).stderr
    assert not list(retick.folder.iterdir())


def test_a_mistake_is_json_when_json_is_asked_for(retick):
    assert retick.json("info", "absent.rtk", code=2) == {
        "verdict": "error",
        "message": "absent.rtk: No such file or directory",
    }


def test_only_force_replaces_a_trace(retick, toy):
    before = retick.record(toy(), "--frames", 1).read_bytes()
    assert "--force" in retick("record", toy(), "-o", "run.rtk", code=2).stderr
    retick("record", toy(), "-o", "run.rtk", "--force", "--set", "balls=0", code=2)
    assert (retick.folder / "run.rtk").read_bytes() == before
    assert retick.json("record", toy(), "-o", "run.rtk", "--force", "--frames", 2)["frames"] == 2


def test_record_and_info_tell_the_same(retick, toy):
    recorded = retick.json(
        "record", toy(), "-o", "run.rtk", "--set", "length=99", "--seed", 2**64 - 1
    )
    info = retick.json("info", "run.rtk")
    assert info.items() <= recorded.items()
    assert (info["game"], info["format"], info["frames"], info["end"]) == ("toy", 1, 99, "finished")
    assert (info["seed"], info["bytes"]) == (
        str(2**64 - 1),
        (retick.folder / "run.rtk").stat().st_size,
    )
    assert (info["channels"]["ball"]["rows"], info["channels"]["wall"]["rows"]) == (300, 2)


def test_games_tells_of_settings_and_channels(retick, toy):
    assert "race" in [game["name"] for game in retick.json("games")["games"]]
    text = retick("games", toy()).stdout
    assert "balls: i32, 1 to 8, by default 3" in text and "position: f32[3] in m (position)" in text


def on_a_terminal(retick, *arguments, **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    retick.start(*arguments, stdout=theirs, stderr=subprocess.DEVNULL, env=environment).wait()
    text = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return text


def test_color_is_for_a_terminal_and_never_comes_from_a_name(retick, toy):
    trace = retick.record(toy(), "--frames", 1, name="\x1b[31m.rtk")
    assert b"\x1b[32mmatch" in on_a_terminal(retick, "verify", trace, "--game", toy())
    assert b"\x1b" not in on_a_terminal(retick, "verify", trace, "--game", toy(), NO_COLOR="1")


def test_no_report_or_imported_file_is_written_over_a_trace(retick, retick_import, toy):
    trace = retick.record(toy(), "--frames", 1)
    before = trace.read_bytes()
    level = retick.write("level.obj", levels.obj(ground=levels.floor(-9, -9, 9, 9)))
    rig = motion.write_rig(retick.folder / "rig.gltf")

    verify = ("verify", trace, "--game", toy())
    for tool, *arguments in [
        (retick, *verify, "--db", "runs.db", "--junit"),
        (retick, *verify, "--html"),
        (retick, "merge", "runs.db", "-o", "all.db", "--junit"),
        (retick, "view", trace, "-o"),
        (retick_import, "map", level, "-o"),
        (retick_import, "clips", rig, "-o"),
    ]:
        assert "is a trace, and would be lost" in tool(*arguments, trace, code=2).stderr
        assert trace.read_bytes() == before


@pytest.mark.parametrize(("speed", "met"), [(1, True), (9, False)])
def test_record_says_whether_its_condition_came_true(retick, toy, speed, met):
    arguments = ("--until", f"ball.speed >= {speed}", "--frames", 20, "-o", "run.rtk")
    assert retick.json("record", toy(), *arguments)["met"] is met
