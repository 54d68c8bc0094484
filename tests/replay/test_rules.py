"""Patterns, tolerances, retick.json, and builds whose schema has changed."""

import json

import pytest

NUDGE = {"on_publish": "if (frame == 300) balls[1].position[2] += 0.25f;"}


@pytest.fixture(params=["full", "lean"])
def trace(request, retick, toy):
    script = retick.write("in.csv", "frame,steer,gear,amount\n5,0.75,reverse,\n9,,,80\n")
    kind = ["--lean"] if request.param == "lean" else []
    return retick.record(toy(), "--frames", 400, "--inputs", script, "--set", "mode=wild", *kind)


@pytest.fixture
def full(retick, toy):
    return retick.record(toy(), "--frames", 400)


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("--ignore ball", 0), ("--ignore ball.position", 0), ("--ignore *.pos*", 0),
        ("--ignore ball[1]", 0), ("--ignore ball[1].position[2]", 0),
        ("--ignore ball[2]", 1), ("--ignore ball.position[1]", 1), ("--ignore ball.speed", 1),
        ("--only ball[0]", 0), ("--only bounce", 0), ("--only ball[*].position", 1),
        ("--tolerance ball.position=0.25", 0), ("--tolerance ball.position=0.24", 1),
        ("--tolerance ball[0]=1", 1), ("--tolerance *=1 --tolerance ball[1]=0.1", 1),
    ],
)  # fmt: skip
def test_rules_choose_what_counts(retick, toy, full, rule, code):
    retick.verify(full, "--game", toy(**NUDGE), *rule.split(), code=code)


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("bal", "did you mean ball?"),
        ("ball.sped", "did you mean speed?"),
        ("ball[7]", "never has such a row"),
    ],
)
def test_a_pattern_that_matches_nothing_is_an_error(retick, toy, full, pattern, words):
    assert words in retick("verify", full, "--game", toy(), "--ignore", pattern, code=2).stderr


def test_nan_and_labels_are_within_no_tolerance(retick, toy, full):
    for change in ("balls[0].speed = NAN;", "balls[0].state++;"):
        retick.verify(full, "--game", toy(on_publish=change), "--tolerance", "*=1e300", code=1)


def test_a_lean_trace_cannot_settle_a_tolerance(retick, toy):
    lean = retick.record(toy(), "--frames", 400, "--lean")
    retick.verify(lean, "--game", toy(), "--tolerance", "ball.position=1")
    retick.verify(lean, "--game", toy(**NUDGE), "--ignore", "ball.position")
    result = retick.verify(lean, "--game", toy(**NUDGE), "--tolerance", "ball.position=1", code=2)
    assert result["verdict"] == "error" and "--baseline" in result["message"]


def test_rotations_are_compared_as_angles(retick, toy, full):
    # Half of 3 degrees, in radians.
    turned = toy(
        on_publish="balls[2].rotation[1] = -sin(0.02617994); balls[2].rotation[3] = -cos(0.02617994);"
    )
    result = retick.verify(full, "--game", turned, code=1)
    assert result["first"]["degrees"] == pytest.approx(3, abs=1e-4)
    assert (
        "[2].rotation: up to 3 degrees apart"
        in retick("verify", full, "--game", turned, code=1).stdout
    )
    retick.verify(full, "--game", turned, "--tolerance", "ball.rotation=3.01")
    retick.verify(full, "--game", turned, "--tolerance", "ball.rotation=2.99", code=1)


def test_q_and_minus_q_are_the_same_only_under_a_tolerance(retick, toy, full):
    negated = toy(on_publish="balls[0].rotation[3] = -1;")
    retick.verify(full, "--game", negated, code=1)
    retick.verify(full, "--game", negated, "--tolerance", "ball.rotation=0")


