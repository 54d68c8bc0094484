import json
import subprocess


def call(retick, method, **params):
    return json.loads(retick("call", method, json.dumps(params)).stdout)


def test_a_result_is_one_line_of_json_by_the_usual_rules(daemon, retick):
    assert "toy" in json.loads(retick("call", "hello", "--socket", daemon.socket).stdout)["games"]
    session = call(retick, "create", game="toy", seed=str(2**64 - 1))["session"]
    inputs = {"controls.steer": 0.72, "command": [{"packet": "00ff", "note": "\x1b<é"}]}
    paths = ["controls.steer", "echo.packet", "command.note"]
    assert call(retick, "step", session=session, inputs=inputs, paths=paths) == {
        "frame": 1,
        "values": {"controls.steer": 0.72, "echo.packet": ["00ff"], "command.note": ["\x1b<é"]},
    }


def test_a_subscription_is_json_lines_until_the_session_ends(peer, retick):
    session = peer.create()
    peer("run", session=session, speed=10)
    params = json.dumps({"session": session, "paths": ["ball[0].speed"], "every": 8})
    with retick.start("call", "subscribe", params, stdout=subprocess.PIPE) as watcher:
        first = watcher.stdout.readline()
        closed = peer("close", session=session)
        *frames, end = map(json.loads, [first, *watcher.stdout])

    assert watcher.returncode == 0
    assert frames and all(line["values"]["ball[0].speed"] == line["frame"] / 8 for line in frames)
    assert (end["end"], end["frame"]) == ("stopped", closed["frames"])


def test_a_refusal_has_its_code_and_an_exit_status(start_daemon, retick, toy):
    start_daemon("--game", toy(on_create="abort();"))
    assert "no_session" in retick("call", "step", '{"session": 1}', code=2).stderr
    assert retick.json("call", "create", '{"game": "toy"}', code=1)["code"] == "crashed"


def test_bad_json_and_a_missing_daemon_are_explained(retick):
    assert "column 10" in retick("call", "step", '{"session"', code=2).stderr
    assert "JSON object" in retick("call", "step", "[1]", code=2).stderr
    assert "start one with retickd" in retick("call", "hello", code=2).stderr
