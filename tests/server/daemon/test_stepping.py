"""step, get and their inputs. The expected values follow from the rules of support/toy.c."""

import time

import pytest

SLOW_FROM_2000 = "if (frame >= 2000) usleep(50000);"


def test_hello_lists_installed_and_named_games(peer):
    hello = peer("hello")
    assert hello["protocol"] == 1
    assert {"race", "toy"} <= set(hello["games"])


def test_seed_and_settings_reach_the_game(peer):
    session = peer.create(seed=str(2**64 - 1), set={"balls": 2, "gravity": 0.25, "mode": "wild"})
    result = peer("step", session=session, frames=4, paths=["ball.position", "ball[1].name"])
    assert result == {
        "frame": 4,
        "values": {"ball.position": [[615, -1, 0], [615, -1, 1]], "ball[1].name": "wild"},
    }


@pytest.mark.parametrize("frame", [None, 49])
def test_each_kind_of_path_has_its_shape_now_and_in_the_past(peer, frame):
    session = peer.create()
    peer("step", session=session, frames=49 if frame is None else 700)
    expected = {
        "bounce": [{"strength": 49}],
        "bounce[0]": {"strength": 49},
        "controls": [{"steer": 0, "gear": "park", "boost": False}],
        "controls.gear": "park",
        "ball.id": [0, 1, 2],
        "ball[2].position": [0, -24.5, 24.5],
        "ball[2].position[1]": -24.5,
        "ball[7].speed": None,
        "wall[-1].vertices[0]": -1,
        "echo": [],
    }
    result = peer("get", session=session, paths=list(expected), frame=frame)
    assert result == {"frame": 49, "values": expected}


def test_since_gives_the_rows_of_every_frame_from_then_on(peer):
    session = peer.create()
    peer("step", session=session, frames=399)
    assert peer.value(session, "bounce", since=249) == [
        {"frame": frame, "strength": frame} for frame in (249, 299, 349, 399)
    ]
    assert peer.value(session, "ball[1].speed", since=7, frame=8) == [
        {"frame": 7, "id": 1, "speed": 0.875},
        {"frame": 8, "id": 1, "speed": 1},
    ]
    assert peer.value(session, "bounce", since=399) == [{"frame": 399, "strength": 399}]
    assert peer.value(session, "bounce", since=400) == []


def test_the_past_can_be_read_after_every_step(peer):
    session = peer.create()
    for frame in range(1, 20):
        peer("step", session=session)
        assert peer.value(session, "ball[0].speed", frame=frame - 1) == (frame - 1) / 8
    assert "the session is at 19" in peer.refusal("no_frame", "get", session=session, frame=20)


def test_a_held_input_lasts_and_a_command_takes_one_frame(peer):
    session = peer.create()
    inputs = {
        "steer": 0.5,
        "command": [{"amount": 5, "packet": b"\0\xff"}, {"amount": 2, "action": "jump"}],
        "pad[3].stick": [10, -1],
    }
    result = peer("step", session=session, frames=4, inputs=inputs, paths=["ball[0]"])
    assert result["values"]["ball[0]"]["position"][0] == 2
    assert result["values"]["ball[0]"]["score"] == 7 + 4 * 10
    assert peer.value(session, "echo.packet", frame=1) == [b"\0\xff", b""]

    peer("step", session=session, inputs={"pad": [], "controls": {"gear": "drive"}})
    assert peer.value(session, "ball[0].score") == 47
    assert peer.value(session, "controls") == [{"steer": 0.5, "gear": "drive", "boost": False}]


def test_an_override_beats_the_pilot_until_it_is_released(peer):
    session = peer.create(pilot=True)
    paths = ["controls.steer", "pilot.controls.steer", "controls.gear"]
    result = peer("step", session=session, frames=3, inputs={"controls.steer": -1}, paths=paths)
    assert list(result["values"].values()) == [-1, 0.5, "drive"]
    result = peer("step", session=session, inputs={"controls.steer": None}, paths=paths)
    assert list(result["values"].values()) == [0.5, 0.5, "drive"]


@pytest.mark.parametrize(
    "bad, reason",
    [
        ({"controls.steer": 1.5}, "between -1 and 1"),
        ({"controls.ster": 0}, "steer"),
        ({"controls.gear": "fly"}, "park"),
        ({"controls.steer": [1]}, "one value"),
        ({"ball[0].speed": 1}, "no input"),
        ({"command": [{}] * 5}, "at most 4 rows"),
        ({"command": [7]}, "must be a map"),
        ({"pad[0].stick": [1]}, "list of 2"),
    ],
)
def test_a_step_with_one_bad_input_changes_nothing(peer, bad, reason):
    session = peer.create()
    inputs = {"controls.boost": True, **bad}
    assert reason in peer.refusal("bad_input", "step", session=session, inputs=inputs)
    result = peer("step", session=session, paths=["controls.boost"])
    assert result == {"frame": 1, "values": {"controls.boost": False}}