def test_an_angle_wraps_around(retick, toy):
    angle = (("float rotation[4];", "float rotation[1];"), ("ball->rotation[3] = 1;", ""))
    trace = retick.record(toy(*angle, on_publish="balls[0].rotation[0] = 3.14f;"), "--frames", 1)
    across = toy(*angle, on_publish="balls[0].rotation[0] = -3.14f;")
    assert retick.verify(trace, "--game", across, code=1)["first"]["degrees"] == pytest.approx(
        0.1825, abs=1e-3
    )


SPEED = '    {RTK_FIELD(ball_row, speed, RTK_F64), .unit = "m/s"},\n'
SCORE = "    {RTK_FIELD(ball_row, score, RTK_I64)},\n"
BOOST = "    {RTK_FIELD(controls_row, boost, RTK_BOOL)},\n"
WIDER = [("uint16_t strength", "int64_t strength"), ("strength, RTK_U16", "strength, RTK_I64")]


@pytest.mark.parametrize(
    "changes",
    [
        [(SPEED, ""), (SCORE, SCORE + SPEED)],
        WIDER,
        [("float steer;", "double steer;"), ("steer, RTK_F32", "steer, RTK_F64")],
        [("char name[12]", "char name[40]")],
        [("rolling|flying|resting", "resting|rolling|flying"), ("controls->gear) % 3", "controls->gear + 1) % 3"),
         ("ball->alive = true;", "ball->alive = true; ball->state = 1;")],
        [("park|drive|reverse", "park|reverse|drive"), ("+ controls->gear)", "+ (3 - controls->gear))")],
    ],
    ids=["reordered", "widened", "input-widened", "longer-text", "relabeled", "input-relabeled"],
)  # fmt: skip
def test_another_layout_with_the_same_values_matches(retick, toy, trace, changes):
    assert retick.verify(trace, "--game", toy(*changes))["notes"] == []


def test_a_widened_field_does_not_wrap_into_a_match(retick, toy, trace):
    game = toy(*WIDER, ("{(uint16_t)frame}", "{frame + 65536}"))
    assert "strength" in retick.verify(trace, "--game", game, code=1)["first"]["field"]


def test_an_added_field_is_a_note(retick, toy, trace):
    game = toy(
        ("    int64_t score;", "    int64_t score; int spin;"),
        (SCORE, SCORE + "{RTK_FIELD(ball_row, spin, RTK_I32)},"),
        ("    bool boost;", "    bool boost; int trim;"),
        (BOOST, BOOST + "{RTK_FIELD(controls_row, trim, RTK_I32)},"),
        on_step="game->balls[0].spin++; game->balls[0].score += controls->trim;",
    )
    assert retick.verify(trace, "--game", game)["notes"] == [
        "controls.trim is new, and reads as zero",
        "ball.spin is new, and is not compared",
    ]


def test_a_removed_field_diverges_unless_ignored(retick, toy, trace):
    first = retick.verify(trace, "--game", toy((SPEED, "")), code=1)["first"]
    assert (first["field"], first["actual"]) == ("ball.speed", "removed")
    retick.verify(trace, "--game", toy((SPEED, "")), "--ignore", "ball.speed")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ((BOOST, ""), "controls.boost"),
        (("drive|reverse", "drive|back"), 'gear is "reverse"'),
        ((".min = 0, .max = 100", ".min = 0, .max = 50"), "frame 9: amount is 80"),
        (("calm|wild", "calm|mild"), 'mode is "wild"'),
        (('"mode"', '"mood"'), "mode is gone"),
    ],
)
def test_what_the_build_no_longer_takes_is_incompatible(retick, toy, trace, change, words):
    result = retick.verify(trace, "--game", toy(change), code=2)
    assert result["verdict"] == "incompatible" and words in result["message"]


def test_a_lost_input_can_be_ignored(retick, toy, trace):
    retick.verify(trace, "--game", toy((BOOST, "")), "--ignore", "controls.boost")


