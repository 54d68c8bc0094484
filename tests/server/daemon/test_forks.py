"""fork and open: a new session that goes on from a frame, and never from a false history."""

import random
from functools import partial
from pathlib import Path

import pytest
from daemons import wait_until

INPUTS = {
    "toy": lambda chance: {
        "controls.steer": chance.choice([None, chance.uniform(-1, 1)]),
        "command": [{"amount": chance.randrange(100)}] * chance.randrange(3),
        f"pad[{chance.randrange(3)}].stick[0]": chance.randrange(9),
    },
    "race": lambda chance: {
        "controls.steer": chance.choice([None, chance.uniform(-0.2, 0.2)]),
        "controls.throttle": chance.choice([None, 1]),
    },
}


@pytest.mark.parametrize("game, pilot", [("toy", False), ("toy", True), ("race", True)])
def test_a_fork_at_any_frame_given_the_same_inputs_equals_its_parent(
    daemon, peer, retick, toy, game, pilot
):
    chance = random.Random(7)
    last = 1100
    script = {frame: INPUTS[game](chance) for frame in chance.sample(range(last), 25)}

    def play(session, start):
        stops = sorted({start, last, *(frame for frame in script if frame > start)})
        for frame, stop in zip(stops, stops[1:]):
            peer("step", session=session, frames=stop - frame, inputs=script.get(frame))

    parent = peer("create", game=game, pilot=pilot, seed=3)
    play(parent["session"], 0)

    # Around a chunk's edge and a keyframe, on a frame with inputs, and at both ends.
    forks = []
    for frame in [0, 1, 256, min(script) + 1, 1024, 1025, last]:
        fork = peer("fork", session=parent["session"], frame=frame, replay=frame == last)
        assert fork["frame"] == frame
        play(fork["session"], frame)
        forks.append(peer("close", session=fork["session"])["trace"])

    peer("close", session=parent["session"])
    for trace in forks:
        retick("diff", parent["trace"], trace)
    retick("verify", daemon.folder, *(["--game", toy()] if game == "toy" else []))


def test_copying_a_history_by_the_chunk_gives_the_bytes_of_recording_it_anew(retick, toy):
    script = retick.write("moves.csv", "frame,steer,pad[2].stick[0]\n700,1,4\n2100,-1,\n")
    module = toy(("WALLS_VANISH = 600", "WALLS_VANISH = 2400"))
    whole = retick.record(module, "--frames", 2600, "--inputs", script)
    arguments = ["--from", f"{whole}@2300", "--frames", 2600]
    assert retick.record(module, *arguments, name="copy.rtk").read_bytes() == whole.read_bytes()


def test_a_fork_goes_its_own_way(peer):
    parent = peer.create()
    peer("step", session=parent, frames=10, inputs={"controls.steer": 1})
    fork = peer("fork", session=parent, frame=4, name="other way")
    assert fork["trace"].endswith("/other way.rtk")
    peer("step", session="other way", frames=6, inputs={"controls.steer": -1})
    assert peer.value(fork["session"], "ball[0].position[0]") == -2
    assert peer.value(parent, "ball[0].position[0]") == 10
    assert "the last is 10" in peer.refusal("no_frame", "fork", session=parent, frame=11)


def test_a_running_session_can_be_forked(peer):
    parent = peer.create()
    peer("run", session=parent, speed=50)
    peer.await_frame(parent, 20)
    fork = peer("fork", session=parent)
    assert peer.value(fork["session"], "ball") == peer.value(parent, "ball", frame=fork["frame"])


def test_a_fork_keeps_local_settings_and_needs_no_file_that_the_trace_holds(
    start_daemon, toy, tmp_path
):
    module = toy(on_create='if (!host->number(host, "verbose")) host->fail(host, "too quiet");')
    peer = start_daemon("--game", module).connect()
    level = tmp_path / "level"
    level.write_bytes(b"\1\2")
    parent = peer.create(set={"verbose": True, "level": str(level)})
    level.unlink()

    fork = peer("fork", session=peer("fork", session=parent)["session"])
    assert peer.value(fork["session"], "ball[0].score") == 3
    assert "too quiet" in peer.refusal("failed", "create", game="toy")


def test_a_game_that_does_not_repeat_itself_cannot_be_forked_by_replay(start_daemon, toy):
    daemon = start_daemon("--game", toy(on_step="if (frame == 5) game->balls[0].score = getpid();"))
    peer = daemon.connect()
    session = peer.create()
    peer("step", session=session, frames=9)
    for params in ({"replay": True}, {"frame": 8}):
        message = peer.refusal("diverged", "fork", session=session, **params)
        assert "ball[0].score differs at frame 5" in message
    assert [path.name for path in daemon.folder.iterdir()] == ["toy-1.rtk"]


def test_open_goes_on_from_a_trace_and_leaves_it_alone(peer, retick, toy):
    trace = retick.record(toy(), "--frames", 50, "--pilot")
    before = trace.read_bytes()
    assert peer("open", trace=str(trace))["frame"] == 50

    opened = peer("open", trace=trace.name, frame=10, name="again")
    peer("step", session=opened["session"], frames=40)
    retick("diff", trace, peer("close", session=opened["session"])["trace"])
    assert trace.read_bytes() == before
    assert peer("open", trace="again")["frame"] == 50


def test_open_says_what_is_wrong_with_a_file(start_daemon, retick, toy):
    peer = start_daemon().connect()
    trace = retick.record(toy(), "--frames", 5)
    assert "--game" in peer.refusal("no_game", "open", trace=str(trace))
    assert "No such file" in peer.refusal("error", "open", trace="absent.rtk")
    assert "--game" in peer.refusal("no_game", "create", game=str(toy()))


