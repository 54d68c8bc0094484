"""`=` on a key or on `_row` is looked up within a frame. With `+` before the column, it is not."""

import pytest

CONDITIONS = [
    "b.frame = a.frame - 1 and {}b.id = a.id",
    "b.frame = a.frame - 1 and {0}b.id = a.id and {0}b.ahead = a.ahead + 1",
    "b.frame between a.frame - 2 and a.frame and {}b.ahead = 2",
    "b.frame = a.frame and {}b._row = a._row + 3",
    "b.frame = a.frame and {0}b._row = 5 and {0}b.id = a.id",
    "b.frame > a.frame and {}b.id in (2, 0)",
    "b.frame = a.frame and {}b.id = 1.0",
    "b.frame = a.frame and {}b.id = a.id - 1",
]


def both_ways(retick, traces, condition):
    query = (
        "select a.frame, a._row, b.frame, b._row from ball_forecast a cross join ball_forecast b"
    )
    return [
        retick("sql", traces, f"{query} on {condition.format(plus)}", "--format", "csv").stdout
        for plus in ("", "+")
    ]


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_lookup_gives_the_rows_of_a_scan(retick, toy, condition):
    trace = retick.record(toy(), "--pilot", "--frames", 4)
    looked_up, scanned = both_ways(retick, trace, condition)
    assert looked_up == scanned and scanned.count("\n") > 5


def test_traces_with_other_keys_are_looked_up_by_their_own(retick, toy):
    key = "{RTK_FIELD(forecast_row, id, RTK_U32), .role = RTK_KEY"
    changes = ["{RTK_FIELD(forecast_row, id, RTK_U32)", key + ', .labels = "a|b"', key]
    for name, change in zip("cba", changes):
        game = toy((key, change), on_forecast="" if "KEY" in change else "row.ahead += 4 * i;")
        retick.record(game, "--pilot", "--frames", 3, name=f"all/{name}.rtk")
    looked_up, scanned = both_ways(retick, "all", CONDITIONS[0])
    assert looked_up == scanned


def test_keys_beyond_sqlites_integers_are_told_apart(retick, toy):
    game = toy(
        ("ball_row {\n    uint32_t id", "ball_row {\n    uint64_t id"),
        ("(ball_row, id, RTK_U32)", "(ball_row, id, RTK_U64)"),
        on_publish="for (int i = 1; i < count; i++) balls[i].id = -i;",
    )
    trace = retick.record(game, "--frames", 4)
    query = "select count(*) from ball a cross join ball b on b.frame = a.frame - 1 and b.id = a.id"
    assert retick("sql", trace, query, "--format", "csv").stdout.split()[-1] == "12"
