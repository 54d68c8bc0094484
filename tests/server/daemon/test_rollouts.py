"""rollout, and what it shares with step: inputs for each frame, and several conditions."""

import random

import pytest
from daemons import wait_until

X = "ball[0].position[0]"
THREADED = {
    "flags": ["-include", "pthread.h"],
    "on_create": "pthread_t thread; pthread_create(&thread, 0, (void *)pause, 0);",
}


def random_inputs(chance):
    choices = [
        None,
        {},
        {"steer": chance.choice([None, -1, 0.5])},
        {"command": [{"amount": chance.randrange(100)}]},
        {f"pad[{chance.randrange(3)}].stick[0]": chance.randrange(9)},
    ]
    return chance.choice(choices)


@pytest.mark.parametrize("pilot", [False, True])
@pytest.mark.parametrize("length", [20, 700])
def test_a_list_of_inputs_is_the_same_as_a_step_for_each(start_daemon, toy, retick, pilot, length):
    """Without save(), the session stops on the way to be cloned."""
    peer = start_daemon("--game", toy((".save = save,", ""), (".load = load,", ""))).connect()
    chance = random.Random(length)
    inputs = [random_inputs(chance) for _ in range(length)]
    at_once, one_by_one = peer.create(pilot=pilot), peer.create(pilot=pilot)
    assert peer("step", session=at_once, inputs=inputs, frames=length + 5)["frame"] == length + 5
    for each in inputs + [None] * 5:
        peer("step", session=one_by_one, inputs=each)
    retick("diff", *(peer("close", session=each)["trace"] for each in (at_once, one_by_one)))


def test_a_list_of_inputs_begins_at_the_next_frame_of_a_running_session(peer):
    session = peer.create()
    peer("run", session=session, speed=0)
    last = peer("step", session=session, inputs=[{"steer": 1}, None, {"steer": 0}])["frame"]
    peer("pause", session=session)
    rows = peer.value(session, X, since=last - 3, frame=last)
    assert [row["position"] for row in rows] == [0, 1, 2, 2]


@pytest.mark.parametrize("length", [3, 300])
def test_one_bad_input_in_a_list_refuses_them_all(peer, length):
    session = peer.create()
    inputs = [{"steer": 1}] * length + [{"steer": 7}]
    assert f"item {length}" in peer.refusal("bad_input", "step", session=session, inputs=inputs)
    assert "frames is 2" in peer.refusal(
        "bad_params", "step", session=session, inputs=inputs, frames=2
    )
    assert peer("step", session=session, paths=[X]) == {"frame": 1, "values": {X: 0}}


def test_inputs_after_the_frame_that_meets_a_condition_are_not_taken(peer):
    session = peer.create()
    inputs = [{"steer": 1}] * 3 + [{"steer": -1}] * 9
    until = [["ball[0].speed", ">", 5], [X, ">=", 3], [X, ">", 2]]
    result = peer("step", session=session, inputs=inputs, until=until)
    assert result == {"frame": 3, "met": True, "which": 1, "values": {}}
    assert peer("step", session=session, paths=[X])["values"] == {X: 4}

    unmet = peer("step", session=session, until=until[:1], frames=2)
    assert unmet == {"frame": 6, "met": False, "values": {}}
    assert "until[1]" in peer.refusal("bad_params", "step", session=session, until=[until[0], [X]])


@pytest.mark.parametrize(
    "hooks, options", [({}, {}), ({}, {"pilot": True}), ({}, {"lean": True}), (THREADED, {})]
)
def test_each_rollout_is_what_a_fork_and_a_step_would_give(start_daemon, toy, hooks, options):
    daemon = start_daemon("--game", toy(**hooks))
    peer = daemon.connect()
    session = peer.create(set={"length": 90}, **options)
    peer("step", session=session, frames=40, inputs={"steer": 0.25, "pad[1].stick[0]": 2})
    before = peer("get", session=session)

    chance = random.Random(1)
    sequences = [[random_inputs(chance) for _ in range(length)] for length in range(0, 70, 6)]
    sequences += [{"steer": 1}, {"steer": 0}, None]
    asked = {"paths": ["ball", "controls"], "until": [[X, ">", 20], [X, "<", 5]]}
    result = peer("rollout", session=session, inputs=sequences, **asked)

    assert peer("get", session=session) == before and len(list(daemon.folder.iterdir())) == 1
    assert len(daemon.workers()) == 1
    assert result["frame"] == 40 and ("thread" in result.get("note", "")) == bool(hooks)
    assert {(each["met"], each.get("end")) for each in result["rollouts"]} == {
        (True, None),
        (False, None),
        (False, "finished"),
    }
    for sequence, found in zip(sequences, result["rollouts"], strict=True):
        fork = peer("fork", session=session, replay=True)["session"]
        assert found == peer("step", session=fork, inputs=sequence, **asked)


def test_a_rollout_makes_no_frame_but_its_own(start_daemon, toy, tmp_path):
    module = toy(on_step='FILE *file = fopen("steps", "a"); fputc(0, file); fclose(file);')
    peer = start_daemon("--game", module).connect()
    session = peer.create()
    peer("step", session=session, frames=1000)
    peer("rollout", session=session, inputs=[None] * 7, frames=10)
    assert (tmp_path / "steps").stat().st_size == 1000 + 7 * 10


def test_a_rollout_that_crashes_or_hangs_ends_alone(start_daemon, toy):
    module = toy(on_step="if (controls->steer > 0) abort(); if (controls->steer < 0) pause();")
    peer = start_daemon("--game", module, "--timeout", 1).connect()
    session = peer.create()
    sequences = [[None, {"steer": steer}, None] for steer in (1, -1, 0)]
    results = peer("rollout", session=session, inputs=sequences)["rollouts"]
    assert [(each["frame"], each.get("end")) for each in results] == [
        (2, "crashed"),
        (2, "hung"),
        (3, None),
    ]
    assert peer("step", session=session) == {"frame": 1, "values": {}}


def test_a_mistake_in_a_rollout_is_named(peer):
    session = peer.create(set={"length": 5})
    for code, params, hint in [
        ("bad_params", {"inputs": []}, "1 to 65536"),
        ("bad_params", {"inputs": [None, [{}] * 3], "frames": 2}, "inputs[1]"),
        ("bad_input", {"inputs": [None, [{}, {"stear": 1}]]}, "inputs[1]: item 1"),
        ("bad_input", {"inputs": [7]}, "must be a map"),
        ("bad_path", {"inputs": [None], "paths": ["bal"]}, "ball"),
    ]:
        assert hint in peer.refusal(code, "rollout", session=session, **params)
    peer("step", session=session, frames=9)
    assert "ended" in peer.refusal("no_frame", "rollout", session=session, inputs=[None])


def test_pause_ends_endless_rollouts_beside_which_the_session_runs_on(daemon, peer):
    session = peer.create()
    peer("run", session=session)
    peer.send("rollout", session=session, inputs=[None] * 9, frames=10**12)
    wait_until(lambda: len(daemon.workers()) > 2)

    other = daemon.connect()
    other.await_frame(session, other.describe(session)["frame"] + 2)
    other("pause", session=session)
    assert peer.response()[1]["code"] == "interrupted"
    assert len(daemon.workers()) == 1