def test_until_stops_at_the_exact_frame_and_goes_no_further(peer):
    session = peer.create()
    result = peer("step", session=session, until=["ball[0].state", "==", "resting"])
    assert (result["frame"], result["met"]) == (200, True)
    assert peer("step", session=session, inputs={"controls.steer": 1})["frame"] == 201
    assert peer.value(session, "ball[0].position[0]") == 1

    result = peer("step", session=session, frames=10, until=["ball[0].speed", "<", 0])
    assert (result["frame"], result["met"]) == (211, False)


def test_a_finished_game_says_so_and_its_trace_is_complete(peer, retick, toy):
    created = peer("create", game="toy", set={"length": 30})
    for _ in range(2):
        result = peer("step", session=created["session"], frames=100)
        assert (result["frame"], result["end"]) == (30, "finished")
    assert retick.verify(created["trace"], "--game", toy())["frames"] == 30


def test_pause_cuts_short_every_step_before_it_and_answers_last(daemon, peer):
    session = peer.create()
    ids = [peer.send("step", session=session, frames=10**9) for _ in range(2)]
    daemon.connect().await_frame(session, 1000)
    ids.append(peer.send("pause", session=session))

    responses = [peer.response() for _ in ids]
    assert [number for number, _, _ in responses] == ids
    first, second, pause = (result for _, _, result in responses)
    assert first["interrupted"] and second["interrupted"]
    assert first["frame"] == second["frame"] == pause["frame"] >= 1000
    assert peer("step", session=session)["frame"] == pause["frame"] + 1


def test_pause_takes_back_the_frames_sent_ahead_to_a_game_that_has_turned_slow(
    start_daemon, toy, retick
):
    module = toy(on_step=SLOW_FROM_2000)
    peer = start_daemon("--game", module).connect()
    session = peer.create()
    peer("run", session=session, speed=0)
    peer.await_frame(session, 2000)
    seen = peer.describe(session)["frame"]

    # Over 500 frames are in flight.
    frame = peer("pause", session=session)["frame"]
    assert frame < seen + 200
    peer("step", session=session, frames=2, inputs={"controls.steer": 1})
    assert peer.value(session, "ball[0].position[0]") == 2
    assert peer.value(session, "ball[0].speed") == (frame + 2) / 8
    assert retick.verify(peer("close", session=session)["trace"], "--game", toy())


def test_close_interrupts_a_step_and_the_trace_ends_at_its_frame(daemon, peer, retick, toy):
    session = peer.create()
    peer.send("step", session=session, frames=10**9)
    other = daemon.connect()
    other.await_frame(session, 300)
    closed = other("close", session=session)
    step = peer.result()
    assert (step["frame"], step["end"]) == (closed["frames"], "stopped")
    assert retick.verify(closed["trace"], "--game", toy())["frames"] == closed["frames"]
    peer.refusal("no_session", "get", session=session)


def test_a_running_session_is_never_ahead_of_its_clock_and_takes_inputs(peer):
    session = peer.create()
    began = time.monotonic()
    peer("run", session=session, speed=4)
    frame = peer("step", session=session, frames=24, inputs={"controls.steer": 1})["frame"]
    assert 24 <= frame <= (time.monotonic() - began) * 240
    assert peer.value(session, "ball[0].position[0]", frame=frame) == 24
    assert peer.describe(session)["state"] == "running"


def test_a_lean_session_has_past_inputs_but_no_past_outputs(peer):
    session = peer.create(lean=True)
    peer("step", session=session, frames=9, inputs={"controls.steer": 1})
    assert peer.value(session, "ball[0].position[0]") == 9
    assert peer.value(session, "controls.steer", frame=3) == 1
    assert "ball" in peer.refusal("lean", "get", session=session, paths=["ball"], frame=3)
    assert "ball" in peer.refusal("lean", "sql", session=session, query="select * from ball")

    full = peer("fork", session=session, lean=False)["session"]
    assert peer.value(full, "ball[0].position[0]", frame=3) == 3


def test_schema_describes_channels_and_fields(peer):
    schema = peer("schema", session=peer.create())
    assert (schema["game"], schema["frames_per_second"]) == ("toy", 60)
    controls = schema["channels"]["controls"]
    assert controls["input"] and controls["held"]
    assert controls["fields"][0] == {
        "name": "steer",
        "type": "f32",
        "count": 1,
        "min": -1,
        "max": 1,
    }
    assert controls["fields"][1]["labels"] == ["park", "drive", "reverse"]


def test_held_rows_outlast_the_ring_that_they_came_through(peer):
    session = peer.create(set={"balls": 8}, pilot=True)
    peer("step", session=session, inputs={"pad": [{"id": 3, "stick": [7, -7]}]})
    peer("step", session=session, frames=5000)
    assert peer.value(session, "pad[3].stick") == [7, -7]
