"""retick sql over several traces."""

import statistics

import pytest

RENAMED = ("{RTK_FIELD(ball_row, speed,", '{RTK_FIELD_AS("pace", ball_row, speed,')


@pytest.fixture
def ask(retick, toy):
    retick.record(toy(), "--frames", 60, "--seed", 3, "--set", "balls=1", name="all/a.rtk")
    retick.record(toy(), "--set", "length=20", "--lean", name="all/b.rtk")
    return lambda query, *paths: retick.json("sql", *(paths or ["all"]), query, "--game", toy())


def test_every_table_has_the_trace_and_lean_ones_are_replayed(ask):
    result = ask("select trace, count(*), max(frame) from ball group by 1")
    assert result["rows"] == [["all/a.rtk", 61, 60], ["all/b.rtk", 63, 20]]
    assert ask("select * from bounce")["columns"] == ["trace", "frame", "strength"]
    assert ask("select * from bounce", "all/a.rtk")["columns"] == ["frame", "strength"]


def test_a_table_has_each_traces_seed_settings_and_end(ask):
    result = ask('select trace, seed, frames, "end", balls, mode from traces')
    assert result["rows"] == [
        ["all/a.rtk", 3, 60, "stopped", 1, "calm"],
        ["all/b.rtk", 0, 20, "finished", 3, "calm"],
    ]


def test_joins_and_orders_hold_across_traces(ask):
    query = (
        "select a.trace, count(*) from ball a join ball b "
        "on b.trace = a.trace and b.frame = a.frame + 1 and b.id = a.id group by 1"
    )
    assert ask(query)["rows"] == [["all/a.rtk", 60], ["all/b.rtk", 60]]
    frames = ask("select frame from ball where id = 0 and frame > 18 order by frame desc")["rows"]
    assert [frame for (frame,) in frames] == [*range(60, 20, -1), 20, 20, 19, 19]


def test_a_rename_holds_and_a_missing_column_is_null(retick, toy):
    retick.record(toy(), "--frames", 8, name="all/old.rtk")
    retick.record(toy(RENAMED), "--frames", 16, name="all/new.rtk")
    query = "select max(pace) from ball group by trace"
    assert retick.json("sql", "all", query)["rows"] == [[2], [None]]
    retick.write("retick.json", '{"rename": {"ball.speed": "ball.pace"}}')
    assert retick.json("sql", "all", query)["rows"] == [[2], [1]]


def test_statistics_agree_with_pythons(ask):
    numbers = [value for (value,) in ask("select speed * speed from ball")["rows"]]
    query = "select median(x), percentile(x, 90), stddev(x), stddev_pop(x) from "
    assert ask(query + "(select speed * speed as x from ball)")["rows"][0] == pytest.approx(
        [
            statistics.median(numbers),
            statistics.quantiles(numbers, n=10, method="inclusive")[-1],
            statistics.stdev(numbers),
            statistics.pstdev(numbers),
        ]
    )


def test_a_lean_trace_that_the_game_no_longer_repeats_gets_a_note(retick, toy):
    retick.record(toy(), "--frames", 8, "--lean")
    game = toy(on_publish="balls[0].score = 9;")
    result = retick("sql", "run.rtk", "select max(score) from ball", "--game", game)
    assert result.stdout.split()[-1] == "9" and "no longer repeats" in result.stderr
