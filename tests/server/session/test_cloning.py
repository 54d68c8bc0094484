"""session_clone() and clone sets, through cloner.c. It prints "FRAME: turns seen[0]"."""

import os
import select
import subprocess
from itertools import pairwise

import pytest

SUM = "world.seen[0] += frame;"


@pytest.fixture
def command(build):
    def make(module, commands, worker="retick-worker"):
        return [build / "tests/server/session/cloner", build / worker, module, *commands.split()]

    return make


@pytest.fixture
def cloner(command, tmp_path):
    def run(*arguments, **options):
        output = subprocess.check_output(command(*arguments, **options), cwd=tmp_path, text=True)
        return output.splitlines()

    return run


@pytest.mark.parametrize("way", ["retick-worker", "retick-probe", "runner"])
def test_each_goes_on_alone_from_the_same_state(cloner, looping, monkeypatch, way):
    if way == "runner":
        monkeypatch.setenv("RUNNER", 'run() { "$@"; true; }; run')
    worker = "retick-worker" if way == "runner" else way
    script = "run=10 clone run=10 swap run=100 quit clone run=20 quit run=11 quit"
    assert cloner(looping(on_frame=SUM), script, worker=worker) == [
        *["10: 10 55", "10: 10 55", "100: 100 5050", "quit"],
        *["20: 20 210", "quit", "11: 11 66", "quit"],
    ]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("abort();", "crashed in run(): Aborted (SIGABRT)"),
        ("exit(7);", "crashed in run(): it exited with status 7"),
        ("for (;;) pause();", "hung in run(): no answer for 3 s"),
    ],
)
def test_the_end_of_a_clone_is_known_and_spares_the_original(cloner, looping, fault, words):
    game = looping(on_frame=f"if (frame == 9) {fault}")
    assert cloner(game, "run=5 clone run=20 swap run=8")[1:] == [f"9: the game {words}", "8: 8 0"]


@pytest.mark.parametrize(
    ("start", "each"),
    [
        ('open("digits", O_RDONLY)', "read(file, &digit, 1);"),
        (
            "fileno(tmpfile())",
            """digit = '0' + frame; write(file, &digit, 1);
               digit += lseek(file, 0, SEEK_END) - frame; pread(file, &(char){0}, 1, 0);""",
        ),
    ],
    ids=["reading", "writing"],
)
def test_clones_share_no_file_offset(cloner, looping, tmp_path, start, each):
    (tmp_path / "digits").write_text("123456789")
    game = looping(
        on_start=f"int file = {start};",
        on_frame=f"char digit = 0; {each} world.seen[0] = world.seen[0] * 10 + digit - '0';",
    )
    assert cloner(game, "run=2 clone run=6 swap run=4")[1:] == ["6: 6 123456", "4: 4 1234"]


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("pthread_create(&(pthread_t){0}, 0, (void *)pause, 0);", "it has 1 thread of its own"),
        ("int p = getpid(); if (!fork()) { while (getppid() == p) usleep(9999); _exit(0); }", "it has a child process"),
        ("pipe((int[2]){0});", "it has a pipe, a socket or the like open, as descriptor 3"),
        ("mmap(0, 1, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);", "it has shared memory that it can write to"),
    ],
    ids=["thread", "child", "pipe", "memory"],
)  # fmt: skip
def test_a_game_that_cannot_be_copied_exactly_is_refused_and_goes_on(
    cloner, looping, start, reason
):
    game = looping(at_top="", on_start=start, flags=("-include", "sys/mman.h"))
    refusal = f"looping cannot be cloned: {reason}"
    assert cloner(game, "clone clone run=3 keep=50") == [refusal, refusal, "3: 3 0", refusal]


def test_threads_that_have_been_joined_do_not_count(cloner, looping):
    game = looping(
        on_frame="pthread_t t; pthread_create(&t, 0, (void *)getpid, 0); pthread_join(t, 0);"
    )
    assert cloner(game, "run=3 clone run=4") == ["3: 3 0", "4: 4 0"]


def test_what_a_clone_prints_appears_once(command, looping):
    game = looping(on_frame='printf("%d,", (int)frame);')
    result = subprocess.run(command(game, "run=2 clone run=3 quit"), capture_output=True, text=True)
    assert sorted(result.stderr.split(",")) == ["", "1", "2", "3"]


def test_a_busy_clone_dies_with_its_supervisor(command, looping):
    game = looping(on_frame="signal(SIGHUP, SIG_IGN); for (;;) pause();")
    arguments = command(game, "clone wait run=1")
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as cloner:
        clone = os.pidfd_open(int(cloner.stdout.readline()))
        cloner.stdin.close()
        assert not select.select([clone], [], [], 0.3)[0]
        cloner.kill()
    assert select.select([clone], [], [], 60)[0]
    os.close(clone)


def test_a_set_is_bounded_and_spread_over_the_run(cloner, looping):
    kept, back, on, again = cloner(
        looping(on_frame=SUM), "keep=20000 back=12345 run=12345 back=12345"
    )
    frames = [int(frame) for frame in kept.split()]
    assert (len(frames), frames[0]) == (8, 0)
    assert max(b - a for a, b in pairwise([*frames, 20000])) <= 2 * 20000 / 7

    start = max(frame for frame in frames if frame <= 12345)
    assert back == again == f"{start}: {start} {sum(range(start + 1))}"
    assert on == f"12345: 12345 {sum(range(12346))}"
