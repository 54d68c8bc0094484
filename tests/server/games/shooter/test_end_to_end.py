"""The shooter through the command line."""

import re
import subprocess

import pytest

FIRST_BOSS = ["--pilot", "--seed", 2, "--set", "stage=first_boss"]


@pytest.fixture
def variants(build):
    return build / "tools/variants"


def sweep(root, program, *arguments):
    command = [root / "tools/benchmarks/shooter_sweep.py", "--retick", program, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.usefixtures("plain_build")
def test_sweep_finds_that_a_whole_run_passes_the_audit(root, build):
    result = sweep(
        root,
        build / "retick",
        "--generated",
        "--seeds",
        "7",
        "--players",
        "pilot",
        "idle",
        "random",
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"ok +[\d,]{7,} exact positions, off by 0", result.stdout)
    assert re.search(r"ok +[\d,]{7,} hulls, 0 uncovered", result.stdout)


def test_sweep_fails_a_claim_that_does_not_hold(retick, root, build):
    cut_short = retick.write(
        "cut-short", f'#!/bin/bash\nexec "{build}/retick" "${{@/#40000/20}}"\n'
    )
    cut_short.chmod(0o755)
    result = sweep(root, cut_short, "--seeds", "1..2", "--players", "idle")
    assert result.returncode == 1
    assert "FAILS with no input the ship dies on 0 of 2 seeds (not on 1, 2)" in result.stdout


def test_audit_names_a_link_that_lags_by_a_frame_and_the_horizon(retick, variants):
    sound = retick.record("shooter", *FIRST_BOSS, "--frames", 200, name="sound.rtk")
    assert retick.json("audit", sound)["verdict"] == "match"

    trace = retick.record(variants / "lagging-face.so", *FIRST_BOSS, "--frames", 200)
    (face,) = [row["id"] for row in retick.rows(trace, "body", frames=0) if row["kind"] == "face"]
    result = retick.json("audit", trace, code=1)
    (forecast,) = result["forecasts"]
    assert result["verdict"] == "missed"
    assert forecast["first"]["field"].startswith(f"body_forecast[{face},0].position")
    assert forecast["worst"]["row"].startswith(f"body_forecast[{face},")
    assert re.search(rf"body\[{face}\].* at horizon 0", retick("audit", trace, code=1).stdout)


def test_other_predictor_shows_in_the_pilots_channels_and_not_in_the_games(retick, variants):
    trace = retick.record("shooter", *FIRST_BOSS, "--frames", 400)
    result = retick.verify(trace, "--game", variants / "wider-reserve.so", code=1)
    assert result["verdict"] == "diverged"
    assert set(result["channels"]) == {"body_forecast", "decision", "pilot.controls"}


def test_run_continued_in_a_boss_fight_goes_on_as_the_original_did(retick):
    original = retick.record("shooter", *FIRST_BOSS, "--frames", 900, "--keyframes", 256)
    assert retick.rows(original, "ship.stage", frames=600)[0]["stage"] == "first_boss"

    result = retick(
        "record", "shooter", "--from", f"{original}@600", "--frames", 900, "-o", "b.rtk"
    )
    assert result.stderr == ""
    assert retick.json("diff", original, "b.rtk")["verdict"] == "match"


def test_chosen_move_is_the_input_also_where_it_is_not_the_routes(retick):
    rows = retick.rows(
        retick.record("shooter", *FIRST_BOSS, "--frames", 400), "controls", "decision"
    )
    held, dodged = "none", 0
    for row in rows:
        if row["channel"] == "controls":
            words = [["up", "", "down"][row["y"] + 1], ["left", "", "right"][row["x"] + 1]]
            held = "_".join(filter(None, words)) or "none"
        else:
            assert row["chosen"] == held
            dodged += row["chosen"] != row["proposed"]
    assert dodged > 20


def test_forecasts_hold_although_a_script_overrides_the_pilot(retick):
    script = retick.write("moves.csv", "frame,x,y\n40,1,1\n70,pilot,pilot\n")
    trace = retick.record("shooter", *FIRST_BOSS, "--frames", 300, "--inputs", script)
    (forecast,) = retick.json("audit", trace)["forecasts"]
    assert forecast["void"] > 0 and forecast["compared"] > 0
    assert retick.verify(trace)["verdict"] == "match"


@pytest.mark.parametrize("seed", [0, 9])
def test_printed_level_plays_as_the_level_itself(retick, build, seed):
    printer = [build / "games/shooter/shooter-level", str(seed)]
    level = retick.write("level.csv", subprocess.check_output(printer, text=True))
    play = ["shooter", "--pilot", "--frames", 300, "--set"]
    named = retick.record(*play, f"level_seed={seed}", name="named.rtk")
    read = retick.record(*play, f"level={level}", name="read.rtk")
    assert retick.rows(named, "scenery", "ship", "body") == retick.rows(
        read, "scenery", "ship", "body"
    )
    assert retick.verify(read)["verdict"] == "match"


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("stage=corridor", "this level has no such stage"), ("level_seed=1", "give one of them")],
)
def test_setting_that_does_not_fit_the_level_is_refused(retick, setting, reason):
    level = retick.write("level.csv", "thing,y\nstart,900\n")
    options = ["--frames", 1, "-o", "run.rtk", "--set", f"level={level}", "--set", setting]
    result = retick("record", "shooter", *options, code=1)
    assert reason in result.stdout + result.stderr


def test_pilot_and_rules_include_nothing_of_the_world_or_the_kit(root):
    game = root / "server/games/shooter"
    sources = [*game.glob("pilot/*.[ch]"), *game.glob("rules/*.[ch]")]
    allowed = {path.name for path in sources} | {
        "assert.h",
        "stdbool.h",
        "stddef.h",
        "stdint.h",
        "string.h",
    }
    included = {
        name for path in sources for name in re.findall(r'#include ["<](.*)[">]', path.read_text())
    }
    assert "observation.h" in included
    assert included <= allowed
