"""Clients that are hasty, slow, mistaken or many."""

import contextlib
import socket

import msgpack
import pytest
from daemons import wait_until

ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n"


def test_a_request_split_at_any_offset_is_answered(daemon, peer):
    other = daemon.connect()
    request = peer.request("get", session=other.create(), paths=["ball[1].id"])
    for offset in range(1, len(request)):
        peer.socket.sendall(request[:offset])
        other("hello")  # by now the daemon has read the first part alone
        peer.socket.sendall(request[offset:])
        assert peer.result()["values"] == {"ball[1].id": 1}


def test_thousands_of_requests_in_one_write_are_answered_in_order(peer):
    session = peer.create()
    requests = [
        peer.request("stpe" if number % 1000 == 999 else "step", session=session)
        for number in range(5000)
    ]
    peer.socket.sendall(b"".join(requests))
    peer.socket.shutdown(socket.SHUT_WR)

    responses = [peer.response() for _ in requests]
    assert [number for number, _, _ in responses] == list(range(2, 5002))
    assert [result["frame"] for _, _, result in responses if result] == list(range(1, 4996))
    assert peer.receive() is None


def test_half_a_request_is_dropped_quietly(daemon, peer):
    peer.socket.sendall(peer.request("create", game="toy")[:-2])
    peer.socket.shutdown(socket.SHUT_WR)
    assert peer.receive() is None
    assert daemon.connect()("sessions") == {"sessions": []}


@pytest.mark.parametrize(
    "junk, code",
    [
        (b"\xdd\xff\xff\xff\xff", "too_large"),
        (b"\xdb\x01\x00\x00\x01", "too_large"),
        (b"\x91" * 33 + b"\0", "too_large"),
        (b"\xc1", "bad_message"),
        (b"GET / HTTP/1.1\r\n", "bad_message"),
        (msgpack.packb([]), "bad_message"),
        (msgpack.packb([0, "1", "hello", []]), "bad_message"),
    ],
)
def test_what_is_no_message_ends_only_that_connection(daemon, peer, junk, code):
    session = peer.create()
    other = daemon.connect()
    other.socket.sendall(other.request("hello") + junk)
    assert other.result()["protocol"] == 1
    kind, method, (complaint,) = other.receive()
    assert (kind, method, complaint["code"]) == (2, "error", code)
    assert other.receive() is None
    assert peer("step", session=session)["frame"] == 1


def test_a_mistake_is_named_and_the_connection_goes_on(peer):
    session = peer.create()
    for code, method, params, hint in [
        ("unknown_method", "stpe", {}, "step"),
        ("bad_params", "step", {}, "needs the param session"),
        ("bad_params", "step", {"session": session, "frame": 2}, "frames"),
        ("bad_params", "step", {"session": session, "frames": -1}, "whole number"),
        ("bad_params", "step", {"session": session, "frames": 1.5}, "whole number"),
        ("bad_params", "step", {"session": session, "until": ["ball.id", "~", 1]}, "operator"),
        ("bad_params", "run", {"session": session, "speed": float("nan")}, "speed"),
        ("bad_params", "subscribe", {"session": session, "every": 0}, "every"),
        ("bad_params", "create", {"game": "toy\0"}, "NUL"),
        ("bad_path", "get", {"session": session, "paths": ["ball[0].sped"]}, "speed"),
        ("bad_path", "get", {"session": session, "paths": ["ball"] * 1025}, "1024"),
        ("no_session", "get", {"session": 99}, "99"),
        ("no_game", "create", {"game": "rase"}, "race"),
        ("error", "create", {"game": "toy", "set": {"bals": 1}}, "balls"),
    ]:
        assert hint in peer.refusal(code, method, **params)
    assert peer("step", session=session, frames=2.0)["frame"] == 2


def test_any_value_for_any_param_gets_an_answer(peer):
    session = peer.create()
    values = [None, True, -1, 3, 0.5, "", "x", b"\xff", [], [[]] * 3, {}, {"a": {}}, {1: 2}]
    values += [msgpack.ExtType(1, b"x"), ["ball.id", "==", {}], {"command": [{"note": b"\0"}]}]
    for method, names in {
        "step": ["session", "frames", "inputs", "until", "paths"],
        "get": ["paths", "frame", "since"],
        "subscribe": ["paths", "every"],
        "sql": ["query"],
        "rollout": ["inputs"],
    }.items():
        for name in names:
            for value in values:
                request = [0, 9, method, [{"session": session, name: value}]]
                peer.socket.sendall(msgpack.packb(request))
                assert peer.response()[0] == 9

    for value in values:
        peer.socket.sendall(msgpack.packb([0, 1, value, []]) + msgpack.packb([0, 2, "get", value]))
        assert peer.response()[1]["code"] == "unknown_method"
        assert peer.response()[1]["code"] == "bad_params"


def test_a_notification_is_obeyed_or_ignored_but_never_answered(peer):
    session = peer.create()
    peer.socket.sendall(msgpack.packb([2, "wave", [1]]))
    peer.socket.sendall(msgpack.packb([2, "step", [{"session": session}]]))
    assert peer("get", session=session)["frame"] == 1


def test_a_session_outlives_a_client_that_leaves_before_a_large_reply(daemon, peer):
    session = peer.create()
    peer("subscribe", session=session)
    peer.send("step", session=session, frames=5000)
    peer.send("get", session=session, paths=["ball"], since=0)
    peer.send("subscribe", session=session)
    other = daemon.connect()
    other.await_frame(session, 1)
    peer.socket.close()
    assert other("step", session=session)["frame"] == 5001


