"""The checker must find every difference, and nothing that is none."""

import os

import pytest

LAST = 700


@pytest.fixture
def full(retick, toy):
    return retick.record(toy(), "--frames", LAST, "--pilot", name="full.rtk")


@pytest.fixture
def lean(retick, toy):
    return retick.record(toy(), "--frames", LAST, "--pilot", "--lean", name="lean.rtk")


def place(result):
    return result["first"]["frame"], result["first"]["field"]


FLIPPER = """if (frame == (uint64_t)atoi(getenv("FRAME")))
    ((char *)&balls[1])[ball_fields[atoi(getenv("FIELD"))].offset] ^= 1;"""


@pytest.mark.parametrize("frame", [0, 255, 256, LAST])
def test_one_bit_in_any_field_is_found(retick, toy, full, lean, monkeypatch, frame):
    game = toy(on_publish=FLIPPER)
    names = ["position[0]", "rotation[0]", "state", "speed", "alive", "name", "score"]
    monkeypatch.setenv("FRAME", str(frame))
    for number, name in enumerate(names, start=1):
        monkeypatch.setenv("FIELD", str(number))
        result = retick.verify(full, "--game", game, code=1)
        assert place(result) == (frame, f"ball[1].{name}")
        assert {name: channel["frames"] for name, channel in result["channels"].items()} == {
            "ball": 1
        }

        first = retick.verify(lean, "--game", game, code=1)["first"]
        assert first["field"] == "ball." + name.split("[")[0]
        assert first["frame"] <= frame <= first["last_frame"] < first["frame"] + 256


@pytest.mark.parametrize(
    ("change", "first"),
    [
        ({"on_publish": "count -= frame == 9;"}, (9, "ball[2]", "present", "absent")),
        ({"on_publish": "if (frame == 9) balls[count++].id = 7;"}, (9, "ball[7]", "absent", "present")),
        ({"on_publish": "if (frame == 9) balls[0].rotation[0] = -0.0f;"}, (9, "ball[0].rotation[0]", 0, 0)),
        ({"on_publish": "if (frame == 8) balls[0].speed = NAN;"}, (8, "ball[0].speed", 1, "nan")),
        ({"on_step": "if (frame == 400) host->finish(host);"}, (400, "end", "running", "finished")),
        ({"on_step": f"if (frame == {LAST}) host->finish(host);"}, (LAST, "end", "stopped", "finished")),
        (("== BOUNCE_EVERY - 1)", "== BOUNCE_EVERY - 1 + (frame > 600))"), (649, "bounce[0]", "present", "absent")),
        (("rolling|flying", "flying|rolling"), (0, "ball[0].state", "rolling", "flying")),
        (("WALLS_VANISH = 600", "WALLS_VANISH = 601"), (600, "wall[-1]", "absent", "present")),
    ],
    ids=["missing", "extra", "zero", "nan", "earlier", "finishes", "event", "labels", "held"],
)  # fmt: skip
def test_a_change_diverges_from_a_lean_trace_too(retick, toy, full, lean, change, first):
    game = toy(**change) if isinstance(change, dict) else toy(change)
    found = retick.verify(full, "--game", game, code=1)["first"]
    assert (found["frame"], found["field"], found["expected"], found["actual"]) == first
    assert retick.verify(lean, "--game", game, code=1)["verdict"] == "diverged"


def test_an_event_one_frame_late_diverges_from_a_lean_trace(retick, toy, lean):
    late = toy(
        (
            "frame % BOUNCE_EVERY == BOUNCE_EVERY - 1)",
            "frame % BOUNCE_EVERY == BOUNCE_EVERY - 1 ? frame != 99 : frame == 100)",
        ),
        ("(uint16_t)frame}", "(uint16_t)(frame - (frame == 100))}"),
    )
    assert place(retick.verify(lean, "--game", late, code=1)) == (0, "bounce.strength")


def test_a_run_that_ends_later_diverges(retick, toy):
    trace = retick.record(toy(), "--set", "length=100", "--lean")
    first = retick.verify(trace, "--game", toy(("frame == game->length", "0")), code=1)["first"]
    assert first == {"frame": 100, "field": "end", "expected": "finished", "actual": "running"}


def test_padding_order_and_the_sign_of_nan_mean_nothing(retick, toy):
    plain = toy(on_publish="balls[0].speed = NAN; balls[1].position[1] = NAN;")
    messy = toy(
        on_publish="""balls[0].speed = -NAN; balls[1].position[1] = -nanf("5");
        (&balls[0].state)[1] = (char)frame; balls[0].name[9] = 'x'; *(char *)&balls[0].alive = 2;
        ball_row held = balls[0]; balls[0] = balls[2]; balls[2] = held;"""
    )
    for kind in ([], ["--lean"]):
        retick.verify(retick.record(plain, "--frames", 300, "--force", *kind), "--game", messy)


