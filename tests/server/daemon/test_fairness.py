"""No client, query, runner or shortage of memory holds up the others, or ends their sessions."""

import os
import resource
import signal

import msgpack
import pytest
from daemons import wait_until

MIB = 1 << 20

# It would take hours, all in one call of a function.
SLOW_FUNCTION = "select instr(printf('%.*c', 30000000, 'a'), printf('%.*c', 9000000, 'a') || 'b')"

ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n"

# A game of one channel, with as many rows as its seed says.
CROWD = """
#include <retick/game.h>
#include <stdlib.h>
typedef struct { uint32_t id, frame; } row;
static const rtk_field fields[] = {
    {RTK_FIELD(row, id, RTK_U32), .role = RTK_KEY}, {RTK_FIELD_AS("now", row, frame, RTK_U32)}};
static const rtk_channel channels[] = {{RTK_CHANNEL("crowd", row, fields, 1 << 23)}};
static void step(void *rows, rtk_host *host) {
    for (uint32_t i = 0; i < host->seed; i++) ((row *)rows)[i] = (row){i, host->frame};
    host->publish(host, 0, rows, host->seed < 1000000 || host->frame == 3 ? host->seed : 1);
}
static void *create(rtk_host *host) {
    host->declare(host, 60, channels, 1);
    void *rows = calloc(host->seed + 1, sizeof(row));
    step(rows, host);
    return rows;
}
const rtk_game *retick_game(void) {
    static const rtk_game game = {RTK_GAME("crowd"), .create = create, .step = step, .destroy = free};
    return &game;
}
"""


@pytest.fixture
def crowd(compile_game):
    return compile_game(CROWD)


def test_pipelined_requests_wait_for_their_reader_and_others_go_ahead(start_daemon, crowd):
    daemon = start_daemon("--game", crowd)
    slow, other = daemon.connect(), daemon.connect()
    session = slow.create("crowd", seed=20_000)

    # All of them have arrived while the step is under way. The answers come to 30 MB.
    requests = [slow.request("step", session=session, frames=20)]
    requests += [slow.request("get", session=session, paths=["crowd"]) for _ in range(100)]
    slow.socket.sendall(b"".join(requests))
    other.await_frame(session, 20)
    assert other("step", session=session)["frame"] == 21

    frames = [slow.result()["frame"] for _ in requests]
    assert frames == sorted(frames) and (frames[1], frames[-1]) == (20, 21)


def test_clients_take_turns_among_reads_but_no_read_passes_a_step(start_daemon, toy):
    """Each of the queries takes until its time limit, and together they would take an hour."""
    daemon = start_daemon("--game", toy(), "--query-timeout", 1)
    greedy, other = daemon.connect(), daemon.connect()
    session = greedy.create()
    queries = greedy.request("sql", session=session, query=ENDLESS) * 3600
    greedy.socket.sendall(greedy.request("step", session=session, frames=9000) + queries)
    greedy.send("hello")
    while "version" not in (greedy.response()[2] or {}):
        pass
    assert other("get", session=session)["frame"] == 9000
    daemon.kill()


def test_a_client_that_never_reads_does_not_keep_the_daemon_from_stopping(start_daemon, crowd):
    daemon = start_daemon("--game", crowd)
    deaf, other = daemon.connect(), daemon.connect()
    session = deaf.create("crowd", seed=20_000)
    deaf.socket.sendall(deaf.request("get", session=session, paths=["crowd"]) * 100)
    other("step", session=session)
    assert other("shutdown") == {}


def test_a_large_answer_is_of_one_frame_while_the_session_runs(start_daemon, crowd):
    peer = start_daemon("--game", crowd).connect()
    session = peer.create("crowd", seed=50_000)
    peer("run", session=session, speed=0)
    for method in ["get", "step"] * 10:
        result = peer(method, session=session, paths=["crowd.now"])
        assert result["values"]["crowd.now"] == [result["frame"]] * 50_000


