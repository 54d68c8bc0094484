import io
import json
import zipfile

import pytest

CLEAN = "frame,steer,gear,boost,action\n0,0.5,drive,,\n3,-0.25,,true,jump\n5,,reverse,false,\n"


def play(retick, game, script, *arguments, **options):
    path = retick.write("in.txt", script)
    return retick.record(game, "--inputs", path, "--frames", 8, "--force", *arguments, **options)


def column(retick, trace, path):
    return [(row["frame"], row.get(path.split(".")[-1])) for row in retick.rows(trace, path)]


def test_a_held_value_lasts_and_an_empty_cell_changes_nothing(retick, toy):
    trace = play(retick, toy(), CLEAN)
    assert [list(row.values()) for row in retick.rows(trace, "controls")] == [
        [1, "controls", 0.5, "drive", False],
        [3, "controls", -0.25, "drive", True],
        [5, "controls", -0.25, "reverse", False],
    ]
    assert column(retick, trace, "command.action") == [(3, "jump")]


@pytest.mark.parametrize(
    "script",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        "My test run,,,,\n\n" + CLEAN.upper() + ",,,,\n",
        CLEAN.replace("steer", " Controls.Steer "),
        "frame,steer,gear,boost,action\n5,,reverse,off,\n1,0.5,1,,\n3,-0.25,,1,jump\n",
        CLEAN.replace("action\n", "action,Remarks\n").replace("jump", "jump,over the gap"),
        '// By hand\n{"frame": "0", "controls.steer": 0.5, "controls.gear": "drive"}\n'
        '{"frame": 3, "controls.steer": -0.25, "controls.boost": true}\n'
        '{"frame": 3, "channel": "command", "action": "jump", "comment": "over the gap"}\n'
        '{"frame": 5, "controls.gear": "reverse", "controls.boost": false}',
    ],
    ids=["bom", "utf16", "semicolons", "title", "path", "unordered", "remarks", "json"],
)
def test_a_script_as_people_save_it_gives_the_same_trace(retick, toy, script):
    clean = play(retick, toy(), CLEAN).read_bytes()
    assert play(retick, toy(), script).read_bytes() == clean


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("frame,steer\n1,0\n900,1.5\n", "in.txt:3:2: steer is 1.5, but must be between -1 and 1"),
        ("frame,stear\n", "in.txt:1:2: the column stear is no input of this game; did you mean steer?"),
        ("frame,gear\n1,fast\n", 'in.txt:2:2: gear is "fast", but must be one of park, drive, reverse'),
        ("frame,amount\n1,2.5\n", "amount is 2.5, but must be a whole number between 0 and 100"),
        ("frame,steer\n-1,0\n", "in.txt:2:1: frame is -1"),
        ("frame,steer,controls.steer\n", "is there twice"),
        ("frame,note\n1,far too long\n", "note has 12 bytes, but can hold 8"),
        ("frame,stick[0]\n1,5\n", "pad has many rows, so stick needs its id"),
        ("frame,channel,id\n1,pad,\n", "dump it with --format jsonl"),
        ("frame,amount\n" + "1,1\n" * 5, "in.txt:6:2: command takes at most 4 rows a frame"),
        ('{"frame":1,"channel":"controls","steer":2}', "in.txt:1:33: steer is 2"),
        ('{"frame":1}\n{"frame":2,"channel":"contrls"}', "in.txt:2:12: there is no channel contrls"),
        ('{"frame":1,"ball[0].speed":1}', "ball is no input"),
        ('{"frame":1,\n', "in.txt:1:"),
    ],
)  # fmt: skip
def test_a_bad_script_is_refused_before_anything_is_written(retick, toy, script, message):
    path = retick.write("in.txt", script)
    assert message in retick("record", toy(), "-o", "run.rtk", "--inputs", path, code=2).stderr
    assert list(retick.folder.iterdir()) == [path]


def test_a_path_sets_one_field_of_one_row(retick, toy):
    trace = play(retick, toy(), "frame,pad[7].stick[0],pad[2].stick[1]\n1,5,\n2,,6\n3,8,\n")
    assert [(row["id"], row["stick"]) for row in retick.rows(trace, "pad", frames=3)] == [
        (7, [8, 0]),
        (2, [0, 6]),
    ]
    by_column = play(
        retick, toy(), "frame,id,stick[0],stick[1]\n1,7,5,\n2,2,,6\n3,7,8,\n", name="b.rtk"
    )
    retick("diff", trace, by_column)


def test_rows_replace_all_of_a_channels_rows_and_keep_their_order(retick, toy):
    lines = [
        {"frame": 1, "channel": "pad", "id": 3, "stick": [1, 2]},
        {"frame": 1, "channel": "pad", "id": 1, "stick": [3, 4]},
        {"frame": 2, "channel": "pad", "id": 9, "stick": [0, 0]},
        {"frame": 4, "channel": "pad", "$empty": True},
    ]
    assert retick.rows(play(retick, toy(), "\n".join(map(json.dumps, lines))), "pad") == lines


