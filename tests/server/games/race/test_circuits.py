"""The race on real circuits, through the command line."""

import math
import shutil
import subprocess

import pytest

CIRCUITS = ["Monza", "Norisring", "Shanghai", "Silverstone", "Spa", "Suzuka"]


def lap_length(circuit):
    lines = circuit.read_text().splitlines()[1:]
    points = [[float(cell) for cell in line.split(",")[:2]] for line in lines]
    return sum(map(math.dist, points, points[1:] + points[:1]))


@pytest.mark.parametrize("name", CIRCUITS)
def test_eight_cars_finish_two_laps_at_racing_speed(retick, shared_data, name):
    circuit = shared_data / "circuits" / f"{name}.csv"
    settings = ["--set", f"circuit={circuit}", "--set", "cars=8", "--set", "laps=2"]
    trace = retick.record("race", *settings, "--pilot", "--frames", 40000)

    assert retick.json("info", trace)["end"] == "finished"
    events = retick.rows(trace, "lap", "recovery")
    best = [row["best"] for row in events if row["channel"] == "lap" and row["lap"] == 2]
    assert len(best) == 8
    assert lap_length(circuit) / max(best) > 25
    assert len({row["id"] for row in events if row["channel"] == "recovery"}) < 4


@pytest.mark.usefixtures("plain_build")
def test_the_study_finds_a_best_lap_near_the_point_masses(retick, root, build, shared_data):
    for kind in ("circuits", "racelines"):
        (retick.folder / kind).mkdir()
        shutil.copy(shared_data / kind / "Norisring.csv", retick.folder / kind)
    study = [root / "tools/benchmarks/race_study.py", "laps", retick.folder, "--seeds", "1"]
    result = subprocess.run(
        [*study, "--retick", build / "retick"], capture_output=True, text=True, check=False
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.startswith("ok    Norisring: best lap")


def test_a_trace_replays_without_its_circuit_file(retick, shared_data):
    copy = retick.folder / "circuit.csv"
    shutil.copy(shared_data / "circuits" / "Norisring.csv", copy)
    trace = retick.record("race", "--set", f"circuit={copy}", "--pilot", "--frames", 600)
    copy.unlink()

    assert retick.verify(trace)["verdict"] == "match"


def test_a_bad_circuit_is_refused_with_its_line(retick):
    circuit = retick.write("bad.csv", "x_m,y_m,w_tr_right_m,w_tr_left_m\n0,0,5,5\n9,x,5,5\n")
    result = retick("record", "race", "--set", f"circuit={circuit}", "-o", "run.rtk", code=None)

    assert result.returncode != 0
    assert 'circuit:3:2: y_m is "x", which is not a number' in result.stdout + result.stderr