def test_a_slow_function_meets_the_time_limit_and_stops(start_daemon, toy):
    daemon = start_daemon("--game", toy(), "--query-timeout", 0.2)
    peer = daemon.connect()
    session = peer.create()
    peer.refusal("time_limit", "sql", session=session, query=SLOW_FUNCTION)
    assert len(daemon.workers()) == 1


def test_a_query_whose_process_is_killed_is_refused_alone(start_daemon, toy):
    daemon = start_daemon("--game", toy(), "--query-timeout", 0)
    peer = daemon.connect()
    session = peer.create()
    (worker,) = daemon.workers()
    peer.send("sql", session=session, query=SLOW_FUNCTION)
    wait_until(lambda: len(daemon.workers()) == 2)
    os.kill(sum(daemon.workers()) - worker, signal.SIGKILL)
    assert "died" in peer.response()[1]["message"]
    assert peer("sql", session=session, query="select 1")["rows"] == [[1]]


def test_a_runner_that_lingers_holds_up_nobody_else(start_daemon, toy, tmp_path):
    runner = """run() { "$@"; code=$?; for fd in 3 4 5 6 7 8 9; do eval "exec $fd>&-"; done
                        touch gone; until [ -e go ]; do sleep 0.01; done; exit $code; }; run"""
    daemon = start_daemon("--game", toy(on_step="if (frame == 5) exit(7);"), "--runner", runner)
    asker, other = daemon.connect(), daemon.connect()
    asker.send("step", session=asker.create(), frames=9)
    wait_until((tmp_path / "gone").exists)
    assert other("step", session=other.create())["frame"] == 1
    (tmp_path / "go").touch()
    assert "status 7" in asker.result()["message"]


@pytest.mark.parametrize("limit", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_running_out_of_memory_refuses_the_request_that_asked(
    plain_build, start_daemon, toy, crowd, retick, limit
):
    def cap():
        resource.setrlimit(limit, (128 * MIB, resource.RLIM_INFINITY))

    unlimited = "ulimit -v unlimited; ulimit -d unlimited; exec"
    daemon = start_daemon("--game", toy(), "--game", crowd, "--runner", unlimited, preexec_fn=cap)
    peer = daemon.connect()
    bystander = peer.create()
    peer("run", session=bystander, speed=10)

    with open(retick.folder / "huge", "wb") as file:
        file.truncate(500 * MIB)
    peer.refusal("out_of_memory", "create", game="toy", set={"level": "huge"})

    small = peer.create("crowd", seed=20_000)
    peer("step", session=small, frames=150)
    peer.refusal("out_of_memory", "get", session=small, paths=["crowd"], since=0)
    assert peer.value(small, "crowd[7].now", frame=3) == 3
    peer("close", session=small)

    large = peer.create("crowd", seed=8_000_000)
    peer.refusal("out_of_memory", "step", session=large, frames=5)
    closed = peer("close", session=large)
    assert closed["end"] == "out_of_memory"
    assert retick.verify(closed["trace"], "--game", crowd)["frames"] == 2

    peer.socket.sendall(peer.request("create", game="toy") * 64)
    errors = [peer.response()[1] for _ in range(64)]
    assert {error and error["code"] for error in errors} == {None, "out_of_memory"}

    peer("step", session=bystander, frames=10)
    retick.verify(peer("close", session=bystander)["trace"], "--game", toy())


def test_no_param_is_silently_ignored(peer):
    session = peer.create()
    assert "whole subscription" in peer("unsubscribe", session=session, every=2)["note"]

    pairs = [("session", session), ("frames", 1), ("frames", 2)]
    twice = msgpack.Packer().pack_map_pairs(pairs)
    peer.socket.sendall(msgpack.packb([0, 1, "step", [None]])[:-1] + twice)
    assert "frames is given twice" in peer.response()[1]["message"]
