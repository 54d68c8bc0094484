import json
import subprocess

import pytest


@pytest.fixture
def log(retick):
    """Imports a text, and gives what the command said."""
    program = type(retick)(retick.folder, "retick-import")

    def run(text, *arguments, name="log.rtk", code=0):
        path = retick.write("the.log", text)
        result = program("log", path.name, "-o", name, "--force", *arguments, code=code)
        return result.stdout + result.stderr

    return run


def types(retick, channel, name="log.rtk"):
    fields = retick.json("info", name)["channels"][channel]["fields"]
    return {it["name"]: it["type"] + f"[{it['count']}]" * (it["count"] > 1) for it in fields}


AWKWARD = """if (frame == 3) {
    balls[0].position[0] = -0.0f; balls[0].position[1] = 7.038531e-26f; balls[0].position[2] = NAN;
    balls[0].speed = -INFINITY; balls[0].score = INT64_MIN; balls[0].state = 77;
    strcpy(balls[0].name, "=a,\\"\\u00e9");
}"""


@pytest.mark.parametrize("form", ["jsonl", "csv"])
@pytest.mark.parametrize(
    ("hooks", "options", "code"),
    [
        ({"on_publish": AWKWARD}, ["--random", "--frames", 700, "--seed", 9], 0),
        ({}, ["--pilot", "--random", "--set", "length=40", "--set", "balls=3"], 0),
        ({"on_step": "if (frame == 7) abort();"}, ["--frames", 9], 1),
    ],
    ids=["awkward values", "piloted and finished", "crashed"],
)
def test_a_dump_that_is_imported_matches_its_trace(retick, log, toy, form, hooks, options, code):
    trace = retick.record(toy(**hooks), *options, code=code)
    log(retick("dump", trace, "--format", form).stdout, "--like", trace)
    assert retick.rows("log.rtk") == retick.rows(trace)
    retick("diff", trace, "log.rtk")
    retick("diff", "log.rtk", trace)
    retick("verify", "log.rtk", "--game", toy(**hooks), code=code)


def test_fixed_point_comes_back_exactly(retick, log, toy):
    scale = ("stick, RTK_I16)", "stick, RTK_I16), .scale = 1.0 / 3")
    trace = retick.record(toy(scale), "--random", "--frames", 300)
    log(retick("dump", trace, "--json").stdout, "--like", trace)
    assert retick.rows("log.rtk", "pad") == retick.rows(trace, "pad") != []
    retick("diff", trace, "log.rtk")


def test_a_dump_keeps_its_values_when_types_are_inferred(retick, log, toy):
    trace = retick.record(toy(on_publish=AWKWARD.replace("77", "1")), "--pilot", "--frames", 700)
    log(
        retick("dump", trace, "--format", "jsonl").stdout,
        "--key",
        "ball.id",
        "--key",
        "ball_forecast.id",
    )

    def lines(path):
        return sorted(json.dumps(row).replace("pilot.", "pilot_") for row in retick.rows(path))

    assert lines("log.rtk") == lines(trace)
    assert retick.json("audit", "log.rtk", code=None)["forecasts"][0]["compared"] > 0
    assert (
        f"--like {trace}" in retick.json("diff", "log.rtk", trace, code=2)["traces"][0]["message"]
    )
    retick("view", "log.rtk", "-o", "log.html")


def test_a_log_of_some_fields_is_verified_against_the_game(retick, log, toy):
    text = (
        "frame,steer,ball.id,ball.position[0],time\n0,,0,0,9:00\n1,0.5,0,0.5,9:01\n2,,0,{},9:02\n"
    )
    only = ["--game", toy(), "--only", "ball.position[0]"]
    like = ["--like", toy(), "--set", "balls=1", "--ignore", "time"]
    assert "never gives them: ball.rotation, ball.state" in log(text.format(1), *like)
    retick.verify("log.rtk", *only)

    log(text.format(1.25), *like)
    first = retick.verify("log.rtk", *only, code=1)["first"]
    assert first == {"frame": 2, "field": "ball[0].position[0]", "expected": 1.25, "actual": 1}


def test_types_are_inferred_from_all_values(retick, log):
    log("""
        {"frame": 0, "on": true, "n": -1, "hash": 18446744073709551615, "x": 1, "id": "007", "z": 0}
        {"frame": 2, "x": NaN, "id": "12", "at": {"x": 1, "y": 2.5}, "Top Speed": 2.0, "z": -0}
        {"Frame": 2, "Channel": "hit", "by": {"team": "red"}, "grid": [[1, 2], [3, 4]]}
    """)
    assert types(retick, "state") == {
        **dict(on="bool", n="i64", hash="u64", x="f64", id="text", z="f64"),
        **dict(at="f64[2]", Top_Speed="f64"),
    }
    first, second, hit = retick.rows("log.rtk")
    assert (first["hash"], first["id"], first["at"]) == ("18446744073709551615", "007", [0, 0])
    assert (second["x"], str(second["z"]), second["on"]) == ("nan", "-0.0", False)
    assert hit == {"frame": 2, "channel": "hit", "by_team": "red", "grid": [1, 2, 3, 4]}


