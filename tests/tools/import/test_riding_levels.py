"""Whole sessions on imported levels: the two real ones, moved copies, and generated ones."""

import csv
import math
import random
import subprocess
import sys

import pytest
from levels import glb, moved_glb, random_park, turned

MINUTE = 3600


@pytest.fixture
def warehouse(shared_data):
    return (shared_data / "levels/godotskate_warehouse.glb").read_bytes()


def check_that_the_skater_settles(retick, importer, start):
    trace = retick.record("skate", "--set", f"map={importer.output}", "--frames", 240, "--force")
    (skater,) = retick.rows(trace, "skater", frames=240)

    assert skater["state"] == "riding"
    assert skater["speed"] < 0.01
    assert math.dist(skater["root"], start["position"]) < 0.2


def ride(retick, importer, minutes, lowest):
    """Checks the pilot's session, and gives how often it entered each state."""
    arguments = ["--set", f"map={importer.output}", "--pilot", "--frames", minutes * MINUTE]
    trace = retick.record("skate", *arguments, "--force")
    only = ["--only", "skater.state", "--only", "skater.state_age", "--only", "skater.com"]
    rows = list(csv.DictReader(retick("dump", trace, *only, "--format", "csv").stdout.splitlines()))
    entered = [row["state"] for row in rows if row["state_age"] == "0"]

    assert len(rows) == minutes * MINUTE + 1
    assert all(float(row["com[1]"]) > lowest for row in rows)
    assert entered.count("bail") <= 3
    assert sum(row["state"] == "riding" for row in rows) > len(rows) / 3
    cells = {(float(row["com[0]"]) // 2, float(row["com[2]"]) // 2) for row in rows}
    assert len(cells) >= 30 * minutes

    (forecasts,) = retick.json("audit", trace)["forecasts"]
    assert forecasts["compared"] > 5 * len(rows)
    assert (forecasts["exact"], forecasts["uncovered"]) == (0, 0)
    assert 0.05 < forecasts["inexact"]["mean_error"] < 0.5
    return entered


def test_the_warehouse_is_ridden_for_five_minutes(retick, importer, warehouse):
    result = importer.map(warehouse, "--collision", "*_Col_*")

    assert (result["rails"], result["start"]["source"], result["warnings"]) == (21, "ground", [])
    check_that_the_skater_settles(retick, importer, result["start"])
    assert ride(retick, importer, 5, lowest=-1.05).count("air") >= 5


def test_the_navigation_level_is_ridden_for_five_minutes(retick, importer, shared_data):
    result = importer.map((shared_data / "levels/recast_nav_test.obj").read_text())

    assert (result["start"]["source"], result["warnings"]) == ("ground", [])
    check_that_the_skater_settles(retick, importer, result["start"])
    ride(retick, importer, 5, lowest=-4.9)


def test_the_warehouse_turned_shifted_and_in_centimeters(retick, importer, warehouse):
    x, y, z = importer.map(warehouse, "--collision", "*_Col_*")["start"]["position"]
    level = moved_glb(warehouse, rotation=turned(90), translation=[9e5, 3e4, 0], scale=[100] * 3)
    start = importer.map(level, "--collision", "*_Col_*", "--scale", 0.01)["start"]

    assert start["position"] == pytest.approx([9000 + z, 300 + y, -x], abs=0.3)
    check_that_the_skater_settles(retick, importer, start)
    ride(retick, importer, 2, lowest=300 - 1.05)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_generated_park_is_ridden(retick, importer, seed):
    result = importer.map(random_park(random.Random(seed)))

    check_that_the_skater_settles(retick, importer, result["start"])
    assert "grind" in ride(retick, importer, 2, lowest=0)


@pytest.mark.parametrize("kind", ["terrain", "interior"])
def test_the_pilot_meets_its_goal_on_a_generated_level(root, build, importer, kind):
    options = ["--build", build, "--first-seed", "7", "--seeds", "1"]
    command = [sys.executable, root / "tools/benchmarks/skate_tours.py", kind, *options]
    result = subprocess.run(command, capture_output=True, text=True)

    assert result.returncode == 0, result.stdout + result.stderr
    assert f"{kind}: 1 of 1 tours met the goal" in result.stdout


def test_a_start_in_the_air_over_a_slope_still_settles(retick, importer):
    importer.map(glb({"faces": [((-400, -40, -400), (0, 80, 800), (400, -40, -400))]}))
    trace = retick.record("skate", "--set", f"map={importer.output}", "--frames", 240)
    rows = retick.rows(trace, "skater")

    assert (rows[0]["state"], rows[-1]["state"]) == ("air", "riding")
    assert rows[-1]["speed"] < 0.05
