"""record --from must go on exactly, and never write a false history."""

import pytest

COUNTING = 'if (getenv("COUNT")) fputs("step\\n", stderr);'


@pytest.mark.parametrize("frame", [0, 99, 100, 101, 256, 450, 700])
@pytest.mark.parametrize(
    "mode", [["--random"], ["--random", "--pilot"], ["--random", "--lean"]], ids="".join
)
def test_going_on_from_any_frame_gives_the_original(retick, toy, frame, mode):
    common = ("--frames", 700, "--keyframes", 100, *mode)
    original = retick.record(toy(), "--seed", 5, *common)
    again = retick.record(toy(), "--from", f"{original}@{frame}", *common, name="again.rtk")
    assert again.read_bytes() == original.read_bytes()


def steps_taken(retick, game, *arguments):
    return retick(
        "record", game, "-o", "on.rtk", "--force", "--frames", 450, *arguments
    ).stderr.count("step")


def test_a_keyframe_is_used_only_by_the_build_that_made_it(retick, toy, monkeypatch):
    game = toy(on_step=COUNTING)
    retick.record(game, "--frames", 450, "--keyframes", 100)
    monkeypatch.setenv("COUNT", "1")
    assert steps_taken(retick, game, "--from", "run.rtk") == 50
    assert steps_taken(retick, game, "--from", "run.rtk", "--replay") == 450
    assert steps_taken(retick, toy(on_step=COUNTING + "game->spare++;"), "--from", "run.rtk") == 450


def test_a_keyframe_that_left_something_out_is_found_out(retick, toy):
    game = toy(on_step="static int unsaved; game->balls[0].score = ++unsaved;")
    retick.record(game, "--frames", 450, "--keyframes", 100)
    for frame in (400, 450):
        trace = retick.record(
            game, "--from", f"run.rtk@{frame}", "--frames", 500, name=f"{frame}.rtk"
        )
        retick.verify(trace, "--game", game)


@pytest.mark.parametrize("kind", [[], ["--lean"]])
def test_a_build_that_differs_cannot_go_on(retick, toy, kind):
    retick.record(toy(), "--frames", 450, *kind)
    game = toy(on_publish="if (frame == 290) balls[0].score++;")
    result = retick.json("record", game, "--from", "run.rtk@300", "-o", "on.rtk", code=1)
    assert result["verdict"] == "diverged"
    assert [path.name for path in retick.folder.iterdir()] == ["run.rtk"]


def test_held_inputs_and_overrides_are_inherited(retick, toy):
    for mode in ([], ["--pilot"]):
        retick.record(
            toy(), "--frames", 10, "--force", "--inputs", "-", *mode, input="frame,steer\n5,1\n"
        )
        script = "frame,boost\n12,on\n"
        trace = retick.record(
            toy(), "--from", "run.rtk", "--frames", 30, "--force", "--inputs", "-", input=script
        )
        last = retick.rows(trace, "controls")[-1]
        assert (last["frame"], last["steer"], last["boost"]) == (12, 1, True)


def test_the_pilot_can_take_over_a_trace_that_had_none(retick, toy):
    retick.record(toy(), "--frames", 10, "--inputs", "-", input="frame,steer\n5,1\n")
    trace = retick.record(toy(), "--from", "run.rtk", "--pilot", "--frames", 15, name="on.rtk")
    assert [(row["frame"], row["steer"]) for row in retick.rows(trace, "controls")] == [
        (1, 0),
        (5, 1),
        (11, 0.5),
    ]
    retick.verify(trace, "--game", toy())


def test_a_crashed_trace_goes_on_from_its_last_complete_frame(retick, toy):
    retick.record(toy(on_step="if (frame == 20) abort();"), code=1)
    retick.verify(
        retick.record(toy(), "--from", "run.rtk", "--frames", 30, name="on.rtk"), "--game", toy()
    )
    result = retick("record", toy(), "--from", "run.rtk@20", "-o", "x.rtk", code=2)
    assert "the last is 19" in result.stderr


def test_going_on_from_a_crash_says_that_its_inputs_are_left_behind(retick, toy):
    retick.record(toy(on_step="if (frame == 20) abort();"), code=1)
    result = retick("record", toy(), "--from", "run.rtk", "--frames", 30, "-o", "on.rtk")
    assert "goes on from frame 19" in result.stderr
