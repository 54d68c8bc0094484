"""retick check, on a faulty game of each kind."""

import subprocess

import pytest

SCORE = "game->balls[0].score"
LEAK_LATER = f"if (frame == 40) {SCORE} += game->spare;"
FORGET_SPARE = (
    "memcpy(buffer, state, sizeof(toy));",
    "memcpy(buffer, state, offsetof(toy, spare));",
)
RESTORE_REST = ("memcpy(state, buffer, size);", "memcpy(state, buffer, offsetof(toy, spare));")
LOSSY_SAVE = (FORGET_SPARE, RESTORE_REST)

# name: (cause, first frame, replacements, hooks). The field is always ball[0].score.
FAULTS = {
    "small block": (
        "heap",
        40,
        (),
        dict(on_step=f"if (frame == 40) {{ int *p = malloc(8); {SCORE} += *p; free(p); }}"),
    ),
    "grown block": (
        "heap",
        40,
        (),
        dict(
            on_create="char *p = realloc(calloc(1, 9), 1 << 20); game->spare = p[99999]; free(p);",
            on_step=LEAK_LATER,
        ),
    ),
    "freed block": (
        "heap",
        40,
        (),
        dict(on_create="int *p = calloc(9, 4); free(p); game->spare = p[8];", on_step=LEAK_LATER),
    ),
    "local": (
        "stack",
        40,
        (),
        dict(
            at_top="static int junk(void) { volatile int local[64]; return local[9]; }",
            on_step=f"if (frame == 40) {SCORE} += junk();",
        ),
    ),
    "order of addresses": (
        "process",
        40,
        (),
        dict(
            on_step=f"""if (frame == 40) {{
                char *a = malloc(99), *b = malloc(99); {SCORE} += a < b; free(a); free(b); }}"""
        ),
    ),
    "hash of an address": (
        "process",
        40,
        (),
        dict(on_step=f"if (frame >= 40) {SCORE} += (uintptr_t)game / 16 % 2;"),
    ),
    "date": ("process", 40, (), dict(on_step=f"if (frame >= 40) {SCORE} += time(NULL) / 3600;")),
    "frame time": (
        "process",
        40,
        (),
        dict(
            on_step=f"""clock_t now = clock();
                if (frame >= 40) {SCORE} += now - game->spare; game->spare = now;"""
        ),
    ),
    "process id": ("process", 40, (), dict(on_step=f"if (frame >= 40) {SCORE} += getpid() % 2;")),
    "entropy": (
        "process",
        40,
        (),
        dict(on_step=f"if (frame == 40) getentropy(&{SCORE}, 8);"),
    ),
    "count of sessions": (
        "global",
        0,
        (),
        dict(on_create=f"static int sessions; {SCORE} = sessions++;"),
    ),
    "count of steps": ("global", 1, (), dict(on_step=f"static int steps; {SCORE} = steps++;")),
    "rand": ("global", 0, (), dict(on_create=f"{SCORE} = rand();", on_step=f"{SCORE} = rand();")),
    "cached seed": (
        "global",
        0,
        (),
        dict(on_create=f"static int seed = -1; if (seed < 0) seed = host->seed; {SCORE} = seed;"),
    ),
    "forgotten for one frame": (
        "save",
        40,
        LOSSY_SAVE,
        dict(on_step=LEAK_LATER + "game->spare = frame == 39;"),
    ),
    "static that create resets": (
        "save",
        2,
        (),
        dict(at_top="static int steps;", on_create="steps = 0;", on_step=f"{SCORE} = steps++;"),
    ),
    "pointer into the state": (
        "save",
        1,
        (),
        dict(on_create=f"game->spare = (int64_t)&{SCORE};", on_step="++*(int64_t *)game->spare;"),
    ),
    "pilot": ("pilot", 40, (), dict(on_pilot="game->spare++;", on_step=LEAK_LATER)),
}


def check(retick, module, *recording, code=1):
    trace = retick.record(module, "--frames", 90, *recording)
    return retick.json("check", trace, "--game", module, code=code)


def causes(result):
    return [each["cause"] for each in result["causes"]]


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_with_its_frame_and_field_and_no_other_is(retick, toy, name):
    cause, frame, replacements, hooks = FAULTS[name]
    result = check(retick, toy(*replacements, **hooks), "--pilot")
    assert result["verdict"] == "nondeterministic"
    assert causes(result) == [cause]
    first = result["causes"][0]["first"]
    assert (first["frame"], first["field"]) == (frame, "ball[0].score")


