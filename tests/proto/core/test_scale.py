"""Fixed-point fields: toy's ball.score and command.amount, given a scale."""

import pytest


def scaled(scale, amount=0):
    return [
        ("score, RTK_I64)", f'score, RTK_I64), .unit = "m", .scale = {scale}'),
        ("amount, RTK_I32)", f"amount, RTK_I32), .scale = {amount}"),
    ]


def score(expression):
    return f"game->balls[0].score = {expression};"


def test_values_are_read_in_their_unit(retick, toy):
    trace = retick.record(toy(*scaled("0.01"), on_step=score("-7 * (int)frame")), "--frames", 3)
    assert [row["score"] for row in retick.rows(trace, "ball[0].score")] == [0, -0.07, -0.14, -0.21]
    query = "select frame from ball where score = -0.14"
    assert retick("sql", trace, query, "--format", "csv").stdout.split() == ["frame", "2"]


def test_inputs_and_conditions_are_given_in_the_unit(retick, toy):
    game = toy(*scaled("0.5", amount="0.25"))
    script = retick.write("in.csv", "frame,amount\n1,2\n2,0.3\n3,25\n")
    trace = retick.record(game, "--inputs", script, "--frames", 9, "--until", "ball[0].score > 50")
    assert [row["amount"] for row in retick.rows(trace, "command.amount")] == [2, 0.25, 25]
    assert [row["score"] for row in retick.rows(trace, "ball[0].score")] == [0, 4, 4.5, 54.5]

    script = retick.write("in.csv", "frame,amount\n1,26\n")
    result = retick("record", game, "--inputs", script, "-o", "b.rtk", code=2)
    assert "amount is 26, but must be between 0 and 25" in result.stderr


def test_random_inputs_draw_the_same_steps(retick, toy):
    plain = retick.record(toy(), "--random", "--frames", 400, name="plain.rtk")
    fixed = retick.record(toy(*scaled(0, amount="0.25")), "--random", "--frames", 400)
    amounts = [row["amount"] for row in retick.rows(plain, "command.amount")]
    assert max(amounts) > 25
    assert [row["amount"] * 4 for row in retick.rows(fixed, "command.amount")] == amounts


@pytest.mark.parametrize("recorded_scale", [0, "1.0 / 65536"])
def test_a_report_and_a_tolerance_are_in_the_unit(retick, toy, recorded_scale):
    trace = retick.record(toy(*scaled(recorded_scale), on_step=score(65536)), "--frames", 3)
    game = toy(*scaled("1.0 / 65536"), on_step=score(98304))
    first = retick.verify(trace, "--game", game, code=1)["first"]
    assert (first["expected"], first["actual"]) == (1, 1.5)
    retick.verify(trace, "--game", game, "--tolerance", "ball.score=0.5")
    retick.verify(trace, "--game", game, "--tolerance", "ball.score=0.49", code=1)


def test_one_step_differs_even_where_a_double_cannot_tell(retick, toy):
    trace = retick.record(toy(*scaled("0.001"), on_step=score("1LL << 60")), "--frames", 1)
    game = toy(*scaled("0.001"), on_step=score("(1LL << 60) + 1"))
    assert retick.verify(trace, "--game", game, code=1)["first"]["field"] == "ball[0].score"


@pytest.mark.parametrize("lean", [(), ("--lean",)])
def test_gaining_or_losing_a_scale_is_no_change(retick, toy, lean):
    games = [toy(), toy(*scaled("0.125", amount="0.1"))]
    for old, new in (games, games[::-1]):
        trace = retick.record(old, "--random", "--frames", 400, "--force", *lean)
        assert retick.verify(trace, "--game", new)["verdict"] == "match"


@pytest.mark.parametrize("lean", [(), ("--lean",)])
def test_under_another_scale_the_unit_counts(retick, toy, lean):
    trace = retick.record(toy(*scaled("0.5"), on_step=score(3)), "--frames", 2, *lean)
    retick.verify(trace, "--game", toy(*scaled("0.25"), on_step=score(6)))
    retick.verify(trace, "--game", toy(*scaled("0.25"), on_step=score(3)), code=1)


def test_the_schema_tells_the_scale_and_the_range_in_the_unit(retick, toy):
    game = toy(*scaled(0, amount="0.25"))
    channels = retick.json("info", retick.record(game, "--frames", 1))["channels"]
    amount = {"name": "amount", "type": "i32", "count": 1, "scale": 0.25, "min": 0, "max": 25}
    assert channels["command"]["fields"][1] == amount
    assert "amount: i32, in steps of 0.25, 0 to 25" in retick("games", game).stdout


@pytest.mark.parametrize(
    ("member", "scale", "words"),
    [
        ("speed, RTK_F64)", "2", "has a scale, but is no integer"),
        ("state, RTK_U8)", "2", "has both labels and a scale"),
        ("ball_row, id, RTK_U32)", "2", "has the role key, so it cannot have a scale"),
        ("score, RTK_I64)", "-1", "has a scale that is not between"),
        ("score, RTK_I64)", "NAN", "has a scale that is not between"),
    ],
)
def test_a_scale_that_makes_no_sense_is_refused(retick, toy, member, scale, words):
    game = toy((member, f"{member}, .scale = {scale}"))
    assert words in retick("record", game, "-o", "run.rtk", code=2).stderr
