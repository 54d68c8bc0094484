"""What a client sends. tests/server/daemon has the limits on what it is sent."""

import contextlib

import pytest

MIB = 1 << 20


@pytest.fixture
def daemon(start_daemon, toy, cap):
    return start_daemon("--game", toy(), **cap())


@pytest.mark.parametrize(
    "junk", [lambda: "x" * 16 * MIB, lambda: [0] * 262_144], ids=["bytes", "values"]
)
def test_a_request_that_is_too_large_ends_its_connection_alone(daemon, peer, junk):
    with contextlib.suppress(BrokenPipeError, ConnectionResetError):
        peer.send("hello", junk=junk())
    _, _, (complaint,) = peer.receive()
    assert complaint["code"] == "too_large"
    assert daemon.connect()("hello")


def test_paths(peer):
    session = peer.create()
    assert peer("get", session=session, paths=["ball[0].id"] * 1024)["values"]
    assert "1024" in peer.refusal("bad_path", "get", session=session, paths=["ball"] * 1025)
    assert "512" in peer.refusal("bad_path", "get", session=session, paths=["b" * 513])


def test_conditions(peer):
    session, never = peer.create(), ["ball[0].id", "<", -9]
    assert not peer("step", session=session, frames=1, until=[never] * 64)["met"]
    assert "64" in peer.refusal("bad_params", "step", session=session, until=[never] * 65)


def test_the_sequences_of_a_rollout(peer):
    inputs = [None] * 65_537
    assert "65536" in peer.refusal("bad_params", "rollout", session=peer.create(), inputs=inputs)


def test_names(peer):
    peer.create(name="n" * 200)
    assert "200" in peer.refusal("bad_name", "create", game="toy", name="n" * 201)


def test_the_text_of_a_query(peer):
    session = peer.create()
    assert peer("sql", session=session, query="select 1".ljust(MIB))["rows"] == [[1]]
    too_long = "select 1".ljust(MIB + 1)
    assert "1 MiB" in peer.refusal("bad_query", "sql", session=session, query=too_long)


def test_the_memory_of_a_query(start_daemon, toy, plain_build):
    daemon = start_daemon("--game", toy())
    columns = ", ".join(f"zeroblob({30 * MIB}) || '{n}'" for n in range(50))
    peer = daemon.connect()
    assert "memory" in peer.refusal(
        "bad_query", "sql", session=peer.create(), query=f"select {columns}"
    )
    assert daemon.memory() < 200
