"""never and sometimes: rules in SQL, judged on what the build does now."""

import json
from xml.etree import ElementTree

import pytest

DEAD = "select frame, id from ball where not alive"
KILLS = "if (frame >= 70) balls[2].alive = false;"
GEAR_KILLS = "if (controls->gear == 2 && frame > 30) game->balls[1].alive = false;"


def configure(retick, **rules):
    retick.write("retick.json", json.dumps(rules))


@pytest.mark.parametrize("form", [[], ["--lean"]])
def test_a_row_from_never_is_a_violation_over_the_divergence(retick, toy, form):
    retick.record(toy(), "--frames", 300, *form)
    configure(retick, never={"a dead ball": DEAD + " order by frame desc"})
    assert retick.verify("run.rtk", "--game", toy())["violations"] == []

    result = retick.verify("run.rtk", "--game", toy(on_publish=KILLS), "--first", code=1)
    assert (result["verdict"], result["first"]["field"][:4]) == ("violated", "ball")
    assert result["violations"] == [
        {"rule": "a dead ball", "frame": 70, "row": {"frame": 70, "id": 2}, "rows": 231}
    ]


def test_rules_alone_pass_over_differences(retick, toy):
    retick.record(toy(), "--frames", 100)
    moved = toy(on_publish="balls[0].score++;")
    assert retick.verify("run.rtk", "--game", moved, "--rules", "--never", DEAD)["first"] is None
    assert "no rule" in retick.verify("run.rtk", "--game", moved, "--rules", code=2)["message"]


def test_rules_hold_beside_a_baseline(retick, toy):
    retick.record(toy(), "--frames", 100)
    game = toy(on_publish=KILLS)
    result = retick.verify("run.rtk", "--game", game, "--baseline", game, "--never", DEAD, code=1)
    assert result["verdict"] == "violated"


def test_an_aggregate_of_no_rows_is_no_violation(retick, toy):
    retick.record(toy(), "--frames", 10)
    rule = "select min(frame) as frame from ball where not alive"
    retick("verify", "run.rtk", "--game", toy(), "--never", rule)


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("select frame from bal", "ball"),
        ("select frame from ball where sped > 1", "speed"),
        ("select frame from controls where gear = 'revers'", "reverse"),
        ("select frame from command where 'jmup' == command.action", "jump"),
        ("select frame from command where action not in ('none', 'rest')", "reset"),
        (
            "select 1 from command where case action when 'none' then 0 when 'Jump' then 1 end",
            "jump",
        ),
        ("select 1 from pilot.controls p where p.gear is not 'prak'", "park"),
        ("select 1 from (select lag(gear) over () as was from controls) where was = 'par'", "park"),
        ("select frame from controls where gear = 2", "write 'reverse'"),
        ("select frame from ball where alive = 'false'", "holds numbers"),
    ],
)
def test_a_rule_that_cannot_fire_is_an_error(retick, toy, query, complaint):
    retick.record(toy(), "--frames", 3, "--pilot")
    result = retick.verify("run.rtk", "--game", toy(), "--never", query, code=2)
    assert complaint in result["message"].split("cannot be judged")[1]


@pytest.mark.parametrize(
    "condition",
    [
        "name = 'anything' -- gear = 'no'",
        "substr(gear, 1, 2) = 'xx' or 'x' || gear = 'xx' or gear = 'x' || 'x'",
        "gear = 7 or id = '9' or case when id = 9 then 'x' end = 'x'",
    ],
)
def test_a_rule_that_could_fire_is_left_alone(retick, toy, condition):
    retick.record(toy(), "--frames", 3)
    query = f"select frame from ball join controls using (frame) where {condition}"
    retick("verify", "run.rtk", "--game", toy(), "--never", query)


def test_a_rule_about_the_pilot_holds_for_a_trace_without_one(retick, toy):
    retick.record(toy(), "--frames", 3)
    retick("verify", "run.rtk", "--game", toy(), "--never", "select frame from pilot.controls")