def test_a_changed_rounding_mode_is_named_where_it_first_shows(retick, toy):
    module = toy(on_step="if (frame == 20) fesetround(FE_UPWARD);")
    result = check(retick, module, "--set", "gravity=0.1")
    assert causes(result) == ["fp_mode"]
    assert "rounding mode changed in step()" in result["causes"][0]["condition"]
    assert result["causes"][0]["first"]["field"] == "ball[0].position[1]"
    assert result["causes"][0]["first"]["frame"] > 20


def test_flushing_to_zero_is_named_though_no_value_shows_it(retick, toy):
    # Newer compilers leave this object out of a library that is linked with -ffast-math.
    startup = subprocess.check_output(["cc", "-print-file-name=crtfastmath.o"], text=True).strip()
    result = check(retick, toy(flags=("-xnone", startup)))
    assert causes(result) == ["fp_mode"]
    assert "while its module was loaded" in result["causes"][0]["condition"]


def test_a_pointer_to_code_in_a_snapshot_is_the_fault_of_save(retick, toy):
    module = toy(
        at_top="static void act(void) {}",
        on_create="game->spare = (int64_t)act;",
        on_step="((void (*)(void))game->spare)();",
    )
    result = check(retick, module)
    assert causes(result) == ["save"]
    assert "crashed" in result["causes"][0]["first"]["message"]


def test_each_of_many_faults_is_named(retick, toy):
    module = toy(
        *LOSSY_SAVE,
        on_step=f"""static int steps; game->balls[1].score = steps++;
            if (frame == 10) {{ int *p = malloc(4); {SCORE} += *p; free(p); }}
            if (frame == 20) {SCORE} += getpid();
            if (frame == 30) game->spare = 1;
            if (frame == 60) fesetround(FE_UPWARD);"""
        + LEAK_LATER,
        on_pilot=f"if (frame == 50) {SCORE}++;",
    )
    found = {each["cause"]: each["first"]["frame"] for each in check(retick, module)["causes"]}
    assert found == {"heap": 10, "process": 20, "global": 1, "save": 40, "fp_mode": 60, "pilot": 50}


def test_a_lean_trace_gives_the_exact_frame(retick, toy):
    module = toy(**FAULTS["small block"][3])
    assert check(retick, module, "--lean")["causes"][0]["first"]["frame"] == 40


def test_what_has_changed_since_the_recording_is_named(retick, toy, monkeypatch):
    module = toy(on_create=f'{SCORE} = getenv("TOY_BONUS") != NULL;')
    trace = retick.record(module, "--frames", 9)
    monkeypatch.setenv("TOY_BONUS", "1")
    assert causes(retick.json("check", trace, "--game", module, code=1)) == ["process"]


def test_what_does_not_reach_a_value_is_no_fault(retick, toy):
    module = toy(
        on_step="""static int steps; steps++; free(malloc(frame)); time(NULL);
            fesetround(FE_UPWARD); fesetround(FE_TONEAREST);"""
    )
    result = check(retick, module, "--random", "--pilot", code=0)
    assert result["causes"] == []
    assert "allocates while it plays, first in frame 1;" in result["notes"][0]
    assert result["cleared"] == ["heap", "stack", "process", "global", "save", "fp_mode", "pilot"]


def test_a_crash_in_every_run_is_a_crash(retick, toy):
    module = toy(on_step="if (frame == 30) kill(getpid(), SIGABRT);")
    trace = retick.record(module, "--frames", 90, code=1)
    result = retick.json("check", trace, "--game", module, code=1)
    assert (result["verdict"], result["fault"]["frame"], result["causes"]) == ("crashed", 30, [])


def test_a_missing_module_is_an_error(retick, toy):
    trace = retick.record(toy(), "--frames", 9)
    assert "--game" in retick("check", trace, code=2).stdout


def test_a_game_with_threads_that_allocate_passes(retick, toy):
    module = toy(
        at_top="""static void *work(void *score) {
                int *sum = aligned_alloc(256, 256); *sum = (uintptr_t)sum % 256 + 1;
                __atomic_add_fetch((int64_t *)score, *sum, 0); free(sum); return NULL; }""",
        on_step=f"""unsigned long threads[2];
            for (int i = 0; i < 2; i++) pthread_create(threads + i, NULL, work, &{SCORE});
            for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);""",
        flags=("-include", "pthread.h"),
    )
    assert check(retick, module, code=0)["causes"] == []


def test_earlier_session_that_finishes_early_is_no_fault_of_the_game(retick, toy):
    game = toy(on_step="if (host->seed != 0 && frame == 3) host->finish(host);")
    trace = retick.record(game, "--frames", 200)
    assert retick.json("check", trace, "--game", game)["verdict"] == "match"
