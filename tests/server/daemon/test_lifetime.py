"""The socket's path, the daemon's end, and games and disks that fail."""

import os
import resource
import signal
import socket
import stat
import subprocess
from pathlib import Path

import pytest
from daemons import TIMEOUT, wait_until


@pytest.fixture
def refusal(build, tmp_path):
    def run(*arguments):
        command = [build / "retickd", *arguments]
        result = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, timeout=TIMEOUT
        )
        assert result.returncode == 2
        return result.stderr

    return run


def test_the_default_socket_is_private_and_goes_with_the_daemon(start_daemon):
    daemon = start_daemon(umask=0)
    assert daemon.socket == Path(os.environ["XDG_RUNTIME_DIR"]) / "retick.sock"
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o600
    daemon.stop()
    assert not daemon.socket.exists()


def test_a_socket_path_is_never_cut(start_daemon, refusal, tmp_path):
    assert "108 bytes" in refusal("--socket", "s" * 108)
    assert not list(tmp_path.glob("s*"))
    start_daemon("--socket", "s" * 107)
    assert (tmp_path / ("s" * 107)).is_socket()


def test_a_live_socket_and_a_file_are_left_alone(daemon, refusal, tmp_path):
    assert "already listening" in refusal()
    assert daemon.connect()("hello")

    (tmp_path / "notes").write_text("mine")
    assert "not a socket" in refusal("--socket", "notes")
    assert (tmp_path / "notes").read_text() == "mine"
    assert "no such folder" in refusal("--socket", "absent/socket")


def test_a_stale_socket_is_replaced(start_daemon):
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(os.environ["XDG_RUNTIME_DIR"] + "/retick.sock")
    assert start_daemon().connect()("hello")


@pytest.mark.parametrize("name", ["../x", "a/b", "/x", "", ".", "..", ".x", "a\nb", "x" * 201])
def test_a_name_cannot_leave_the_folder(daemon, peer, name):
    peer.refusal("bad_name", "create", game="toy", name=name)
    assert [path.name for path in daemon.folder.parent.rglob("*")] == ["runs"]


def test_no_trace_is_ever_replaced(daemon, peer):
    for name in ("toy-1", "mine"):
        (daemon.folder / f"{name}.rtk").write_text("precious")
    (daemon.folder / "link.rtk").symlink_to("../elsewhere")

    assert peer("create", game="toy")["trace"].endswith("/toy-1-2.rtk")
    for name in ("mine", "mine.rtk", "link", "toy-1-2"):
        peer.refusal("name_taken", "create", game="toy", name=name)
    assert (daemon.folder / "mine.rtk").read_text() == "precious"
    assert (daemon.folder / "toy-1.rtk").read_text() == "precious"


@pytest.mark.parametrize("how", ["SIGTERM", "SIGINT", "shutdown"])
def test_stopping_finishes_every_trace(daemon, peer, retick, toy, how):
    idle, running, stepping = (peer.create() for _ in range(3))
    peer("subscribe", session=idle)
    peer("run", session=running)
    busy = daemon.connect()
    busy.send("step", session=stepping, frames=10**9)
    peer.await_frame(stepping, 100)

    if how == "shutdown":
        daemon.connect()("shutdown")
    else:
        daemon.process.send_signal(getattr(signal, how))
        assert daemon.process.wait(TIMEOUT) == 0

    results = retick.json("verify", daemon.folder, "--game", toy())["traces"]
    assert [result["verdict"] for result in results] == ["match"] * 3
    assert busy.result()["frame"] == results[2]["frames"]
    assert peer.receive() == [
        2,
        "end",
        [{"session": 1, "frame": 0, "dropped": 0, "end": "stopped"}],
    ]
    assert daemon.process.wait(TIMEOUT) == 0


def test_a_game_that_hangs_in_create_holds_up_neither_others_nor_the_end(start_daemon, toy):
    daemon = start_daemon("--game", toy(on_create="if (host->seed) pause();"))
    stuck = daemon.connect()
    for _ in range(6):
        stuck.send("create", game="toy", seed=1)

    peer = daemon.connect()
    session = peer.create()
    peer("step", session=session, frames=5)
    assert peer.value(session, "ball[0].speed", frame=4) == 0.5
    peer("shutdown")
    assert {stuck.response()[1]["code"] for _ in range(6)} == {"shutting_down"}
    assert len(list(daemon.folder.iterdir())) == 1


