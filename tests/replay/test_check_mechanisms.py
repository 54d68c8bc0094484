"""retick check names just the mechanism that acts, and lists what a game takes from the machine."""

import platform
import re
import subprocess
from pathlib import Path

import pytest

SCORE = "game->balls[0].score"
LEAK_LATER = f"if (frame == 40) {SCORE} += game->spare;"
HEADERS = ("dirent.h", "sched.h")
FLAGS = ("-D_GNU_SOURCE", *(f"-include{header}" for header in HEADERS))
SAVE = "memcpy(buffer, state, sizeof(toy));"
LOAD = "memcpy(state, buffer, size);"
REWINDS = (".step = step,", ".step = step, .flags = RTK_REWINDS,")

# name: (cause, mechanism, a part of the condition, code for create() that sets S)
TAKEN = {
    "past a block": ("heap", "past_block", "", "char *p = calloc(1, 100); S = p[103];"),
    "past a full block": ("heap", "past_block", "", "int *p = calloc(16, 4); S = p[16];"),
    "before a block": ("heap", "past_block", "", "int *p = calloc(16, 4); S = p[-1];"),
    "process id": ("process", "process_id", "getpid", "S = getpid();"),
    "a day of the year": (
        "process",
        "date",
        "(time)",
        "time_t now = time(0); S = gmtime(&now)->tm_mon == 11;",
    ),
    "a budget of time": (
        "process",
        "clock_speed",
        "very slow",
        "clock_t start = clock(); while (S < 8 && clock() - start < 50000) S++;",
    ),
    "one bit of entropy": ("process", "entropy", "getrandom", "getrandom(&S, 1, 0); S &= 1;"),
    "a device": (
        "process",
        "entropy",
        "/dev/urandom",
        'read(open("/dev/urandom", O_RDONLY), &S, 4);',
    ),
    "time zone": ("process", "time_zone", "", "S = localtime(&(time_t){0})->tm_hour;"),
    "decimal comma": (
        "process",
        "locale",
        "",
        'setlocale(LC_ALL, ""); S = 4 * strtod("1.75", NULL);',
    ),
    "collation": ("process", "locale", "", 'setlocale(LC_ALL, ""); S = strcoll("a", "B") < 0;'),
    "cores": ("process", "cores", "sysconf", "S = sysconf(_SC_NPROCESSORS_ONLN);"),
    "affinity": (
        "process",
        "cores",
        "sched_getaffinity",
        "cpu_set_t set; sched_getaffinity(0, sizeof set, &set); S = CPU_COUNT(&set);",
    ),
    "listing": (
        "process",
        "folder_order",
        "(levels)",
        """DIR *folder = opendir("levels");
        for (struct dirent *e; (e = readdir(folder));) S = S * 7 + e->d_name[0];
        closedir(folder);""",
    ),
    "two things together": (
        "process",
        "several",
        "",
        "S = (getpid() % 2) * (time(0) > 1200000000);",
    ),
}


def check(retick, module, *more, code=1):
    trace = retick.record(module, "--frames", 60, "--random", "--force")
    return retick.json("check", trace, "--game", module, *more, code=code)


def only_cause(result):
    (cause,) = result["causes"]
    return cause


@pytest.mark.parametrize("name", TAKEN)
def test_the_mechanism_that_acts_is_named_and_no_other(retick, toy, name):
    cause, mechanism, words, code = TAKEN[name]
    for level in "abc":
        retick.write(f"levels/{level}", "")
    module = toy(on_create=re.sub(r"\bS\b", "game->spare", code), on_step=LEAK_LATER, flags=FLAGS)
    found = only_cause(check(retick, module))
    assert (found["cause"], found["mechanism"], found["first"]["frame"]) == (cause, mechanism, 40)
    assert words in found["condition"]


@pytest.mark.skipif(
    platform.machine() != "x86_64" or " fma " not in Path("/proc/cpuinfo").read_text(),
    reason="libm has other code to choose from only on an x86-64 CPU with FMA",
)
def test_libm_is_named_where_its_code_for_another_cpu_rounds_otherwise(retick, toy):
    sum_bits = f"""for (int i = 0; i < 2000; i++) {{
        double x = sin(frame + i * 0.37); int64_t bits; memcpy(&bits, &x, 8); {SCORE} ^= bits; }}"""
    found = only_cause(check(retick, toy(on_step=sum_bits)))
    assert found["mechanism"] == "cpu_features" and "(sin)" in found["condition"]


