"""Each golden trace holds the event that it is named for."""

import itertools

import pytest


@pytest.fixture
def replayed(retick, root):
    """A lean trace has no outputs to look at, so its inputs are played again."""

    def replay(name):
        golden = root / f"traces/skate/{name}.rtk"
        frames = retick.json("info", golden)["frames"]
        return retick.record("skate", "--from", golden, "--frames", frames, "--force")

    return replay


def states(retick, trace):
    rows = retick.rows(trace, "skater.state")
    return [state for state, _ in itertools.groupby(row["state"] for row in rows)]


@pytest.mark.parametrize(
    ("name", "rejected", "ground"),
    [
        ("ledge-bail", "edge", "none"),
        ("history-slope", "ground", "slope"),
        ("history-wall", "ground", "blocked"),
        ("history-drop", "ground", "drop"),
        ("history-excluded", "ground", "excluded"),
        ("history-pedestrian", "occupant", "none"),
        ("history-outside", "location", "none"),
    ],
)
def test_the_skater_comes_back_from_history(retick, replayed, name, rejected, ground):
    trace = replayed(name)
    current = retick.rows(trace, "candidate")[0]
    (recovery,) = retick.rows(trace, "recovery")
    (arrived,) = retick.rows(trace, "skater", frames=recovery["frame"] + 2)

    assert (current["source"], current["rejected"]) == ("current", rejected)
    assert current["ground"] == ground
    assert recovery["source"] == "history"
    assert arrived["root"] == pytest.approx(recovery["position"], abs=0.21)


def test_the_skater_comes_back_at_the_current_spot(retick, replayed):
    trace = replayed("current-spot")
    assert [row["source"] for row in retick.rows(trace, "recovery")] == ["current"]


def test_bails_in_quick_succession_use_the_history_up(retick, replayed):
    trace = replayed("down-to-fallback")
    recoveries = retick.rows(trace, "recovery")
    used = [row["checkpoint"] for row in recoveries if row["source"] == "history"]

    assert sorted(used) == [0] + [row["id"] for row in retick.rows(trace, "checkpoint_saved")]
    assert recoveries[-1]["source"] == "fallback"
    assert "repeat" in {row["rejected"] for row in retick.rows(trace, "candidate")}


def test_a_checkpoint_gives_back_the_stance_that_it_was_saved_in(retick, replayed):
    trace = replayed("saved-stance")
    recoveries = [(row["source"], row["stance"]) for row in retick.rows(trace, "recovery")]

    assert recoveries == [("current", "regular"), ("history", "goofy")]
    assert retick.rows(trace, "skater")[-1]["stance"] == "goofy"


def test_grass_brings_the_skater_back_on_foot(retick, replayed):
    trace = replayed("back-on-foot")

    assert retick.rows(trace, "recovery")[0]["on_foot"]
    assert states(retick, trace)[-4:] == ["bail", "teleport", "on_foot", "riding"]


def test_an_ollie_onto_the_rail_grinds(retick, replayed):
    assert states(retick, replayed("rail-grind"))[2:6] == ["riding", "air", "grind", "air"]


def test_the_quarter_pipe_sends_the_skater_back_riding_switch(retick, replayed):
    rows = retick.rows(replayed("quarter-pipe"), "skater")

    assert max(row["root"][1] for row in rows) > 2.5
    assert rows[-1]["riding_switch"]
    assert rows[-1]["velocity"][2] < -5


def test_a_sideways_landing_is_a_bail(retick, replayed):
    rows = retick.rows(replayed("sideways-landing"), "skater.mishap")
    assert {row["mishap"] for row in rows} == {"none", "bad_landing"}


@pytest.mark.parametrize(
    ("name", "mishap"),
    [
        ("wall-hit", "hard_hit"),
        ("into-the-water", "excluded_surface"),
        ("down-the-pit", "out_of_world"),
        ("long-fall", "long_fall"),
    ],
)
def test_each_mishap_has_a_trace(retick, replayed, name, mishap):
    rows = retick.rows(replayed(name), "skater.mishap")
    assert {row["mishap"] for row in rows} == {"none", mishap}


def test_a_marker_that_was_set_on_foot_is_come_back_to_on_foot(retick, replayed):
    (travel,) = retick.rows(replayed("marker-on-foot"), "travel")
    assert (travel["source"], travel["on_foot"]) == ("marker", True)


# These three channels share one list of sources, and each uses a part of it.
NEVER_PUBLISHED = {
    *(f"{channel}.source=marker" for channel in ("candidate", "recovery")),
    *(f"{channel}.source=destination" for channel in ("candidate", "recovery")),
    *(f"travel.source={source}" for source in ("current", "history", "fallback")),
}


def test_the_corpus_reaches_every_label_and_event_that_can_be_reached(retick, root):
    missing = retick.json("cover", root / "traces/skate")["missing"]
    assert {name for name in missing if "->" not in name} == NEVER_PUBLISHED