def test_a_subscriber_gets_every_nth_frame_and_then_the_end(peer):
    session = peer.create(set={"length": 25})
    peer("subscribe", session=session, paths=["ball[0].speed"], every=8)
    peer("step", session=session, frames=16)
    peer("unsubscribe", session=session)
    peer("step", session=session, frames=8)
    peer("subscribe", session=session)
    peer("step", session=session, frames=99)
    peer("hello")

    common = {"session": session, "dropped": 0}
    assert peer.notifications == [
        ("frame", {**common, "frame": 8, "values": {"ball[0].speed": 1}}),
        ("frame", {**common, "frame": 16, "values": {"ball[0].speed": 2}}),
        ("frame", {**common, "frame": 25, "values": {}}),
        ("end", {**common, "frame": 25, "end": "finished"}),
    ]


def test_a_subscriber_that_does_not_read_is_told_what_it_missed(daemon, peer, retick, toy):
    session = peer.create()
    deaf = daemon.connect()
    deaf("subscribe", session=session, paths=["ball"])
    peer("step", session=session, frames=20000)
    deaf("hello")
    peer("step", session=session, frames=2)
    trace = peer("close", session=session)["trace"]
    deaf("hello")

    frames = [params for method, params in deaf.notifications if method == "frame"]
    assert len(frames) < 10000
    assert [params["dropped"] for params in frames[-2:]] == [20002 - len(frames), 0]
    assert retick.verify(trace, "--game", toy())["frames"] == 20002


def test_a_client_that_asks_and_never_reads_takes_bounded_memory(plain_build, daemon, peer):
    session = peer.create("race")
    before = daemon.memory()
    greedy = daemon.connect()
    greedy.socket.settimeout(0.5)

    # The answers would come to 2 GB.
    with contextlib.suppress(socket.timeout):
        greedy.socket.sendall(greedy.request("get", session=session, paths=["scenery"]) * 40000)
    assert peer("step", session=session)["frame"] == 1
    assert daemon.memory() < before + 30
    assert len(greedy.result()["values"]["scenery"]) > 100


def test_sql_sees_the_present_frame(peer):
    session = peer.create()
    for frame in (3, 6):
        peer("step", session=session, frames=3)
        query = "select frame, state, speed from ball where id = 1 order by frame desc limit 1"
        assert peer("sql", session=session, query=query) == {
            "columns": ["frame", "state", "speed"],
            "rows": [[frame, "rolling", frame / 8]],
        }
    assert "read-only" in peer.refusal("bad_query", "sql", session=session, query="attach 'x' as x")


def test_a_result_has_a_limit(peer):
    query = "select zeroblob(30000000) from ball"
    assert "64 MiB" in peer.refusal("too_large", "sql", session=peer.create(), query=query)


def test_an_endless_query_holds_up_no_other_session_and_pause_ends_it(start_daemon, toy):
    daemon = start_daemon("--game", toy(), "--query-timeout", 0)
    asker, peer = daemon.connect(), daemon.connect()
    session = peer.create()
    asker.send("sql", session=session, query=ENDLESS)
    asker("hello")
    assert peer("step", session=peer.create(), frames=10)["frame"] == 10
    peer("pause", session=session)
    assert asker.response()[1]["code"] == "interrupted"


def test_an_endless_query_meets_its_time_limit(start_daemon, toy):
    peer = start_daemon("--game", toy(), "--query-timeout", 0.1).connect()
    assert "0.1 s" in peer.refusal("time_limit", "sql", session=peer.create(), query=ENDLESS)


def test_sessions_and_clients_have_limits(start_daemon, toy):
    daemon = start_daemon("--game", toy(), "--max-sessions", 2, "--max-clients", 1)
    peer = daemon.connect()
    peer.refusal("no_game", "create", game="absent")
    session, _ = peer.create(), peer.create()
    peer.refusal("too_many", "create", game="toy")
    peer.refusal("too_many", "fork", session=session)
    peer("close", session=session)
    assert peer.create()

    extra = daemon.connect()
    assert extra.receive()[2][0]["code"] == "too_many"
    assert extra.receive() is None


def test_64_sessions_run_beside_200_clients_and_lose_no_frame(daemon, peer, retick, toy):
    for _ in range(64):
        peer.send("create", game="toy")
    sessions = [peer.result()["session"] for _ in range(64)]
    deaf, *watchers = (daemon.connect() for _ in range(199))
    for session in sessions:
        deaf.send("subscribe", session=session, paths=["ball", "wall"])
    for number, watcher in enumerate(watchers):
        watcher("subscribe", session=sessions[number % 64], paths=["ball[0].speed"])
    for session in sessions:
        peer("run", session=session)

    wait_until(lambda: all(entry["frame"] >= 60 for entry in peer("sessions")["sessions"]))
    for watcher in watchers:
        seen = [watcher.receive()[2][0]["values"]["ball[0].speed"] for _ in range(60)]
        assert seen == [frame / 8 for frame in range(1, 61)]

    closed = [peer("close", session=session) for session in sessions]
    results = retick.json("verify", daemon.folder, "--game", toy())["traces"]
    assert {result["path"]: result["frames"] for result in results} == {
        result["trace"]: result["frames"] for result in closed
    }
