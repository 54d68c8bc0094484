"""An input field's weights, in random play."""

from collections import Counter

import pytest


def weighted(toy, field, weights):
    row, name = field.split(".")
    start = f"{{RTK_FIELD({row}_row, {name}, "
    types = {"action": "RTK_U8)", "amount": "RTK_I32)", "note": "RTK_TEXT)", "boost": "RTK_BOOL)"}
    return toy((start + types[name], f'{start}{types[name]}, .weights = "{weights}"'))


def shares(retick, game, name):
    trace = retick.record(game, "--random", "--frames", 60_000, "--lean", "--force")
    counts = Counter(row[name] for row in retick.rows(trace, "command"))
    assert counts.total() > 1000
    return {value: count / counts.total() for value, count in counts.items()}


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ("reset=0 jump=3", {"none": 0.25, "jump": 0.75}),
        ("RESET=0.5 *=2.25", {"none": 0.45, "jump": 0.45, "reset": 0.1}),
    ],
)
def test_labels_come_as_often_as_they_weigh(retick, toy, weights, expected):
    found = shares(retick, weighted(toy, "command.action", weights), "action")
    assert found == pytest.approx(expected, abs=0.04)


def test_other_numbers_weigh_one_together(retick, toy):
    found = shares(retick, weighted(toy, "command.amount", "0=2 100=1"), "amount")
    assert (found[0], found[100]) == pytest.approx((0.5, 0.25), abs=0.04)
    assert len(found) > 50


def test_weights_do_not_make_an_old_trace_differ(retick, toy):
    trace = retick.record(toy(), "--random", "--frames", 300)
    result = retick.verify(trace, "--game", weighted(toy, "controls.boost", "true=0.1"))
    assert (result["verdict"], result["notes"]) == ("match", [])


@pytest.mark.parametrize(
    ("field", "weights", "reason"),
    [
        ("command.action", "rest=1", "reset"),
        ("command.action", "reset", "VALUE=WEIGHT"),
        ("command.action", "reset=-1", "from 0 to 1e9"),
        ("command.action", "reset=1 2=1", "named twice"),
        ("command.action", "*=0", "all 0"),
        ("command.amount", "101=1", "between 0 and 100"),
        ("command.note", "a=1", "cannot have any"),
    ],
)
def test_bad_weights_are_named(retick, toy, field, weights, reason):
    game = weighted(toy, field, weights)
    for words in (["record", game, "--random"], ["explore", game, "--guided"]):
        message = retick(*words, "-o", "out", code=2).stderr
        assert f"the weights of {field}" in message
        assert reason in message


def test_random_play_seldom_restarts_a_race(retick):
    trace = retick.record("race", "--random", "--frames", 20_000, "--lean", "--set", "cars=1")
    assert sum(row["action"] == "restart" for row in retick.rows(trace, "command")) <= 1