def test_what_the_game_takes_is_listed_and_is_no_fault_by_itself(retick, toy):
    retick.write("levels/a\x1b", "")
    module = toy(
        at_top="static void *rest(void *nothing) { return nothing; }",
        on_create="""fclose(fopen("levels/a\\033", "r")); access("none", F_OK); getenv("TOY");
            fclose(fopen("log", "w")); closedir(opendir("levels"));""",
        on_step="""if (frame == 7) {
            pthread_t thread; pthread_create(&thread, 0, rest, 0); pthread_join(thread, 0);
            char key; getentropy(&key, 1); time(0); volatile float x = powf(frame, 0.3f); }""",
        flags=FLAGS,
    )
    uses = check(retick, module, code=0)["uses"]
    assert [(use["kind"], use["name"], use["frame"]) for use in uses] == [
        ("file", "levels/a\x1b", 0),
        ("missing_file", "none", 0),
        ("folder", "levels", 0),
        ("variable", "TOY", 0),
        ("clock", "time", 7),
        ("entropy", "getentropy", 7),
        ("libm", "powf", 7),
        ("threads", "pthread_create", 7),
    ]
    text = retick("check", "run.rtk", "--game", module).stdout
    assert "reads a clock, first in step() of frame 7: time" in text and "\x1b" not in text


def test_a_long_list_is_cut_and_says_so(retick, toy):
    code = 'for (int i = 0; i < 99; i++) { char s[400]; sprintf(s, "%0300d", i); getenv(s); }'
    result = check(retick, toy(on_create=code), code=0)
    assert len(result["uses"]) == 64 and result["notes"][0].endswith("007 and over 56 more")


def test_a_file_that_is_newer_than_the_trace_is_named(retick, toy):
    module = toy(on_create=f'FILE *f = fopen("best", "r"); {SCORE} = fgetc(f); fclose(f);')
    retick.write("best", "5")
    trace = retick.record(module, "--frames", 9)
    subprocess.run(["touch", "-d", "1 minute ago", trace], check=True)
    retick.write("best", "9")
    found = only_cause(retick.json("check", trace, "--game", module, code=1))
    assert found["mechanism"] == "outside" and "best is newer" in found["condition"]


@pytest.mark.parametrize("mechanism", ["chance", "threads"])
def test_what_cannot_be_held_still_is_put_down_to_threads_only_if_there_are_any(
    retick, toy, mechanism
):
    module = toy(
        at_top="static void *draw(void *to) { syscall(SYS_getrandom, to, 8, 0); return 0; }",
        on_create=f"draw(&{SCORE});"
        if mechanism == "chance"
        else f"pthread_t t; pthread_create(&t, 0, draw, &{SCORE}); pthread_join(t, 0);",
        flags=FLAGS,
    )
    assert only_cause(check(retick, module))["mechanism"] == mechanism


def test_where_addresses_cannot_be_fixed_it_says_so_and_names_no_wrong_cause(retick, toy):
    unfixed = ["--runner", f"setarch {platform.machine()}"]
    result = check(retick, toy(), *unfixed, code=0)
    assert any("cannot be fixed" in note for note in result["notes"])
    assert not any("cannot be fixed" in note for note in check(retick, toy(), code=0)["notes"])

    module = toy(on_create=f"static int here; {SCORE} = (uintptr_t)&here >> 12;")
    assert only_cause(check(retick, module, *unfixed))["mechanism"] == "addresses_or_chance"
    assert only_cause(check(retick, module))["mechanism"] == "addresses"


def test_snapshots_show_where_a_hidden_difference_began(retick, toy):
    unset = "if (frame == 13) { int *p = malloc(64); game->spare = p[9]; free(p); }"
    found = only_cause(check(retick, toy(on_step=unset + LEAK_LATER)))
    assert (found["first"]["frame"], found["snapshot_frame"]) == (40, 13)


@pytest.mark.parametrize(
    "mechanism, change",
    [
        ("save_changes", (SAVE, f"{{ {SAVE} ((toy *)state)->spare = 0; }}")),
        ("save_omits", (LOAD, f"{LOAD} ((toy *)state)->spare = 0;")),
    ],
)
def test_a_save_that_changes_is_told_from_one_that_omits_and_its_frame_is_given(
    retick, toy, mechanism, change
):
    module = toy(change, on_step="if (frame == 23) game->spare = 1;" + LEAK_LATER)
    found = only_cause(check(retick, module))
    assert (found["mechanism"], found["save_frame"], found["first"]["frame"]) == (mechanism, 23, 40)


