"""What a change to the animation looks like in a report."""

import pytest


@pytest.fixture
def golden(root):
    return root / "traces/skate/bump-both-stances.rtk"


@pytest.fixture
def other_min_blend(build):
    return build / "tools/variants/other-min-blend.so"


def test_the_golden_trace_has_a_bump_in_each_stance_and_a_recovery(retick, golden):
    assert {row["mirrored"] for row in retick.rows(golden, "bump")} == {False, True}
    assert "history" in {row["source"] for row in retick.rows(golden, "recovery")}


def test_another_min_blend_differs_in_animation_channels_only(retick, golden, other_min_blend):
    result = retick.verify(golden, "--game", other_min_blend, code=1)

    assert result["verdict"] == "diverged"
    assert set(result["channels"]) == {"bump", "graph", "blend", "pose"}
    assert result["first"]["field"] == "bump.x"
    assert result["first"]["frame"] == retick.rows(golden, "bump")[0]["frame"]

    physical = ["--only", "body", "--only", "recovery"]
    assert retick.verify(golden, "--game", other_min_blend, *physical)["verdict"] == "match"


def test_the_report_says_which_joint_turned_and_by_how_many_degrees(
    retick, golden, other_min_blend
):
    command = ["verify", golden, "--game", other_min_blend, "--only", "pose.rotation"]
    report = retick(*command, code=1).stdout

    assert "pose[0].rotation" in report
    assert "°" in report or "degrees" in report
    retick(*command, "--tolerance", "pose.rotation=0.01", code=1)
    retick(*command, "--tolerance", "pose.rotation=10")