def test_held_rows_that_differ_do_so_until_they_are_equal_again(retick, toy, full):
    game = toy(("frame < WALLS_MOVE ? 1 : 2", "frame < WALLS_MOVE ? 1 : 3"))
    wall = retick.verify(full, "--game", game, code=1)["channels"]["wall"]
    assert (wall["first_frame"], wall["last_frame"], wall["frames"]) == (300, 599, 300)


def test_held_rows_need_not_be_published_again(retick, toy, lean):
    game = toy(
        ("    publish_walls(host, frame);", "if (frame % 300 == 0) publish_walls(host, frame);")
    )
    retick.verify(lean, "--game", game)


def test_a_changed_pilot_shows_in_proposals_with_the_same_physics(retick, toy, full):
    result = retick.verify(full, "--game", toy(("-0.5f : 0.5f", "-0.25f : 0.5f")), code=1)
    assert list(result["channels"]) == ["ball_forecast", "pilot.controls"]
    assert place(result) == (17, "ball_forecast[0,3].position[0]")


def test_the_report_says_what_came_first_and_what_followed(retick, toy):
    retick.record(toy(), "--frames", LAST)
    game = toy(
        ("(uint16_t)frame}", "(uint16_t)(frame + (frame == 149))}"),
        on_publish="if (frame >= 120 && frame < 130) balls[2].position[0] += (float)frame - 117;",
    )
    assert retick("verify", "run.rtk", "--game", game, code=1).stdout == (
        "run.rtk: diverged at frame 120 (2.0 s) of 700\n"
        "  first   ball[2].position[0]    recorded 0, now 3\n"
        "  ball    from frame 120, equal again from 130  [2].position[0]: recorded 0, now 3\n"
        "                                                [2].position: up to 12 m apart\n"
        "  bounce  from frame 149, in 1 frame            [0].strength: recorded 149, now 150\n"
        "  inputs are the same; 3 other channels match\n"
    )


def test_first_stops_at_the_first_difference(retick, toy, full):
    game = toy(on_step="game->balls[0].score++; if (frame == 600) abort();")
    result = retick.verify(full, "--game", game, "--first", code=1)
    assert (result["verdict"], place(result)) == ("diverged", (1, "ball[0].score"))


def test_nothing_to_compare_is_never_a_pass(retick, toy, full):
    (retick.folder / "empty").mkdir()
    assert "no traces" in retick("verify", "empty", code=2).stderr
    for option in (("--ignore", "*"), ("--only", "controls")):
        assert (
            "nothing was compared"
            in retick.verify(full, "--game", toy(), *option, code=2)["message"]
        )


def test_a_module_or_a_setting_given_in_vain_is_an_error(retick, toy, full):
    race = retick.record("race", "--frames", 1)
    assert "none of these traces" in retick("verify", race, "--game", toy(), code=2).stderr
    result = retick("verify", full, "--game", toy(), "--set", "gravty=1", code=2)
    assert "did you mean gravity?" in result.stderr


@pytest.mark.parametrize("count", [125, 256])
@pytest.mark.usefixtures("plain_build")
def test_any_number_of_failures_is_exit_1(retick, toy, count):
    data = retick.record(toy(), "--frames", 1).read_bytes()
    for number in range(count):
        retick.write(f"suite/{number}.rtk", data)
    result = retick.json("verify", "suite", "--game", toy(), "--set", "gravity=1", code=1)
    assert [trace["verdict"] for trace in result["traces"]] == ["diverged"] * count


def test_not_judging_outranks_diverging(retick, toy, full):
    result = retick.json(
        "verify", full, "absent.rtk", "--game", toy(), "--set", "gravity=1", code=2
    )
    assert [trace["verdict"] for trace in result["traces"]] == ["diverged", "error"]


def test_a_module_rebuilt_with_the_same_size_and_time_is_run_anew(retick, toy, full):
    module = retick.write("toy.so", toy().read_bytes())
    retick.verify(full, "--game", module)
    before = module.stat()
    module.write_bytes(toy(("0.25f *", "0.75f *")).read_bytes())
    os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert module.stat().st_size == before.st_size
    retick.verify(full, "--game", module, code=1)


def test_the_report_calls_a_row_by_its_labeled_name(retick, toy):
    named = (
        ("RTK_FIELD(ball_row, name", 'RTK_FIELD_AS("title", ball_row, name'),
        ("RTK_FIELD(ball_row, state", 'RTK_FIELD_AS("name", ball_row, state'),
    )
    trace = retick.record(toy(*named), "--frames", 5)
    text = retick("verify", trace, "--game", toy(*named), "--set", "gravity=1", code=1).stdout
    assert "ball[0].position[1] (rolling)" in text and "[0].position (rolling): up to" in text