def test_a_rule_can_be_limited_to_a_game(retick, toy):
    retick.record(toy(), "--frames", 3, name="suite/toy.rtk")
    retick.record("race", "--frames", 3, name="suite/race.rtk")
    configure(retick, never={"a dead ball": {"game": "toy", "sql": DEAD}})
    retick("verify", "suite", "--game", toy(), "--never", "race: select 1 from spin")
    retick("verify", "suite/race.rtk")

    configure(retick, never={"a dead ball": {"game": "tyo", "sql": DEAD}})
    assert "is for the game tyo" in retick("verify", "suite/race.rtk", code=2).stderr


def test_sometimes_must_hold_in_some_trace_of_all_shards(retick, toy):
    retick.record(toy(), "--frames", 60, name="suite/long.rtk")
    retick.record(toy(), "--frames", 10, name="suite/short.rtk")

    def merged(code):
        for shard in 1, 2:
            retick("verify", "suite", "--game", toy(), "--shard", f"{shard}/2", "--db", shard)
        return retick.json("merge", 1, 2, "-o", "all.db", "--verdict", code=code)

    configure(retick, sometimes={"a bounce": "select frame from bounce"})
    assert merged(0)["unmet"] == []
    result = retick.json("verify", "suite/short.rtk", "--game", toy(), code=1)
    assert (result["verdict"], result["unmet"]) == ("violated", ["a bounce"])

    configure(retick, sometimes={"an echo": "select frame from echo"})
    assert merged(1)["unmet"] == ["an echo"]


def test_violations_reach_every_report(retick, toy, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    retick.record(toy(), "--frames", 100)
    configure(retick, never={"<dead>": DEAD}, sometimes={"an echo": "select 1 from echo"})
    reports = ["--junit", "j.xml", "--markdown", "m.md", "--db", "r.db"]
    result = retick("verify", "run.rtk", "--game", toy(on_publish=KILLS), *reports, code=1)
    assert '  never  "<dead>": frame 70, id 2; and 30 more rows\n' in result.stdout
    assert result.stdout.count("::error") == 2

    failures = ElementTree.parse(retick.folder / "j.xml").findall(".//failure")
    assert [failure.get("type") for failure in failures] == ["violated", "violated"]
    assert '` never "<dead>": frame 70' in (retick.folder / "m.md").read_text()
    (stored,) = retick.json("merge", "r.db", "-o", "all.db")["traces"]
    assert stored["violations"][0]["row"] == {"frame": 70, "id": 2}


def test_bless_refuses_a_violation(retick, toy):
    before = retick.record(toy(), "--frames", 100, "--lean").read_bytes()
    result = retick("bless", "run.rtk", "--game", toy(on_publish=KILLS), "--never", DEAD, code=1)
    assert result.stdout.splitlines()[-1].startswith("refused  run.rtk: violated at frame 70")
    assert (retick.folder / "run.rtk").read_bytes() == before


def test_explore_keeps_a_violation_and_shrink_cuts_it_down(retick, toy):
    game = toy(on_step=GEAR_KILLS)
    configure(retick, never={"a dead ball": DEAD})
    search = ["--seeds", "1..2", "--frames", 400, "--lean", "-o", "found"]
    found = retick.json("explore", game, *search, code=1)["traces"][0]
    assert found["violations"][0]["rule"] == "a dead ball"

    small = retick.json("shrink", found["path"], "--game", game, "-o", "small.rtk")
    assert (small["verdict"], small["frames"], small["changes"]) == ("violated", 31, 1)
    assert retick.verify("small.rtk", "--game", game, code=1)["violations"][0]["frame"] == 31


def test_shrink_keeps_the_later_frames_that_a_rule_needs(retick, toy):
    retick.record(toy(), "--frames", 300)
    rule = "select a.frame from bounce a join bounce b on b.frame = a.frame + 50"
    small = retick.json("shrink", "run.rtk", "--game", toy(), "--never", rule, "-o", "small.rtk")
    assert (small["frames"], small["violations"][0]["frame"]) == (99, 49)