def test_discard_removes_the_trace(peer):
    created = peer("create", game="toy")
    peer("step", session=created["session"], frames=3)
    closed = peer("close", session=created["session"], discard=True)
    assert (closed["trace"], closed["frames"]) == (None, 3)
    assert not Path(created["trace"]).exists()


@pytest.mark.parametrize("method", ["fork", "open"])
def test_pilot_false_turns_the_pilot_off(peer, retick, toy, method):
    parent = peer.create(pilot=True, name="parent")
    peer("step", session=parent, frames=30)
    position = peer.value(parent, "ball[0].position[0]", frame=10)
    origin = {"session": parent} if method == "fork" else {"trace": "parent"}

    # The pilot would steer the other way from frame 20 on.
    child = peer(method, **origin, frame=10, pilot=False)["session"]
    peer("step", session=child, frames=20)
    assert peer.value(child, "ball[0].position[0]") == position + 20 * 0.5
    assert "pilot.controls" not in peer("schema", session=child)["channels"]
    retick.verify(peer("close", session=child)["trace"], "--game", toy())


# It has no save(), and each step that any process makes adds a byte to a file.
UNSAVED = (".save = save,", ""), (".load = load,", "")
COUNTED = 'int file = open("steps", O_WRONLY | O_APPEND | O_CREAT, 0600); write(file, "", 1); close(file);'


@pytest.fixture
def unsaved(toy):
    return toy(*UNSAVED, flags=["-include", "fcntl.h"], on_step=COUNTED)


def steps_of(folder, action):
    before = (folder / "steps").stat().st_size
    result = action()
    return result, (folder / "steps").stat().st_size - before


@pytest.mark.parametrize("pilot", [False, True])
def test_a_late_fork_of_a_game_without_save_equals_its_parent_and_replays_nothing(
    start_daemon, unsaved, retick, tmp_path, pilot
):
    peer = start_daemon("--game", unsaved).connect()
    retick.write("level", "abc")
    parent = peer.create(pilot=pilot, set={"level": "level"})
    peer("step", session=parent, frames=5000, inputs={"steer": 0.25})
    (tmp_path / "level").unlink()

    child, steps = steps_of(tmp_path, lambda: peer("fork", session=parent))
    assert (child["frame"], steps) == (5000, 0) and "note" not in child

    traces = []
    for session in (parent, child["session"]):
        peer("step", session=session, frames=700, inputs={"command": [{"amount": 3}]})
        traces.append(peer("close", session=session)["trace"])
    retick("diff", *traces)
    retick.verify(traces[1], "--game", unsaved)


def test_going_back_starts_from_one_of_a_bounded_set_of_clones(
    start_daemon, unsaved, retick, tmp_path
):
    daemon = start_daemon("--game", unsaved, "--clones", 5)
    peer = daemon.connect()
    session = peer.create(pilot=True)
    peer("step", session=session, frames=20_000)
    assert len(daemon.workers()) == 1 + 5

    # Each session is closed once it has been forked, as when rewinding.
    for frame in (19_000, 14_000, 9000):
        expected = peer("get", session=session, frame=frame)
        child, steps = steps_of(tmp_path, partial(peer, "fork", session=session, frame=frame))
        peer("close", session=session)
        session = child["session"]
        assert steps <= 8000 and peer("get", session=session) == expected

    retick.verify(peer("close", session=session)["trace"], "--game", unsaved)
    wait_until(lambda: not daemon.workers())


def test_clones_are_kept_once_save_has_declined(start_daemon, toy, tmp_path):
    declining = ("    return sizeof(toy);", "    return 0;")
    module = toy(declining, flags=["-include", "fcntl.h"], on_step=COUNTED)
    peer = start_daemon("--game", module).connect()
    parent = peer.create()
    peer("step", session=parent, frames=9000)
    _, steps = steps_of(tmp_path, lambda: peer("fork", session=parent, frame=8900))
    assert steps < 2000


def test_a_fork_never_starts_from_a_clone_of_another_branch(start_daemon, unsaved, tmp_path):
    peer = start_daemon("--game", unsaved).connect()
    parent = peer.create()
    peer("step", session=parent, frames=3000)
    child = peer("fork", session=parent, frame=900)["session"]
    peer("step", session=child, frames=400, inputs={"steer": 1})

    again, steps = steps_of(tmp_path, lambda: peer("fork", session=child, frame=1200))
    assert peer.value(again["session"], "ball[0].position[0]") == 300 and steps < 900


def test_a_running_session_is_forked_where_it_is_and_runs_on(start_daemon, unsaved, retick):
    peer = start_daemon("--game", unsaved).connect()
    parent = peer.create(pilot=True)
    peer("run", session=parent, speed=0)
    for _ in range(3):
        child = peer("fork", session=parent)
        peer.await_frame(parent, child["frame"] + 1)
        assert peer("get", session=child["session"]) == peer(
            "get", session=parent, frame=child["frame"]
        )
    peer("close", session=parent)
    retick.verify(peer("close", session=child["session"])["trace"], "--game", unsaved)


@pytest.mark.parametrize("frame", [None, 900])
def test_a_game_with_threads_is_replayed_and_the_fork_says_so(start_daemon, toy, frame):
    game = toy(
        *UNSAVED,
        flags=["-include", "pthread.h"],
        on_create="pthread_t thread; pthread_create(&thread, 0, (void *)pause, 0);",
    )
    peer = start_daemon("--game", game).connect()
    parent = peer.create(pilot=True)
    peer("step", session=parent, frames=1000)
    child = peer("fork", session=parent, frame=frame)
    assert "thread" in child["note"] and "replayed" in child["note"]
    assert peer("get", session=child["session"]) == peer("get", session=parent, frame=frame)
