"""Games that give run() and call yield(), and game.h beside a game's own names."""

import subprocess

import pytest

PILOT = """static void pilot(void *game, rtk_host *host) {
    host->publish(host, CONTROLS, &(controls_row){game ? -1 : 0.25}, 1);
}"""


def test_each_yield_ends_a_frame_and_locals_last(retick, looping):
    script = retick.write("in.csv", "frame,steer\n2,0.5\n4,-1\n")
    trace = retick.record(looping(), "--inputs", script, "--frames", 4)
    rows = [(row["frame"], row["turns"], row["distance"]) for row in retick.rows(trace, "world")]
    assert rows == [(0, 0, 0), (1, 1, 0), (2, 2, 0.5), (3, 3, 1), (4, 4, 0)]
    assert retick.verify(trace, "--game", looping())["verdict"] == "match"


@pytest.mark.parametrize(
    "ending", ["return;", "exit(0);", "host->finish(host); host->yield(host);"]
)
def test_the_frame_that_it_ends_in_is_the_last_and_is_whole(retick, looping, ending):
    game = looping(
        on_frame=f"if (frame == 7) {{ host->publish(host, WORLD, &world, 1); {ending} }}"
    )
    recorded = retick.json("record", game, "-o", "run.rtk", "--frames", 100)
    assert (recorded["end"], recorded["frames"]) == ("finished", 7)
    assert retick.rows("run.rtk", "world")[-1]["turns"] == 7
    assert retick.verify("run.rtk", "--game", game)["verdict"] == "match"


def test_exit_runs_the_games_own_handlers_once(retick, looping):
    game = looping(
        at_top='static void bye(void) { puts("bye"); }', on_start="atexit(bye); exit(0);"
    )
    assert retick("record", game, "-o", "run.rtk").stderr == "bye\n"
    assert retick.json("info", "run.rtk")["frames"] == 0


def test_the_exit_of_a_child_is_not_the_games(retick, looping):
    game = looping(on_frame="int s = 9; if (!fork()) exit(0); wait(&s); world.seen[0] = s;")
    trace = retick.record(game, "--frames", 3)
    assert [row["seen"][0] for row in retick.rows(trace, "world")] == [0] * 4


@pytest.mark.parametrize(
    ("fault", "words"),
    [("exit(3);", "in run(): it exited with status 3"), ("deep(0);", "in run(): Segm")],
)
def test_a_crash_is_said_to_be_in_run(retick, looping, fault, words):
    deep = "static int deep(int n) { volatile char a[9999]; a[0] = n; return deep(n + 1) + a[0]; }"
    game = looping(at_top=deep, on_frame=f"if (frame == 5) {fault}")
    first = retick.json("record", game, "-o", "run.rtk", code=1)["first"]
    assert first["frame"] == 5
    assert words in first["message"]


def test_it_runs_on_the_main_thread_with_room_for_large_locals(retick, looping):
    game = looping(
        on_frame="volatile char a[20 << 20]; a[0] = 1; world.seen[0] = syscall(SYS_gettid) - getpid();"
    )
    assert retick.rows(retick.record(game, "--frames", 1), "world")[1]["seen"][0] == 0


def test_it_can_have_a_pilot(retick, looping):
    trace = retick.record(looping(at_top=PILOT, members=".pilot = pilot"), "--pilot", "--frames", 8)
    assert retick.rows(trace, "world")[-1]["distance"] == 2


@pytest.mark.parametrize(
    ("members", "words"),
    [
        (".destroy = free", "has run(), so it cannot have"),
        (".flags = RTK_EMBEDS_ANYWAY", "cannot have RTK_EMBEDS_ANYWAY"),
        (".flags = RTK_REWINDS", "must have save() and load()"),
        (".flags = 1 << 30", "flags that this retick does not know"),
    ],
)
def test_a_contradiction_is_refused(retick, looping, members, words):
    assert words in retick("record", looping(members=members), "-o", "run.rtk", code=2).stderr


def test_a_misplaced_call_is_named(retick, toy, looping):
    result = retick("record", toy(on_step="host->yield(host);"), "-o", "a.rtk", code=1)
    assert "yield() is only for run()" in result.stdout + result.stderr

    silent = looping(("host->declare(host", "host->yield(host); host->declare(host"))
    result = retick("record", silent, "-o", "b.rtk", code=2)
    assert "must call declare() before the first yield()" in result.stderr


@pytest.mark.parametrize("own", ["typedef enum { false, true } bool;", "typedef int bool;"])
@pytest.mark.parametrize("own_first", [True, False])
def test_the_headers_leave_a_games_own_bool_alone(root, own, own_first):
    parts = [own, "#define RTK_NO_STDBOOL\n#include <retick/embed.h>"]
    check = '_Static_assert(sizeof(bool) == 4 && sizeof(rtk_bool) == 1, "");'
    source = "\n".join([*(parts if own_first else parts[::-1]), check])
    command = ["cc", "-std=c17", "-Werror", "-fsyntax-only", f"-I{root}/proto/include", "-xc", "-"]
    subprocess.run(command, input=source.encode(), check=True)


CPP = """
#include <retick/game.hpp>
#include <chrono>
#include <fstream>
#include <random>
#include <stdexcept>
#include <thread>

struct row { int64_t milliseconds; uint32_t drawn[3]; };
constexpr rtk_field fields[] = {RTK_MEMBER(row, milliseconds), RTK_MEMBER(row, drawn)};
constexpr rtk_channel channels[] = {rtk::channel<row>("row", fields, 1)};
static const auto start = std::chrono::steady_clock::now();
static const uint32_t early = std::random_device{}();

struct Loop {
    static void run(rtk_host *host) {
        host->declare(host, 10, channels, 1);
        for (std::ifstream device("/dev/urandom"); host->frame < 3; host->yield(host)) {
            std::this_thread::sleep_for(std::chrono::milliseconds(30));
            row now = {(std::chrono::steady_clock::now() - start) / std::chrono::microseconds(999),
                       {early, std::random_device{}()}};
            device.read((char *)&now.drawn[2], 4);
            host->publish(host, 0, &now, 1);
        }
        throw std::runtime_error("out of lives");
    }
};
constexpr rtk_game game = rtk::game<Loop>("loop").flags(RTK_VIRTUAL_CLOCK);
const rtk_game *retick_game() { return &game; }
"""


def test_a_game_in_cpp_that_reads_the_machine_even_as_it_is_loaded(retick, root):
    command = ["c++", "-std=c++17", "-shared", "-fPIC", f"-I{root}/proto/include", "-o", "loop.so"]
    subprocess.run([*command, retick.write("loop.cpp", CPP)], cwd=retick.folder, check=True)
    first = retick.json("record", "./loop.so", "-o", "a.rtk", code=1)["first"]
    assert (first["frame"], first["message"]) == (3, "out of lives")

    rows = retick.rows("a.rtk", "row")
    assert [row["milliseconds"] for row in rows] == [30, 130, 230]
    assert retick.rows(retick.record("./loop.so", code=1), "row") == rows