def test_renames_carry_a_trace_over(retick, toy, trace):
    game = toy(
        ('"ball"', '"orb"'),
        ("RTK_FIELD(ball_row, speed", 'RTK_FIELD_AS("pace", ball_row, speed'),
        ("RTK_FIELD(controls_row, steer", 'RTK_FIELD_AS("wheel", controls_row, steer'),
        ("drive|reverse", "drive|back"),
        ('"mode"', '"mood"'),
    )
    names = {
        "ball": "orb",
        "ball.speed": "orb.pace",
        "steer": "wheel",
        "mode": "mood",
        "controls.gear.reverse": "back",
    }
    retick.write("retick.json", json.dumps({"rename": names}))
    assert retick.verify(trace, "--game", game)["notes"] == []
    retick.verify(trace, "--game", toy())


def test_a_default_that_moved_is_named(retick, toy, full):
    result = retick.verify(full, "--game", toy(('"0.5"', '"0.75"')), code=1)
    assert result["notes"] == ['the default of gravity moved from "0.5" to "0.75"']


def test_retick_json_is_found_above_and_read_as_windows_saves_it(retick, toy, full):
    trace = retick.write("suite/deep/run.rtk", full.read_bytes())
    text = '{\r\n"Tolerance": {"ball.position": 0.25}, "set": {"verbose": true}\r\n}'
    retick.write("suite/retick.json", text.encode("utf-16"))
    retick.verify(trace, "--game", toy(**NUDGE))
    retick.verify(trace, "--game", toy(**NUDGE), "--tolerance", "ball=0", code=1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"ignore": ["ball",]}', "retick.json:1:20"),
        ('{"ignroe": []}', "did you mean ignore?"),
        ('{"ignore": ["bal"]}', "bal matches nothing"),
        ('{"tolerance": {"ball": -1}}', "0 or more"),
    ],
)
def test_a_bad_retick_json_is_explained(retick, toy, full, text, words):
    retick.write("retick.json", text)
    assert words in retick("verify", full, "--game", toy(), code=2).stderr


def test_retick_json_may_have_rules_for_other_traces_beside_it(retick, toy, full):
    retick.record("race", "--frames", 1, name="race.rtk")
    retick.write("retick.json", '{"ignore": ["car.speed"]}')
    retick.verify(full, "--game", toy())


def test_other_keys_diverge_even_if_only_another_field_is_compared(retick, toy, trace):
    game = toy(on_publish="balls[2].id += frame == 9;")
    retick.verify(trace, "--game", game, "--only", "ball.alive", code=1)


def test_a_number_that_comes_to_mean_another_label_diverges(retick, toy):
    before = toy(("rolling|flying|resting", "rolling|flying"))
    after = toy(
        ("rolling|flying|resting", "rolling|spinning|flying"),
        on_publish="for (int i = 0; i < 3; i++) if (balls[i].state) balls[i].state = 2;",
    )
    for kind in ([], ["--lean"]):
        retick.verify(retick.record(before, "--frames", 199, "--force", *kind), "--game", after)
        retick.verify(
            retick.record(before, "--frames", 200, "--force", *kind), "--game", after, code=1
        )


def test_a_removed_field_differs_in_every_frame(retick, toy, full):
    ball = retick.verify(full, "--game", toy((SPEED, "")), code=1)["channels"]["ball"]
    assert (ball["first_frame"], ball["last_frame"], ball["frames"]) == (0, 400, 401)


def test_what_is_ignored_and_no_longer_taken_never_reaches_the_game(retick, toy):
    script = "frame,amount,packet\n1,80,01\n2,5,02\n2,6,03\n"
    trace = retick.record(toy(), "--frames", 3, "--inputs", "-", input=script)
    game = toy(
        (".min = 0, .max = 100", ".min = 0, .max = 50"), ("command_fields, 4", "command_fields, 1")
    )
    retick("bless", trace, "--game", game, "--ignore", "command")
    assert [(row["amount"], row["packet"]) for row in retick.rows(trace, "command")] == [
        (0, "01"),
        (5, "02"),
    ]
