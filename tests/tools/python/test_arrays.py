import os
import subprocess
import sys

import numpy
import pytest

SCRIPT = """
{"frame": 3, "channel": "controls", "steer": 0.1, "gear": "reverse", "boost": true}
{"frame": 5, "channel": "command", "action": "jump", "note": "h\\u00e9", "packet": "00ff00"}
{"frame": 5, "channel": "command", "action": "none", "note": "12345678"}
{"frame": 400, "channel": "command", "packet": "0a"}
{"frame": 7, "channel": "pad", "id": 4, "stick": [-3, 9]}
"""


@pytest.fixture
def path(retick, toy):
    return retick.record(toy(), "--frames", 700, "--inputs", retick.write("in.jsonl", SCRIPT))


def as_dumped(trace, name, rows):
    def dumped(field, value):
        if field.labels:
            return field.labels[value]
        if field.type == "f32":
            return numpy.vectorize(lambda it: float(str(numpy.float32(it))))(value).tolist()
        return value.hex() if field.type == "bytes" else value.tolist()

    fields = trace.channels[name].fields
    return [
        {
            "frame": row["frame"],
            "channel": name,
            **{k: dumped(it, row[k]) for k, it in fields.items()},
        }
        for row in rows
    ]


@pytest.mark.parametrize("frames", [None, range(250, 520), range(5, 6), range(690, 10**6)])
def test_every_channel_has_what_dump_writes(package, retick, path, frames):
    trace = package.read(path, frames)
    dump = retick.rows(path, frames=frames and f"{frames[0]}..{frames[-1]}")
    assert len(trace) == 8 and dump
    for name in trace:
        expected = [row for row in dump if row["channel"] == name and "$empty" not in row]
        assert as_dumped(trace, name, trace.changes(name)) == expected


def test_arrays_have_the_games_own_types_units_and_labels(package, path):
    trace = package.read(path)
    assert trace["ball"].dtype == [
        *[("frame", "i8"), ("id", "u4"), ("position", "f4", 3), ("rotation", "f4", 4)],
        *[("state", "u1"), ("speed", "f8"), ("alive", "?"), ("name", "U12"), ("score", "i8")],
    ]
    assert trace["command"]["packet"].tolist() == [b"\0\xff\0", b"", b"\n"]
    assert trace.units("ball") == {"position": "m", "speed": "m/s"}
    assert trace.labels("controls") == {"gear": ("park", "drive", "reverse")}
    assert (trace.game, trace.last_frame, trace.end) == ("toy", 700, "stopped")


def test_a_held_channel_has_its_rows_in_every_frame(package, path):
    controls = package.read(path)["controls"]
    assert controls["frame"].tolist() == list(range(1, 701))
    assert controls["boost"].tolist() == [False] * 2 + [True] * 698


def test_pandas_gets_categories_and_a_column_for_each_value(package, retick, toy):
    game = toy(on_publish="if (frame == 2) balls[0].state = 9;")
    table = package.read(retick.record(game, "--frames", 3, "--set", "balls=1")).to_pandas("ball")
    assert list(table["state"].cat.categories) == ["rolling", "flying", "resting", 9]
    assert table["state"].tolist() == ["rolling", "rolling", 9, "rolling"]
    assert list(table.columns[:5]) == ["frame", "id", "position[0]", "position[1]", "position[2]"]
    assert table["position[1]"].dtype == "f4"
    assert table.attrs["units"]["position[1]"] == "m"


def test_fixed_point_is_exact_in_arrays_and_in_its_unit_in_pandas(package, retick, toy):
    game = toy(
        ("score, RTK_I64)", "score, RTK_I64), .scale = 0.1"), on_publish="balls[0].score = 3;"
    )
    trace = package.read(retick.record(game, "--frames", 1, "--set", "balls=1"))
    assert (trace["ball"]["score"].tolist(), trace.scales("ball")) == ([3, 3], {"score": 0.1})
    assert trace.to_pandas("ball")["score"].tolist() == [0.3, 0.3]


def test_a_channel_without_rows_keeps_its_columns(package, retick, toy):
    table = package.read(retick.record(toy(), "--frames", 3)).to_pandas("command")
    assert (len(table), list(table)) == (0, ["frame", "action", "amount", "note", "packet"])


def test_what_cannot_be_read_says_why(package, retick, toy, path):
    with pytest.raises(KeyError, match=r"no channel bal; it has .*ball"):
        package.read(path)["bal"]
    with pytest.raises(package.Error, match="no frame 701"):
        package.read(path, range(701, 800))
    with pytest.raises(FileNotFoundError):
        package.read(path.with_name("absent.rtk"))
    with pytest.raises(package.Error, match=r"in\.jsonl"):
        package.read(path.with_name("in.jsonl"))

    lean = package.read(retick.record(toy(), "--frames", 3, "--lean", name="lean.rtk"))
    assert list(lean) == ["controls", "command", "pad"]
    with pytest.raises(package.Error, match="lean"):
        lean["ball"]

    opened = package.read(path)
    retick.record(toy(), "--frames", 800, "--force")
    with pytest.raises(package.Error, match="replaced"):
        opened["ball"]


def test_a_cut_trace_is_read_with_a_warning_and_a_damaged_one_is_not(package, retick, path):
    whole = path.read_bytes()
    with pytest.warns(UserWarning, match="truncated"):
        cut = package.read(retick.write("cut.rtk", whole[:-300]))
    assert cut.end is None
    assert cut["ball"]["frame"][-1] == cut.last_frame == 511

    middle = len(whole) // 2
    damaged = retick.write("damaged.rtk", whole[:middle] + bytes(8) + whole[middle + 8 :])
    with pytest.raises(package.Error, match="damaged"):
        package.read(damaged)["ball"]


def test_the_package_imports_without_its_extras(root):
    script = "import sys; from retick import *; assert 'numpy' not in sys.modules"
    environment = {**os.environ, "PYTHONPATH": str(root / "tools/python")}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
