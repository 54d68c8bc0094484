"""What a game prints, in the commands that run it many times."""

import shutil

import pytest

TALK = 'printf("in frame %d\\n", (int)frame);'
LAST_20 = "\n".join(f"in frame {frame}" for frame in range(31, 51))


@pytest.fixture
def traces(retick, toy):
    retick.record(toy(), "--frames", 60, "--random", name="traces/a.rtk")


@pytest.mark.parametrize("fault", ["abort();", 'host->fail(host, "no");'])
@pytest.mark.parametrize(
    "command",
    [
        "verify traces --game",
        "audit traces --game",
        "check traces/a.rtk --game",
        "shrink traces/a.rtk -o small.rtk --game",
        "explore --seeds 1..2 -o found",
    ],
    ids=lambda command: command.split()[0],
)
def test_only_the_last_lines_appear_and_with_the_fault(retick, toy, command, fault):
    retick.record(toy(), "--frames", 60, "--pilot", "--lean", name="traces/a.rtk")
    game = toy(on_step=f"{TALK} if (frame == 50) {fault}")
    result = retick(*command.split(), game, code=None)
    assert "in frame" not in result.stderr
    assert "".join(f"    | {line}\n" for line in LAST_20.split("\n")) in result.stdout
    assert "| in frame 30" not in result.stdout


def test_they_are_in_json_and_not_in_the_message(retick, toy, traces):
    game = toy(on_step=f"{TALK} if (frame == 50) abort();")
    fault = retick.verify("traces", "--game", game, code=1)["fault"]
    assert fault["last_lines"] == LAST_20
    assert fault["message"] == "the game crashed in step(): Aborted (SIGABRT)"


def test_all_is_shown_on_request_or_for_one_trace(retick, toy, traces):
    game = toy(on_step=TALK)
    quiet = retick("verify", "traces", "--game", game)
    assert "in frame" not in quiet.stdout + quiet.stderr
    assert (
        retick("verify", "traces", "--game", game, "--game-output").stderr.count("in frame") == 60
    )
    assert retick("verify", "traces/a.rtk", "--game", game).stderr.count("in frame") == 60


def test_a_fault_in_create_has_them_and_they_stay_text(retick, toy, traces):
    game = toy(on_create='printf("%*s\\033[2J", 9999, "end"); fflush(stdout); abort();')
    shown = retick("verify", "traces", "--game", game, code=1).stdout
    assert "end\\x1b[2J\n" in shown
    assert len(shown) < 3000


def test_a_module_that_dies_as_it_loads_has_them(retick, toy, traces):
    game = toy(at_top='__attribute__((constructor)) static void f() { puts("no data"); exit(1); }')
    assert "    | no data\n" in retick("verify", "traces", "--game", game, code=2).stderr


def test_a_crash_in_a_module_that_was_overwritten_says_so(retick, toy):
    game = toy(on_step='usleep(20000); write(open("game.so", O_WRONLY), "\\177", 1); abort();')
    shutil.copy(game, retick.folder / "game.so")
    first = retick.json("record", "./game.so", "-o", "a.rtk", code=1)["first"]
    assert "its module was overwritten" in first["message"]
