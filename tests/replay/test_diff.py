import itertools

import pytest

KINDS = list(itertools.product([[], ["--lean"]], repeat=2))


def diff(retick, *arguments, **options):
    (result,) = retick.json("diff", "a.rtk", "b.rtk", *arguments, **options)["traces"]
    return result


@pytest.mark.parametrize(("first", "second"), KINDS)
def test_full_and_lean_traces_compare_in_any_pairing(retick, toy, first, second):
    changed = toy(on_publish="if (frame == 300) balls[1].speed++;")
    retick.record(toy(), "--frames", 600, "--pilot", *first, name="a.rtk")
    retick.record(toy(), "--frames", 600, "--pilot", *second, name="b.rtk")
    assert diff(retick)["verdict"] == "match"

    retick.record(changed, "--frames", 600, "--pilot", "--force", *second, name="b.rtk")
    found = diff(retick, code=1)["first"]
    if first or second:
        assert (found["frame"], found["last_frame"], found["field"]) == (256, 511, "ball.speed")
    else:
        assert found == {"frame": 300, "field": "ball[1].speed", "expected": 37.5, "actual": 38.5}
    diff(retick, "--ignore", "ball.speed")


def test_inputs_come_first_within_a_frame(retick, toy):
    retick.record(toy(), "--frames", 50, name="a.rtk")
    retick.record(toy(), "--frames", 50, "--inputs", "-", input="frame,steer\n7,1\n", name="b.rtk")
    assert list(diff(retick, code=1)["channels"]) == ["controls", "ball"]
    assert "inputs differ" in retick("diff", "a.rtk", "b.rtk", code=1).stdout


@pytest.mark.parametrize(("first", "second"), KINDS)
def test_a_longer_run_differs_at_the_end_of_the_shorter(retick, toy, first, second):
    retick.record(toy(), "--frames", 50, *first, name="a.rtk")
    retick.record(toy(), "--frames", 60, *second, name="b.rtk")
    found = diff(retick, code=1)["first"]
    assert found == {"frame": 50, "field": "end", "expected": "stopped", "actual": "running"}


def test_a_crash_on_either_side_is_a_difference_and_on_both_is_none(retick, toy):
    crashing = toy(on_step="if (frame == 20) abort();")
    retick.record(toy(), "--frames", 50, name="a.rtk")
    retick.record(crashing, name="b.rtk", code=1)
    assert diff(retick, code=1)["verdict"] == "crashed"
    assert retick.json("diff", "b.rtk", "a.rtk", code=1)["verdict"] == "diverged"
    retick("diff", "b.rtk", "b.rtk")


def test_a_cut_trace_or_another_game_cannot_be_judged(retick, toy):
    whole = retick.record(toy(), "--frames", 600, name="a.rtk").read_bytes()
    retick.write("b.rtk", whole[:-1])
    assert diff(retick, code=2)["verdict"] == "truncated"
    retick.record("race", "--frames", 1, "--force", name="b.rtk")
    assert diff(retick, code=2)["verdict"] == "incompatible"


def test_digests_of_channels_declared_differently_settle_nothing(retick, toy):
    retick.record(toy(), "--frames", 50, "--lean", name="a.rtk")
    retick.record(
        toy(("wall_fields, 2), .flags = RTK_HELD", "wall_fields, 2)")),
        "--frames",
        50,
        "--lean",
        name="b.rtk",
    )
    assert diff(retick, code=2)["verdict"] == "error"
