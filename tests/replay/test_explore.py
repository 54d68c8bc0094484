"""explore: random inputs over many seeds."""

import signal
import subprocess

import pytest


@pytest.fixture
def faulty(toy):
    return toy(
        on_create="if (host->seed == 8) abort();",
        on_step="""if (host->seed == 2 && frame == 20) abort();
                   if (host->seed == 3 && frame == 30) host->fail(host, "out of bounds");
                   while (host->seed == 9 && frame == 40) pause();""",
        on_publish="if (host->seed == 5 && frame >= 50) balls[2].position[1] = NAN;",
    )


def test_only_the_traces_that_go_wrong_are_kept(retick, faulty):
    result = retick.json("explore", faulty, "--seeds", "1..8", "--frames", 99, "-o", "a/b", code=1)
    found = [(t["seed"], t["verdict"], t["first"]["frame"]) for t in result["traces"]]
    assert found == [(2, "crashed", 20), (3, "failed", 30), (5, "failed", 50), (8, "crashed", 0)]
    assert "NaN in ball[2].position[1]" in result["traces"][2]["first"]["message"]
    assert result["runs"] == 8

    kept = sorted(path.name for path in (retick.folder / "a/b").iterdir())
    assert kept == ["toy-2.rtk", "toy-3.rtk", "toy-5.rtk"]
    assert retick.verify("a/b/toy-2.rtk", "--game", faulty, code=1)["first"]["frame"] == 20


def test_a_hang_is_kept(retick, faulty):
    result = retick.json("explore", faulty, "--seeds", 9, "--timeout", 0.5, "-o", ".", code=1)
    assert (result["verdict"], retick.json("info", "toy-9.rtk")["end"]) == ("hung", "hung")


@pytest.mark.parametrize("pilot", [[], ["--pilot"]])
def test_a_seed_plays_as_record_random_does(retick, faulty, pilot):
    retick("explore", faulty, "--seeds", 3, "-o", ".", *pilot, code=1)
    retick.record(faulty, "--seed", 3, "--random", *pilot, code=1)
    assert retick.rows("toy-3.rtk") == retick.rows("run.rtk")


def test_a_sound_game_leaves_nothing(retick, toy):
    result = retick("explore", toy(), "--seeds", "1..4", "--frames", 50, "-o", "found")
    assert result.stdout == "4 runs, 200 frames: 0 went wrong\n"
    assert list((retick.folder / "found").iterdir()) == []


def test_an_earlier_trace_stays_without_force(retick, faulty):
    trace = retick.write("toy-2.rtk", "mine")
    assert "--force" in retick("explore", faulty, "--seeds", 2, "-o", ".", code=1).stdout
    assert trace.read_bytes() == b"mine"
    retick("explore", faulty, "--seeds", 2, "-o", ".", "--force", code=1)
    assert retick.json("info", trace)["end"] == "crashed"


def test_a_games_name_cannot_lead_out_of_the_folder(retick, toy):
    game = toy(('RTK_GAME("toy")', 'RTK_GAME("../up")'), on_step="abort();")
    retick("explore", game, "--seeds", 1, "-o", "found", code=1)
    assert (retick.folder / "found/___up-1.rtk").exists()


def test_a_mistyped_setting_ends_the_search_at_once(retick, toy):
    result = retick("explore", toy(), "--seeds", "0..", "--set", "bals=2", "-o", ".", code=2)
    assert "balls" in result.stderr


def test_ctrl_c_ends_an_open_range_with_a_report(retick, toy):
    game = toy(on_create='if (host->seed == 3) fputs("far enough\\n", stderr);')
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = retick.start(
        "explore", game, "--seeds", "0..", "-o", "found", "--game-output", **pipes
    )
    process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert b"0 went wrong" in process.communicate()[0]
    assert list((retick.folder / "found").iterdir()) == []