def test_a_load_that_only_suits_a_new_game_fails_a_rollback(retick, toy):
    keeps = (LOAD, f"{{ toy *game = state, old = *game; {LOAD} game->spare |= old.spare; }}")
    hooks = dict(on_step=f"if (frame == 30) {SCORE} += game->spare; game->spare |= frame == 31;")
    check(retick, toy(keeps, **hooks), code=0)
    for module, more in (toy(keeps, **hooks), ["--rollback"]), (toy(keeps, REWINDS, **hooks), []):
        found = only_cause(check(retick, module, *more))
        assert (found["mechanism"], found["first"]["frame"]) == ("rollback", 30)


def test_a_sound_game_passes_rollbacks_across_its_end(retick, toy):
    module = toy(REWINDS, on_step="if (frame == 50) host->finish(host);")
    trace = retick.record(module, "--random", "--pilot", "--frames", 60)
    assert "save" in retick.json("check", trace, "--game", module)["cleared"]


def test_a_game_with_its_own_loop_passes_and_is_not_tried_twice_in_a_process(retick, looping):
    module = looping(on_frame="world.seen[0] = time(0);", members=".flags = RTK_VIRTUAL_CLOCK")
    result = check(retick, module, code=0)
    assert result["cleared"] == ["heap", "stack", "process", "fp_mode"]
    assert any("virtual clock" in note for note in result["notes"])


def test_the_stack_of_a_games_own_loop_is_varied(retick, looping):
    module = looping(
        at_top="static int junk(void) { volatile int local[999]; return local[9]; }",
        on_frame="if (frame == 40) world.seen[0] = junk();",
    )
    found = only_cause(check(retick, module))
    assert (found["cause"], found["first"]["frame"]) == ("stack", 40)


FRONT_END = """
#include <retick/embed.h>
int main(void)
{
    rtk_session_options options = rtk_session_defaults();
    options.trace = "run.rtk";
    options.keyframes = 10;
    rtk_session *session = rtk_session_open(retick_game(), &options, NULL);
    for (int frame = 1; frame <= 60; frame++) {
        rtk_session_step(session, NULL);
        ((toy *)rtk_session_game(session))->spare += frame >= 13;
    }
    return !rtk_session_close(session, NULL);
}
"""


@pytest.mark.usefixtures("plain_build")
def test_a_front_end_that_changes_the_game_is_suspected_and_dated(retick, toy, root, build):
    folder = next(build.rglob("libretick.so")).parent
    source = retick.write("play.c", f'#include "{root}/tests/support/toy.c"\n{FRONT_END}')
    link = [f"-L{folder}", f"-Wl,-rpath,{folder}", "-lretick"]
    command = ["cc", "-w", f"-I{root}/proto/include", f"-DON_STEP={LEAK_LATER}", source, *link]
    subprocess.run(command, cwd=retick.folder, check=True)
    subprocess.run(["./a.out"], cwd=retick.folder, check=True)

    found = only_cause(retick.json("check", "run.rtk", "--game", toy(on_step=LEAK_LATER), code=1))
    assert (found["mechanism"], found["between"]) == ("front_end", [10, 20])


@pytest.mark.parametrize(
    "frame, name, hooks",
    [
        (
            13,
            "spare",
            dict(
                on_step="if (frame == 13) { int *p = malloc(64); game->spare = p[9]; free(p); }"
                + LEAK_LATER
            ),
        ),
        (13, "spare", dict(on_step="if (frame == 13) game->spare = time(0);" + LEAK_LATER)),
        (1, "spare", dict(on_pilot="game->spare++;", on_step=LEAK_LATER)),
        (
            0,
            "steps",
            dict(at_top="static int steps;", on_step=f"steps++; if (frame == 40) {SCORE} = steps;"),
        ),
    ],
)
def test_each_cause_comes_with_its_origin(retick, toy, frame, name, hooks):
    origin = only_cause(check(retick, toy(flags=["-g"], **hooks)))["origins"][0]
    assert origin["frame"] == frame and origin["name"].endswith(name)
