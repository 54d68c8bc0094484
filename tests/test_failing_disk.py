"""Each write, sync and rename of each command that writes is failed in turn, and the command is
killed there. Every time, the old file is whole or the new one is."""

import itertools
import os
import re
import shlex
import shutil
import signal
import sqlite3
from contextlib import closing, suppress
from functools import partial
from subprocess import CompletedProcess

import pytest
from live_pages import PATIENCE, Closed, Served

# A command, and the file that it replaces. They run in a copy of the folder that `inputs` makes.
COMMANDS = [
    ("retick record ./toy.so --frames 300 --seed 2 -o run.rtk --force", "run.rtk"),
    ("retick record ./toy.so --from run.rtk --frames 600 -o run.rtk --force", "run.rtk"),
    ("retick play ./toy.so --from run.rtk -o run.rtk --force", "run.rtk"),
    ("retick bless run.rtk --game changed.so", "run.rtk"),
    ("retick shrink crash.rtk --game crashing.so -o run.rtk --force", "run.rtk"),
    ("retick explore ./crashing.so --seeds 1..1 --frames 20 -o found --force", "found/toy-1.rtk"),
    ("retick verify run.rtk --game toy.so --junit old.txt", "old.txt"),
    ("retick verify run.rtk --game changed.so --html old.txt", "old.txt"),
    ("retick diff run.rtk crash.rtk --html old.txt", "old.txt"),
    ("retick verify run.rtk --game toy.so --markdown old.txt", "old.txt"),
    ("retick view run.rtk -o old.txt", "old.txt"),
    ("retick verify run.rtk --game toy.so --db a.db", "a.db"),
    ("retick merge b.db -o a.db", "a.db"),
    ("retick merge b.db -o a.db --junit old.txt", "old.txt"),
    ("retick-import log run.csv -o run.rtk --force", "run.rtk"),
    ("retick-import map floor.obj -o old.txt", "old.txt"),
    ("retick-import clips walk.bvh -o old.txt", "old.txt"),
]

CAUSE = "Input/output error|disk I/O error"

WALK = """HIERARCHY ROOT hips { OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation
End Site { OFFSET 0 1 0 } } MOTION Frames: 2 Frame Time: 1 0 0 0 0 0 9"""


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, program_in, toy):
    retick = program_in(tmp_path_factory.mktemp("inputs"))
    for name, step in {"toy": "", "changed": "game->gravity++", "crashing": "abort()"}.items():
        shutil.copy(toy(on_step=f"if (frame == 5) {step};"), retick.folder / f"{name}.so")
    retick.record("./toy.so", "--frames", 300)
    retick.record("./toy.so", "--frames", 3, name="found/toy-1.rtk")
    retick.record("./crashing.so", "--random", name="crash.rtk", code=1)
    for catalog in ("a.db", "b.db"):
        retick("verify", "run.rtk", "--game", "toy.so", "--db", catalog)
    retick.write("old.txt", "an older result")
    retick.write("floor.obj", "v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\n")
    retick.write("run.csv", "frame,score\n0,1\n300,2\n")
    retick.write("walk.bvh", WALK)
    return retick.folder


def with_fault(build, fault, log):
    return os.environ | {
        "LD_PRELOAD": str(build / "tests/support/failing-disk.so"),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "XDG_CACHE_HOME": "/dev/null",  # so there is no default catalog to write as well
        "DISK_FAULT": fault,
        "DISK_FAULT_LOG": str(log),
    }


def summary(retick, path):
    """What tells a whole file from a part of one, and is the same for two runs of a command."""
    if path.suffix == ".rtk":
        return retick("dump", path).stdout
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            assert database.execute("pragma integrity_check").fetchall() == [("ok",)]
            return [line.split("VALUES")[0] for line in database.iterdump()]
    content = path.read_bytes()
    return content[:10], content[-10:]


def play_a_frame(retick, *arguments, env, **_):
    """Like a call of retick, for a command that waits for its page."""
    served = Served(retick, *arguments, env=env, may_fail=True)
    if served.address:
        with suppress(Closed, ConnectionError):
            tab = served.tab()
            tab.step()
            tab.ask("finish")
    output, errors = (text.decode() for text in served.process.communicate(timeout=PATIENCE))
    served.close()
    return CompletedProcess(arguments, served.process.returncode, served.line + output, errors)


@pytest.mark.parametrize("command, output", COMMANDS)
def test_the_old_file_is_whole_or_the_new_one_is(
    inputs, retick, program_in, build, tmp_path, is_sanitized, can_serve, command, output
):
    program, *arguments = shlex.split(command)
    if program_in(tmp_path, program)(arguments[0], "--help", code=None).returncode != 0:
        pytest.skip(f"{program} was built without {arguments[0]}")
    if arguments[0] == "play" and not can_serve:
        pytest.skip("retick was built without libwebsockets")

    def attempt(fault):
        folder = shutil.copytree(inputs, tmp_path / fault)
        log = folder / "fault.log"
        environment = with_fault(build, fault, log)
        call = program_in(folder, program)
        if arguments[0] == "play":
            call = partial(play_a_frame, call)
        result = call(*arguments, env=environment, code=None)
        return result, log.read_text() if log.exists() else None, folder / output

    usual, _, written = attempt("fail 0")
    old, new = summary(retick, inputs / output), summary(retick, written)
    assert old != new and usual.returncode in (0, 1), usual.stderr

    calls = []
    for way in ("fail",) if is_sanitized else ("fail", "kill"):
        for number in itertools.count(1):
            result, call, written = attempt(f"{way} {number}")
            if not call:
                break
            calls.append(call)
            left = summary(retick, written)
            assert left in (old, new), (way, number, call)
            if way == "kill":
                assert result.returncode == -signal.SIGKILL
            else:
                assert result.returncode in (usual.returncode, 2), result.stderr
                assert left == new or re.search(CAUSE, result.stdout + result.stderr), number
                assert not list(written.parent.glob(".retick-*"))

    # Whatever took the old file's place was on the disk first.
    assert "write" in calls and "sync" in calls[-2:]


def test_the_daemon_tells_of_each_failure_and_leaves_true_traces(
    start_daemon, build, toy, retick, tmp_path
):
    for number in itertools.count(1):
        log = tmp_path / f"fault-{number}.log"
        daemon = start_daemon("--game", toy(), env=with_fault(build, f"fail {number}", log))
        peer = daemon.connect()
        answers = []
        for method, params in [
            ("create", {"game": "toy", "pilot": True}),
            ("step", {"session": 1, "frames": 300}),
            ("fork", {"session": 1, "frame": 280}),
            ("close", {"session": 1}),
            ("close", {"session": 2}),
        ]:
            peer.send(method, **params)
            answers.append(peer.response())
        daemon.stop()

        results = [
            retick.verify(each, "--game", toy(), code=None) for each in daemon.folder.iterdir()
        ]
        verdicts = [result["verdict"] for result in results]
        assert verdicts == ["match"] * 2 or re.search(CAUSE, repr(answers)), number
        assert set(verdicts) <= {"match", "truncated"}
        shutil.rmtree(daemon.folder)
        if not log.exists():
            break
    assert number > 5
