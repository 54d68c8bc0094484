"""What a command's output may take the place of."""

import os
import shutil
import subprocess

import pytest
from daemons import TIMEOUT, wait_until

VERIFY = "verify run.rtk --game toy.so --db runs.db"
RECORD = "record ./toy.so --frames 5 --set level=level.txt --inputs script.csv --force -o"

# The game tells of frame 3, and waits there for a file.
GATE = 'if (frame == 3) { fclose(fopen("here", "w")); while (access("go", F_OK)) usleep(1000); }'


@pytest.mark.parametrize(
    "command, victim, kind",
    [
        (f"{VERIFY} --junit", "runs.db", "a catalog"),
        (f"{VERIFY} --html", "runs.db", "a catalog"),
        (f"{VERIFY} --junit", "toy.so", "a module"),
        (f"{VERIFY} --junit", "retick.json", "an input"),
        (f"{VERIFY} --junit", "link", "an input"),
        (f"{VERIFY} --set level=level.txt --junit", "level.txt", "an input"),
        ("view run.rtk -o", "toy.so", "a module"),
        (RECORD, "toy.so", "a module"),
        (RECORD, "level.txt", "an input"),
        (RECORD, "script.csv", "an input"),
    ],
)
def test_no_output_replaces_an_input(retick, toy, command, victim, kind):
    shutil.copy(toy(), retick.folder / "toy.so")
    retick.write("retick.json", "{}")
    retick.write("level.txt", "level")
    retick.write("script.csv", "frame,steer\n1,1\n")
    (retick.folder / "link").symlink_to("retick.json")
    retick.record("./toy.so", "--frames", 5)
    retick(*VERIFY.split())

    before = (retick.folder / victim).read_bytes()
    result = retick(*command.split(), victim, code=2)
    assert kind in result.stderr and "would be lost" in result.stderr
    assert (retick.folder / victim).read_bytes()[:16] == before[:16]


def start_at_gate(retick, *arguments):
    process = retick.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    wait_until((retick.folder / "here").exists)
    return process


def finish(retick, process):
    retick.write("go", "")
    return process.communicate(timeout=TIMEOUT)[0]


@pytest.mark.parametrize(
    "command", ["bless run.rtk --game", "record -o run.rtk --force --from run.rtk"]
)
def test_a_trace_that_changed_since_it_was_read_stays(retick, toy, command):
    trace = retick.record(toy(), "--frames", 2 if "record" in command else 9)
    other = retick.record(toy(), "--frames", 7, name="other.rtk").read_bytes()
    module = toy(on_step=GATE + "if (frame == 5) game->gravity++;")

    process = start_at_gate(retick, *command.split(), module)
    os.replace(retick.folder / "other.rtk", trace)
    assert "run.rtk has changed since it was read" in finish(retick, process)
    assert process.returncode == 2 and trace.read_bytes() == other


def test_a_killed_recording_lies_beside_the_trace_that_it_was_to_replace(retick, toy):
    trace = retick.record(toy(), "--frames", 9)
    before = trace.read_bytes()
    earlier = retick.write("run.rtk.part", "left by an earlier kill")

    with start_at_gate(retick, "record", toy(on_step=GATE), "-o", trace, "--force") as process:
        wait_until(lambda: retick("dump", "run.rtk.2.part", code=None).stdout)
        process.kill()
    assert trace.read_bytes() == before and earlier.read_text() == "left by an earlier kill"
    assert retick.verify("run.rtk.2.part", "--game", toy(), code=2)["verdict"] == "truncated"


def test_a_trace_that_is_being_written_says_so_and_is_not_replaced(retick, toy):
    process = start_at_gate(retick, "record", toy(on_step=GATE), "-o", "run.rtk", "--frames", 9)
    assert "still being written" in retick.verify("run.rtk", "--game", toy(), code=2)["message"]
    refusal = retick("record", toy(), "-o", "run.rtk", "--force", code=2)
    assert "still being written" in refusal.stderr
    finish(retick, process)
    assert retick.verify("run.rtk", "--game", toy())["frames"] == 9


def test_missing_folders_are_made(retick, toy):
    crashing = toy(on_step="if (frame == 5) abort();")
    retick.record(crashing, "--random", name="a/b/run.rtk", code=1)
    retick("shrink", "a/b/run.rtk", "--game", crashing, "-o", "c/d/small.rtk")
    assert (retick.folder / "c/d/small.rtk").exists()


def test_an_empty_tmpdir_is_not_the_root(retick, toy):
    trace = retick.record(toy(), "--frames", 9)
    module = toy(on_step=GATE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", "")
        process = start_at_gate(retick, "bless", trace, "--dry-run", "--game", module)
    assert any(name.startswith(f".retick-{process.pid}-") for name in os.listdir("/tmp"))
    finish(retick, process)