def test_after_sigkill_a_new_daemon_continues_each_trace(start_daemon, retick, toy):
    first = start_daemon("--game", toy())
    peer = first.connect()
    stepped, fresh = peer("create", game="toy"), peer("create", game="toy")
    peer("step", session=stepped["session"], frames=70, inputs={"controls.steer": 1})
    wait_until(lambda: retick.json("info", stepped["trace"], code=None)["frames"] == 70)
    first.kill()

    peer = start_daemon("--game", toy()).connect()
    for old, frame, position in [(stepped, 70, 75), (fresh, 0, 0)]:
        new = peer("open", trace=old["trace"])
        assert new["frame"] == frame and new["trace"] != old["trace"]
        peer("step", session=new["session"], frames=5)
        assert peer.value(new["session"], "ball[0].position[0]") == position
        retick.verify(peer("close", session=new["session"])["trace"], "--game", toy())


@pytest.mark.parametrize(
    "fault, end",
    [("abort()", "crashed"), ("pause()", "hung"), ('host->fail(host, "no")', "failed")],
)
def test_a_faulty_game_ends_alone_with_a_trace_that_reproduces_it(
    start_daemon, retick, toy, fault, end
):
    options = ["--game", toy(on_step=f"if (controls->boost) {fault};")]
    options += ["--timeout", 1] if end == "hung" else []
    peer = start_daemon(*options).connect()
    victim, other = peer("create", game="toy"), peer.create()
    peer("step", session=victim["session"], frames=6)

    result = peer("step", session=victim["session"], frames=50, inputs={"controls.boost": True})
    assert (result["frame"], result["end"]) == (7, end) and result["message"]
    verified = retick.verify(victim["trace"], *options, code=1)
    assert (verified["verdict"], verified["first"]["frame"]) == (end, 7)

    assert peer("step", session=other, frames=20)["frame"] == 20
    assert peer.value(victim["session"], "ball[0].speed", frame=6) == 0.75
    assert peer("fork", session=victim["session"])["frame"] == 6
    assert peer("close", session=victim["session"])["end"] == end


def test_close_does_not_wait_for_a_game_that_hangs(start_daemon, toy):
    daemon = start_daemon("--game", toy(on_step="if (frame == 3) pause();"), "--timeout", 0)
    peer = daemon.connect()
    session = peer.create()
    peer("run", session=session, speed=0)
    peer.await_frame(session, 2)
    assert peer("close", session=session)["frames"] == 2
    wait_until(lambda: not daemon.workers())


def test_a_full_disk_ends_the_session_and_what_was_written_opens(start_daemon, retick):
    daemon = start_daemon(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20))
    )
    peer = daemon.connect()
    created = peer("create", game="race", pilot=True, set={"laps": 1000})
    result = peer("step", session=created["session"], frames=10**9)
    assert result["end"] == "disk" and "File too large" in result["message"]
    assert "File too large" in peer.refusal("disk", "close", session=created["session"])
    assert retick.json("info", created["trace"], code=None)["frames"] > 1000
    assert peer.create("race")


def test_an_idle_daemon_and_its_workers_sleep(daemon, peer):
    session = peer.create()
    for _ in range(300):
        peer("step", session=session)

    def activity():
        """Each one's context switches and processor time."""
        folders = [Path(f"/proc/{process}") for process in (daemon.process.pid, *daemon.workers())]
        assert len(folders) == 2
        return [(folder / name).read_text() for folder in folders for name in ("status", "stat")]

    def sleeps():
        before = activity()
        with pytest.raises(subprocess.TimeoutExpired):
            daemon.process.wait(0.3)
        return activity() == before

    wait_until(sleeps)


def test_a_session_keeps_to_its_trace_when_that_is_moved_and_the_name_reused(daemon, peer):
    first = peer.create(name="run", seed=1)
    peer("step", session=first, frames=100)
    kept = (daemon.folder / "run.rtk").rename(daemon.folder / "kept.rtk")
    second = peer.create(name="run", seed=2)
    peer("step", session="run", frames=70)

    assert peer.value(first, "ball[0].position[0]", frame=50) == 1
    assert peer.value(peer("fork", session=first)["session"], "ball[0].position[0]") == 1
    assert peer.describe(first)["trace"] == str(kept) and peer.describe(second)["frame"] == 70

    closed = peer("close", session=first, discard=True)
    assert closed["trace"] == str(kept) and "moved" in closed["note"]
    assert kept.exists() and (daemon.folder / "run.rtk").exists()


def test_a_session_whose_trace_was_removed_still_has_its_past(daemon, peer):
    session = peer.create(name="run", seed=1)
    peer("step", session=session, frames=100)
    (daemon.folder / "run.rtk").unlink()
    assert peer.value(session, "ball[0].position[0]", frame=50) == 1
    assert peer("close", session=session)["trace"] is None


def test_opening_a_trace_that_is_still_being_written_says_so(peer):
    session = peer.create(name="run")
    assert "still being written" in peer("open", trace="run")["note"]
    assert "still being written" in peer.refusal("no_frame", "open", trace="run", frame=9)
    peer("close", session=session)
    assert "note" not in peer("open", trace="run")