def test_csv_is_read_as_spreadsheets_save_it(retick, log):
    log("frame,speed,on,code\n0,1.5,true,0010\n1,2,false,5\n", name="plain.rtk")
    log(
        "Run 4\r\nFrame;speed;on;code\r\n0;1,5;TRUE;0010\r\n;;;\r\n1;2;FALSE;5\r\n".encode("utf-16")
    )
    assert types(retick, "state") == {"speed": "f64", "on": "bool", "code": "text"}
    assert retick.rows("log.rtk") == retick.rows("plain.rtk")


def test_a_stray_word_among_numbers_is_noted(log):
    assert "state.x has values of several kinds" in log("frame,x\n0,1.5\n1,n/a\n")


def test_a_second_log_may_outgrow_the_first(retick, log):
    log("frame,id,x,name\n0,1,1,a\n1,1,2,a\n", "--key", "state.id", name="first.rtk")
    log("frame,id,x,name\n0,1,1,a\n1,2,0,longer\n1,1,2.5,a\n", "--like", "first.rtk")
    (result,) = retick.json("diff", "first.rtk", "log.rtk", code=1)["traces"]
    assert result["first"] == {"frame": 1, "field": "state.x", "expected": 2, "actual": 2.5}


GOOD = '{"frame": 1, "channel": "ball", "id": 0}\n'


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"frame": 1, "channel": "ball", "id": 1', "the.log:2:39: '}' expected"),
        ('{"channel": "ball"}', 'the.log:2: each line must be an object with a "frame"'),
        ('{"frame": 0, "channel": "ball"}', "the.log:2: frame 0 comes after 1"),
        ('{"frame": 1.5, "channel": "ball"}', "the.log:2: each line needs a frame"),
        ('{"frame": 1700000000, "channel": "ball"}', "at most 10000000 can be left out"),
        ('{"frame": 2, "channel": "bal"}', "the.log:2: there is no channel bal"),
        ('{"frame": 2, "channel": "ball", "sped": 1}', "the.log:2: ball has no field sped"),
        ('{"frame": 2, "channel": "ball", "id": -1}', "the.log:2: ball: id is -1, but must be"),
        ('{"frame": 2, "channel": "ball", "state": "up"}', "must be one of rolling, flying"),
        ('{"frame": 2, "channel": "ball", "position": [1, 2, 3, 4]}', "position has 3 values"),
        ('{"frame": 2, "channel": "ball", "name": "thirteen more"}', "can hold 12"),
        ('{"frame": 2, "controls.steer": 2}', "the.log:2: controls: steer is 2, but must be"),
        ('{"frame": 2, "ball": [{"id": 1}]}', "write each as a line of its own"),
        (GOOD, "frame 1, which ends here, has ball[0] twice"),
        (GOOD * 8, "the.log:9: ball has more than its 8 rows in frame 1"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(retick, log, toy, line, message):
    assert message in log(GOOD + line, "--like", toy(), code=2)
    assert [path.name for path in retick.folder.iterdir()] == ["the.log"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "the.log"),
        ("frame,a\n", [], "has no rows"),
        ("frame,a\n0,1\nx,2\n", [], "the.log:3: each line needs a frame"),
        ("frame,a\n0,1\n", ["--key", "state.b"], "--key: the log has no field state.b"),
        ("frame,a\n0,1.5\n", ["--key", "state.a"], "must be one integer"),
        ("frame,a\n0,1\n", ["--role", "state.a=place"], "must be CHANNEL.FIELD=ROLE"),
        ("frame,a b,a-b\n0,1,2\n", [], "the.log:2: state.a_b is given twice"),
        ("frame,a\n0,1\n", ["--set", "a=1"], "--set needs --like GAME"),
        ("frame,a[99999999999]\n0,1\n", [], "more than 16 MiB"),
    ],
)
def test_other_mistakes_are_refused(log, text, options, message):
    assert message in log(text, *options, code=2)


def test_memory_does_not_grow_with_the_log(retick, build, plain_build):
    def peak(frames):
        text = "frame,a,b\n" + "".join(f"{i},{i * i},{i / 7}\n" for i in range(frames))
        command = [
            "/usr/bin/time",
            "-f%M",
            build / "retick-import",
            "log",
            "-",
            "-o",
            f"{frames}.rtk",
        ]
        options = dict(input=text, cwd=retick.folder, capture_output=True, text=True, check=True)
        return int(subprocess.run(command, **options).stderr)

    assert peak(200_000) < peak(2_000) + 1024
