"""retick play and view --live, through the messages of their page."""

import os
import stat
import subprocess

import pytest
from daemons import wait_until
from live_pages import Closed


@pytest.fixture
def play(serve, toy):
    def start(*arguments, game=None):
        served = serve("play", game or toy(), "-o", "run.rtk", *arguments)
        return served, served.tab()

    return start


def column(retick, trace, channel, field):
    return {row["frame"]: row[field] for row in retick.rows(trace, channel) if field in row}


def keys_of(tab):
    return {b["key"]: (b["field"], b["index"], b["value"]) for b in tab.run["bindings"]}


def test_every_input_gets_keys_from_the_schema_alone(play):
    _, tab = play()
    assert keys_of(tab) == {
        "Left": ("steer", 0, -1),
        "Right": ("steer", 0, 1),
        "Space": ("gear", 0, 1),
        "Z": ("gear", 0, 2),
        "X": ("boost", 0, 1),
        "C": ("action", 0, 1),
        "V": ("action", 0, 2),
        "B": ("amount", 0, 100),
        "Down": ("stick", 0, -1),
        "Up": ("stick", 0, 1),
        "S": ("stick", 1, -1),
        "W": ("stick", 1, 1),
    }


def with_keys(toy, **fields):
    """A toy whose fields, each given as row__member, have these further properties."""
    ends = {"controls_row__steer": "RTK_F32)", "pad_row__stick": "RTK_I16)"}
    ends |= {"command_row__action": "RTK_U8)", "command_row__amount": "RTK_I32)"}
    starts = {name: f"RTK_FIELD({name.replace('__', ', ')}, {ends[name]}" for name in fields}
    return toy(*((starts[name], f"{starts[name]}, {more}") for name, more in fields.items()))


def test_fields_suggest_keys_whose_values_add_up(retick, toy, play):
    game = with_keys(
        toy,
        controls_row__steer='.keys = "a=0.75 Space=0.5"',
        command_row__action='.keys = "J=jump"',
        command_row__amount='.keys = "none"',
        pad_row__stick='.scale = 0.25, .keys = "1[1]=0.25 2[1]=0.5 Up"',
    )
    served, tab = play(game=game)
    assert keys_of(tab) == {
        **{"A": ("steer", 0, 0.75), "Space": ("steer", 0, 0.5), "J": ("action", 0, 1)},
        **{"Z": ("gear", 0, 1), "X": ("gear", 0, 2), "C": ("boost", 0, 1)},
        **{"1": ("stick", 1, 0.25), "2": ("stick", 1, 0.5), "Up": ("stick", 0, 1)},
    }
    for key in ("A", "Space", "1", "2"):
        tab.press(key)
    tab.step()
    served.interrupt()
    assert column(retick, "run.rtk", "controls", "steer")[1] == 1
    assert column(retick, "run.rtk", "pad", "stick")[1] == [0, 0.75]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("F5", '"F5" is no key'),
        ("J=leap", '"leap" is no number, nor one of its labels'),
        ("J=3", "3 is out of its range"),
        ("J=0.5", "0.5 is no whole number"),
        ("J[1]", "[1] is not one of its indexes"),
    ],
)
def test_keys_that_make_no_sense_are_refused_by_play_alone(retick, serve, toy, keys, reason):
    game = with_keys(toy, command_row__action=f'.keys = "{keys}"')
    refusal = retick("play", game, "-o", "run.rtk", code=2).stderr
    assert f"the keys of command.action: {reason}" in refusal and os.listdir(retick.folder) == []
    retick("verify", retick.record(toy(), "--frames", 3), "--game", game)


def test_keys_reach_the_very_next_frame_and_the_trace_verifies(retick, toy, play):
    served, tab = play()
    tab.step()
    tab.press("Right", 0.5)
    tab.press("C")
    tab.step(2)
    tab.press("Right", 0)
    tab.tap("X")
    tab.step(2)
    assert served.interrupt() == [
        {"path": "run.rtk", "first_frame": 0, "frames": 5, "end": "stopped", "message": None}
    ]

    assert column(retick, "run.rtk", "command", "action") == {2: "jump"}, "once for each press"
    steer, boost = (column(retick, "run.rtk", "controls", name) for name in ("steer", "boost"))
    assert {frame: steer[frame] for frame in (1, 2, 4)} == {1: 0, 2: 0.5, 4: 0}
    assert {frame: boost[frame] for frame in (2, 4, 5)} == {2: False, 4: True, 5: False}
    assert retick.verify("run.rtk", "--game", toy())["verdict"] == "match"


def test_playing_on_from_an_earlier_frame_keeps_the_first_take(retick, toy, play):
    retick.write("run-2.rtk", "someone else's")
    served, tab = play()
    tab.step(30)
    tab.seek(10)
    tab.step(2)
    assert tab.status["last_frame"] == 30 and tab.status["trace"] == "run.rtk"

    tab.press("Left")
    tab.ask("run")
    tab.until(lambda: tab.status["trace"] == "run-3.rtk" and tab.frame > 14)
    tab.ask("finish")
    first, second = served.wait()
    assert (first["frames"], second["path"], second["first_frame"]) == (30, "run-3.rtk", 13)
    assert (retick.folder / "run-2.rtk").read_text() == "someone else's"

    (compared,) = retick.json("diff", "run.rtk", "run-3.rtk", code=1)["traces"]
    assert (compared["first"]["frame"], compared["first"]["field"]) == (13, "controls.steer")
    retick("verify", "run.rtk", "run-3.rtk", "--game", toy())


