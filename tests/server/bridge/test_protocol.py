"""Programs that speak the protocol by hand, and well or badly."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import msgpack
import pytest
from daemons import wait_until

CHASE = Path(__file__).with_name("chase.js")

HELLO = {"protocol": 1, "name": "scripted"}
FIELDS = [
    {"name": "id", "type": "u8", "labels": "a|b"},
    {"name": "at", "type": "f32", "length": 2},
]
CREATED = {"frames_per_second": 1, "channels": [{"name": "dot", "max_rows": 2, "fields": FIELDS}]}


def framed(message):
    content = message if isinstance(message, bytes) else msgpack.packb(message)
    return len(content).to_bytes(4, "little") + content


@pytest.fixture
def scripted(retick):
    """Records a program that sends these messages, and then runs a command."""

    def record(*messages, then="cat <&3 >/dev/null", options=(), code):
        retick.write("answers", b"".join(map(framed, messages)))
        command = ["--game-command", f"cat answers >&3; {then}"]
        result = retick("record", *command, "--frames", 1, "-o", "run.rtk", *options, code=code)
        return result.stdout + result.stderr

    return record


def test_a_game_in_javascript_works_with_every_command(retick, start_daemon):
    assert len(CHASE.read_text().splitlines()) < 100
    shutil.copy(CHASE, retick.folder)
    game = ["--game-command", "node chase.js"]
    made = retick(
        "record", *game, "--set", "hounds=2", "--keyframes", 50, "-o", "run.rtk", "--json"
    )
    assert "The hunt is on." in made.stderr and "hunt" not in made.stdout

    # The first hound is 20 m away, and runs 8 frames a meter.
    assert retick.rows("run.rtk", "hare.state")[-1] == {
        "frame": 154,
        "channel": "hare",
        "state": "caught",
    }
    assert retick.json("info", "run.rtk")["end"] == "finished"
    assert b"chase.js" not in subprocess.check_output(["zstd", "-dc", retick.folder / "run.rtk"])
    retick("verify", "run.rtk", *game)
    retick("record", *game, "--from", "run.rtk@120", "--random", "--frames", 130, "-o", "on.rtk")
    assert "hounds: i32, 1 to 9, by default 3" in retick("games", *game).stdout

    peer = start_daemon("--game-command", f"node {shlex.quote(str(CHASE))}").connect()
    session = peer("create", game="chase")["session"]
    stepped = peer("step", session=session, inputs={"lean": [-1, 0.5]}, paths=["hare.position"])
    assert stepped["values"] == {"hare.position": [-0.25, 0.125]}

    retick.write("chase.js", CHASE.read_text().replace("/ 8", "/ 9"))
    assert retick.verify("run.rtk", *game, code=1)["first"]["field"] == "hound[0].position[0]"
    retick("bless", "run.rtk", *game)
    retick("verify", "run.rtk", *game)


def test_fixed_point_crosses_as_its_integers(retick, scripted):
    field = {"name": "x", "type": "i8", "scale": 0.25}
    channels = [
        {"name": "push", "input": True, "fields": [field]},
        {"name": "dot", "fields": [field]},
    ]
    script = ["--inputs", retick.write("in.csv", "frame,x\n1,2\n")]
    answers = [HELLO, {**CREATED, "channels": channels}, {"publish": {"dot": [[3]]}}, {}]
    scripted(*answers, then="cat <&3 >requests", options=script, code=0)
    assert retick.rows("run.rtk", "dot")[0]["x"] == 0.75
    assert b"\xa1x\x08" in (retick.folder / "requests").read_bytes()


def test_rows_are_maps_or_lists_or_packed(retick, scripted):
    maps = [{"at": [1, 0.1], "id": "b", "other": 1}, [0.0, [1e39, -0.0]]]
    packed = b"\7" + b"\0\0\xc0\xff" + b"\0\0\0\x40"
    scripted(HELLO, {**CREATED, "publish": {"dot": maps}}, {"publish": {"dot": packed}}, {}, code=0)
    assert [[row["frame"], row["id"], str(row["at"])] for row in retick.rows("run.rtk")] == [
        [0, "b", "[1, 0.1]"],
        [0, "a", "['inf', -0.0]"],
        [1, 7, "['nan', 2]"],
    ]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"fail": "out of cheese"}, "out of cheese"),
        (b"\xc1", "answer to step: the program sent 1 bytes that are not one msgpack value"),
        (b"\xdd\xff\xff\xff\xff", "more than 8388608 values"),
        (b"", "each begins with its size"),
        ([], "the answer must be a map"),
        ({"pubish": {}}, "no member pubish; did you mean publish?"),
        ({"finish": 1}, "finish must be true or false"),
        ({"publish": {"dots": []}}, "there is no channel dots"),
        ({"publish": {"dot": {"id": 1}}}, "dot must be a list of rows"),
        ({"publish": {"dot": [{"id": 1}]}}, "row 0 of dot: at is missing"),
        (
            {"publish": {"dot": [[256, [0, 0]]]}},
            "id is 256, but must be a whole number between 0 and 255",
        ),
        ({"publish": {"dot": [["c", [0, 0]]]}}, "must be one of a, b"),
        ({"publish": {"dot": [[0, [0]]]}}, "at must have 2 values"),
        ({"publish": {"dot": [[0, [0, None]]]}}, "at must be f32"),
        ({"publish": {"dot": bytes(10)}}, "packed rows of 9 bytes"),
        ({"publish": {"dot": bytes(27)}}, "too many rows in dot"),
    ],
)
def test_a_bad_answer_fails_its_frame(retick, scripted, answer, message):
    assert message in scripted(HELLO, CREATED, answer, {}, code=1)
    info = retick.json("info", "run.rtk")
    assert (info["end"], info["frames"]) == ("failed", 1)


@pytest.mark.parametrize(
    ("messages", "code", "message"),
    [
        ([{**HELLO, "protocol": 2}], 2, '"protocol": 1'),
        ([{"protocol": 1}], 2, "must have a name"),
        ([{**HELLO, "settings": [{"name": "x", "type": "float"}]}], 2, "settings[0]: type must be"),
        ([HELLO, {"channels": CREATED["channels"]}], 1, "frames_per_second must be above 0"),
        (
            [HELLO, {**CREATED, "channels": [{"name": "dot", "fields": [{"role": "id"}]}]}],
            1,
            "channels[0]: fields[0]: role must be",
        ),
    ],
)
def test_a_bad_start_is_explained(scripted, messages, code, message):
    assert message in scripted(*messages, code=code)


@pytest.mark.parametrize(
    ("end", "message"),
    [
        ("kill -SEGV $$", "crashed in step(): Segmentation fault (SIGSEGV)"),
        ("exit 3", "crashed in step(): it exited with status 3"),
        ("sleep 600 & exit 0", "crashed in step(): it exited with status 0"),
    ],
)
def test_a_crash_is_reported_as_a_modules_is(retick, scripted, end, message):
    # The request to create has 50 bytes, so this waits for the next.
    then = f"ulimit -c 0; head -c 60 <&3 >/dev/null; {end}"
    assert message in scripted(HELLO, CREATED, then=then, code=1)
    assert retick.json("info", "run.rtk")["end"] == "crashed"


def is_running(process):
    status = Path(f"/proc/{process}/stat")
    try:
        return status.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_a_hang_is_reported_and_nothing_is_left_running(retick, scripted):
    hang = "sleep 600 & echo $$ $! >ids; wait"
    assert "hung in step()" in scripted(HELLO, CREATED, then=hang, options=["--timeout", 1], code=1)
    processes = (retick.folder / "ids").read_text().split()
    wait_until(lambda: not any(map(is_running, processes)))


def test_what_cannot_be_run_is_explained(retick):
    def refusal(*game):
        return retick("record", *game, "-o", "run.rtk", code=2).stderr

    script = retick.write("game.py", f"#!{sys.executable}\r\n")
    assert "chmod +x" in refusal("game.py")
    script.chmod(0o755)
    assert "CRLF" in refusal("./game.py")
    assert "ended before its greeting: it exited with status 0" in refusal(shutil.which("true"))
    assert "status 127" in refusal("--game-command", "./absent")
    assert "one argument too many" in refusal("race", "--game-command", "true")
