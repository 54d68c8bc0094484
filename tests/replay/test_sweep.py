"""record --seeds and --vary: a trace for each combination."""

import pytest


def names(retick):
    return sorted(path.name for path in (retick.folder / "sweep").glob("*"))


def test_each_combination_is_the_trace_that_record_alone_makes(retick, toy):
    common = [toy(), "--random", "--frames", 40]
    result = retick.json(
        "record", *common, "--seeds", "9..10", "--vary", "balls=2,5", "-o", "sweep"
    )
    assert [(trace["seed"], trace["varied"]) for trace in result["traces"]] == [
        (seed, [f"balls={balls}"]) for seed in (9, 10) for balls in (2, 5)
    ]
    alone = retick.record(*common, "--seed", 10, "--set", "balls=5")
    assert (retick.folder / "sweep/toy-10-balls=5.rtk").read_bytes() == alone.read_bytes()

    query = "select balls, count(*) from traces join ball using (trace) where frame = 1 group by 1"
    assert retick.json("sql", "sweep", query)["rows"] == [[2, 4], [5, 10]]


def test_the_races_pace_can_be_swept(retick):
    words = ["--vary", "dirt_fastest=15,19", "--vary", "cars=1,2", "--frames", 1, "--jobs", 3]
    assert "4 of 4 traces recorded" in retick("record", "race", *words, "-o", "sweep").stdout
    assert names(retick)[0] == "race-0-dirt_fastest=15-cars=1.rtk"


def test_a_fault_is_kept_and_the_rest_go_on(retick, toy):
    game = toy(on_step="if (host->seed == 2) abort();", on_create="if (host->seed == 3) abort();")
    result = retick.json("record", game, "--seeds", "1..4", "--frames", 5, "-o", "sweep", code=1)
    assert [trace["verdict"] for trace in result["traces"]] == ["match", *["crashed"] * 2, "match"]
    assert names(retick) == ["toy-1.rtk", "toy-2.rtk", "toy-4.rtk"]


def test_a_trace_that_is_there_stops_it_before_it_begins(retick, toy):
    retick.record(toy(), "--frames", 1, name="sweep/toy-3.rtk")
    words = ["record", toy(), "--seeds", "1..3", "--frames", 2, "-o", "sweep"]
    assert "toy-3.rtk is there already" in retick(*words, code=2).stderr
    assert names(retick) == ["toy-3.rtk"]
    retick(*words, "--force")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--vary", "balls=2,99"], "--vary balls=2,99"),
        (["--vary", "bals=2,3"], "balls"),
        (["--vary", "balls"], "cars=2,4,8"),
        (["--vary", "balls=2,2"], "each value once"),
        (["--vary", "balls=2", "--vary", "balls=3"], "varied twice"),
        (["--seeds", "0.."], "100000 traces"),
        (["--seeds", "1..2", "--seed", 1], "not both"),
        (["--seeds", "1..2", "--inputs", "-"], "must be a file"),
        (["--seeds", "1..2", "--set", "balls=99"], "balls"),
    ],
)
def test_a_mistake_is_named_before_anything_is_recorded(retick, toy, words, reason):
    assert reason in retick("record", toy(), *words, "-o", "sweep", code=2).stderr
    assert not (retick.folder / "sweep").exists()
