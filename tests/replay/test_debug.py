"""retick debug, with gdb's commands on its standard input."""

import re
import shutil

import pytest

needs_gdb = pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
WHERE = 'printf "stopped in frame %lu\\n", host->frame\nbacktrace 1\n'


@pytest.fixture(autouse=True)
def no_leak_check(monkeypatch):
    """LeakSanitizer does not work under a debugger."""
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")


def stops(retick, *arguments, commands=WHERE):
    result = retick("debug", *arguments, input=commands)
    assert not re.search("command|invalid", result.stderr, re.IGNORECASE)
    return re.findall(r"stopped in frame (\d+)\n.*#0 +(\w+)", result.stdout)


@needs_gdb
def test_it_stops_in_step_at_the_first_frame_that_differs(retick, toy):
    trace = retick.record(toy(), "--frames", 2000)
    changed = toy(on_step="if (frame == 1500) game->gravity = 9;", flags=("-g",))
    assert stops(retick, trace, "--game", changed) == [("1500", "step")]


@needs_gdb
def test_with_the_pilot_on_it_stops_there_and_then_in_step(retick, toy):
    module = toy(flags=("-g",))
    trace = retick.record(module, "--frames", 20, "--pilot")
    commands = WHERE + "continue\n" + WHERE + "continue\n"
    found = stops(retick, trace, "--game", module, "--frame", 7, commands=commands)
    assert found == [("7", "pilot"), ("7", "step")]


@needs_gdb
def test_frame_0_is_create(retick, toy):
    module = toy(flags=("-g",))
    trace = retick.record(module, "--frames", 5)
    assert stops(retick, trace, "--game", module, "--frame", 0) == [("0", "create")]


@needs_gdb
def test_it_stops_in_a_game_without_debug_information(retick, toy):
    trace = retick.record(toy(), "--frames", 5)
    output = retick("debug", trace, "--game", toy(), "--frame", 3, input="backtrace 1\n").stdout
    assert re.search(r"#0 .* in step \(\)", output)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--frame N"),
        (["--frame", 6], "the last is 5"),
        (["--frame", 1, "--debugger", "no-such-gdb"], "is no-such-gdb installed"),
    ],
)
def test_it_says_why_it_cannot_stop(retick, toy, arguments, message):
    trace = retick.record(toy(), "--frames", 5)
    assert message in retick("debug", trace, "--game", toy(), *arguments, code=2).stderr
