"""The game is not blamed for what retick or its surroundings do, and meets none of our plumbing."""

import os
import signal
import subprocess
import time

import pytest

CHATTER = 'for (int i = 0; i < 40; i++) puts("a line of the log, which is about sixty bytes long");'


def test_a_slow_reader_of_stderr_is_no_hang_and_loses_nothing(retick, toy):
    arguments = ("record", toy(on_step=CHATTER), "-o", "run.rtk", "--frames", 200, "--timeout", 1)
    with retick.start(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        time.sleep(2.5)
        assert len(process.stderr.readlines()) == 200 * 40 - 1
    assert process.returncode == 0


def test_a_closed_reader_of_stderr_is_no_crash(retick, toy):
    reading, writing = os.pipe()
    os.close(reading)
    arguments = ("record", toy(on_step=CHATTER), "-o", "run.rtk", "--frames", 200)
    assert retick.start(*arguments, stdout=subprocess.DEVNULL, stderr=writing).wait() == 0
    os.close(writing)
    assert retick.json("info", "run.rtk")["frames"] == 200


def test_with_no_stderr_at_all_nothing_is_printed_into_a_file(retick, toy):
    arguments = ("record", toy(on_step=CHATTER), "-o", "run.rtk", "--frames", 200)
    process = retick.start(*arguments, stdout=subprocess.DEVNULL, preexec_fn=lambda: os.close(2))
    assert process.wait() == 0
    assert retick.verify("run.rtk", "--game", toy())["verdict"] == "match"


def test_a_game_that_prints_for_ever_has_still_hung(retick, toy):
    game = toy(on_step=f"if (frame == 3) for (;;) {{ {CHATTER} }}")
    arguments = ("record", game, "-o", "run.rtk", "--timeout", 0.5)
    retick.start(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).wait()
    assert retick.json("info", "run.rtk")["end"] == "hung"


@pytest.mark.parametrize(
    "closing",
    ["closefrom(3);", "close_range(3, ~0u, 0);", "for (int f = 3; f < 999; f++) close(f);"],
)
def test_a_game_may_close_every_descriptor(retick, toy, closing):
    game = toy(
        on_step=f"""if (frame == 100) {{
            int low = dup(1), high = fcntl(1, F_DUPFD, 500); {closing}
            if (close(low) == 0 || close(high) == 0) abort(); }}"""
    )
    assert retick.json("record", game, "-o", "run.rtk", "--frames", 5000)["frames"] == 5000


def test_closing_ours_by_a_direct_system_call_is_named(retick, toy):
    game = toy(on_step="if (frame == 9) for (int f = 3; f < 999; f++) syscall(SYS_close, f);")
    first = retick.json("record", game, "-o", "run.rtk", "--frames", 10**6, code=1)["first"]
    assert "closed its worker's descriptors" in first["message"]


COUNT_FILES = "int n = 0; for (int f = 3; f < 999; f++) n += fcntl(f, F_GETFD) >= 0;"


@pytest.mark.parametrize(
    ("child", "status"),
    [
        (f"{COUNT_FILES} _exit(n);", 0),
        ("kill(getppid(), SIGINT); sleep(100); _exit(0);", signal.SIGTERM),
        ('execlp("sleep", "sleep", "100", NULL);', signal.SIGTERM),
    ],
    ids=["descriptors", "fork", "exec"],
)
def test_a_games_children_get_nothing_of_ours(retick, toy, child, status):
    game = toy(
        on_create=f"""int status, child = fork(); if (!child) {{ {child} }}
            usleep(100000); if ({int(status)}) kill(child, SIGTERM);
            waitpid(child, &status, 0); game->balls[0].score = status;"""
    )
    with open(os.devnull) as ours:
        trace = retick.record(game, "--frames", 1, pass_fds=[ours.fileno()])
    assert retick.rows(trace, "ball[0].score")[0]["score"] == status


def test_a_game_that_signals_itself_meets_the_default(retick, toy):
    result = retick.json("record", toy(on_step="raise(SIGTERM);"), "-o", "run.rtk", code=1)
    assert "SIGTERM" in result["first"]["message"]
