"""RTK_VIRTUAL_CLOCK. The looping game runs at 50 frames a second."""

import time

import pytest

FLAG = ".flags = RTK_VIRTUAL_CLOCK"
YEAR_2000 = 946684800
NOW = """static int64_t now(void) {
    struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1000 + t.tv_nsec / 1000000;
}"""


def seen(retick, game, *arguments, frames=3):
    trace = retick.record(game, "--frames", frames, "--force", *arguments)
    return [row["seen"] for row in retick.rows(trace, "world")][1:]


def test_every_clock_follows_the_frame_from_a_fixed_date(retick, looping):
    game = looping(
        members=FLAG,
        at_top=NOW,
        on_frame="""struct timeval day; gettimeofday(&day, NULL);
            world.seen[0] = time(NULL); world.seen[1] = day.tv_usec / 1000;
            world.seen[2] = now(); world.seen[3] = clock() / (CLOCKS_PER_SEC / 1000);""",
    )
    assert seen(retick, game, frames=120) == [
        [YEAR_2000 + frame // 50, frame % 50 * 20, 1000 + frame * 20, 1000 + frame * 20]
        for frame in range(1, 121)
    ]


def test_without_the_flag_time_and_entropy_are_real(retick, looping):
    game = looping(on_frame="world.seen[0] = time(NULL); getentropy(&world.seen[1], 8);")
    before = int(time.time()) - 1
    first, second = seen(retick, game)[0], seen(retick, game)[0]
    assert before <= first[0] <= time.time()
    assert first[1] != second[1]


def test_every_kind_of_sleep_only_moves_the_clock(retick, looping):
    game = looping(
        members=FLAG,
        at_top=NOW,
        on_frame="""world.seen[0] = now();
            sleep(1000); usleep(1000000000); poll(NULL, 0, 1000000);
            nanosleep(&(struct timespec){1000}, NULL);
            select(0, NULL, NULL, NULL, &(struct timeval){1000});
            clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){time(NULL) + 1000}, NULL);
            world.seen[1] = now();""",
    )
    assert [row[:2] for row in seen(retick, game, frames=2)] == [
        [1020, 6_001_000],
        [6_001_000, 12_001_000],
    ]


@pytest.mark.parametrize(
    "pacing", ["usleep(15000);", "for (int64_t end = now() + 10; now() < end;);"]
)
def test_a_game_that_paces_itself_keeps_to_its_rate(retick, looping, pacing):
    game = looping(members=FLAG, at_top=NOW, on_frame=f"world.seen[0] = now(); {pacing}")
    assert [row[0] for row in seen(retick, game)] == [1020, 1040, 1060]


def test_entropy_comes_from_the_seed(retick, looping):
    game = looping(
        members=FLAG,
        on_frame="""getrandom(&world.seen[0], 8, 0); getentropy(&world.seen[1], 8);
            FILE *device = fopen("/dev/urandom", "r");
            fread(&world.seen[2], 8, 1, device); read(fileno(device), &world.seen[3], 8);
            fclose(device);""",
    )
    first = seen(retick, game, "--seed", 1)
    assert seen(retick, game, "--seed", 1) == first
    assert len({value for row in first + seen(retick, game, "--seed", 2) for value in row}) == 24


def test_another_thread_does_not_move_the_clock_or_the_entropy(retick, looping):
    def game(start):
        return looping(
            members=FLAG,
            at_top=NOW + "static void *side(void *a) { usleep(30000); getentropy(&a, 8); }",
            on_frame=start + "world.seen[0] = now(); getentropy(&world.seen[1], 8);",
        )

    start = "pthread_t t; pthread_create(&t, NULL, side, NULL); pthread_join(t, NULL);"
    assert seen(retick, game(start)) == seen(retick, game(""))


def test_a_snapshot_keeps_the_clock_and_the_pilot_does_not_move_it(retick, toy):
    def game(on_pilot):
        return toy(
            ('RTK_GAME("toy"),', f'RTK_GAME("toy"), {FLAG},'),
            on_pilot=on_pilot,
            on_step="""if (frame == 3) sleep(77);
                uint16_t drawn; getentropy(&drawn, 2); game->balls[0].score = clock() + drawn;""",
        )

    trace = retick.record(game(""), "--pilot", "--frames", 40, "--keyframes", 10)
    retick.verify(trace, "--game", game("sleep(5); getentropy(&(int){0}, 4);"))

    silent = game('if (frame < 20) puts("replayed");')
    trace = retick.record(silent, "--pilot", "--frames", 40, "--keyframes", 10, "--force")
    resumed = retick(
        "record", silent, "--from", "run.rtk@25", "--frames", 40, "--pilot", "-o", "b.rtk"
    )
    assert "replayed" not in resumed.stderr
    retick("diff", trace, "b.rtk")
    retick("check", trace, "--game", silent)
