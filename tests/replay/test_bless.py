import pytest

HEAVIER = ("-= gravity", "-= 2 * gravity")
TIMID = ("-0.5f : 0.5f", "-0.25f : 0.5f")


def bless(retick, trace, game, *arguments, **options):
    (result,) = retick.json("bless", trace, "--game", game, *arguments, **options)["traces"]
    return result


@pytest.mark.parametrize("kind", [[], ["--lean"]])
def test_inputs_are_kept_and_the_rest_is_recorded_anew(retick, toy, kind):
    level = retick.write("level.bin", b"abc")
    trace = retick.record(toy(), "--frames", 600, "--random", "--set", f"level={level}", *kind)
    level.unlink()
    inputs = retick.rows(trace, "controls", "command", "pad")

    result = bless(retick, trace, toy(HEAVIER))
    assert result["action"] == "blessed" and "position" in result["first"]["field"]
    assert retick.rows(trace, "controls", "command", "pad") == inputs
    assert retick.json("info", trace)["lean"] == bool(kind)
    retick.verify(trace, "--game", toy(HEAVIER))


def test_a_matching_trace_and_a_dry_run_leave_every_byte(retick, toy):
    trace = retick.record(toy(), "--frames", 100)
    before = trace.read_bytes()
    assert bless(retick, trace, toy(on_step="game->spare++;"))["action"] == "unchanged"
    assert bless(retick, trace, toy(HEAVIER), "--dry-run")["action"] == "blessed"
    assert trace.read_bytes() == before


def test_a_changed_schema_is_recorded_even_if_it_matches(retick, toy):
    trace = retick.record(toy(), "--frames", 100)
    result = bless(retick, trace, toy(('"m/s"', '"km/h"')))
    assert (result["verdict"], result["action"]) == ("match", "blessed")
    assert "km/h" in retick("info", trace, "--json").stdout


def test_repilot_lets_the_pilot_drive_under_the_recorded_overrides(retick, toy):
    script = "frame,steer\n25,1\n30,pilot\n"
    trace = retick.record(toy(), "--frames", 39, "--pilot", "--inputs", "-", input=script)

    def steering():
        return [(row["frame"], row["steer"]) for row in retick.rows(trace, "controls.steer")]

    bless(retick, trace, toy(TIMID))
    assert steering() == [(1, 0.5), (20, -0.5), (25, 1), (30, -0.5)]
    assert "controls" in bless(retick, trace, toy(TIMID), "--repilot")["channels"]
    assert steering() == [(1, 0.5), (20, -0.25), (25, 1), (30, -0.25)]


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ("if (frame == 50) abort();", "crashed"),
        ("if (frame == 50) host->finish(host);", "diverged"),
        ("game->balls[0].score = getpid();", "nondeterministic"),
    ],
)
def test_a_game_that_cannot_be_trusted_is_refused(retick, toy, change, verdict):
    trace = retick.record(toy(), "--frames", 100)
    before = trace.read_bytes()
    result = bless(retick, trace, toy(on_step=change), code=1)
    assert (result["action"], result["verdict"]) == ("refused", verdict)
    assert trace.read_bytes() == before


def test_a_mistake_in_the_command_rewrites_nothing(retick, toy):
    trace = retick.record(toy(), "--frames", 100)
    before = trace.read_bytes()
    for mistake in (("--set", "gravty=1"), ("--ignore", "ball.postion")):
        retick("bless", trace, "--game", toy(HEAVIER), *mistake, code=2)
        assert trace.read_bytes() == before


def test_a_cut_trace_is_refused(retick, toy):
    cut = retick.write("cut.rtk", retick.record(toy(), "--frames", 600).read_bytes()[:-1])
    assert bless(retick, cut, toy(HEAVIER), code=2)["verdict"] == "truncated"