@pytest.mark.parametrize("seed", range(3))
def test_a_dump_can_be_fed_back(retick, toy, seed):
    common = ("--frames", 600, "--seed", seed)
    original = retick.record(toy(), "--random", *common)
    assert all(retick.rows(original, name) for name in ("controls", "command", "pad"))
    dumped = retick("dump", original, "--format", "jsonl").stdout
    again = retick.record(toy(), "--inputs", "-", *common, input=dumped, name="again.rtk")
    assert again.read_bytes() == original.read_bytes()


def test_an_override_takes_one_field_from_the_pilot_until_it_is_released(retick, toy):
    in_csv = play(retick, toy(), "frame,steer\n3,1\n6,pilot\n", "--pilot", name="csv.rtk")
    assert [list(row.values())[2:] for row in retick.rows(in_csv, "controls")] == [
        [0.5, "drive", False],
        [1, "drive", False],
        [0.5, "drive", False],
    ]
    assert column(retick, in_csv, "pilot.controls.steer") == [(1, 0.5)]
    retick.verify(in_csv, "--game", toy())

    for form in ('"channel":"controls","steer"', '"controls.steer"'):
        lines = f'{{"frame":3,{form}:1}}\n{{"frame":6,{form}:null}}'
        retick("diff", in_csv, play(retick, toy(), lines, "--pilot"))


def test_random_inputs_keep_to_their_ranges_and_reach_their_ends(retick, toy):
    trace = retick.record(toy(), "--random", "--frames", 3000)
    steering = [row["steer"] for row in retick.rows(trace, "controls")]
    assert (min(steering), max(steering)) == (-1, 1)
    assert {row["action"] for row in retick.rows(trace, "command")} == {"none", "jump", "reset"}
    assert all(0 <= row["amount"] <= 100 for row in retick.rows(trace, "command"))


@pytest.mark.parametrize(
    ("condition", "frame"),
    [
        ("ball[1].speed >= 2", 16),
        ("ball.state==resting", 200),
        ("bounce.strength > 49", 99),
        ("ball[0].position[1] < -1", 3),
    ],
)
def test_until_stops_at_the_first_frame_in_which_it_holds(retick, toy, condition, frame):
    assert retick.json("record", toy(), "-o", "run.rtk", "--until", condition)["frames"] == frame
    retick.verify("run.rtk", "--game", toy())


def test_until_says_when_it_is_wrong_or_never_holds(retick, toy):
    record = ("record", toy(), "-o", "run.rtk", "--frames", 5, "--until")
    assert "did you mean speed?" in retick(*record, "ball.sped > 1", code=2).stderr
    assert "add an index" in retick(*record, "ball.position > 1", code=2).stderr
    assert "never came true" in retick(*record, "ball.speed > 99").stderr


def zipped(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in names:
            archive.writestr(name, "1\n")
    return content.getvalue()


@pytest.mark.parametrize(
    "content, kind",
    [
        ("version 3\nemuVersion 22020\n|0|........|||\n", "a TAS movie of FCEUX"),
        ("[Input]\r\nLogKey:#Power|#P1 Up|\r\n|.|.|\r\n", "a TAS movie of BizHawk"),
        (zipped("BizState 1.0", "Header.txt"), "a TAS movie of BizHawk"),
        (b"SMV\x1a\4\0\0\0", "a TAS movie of Snes9x"),
        (zipped("[Content_Types].xml"), "workbook"),
        ('<?xml version="1.0"?>\n<inputs/>\n', "XML"),
    ],
    ids=["fm2", "input log", "bk2", "smv", "xlsx", "xml"],
)
def test_a_file_of_another_kind_is_refused_as_what_it_is(retick, toy, content, kind):
    script = retick.write("script", content)
    assert kind in retick("record", toy(), "-o", "run.rtk", "--inputs", script, code=2).stderr


@pytest.mark.parametrize("points", [1, 200_000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_json_is_refused_as_a_circuit_however_long_its_line(retick, points, encoding):
    text = '\n{"type": "LineString", "coordinates": [' + "[6, 50], " * points + "[6, 50]]}"
    retick.write("circuit", text.encode(encoding))
    result = retick("record", "race", "-o", "run.rtk", "--set", "circuit=circuit", code=1)
    assert "this is JSON" in result.stderr


def test_a_title_that_looks_like_another_format_is_only_a_title(retick, toy):
    script = retick.write("script", "<lap 3>\nframe,steer\n1,0.5\n")
    trace = retick.record(toy(), "--frames", 1, "--inputs", script)
    assert retick.rows(trace, "controls.steer", frames=1)[0]["steer"] == 0.5
