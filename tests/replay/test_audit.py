"""The toy forecasts 3 balls, 0 to 3 frames ahead, from frame 1 on."""

import pytest


def audit(retick, game, *arguments, script=None, **options):
    inputs = ("--inputs", retick.write("in.csv", script)) if script else ()
    trace = retick.record(game, "--frames", 100, "--pilot", "--force", *inputs)
    return retick.json("audit", trace, *arguments, **options)


def test_a_true_forecast_is_counted_by_horizon(retick, toy):
    (forecast,) = audit(retick, toy())["forecasts"]
    assert [horizon["compared"] for horizon in forecast["horizons"]] == [300, 297, 294, 291]
    assert (forecast["channel"], forecast["compared"], forecast["boxes"]) == (
        "ball_forecast",
        1182,
        1182,
    )
    assert (forecast["max_error"], forecast["uncovered"], forecast["mean_box"]) == (0, 0, [2, 2, 2])


OFF = "if (frame == 40 && i == 1 && ahead == 2) { row.position[0] += 3; row.position[1] += 4; %s }"


def test_an_exact_position_that_is_off_has_missed(retick, toy):
    result = audit(retick, toy(on_forecast=OFF % ""), code=1)
    (forecast,) = result["forecasts"]
    assert (result["verdict"], forecast["max_error"]) == ("missed", 5)
    assert forecast["horizons"][2]["worst"] == {"frame": 40, "row": "ball_forecast[1,2]"}
    assert forecast["horizons"][2]["mean_error"] == pytest.approx(5 / 294)
    assert forecast["first"]["message"] == "ball[1] was elsewhere in frame 42, at horizon 2"
    assert "ball_forecast[1,2].position[1]" in retick("audit", "run.rtk", code=1).stdout

    retick("audit", "run.rtk", "--tolerance", "ball_forecast.position=5")
    retick("audit", "run.rtk", "--tolerance", "ball.position=4.9", code=1)


def test_a_guess_may_be_off_but_a_nan_may_not_pass(retick, toy):
    (forecast,) = audit(retick, toy(on_forecast=OFF % "row.exact = false;"))["forecasts"]
    assert (forecast["max_error"], forecast["inexact"]["max_error"]) == (0, 5)
    audit(retick, toy(on_forecast="row.position[2] = NAN;"), "--tolerance", "*=1e300", code=1)


def test_a_box_may_touch_its_subject_but_must_hold_it(retick, toy):
    audit(retick, toy(on_forecast="row.high[1] = row.position[1];"))
    short = toy(on_forecast="if (frame == 7) row.high[1] = row.position[1] - 0.01f;")
    assert audit(retick, short, code=1)["forecasts"][0]["uncovered"] == 12


def test_the_text_shows_inexact_errors_and_box_sizes_beside_exact_rows(retick, toy):
    guess = OFF % "row.exact = false; row.high[0] += 7;"
    (forecast,) = audit(retick, toy(on_forecast=guess))["forecasts"]
    assert forecast["largest_box"] == pytest.approx([9, 2, 2])
    assert forecast["horizons"][1]["largest_box"] == pytest.approx([2, 2, 2])

    text = " ".join(retick("audit", "run.rtk").stdout.split())
    assert "1 inexact positions: mean error 5" in text
    assert "ahead exact largest inexact mean error largest uncovered mean box largest box" in text
    assert " 1 297 0 0 - - 0 2 x 2 x 2 2 x 2 x 2 2 293 0 1 5 5 0 2.02 x 2 x 2 9 x 2 x 2 3 " in text


def test_an_override_voids_the_forecasts_that_span_it(retick, toy):
    (forecast,) = audit(retick, toy(), script="frame,steer\n50,1\n51,pilot\n")["forecasts"]
    assert [horizon["void"] for horizon in forecast["horizons"]] == [3, 6, 9, 12]


def test_a_subject_that_is_not_there_is_counted(retick, toy):
    (forecast,) = audit(retick, toy(on_publish="count -= frame == 50;"))["forecasts"]
    assert forecast["unmatched"] == 4


def test_nothing_compared_is_an_error(retick, toy):
    assert audit(retick, toy(on_forecast="row.id += 10;"), code=2)["verdict"] == "error"
    assert "--pilot" in retick("audit", retick.record(toy(), "--force"), code=2).stdout


def test_a_lean_trace_is_replayed_and_judged_as_the_full_one_is(retick, toy):
    game = toy(on_forecast=OFF % "")
    script = retick.write("in.csv", "frame,steer\n50,1\n51,pilot\n")
    play = [game, "--frames", 100, "--pilot", "--inputs", script]
    (full,) = retick.json("audit", retick.record(*play, name="a.rtk"), code=1)["forecasts"]
    lean = retick.record(*play, "--lean", name="b.rtk")
    (replayed,) = retick.json("audit", lean, "--game", game, code=1)["forecasts"]
    assert replayed == {**full, "path": replayed["path"]}
    assert (full["void"], full["beyond_end"]) == (30, 18)


def test_another_module_is_audited_on_a_full_traces_inputs(retick, toy):
    assert audit(retick, toy())["verdict"] == "match"
    result = retick("audit", "run.rtk", "--game", toy(on_forecast=OFF % ""), code=1)
    assert "ball[1] was elsewhere in frame 42" in result.stdout
    assert "a replay by another build" in result.stdout


def test_a_replay_that_crashes_is_no_pass(retick, toy):
    audit(retick, toy())
    crashing = toy(on_forecast="if (frame == 60) abort();")
    result = retick.json("audit", "run.rtk", "--game", crashing, code=1)
    assert result["verdict"] == "crashed"
    assert result["forecasts"][0]["horizons"][0]["compared"] == 3 * 59
    assert "frame 60" in retick("audit", "run.rtk", "--game", crashing, code=1).stdout


def test_a_folders_traces_without_the_pilot_are_listed_unless_they_are_all_there_is(retick, toy):
    (retick.folder / "runs").mkdir()
    retick.record(toy(), "--frames", 20, "--lean", name="runs/idle.rtk")
    retick("audit", "runs", "--game", toy(), code=2)

    retick.record(toy(), "--frames", 20, "--pilot", name="runs/flown.rtk")
    result = retick.json("audit", "runs", "--game", toy())
    assert [trace["path"] for trace in result["traces"]] == ["runs/flown.rtk"]
    assert result["without_pilot"] == ["runs/idle.rtk"]
    retick("audit", "runs/flown.rtk", "runs/idle.rtk", "--game", toy(), code=2)