def test_a_game_that_does_not_repeat_itself_keeps_its_take(toy, play):
    served, tab = play(game=toy(on_publish="balls[0].score = frame > 2 ? getpid() : 0;"))
    tab.step(9)
    tab.seek(5)
    tab.ask("run")
    tab.until(lambda: tab.status["message"])
    assert "did not repeat frame 3" in tab.status["message"] and not tab.status["playing"]
    tab.seek(9)
    tab.step()
    assert [take["frames"] for take in served.interrupt()] == [10]


def test_the_pilot_is_taken_over_from_and_handed_back_to(retick, play):
    served, tab = play("--pilot", game="race")
    tab.step(200)
    tab.ask("pilot", 0)
    tab.step(10)
    tab.ask("pilot", 1)
    tab.step(10)
    served.interrupt()

    query = "select frame from controls where throttle = 0 and frame > 190"
    assert retick("sql", "run.rtk", query, "--format", "csv").stdout.split()[1:] == [
        str(frame) for frame in range(201, 211)
    ]
    retick("verify", "run.rtk")


def test_from_starts_at_a_frame_of_a_trace(retick, toy, play):
    bug = retick.record(toy(), "--random", "--frames", 100, name="bug.rtk")
    served, tab = play("--from", f"{bug}@40")
    assert tab.frame == 40
    tab.step(3)
    tab.seek(7)
    assert [(take["first_frame"], take["frames"]) for take in served.interrupt()] == [(41, 43)]
    assert retick.rows("run.rtk", frames="0..40") == retick.rows(bug, frames="0..40")


def test_a_crash_ends_the_take_and_another_can_go_on_from_before_it(retick, toy, play):
    game = toy(on_step="if (controls->boost) abort();")
    served, tab = play(game=game)
    tab.step(4)
    tab.tap("X")
    tab.step()
    assert tab.status["end"] == "crashed" and "SIGABRT" in tab.status["message"]
    assert retick.verify("run.rtk", "--game", game, code=1)["verdict"] == "crashed"

    tab.seek(4)
    tab.ask("run")
    tab.until(lambda: tab.frame > 6)
    assert [take["end"] for take in served.interrupt(code=1)] == ["crashed", "stopped"]


def test_a_slow_or_closed_tab_loses_pictures_and_the_trace_no_frames(retick, toy, serve):
    served = serve("play", toy(), "-o", "run.rtk")
    watcher, slow = served.tab(), served.tab()
    slow.press("Right")
    slow.ask("speed", 16)
    slow.ask("run")
    watcher.until(lambda: watcher.frame > 100)
    for _ in range(2):
        slow.receive(draw=False)
    slow.ask("drawn")
    slow.receive()
    assert slow.frame > 100

    slow.close()
    watcher.close()
    later = served.tab()
    start = later.frame
    later.until(lambda: later.frame > start + 50)
    (take,) = served.interrupt()
    assert set(column(retick, "run.rtk", "ball", "id")) == set(range(take["frames"] + 1))
    assert list(column(retick, "run.rtk", "controls", "steer").values())[-1] == 0, "keys go up"


def test_a_trace_is_not_replaced_without_force(retick, serve, toy):
    before = retick.record(toy(), "--frames", 3).read_bytes()
    result = retick("play", toy(), "-o", "run.rtk", code=2)
    assert result.stdout == "" and (retick.folder / "run.rtk").read_bytes() == before


def test_on_a_desktop_the_address_is_opened(retick, toy, serve):
    opener = retick.write(
        "bin/xdg-open", '#!/bin/sh\necho "$1" >opened.tmp; mv opened.tmp opened\n'
    )
    opener.chmod(stat.S_IRWXU)
    environment = {**os.environ, "DISPLAY": ":99", "PATH": f"{opener.parent}:{os.environ['PATH']}"}
    arguments = ("play", toy(), "-o", "run.rtk")
    with retick.start(*arguments, env=environment, stdout=subprocess.PIPE, text=True) as process:
        address = process.stdout.readline().split()[1]
        wait_until((retick.folder / "opened").exists)
        process.terminate()
        assert process.stdout.read() == "run.rtk: stopped at frame 0\n"
    assert (retick.folder / "opened").read_text() == f"{address}\n"


@pytest.fixture
def watch(serve, daemon):
    return lambda session: serve("view", "--live", session, "--socket", daemon.socket)


def test_a_daemons_session_is_watched_to_its_end(watch, peer):
    session = peer.create(name="lap")
    peer("step", session=session, frames=5)
    tab = watch("lap").tab()
    assert "bindings" not in tab.run and tab.run["game"] == "toy"

    peer("step", session=session, frames=20)
    tab.until(lambda: tab.frame == 25)
    tab.seek(3)
    peer("close", session=session)
    tab.until(lambda: tab.status["end"] == "stopped")
    assert (tab.frame, tab.status["last_frame"]) == (3, 25)


def test_watching_cannot_move_a_session(watch, peer):
    session = peer.create()
    tab = watch(session).tab()
    for request in (["step"], ["run"], ["key", 0, 1]):
        tab.ask(*request)
    with pytest.raises(Closed):
        tab.until(lambda: False)
    assert tab.frame == 0 and peer.describe(session)["frame"] == 0


def test_a_session_that_cannot_be_watched_is_explained(retick, serve, daemon, peer):
    for session, reason in [(7, "has no session 7"), (peer.create(lean=True), "is lean")]:
        assert reason in retick("view", "--live", session, "--socket", daemon.socket, code=2).stderr
