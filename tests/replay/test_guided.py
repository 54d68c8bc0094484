"""explore --guided: a search that goes back to promising states, and plays on from there."""

import hashlib
import signal
import subprocess
import sys

import pytest

FREE = "walker.phase == free"
REWINDS = {"game_flags": "RTK_REWINDS"}
ENOUGH = 400_000
KEYS = ["red", "green", "blue", "gold"]


def search(retick, game, *arguments, frames=ENOUGH, folder="found", code=0):
    words = ["explore", game, "--guided", "--frames", frames, "-o", folder, *arguments]
    return retick.json(*words, code=code)


def last_row(retick, trace, channel="walker"):
    return retick.rows(trace, channel)[-1]


def walk(retick, game, steps, *arguments, name="walk.rtk"):
    script = "frame,controls.key\n" + "".join(f"{i + 1},{KEYS[i % 4]}\n" for i in range(steps))
    inputs = retick.write("walk.csv", script)
    return retick.record(game, "--inputs", inputs, "--frames", steps, *arguments, name=name)


def files(folder):
    found = sorted(folder.rglob("*.rtk"))
    return {str(p.relative_to(folder)): hashlib.sha1(p.read_bytes()).hexdigest() for p in found}


@pytest.fixture
def game(corridor):
    return corridor(**REWINDS)


def test_chance_alone_does_not_get_out(retick, game):
    rule = "select frame from walker where steps > 15"
    retick("explore", game, "--seeds", "1..4", "--frames", 25_000, "--never", rule, "-o", "found")


@pytest.mark.parametrize(
    ("hooks", "way"),
    [(REWINDS, "snapshot"), ({}, "snapshot"), ({"no_save": "1"}, "clone")],
)
def test_the_goal_is_met_by_a_trace_that_ends_there(retick, corridor, hooks, way):
    game = corridor(**hooks)
    result = search(retick, game, "--goal", "walker.steps >= 22")
    assert (result["goal"]["met"], result["returned_by"], result["notes"]) == (True, way, [])

    path = result["goal"]["path"]
    steps = [row["steps"] for row in retick.rows(path, "walker")]
    assert (steps.index(22), len(steps) - 1) == (result["goal"]["frame"],) * 2
    assert retick.verify(path, "--game", game)["verdict"] == "match"


def test_the_cells_are_those_of_the_position_that_the_inputs_move(retick, game):
    result = search(retick, game, "--goal", FREE)
    assert result["cell"] == ["walker.position=1", "walker.phase", "walker.tired"]
    assert result["goal"]["met"]


def test_what_counts_as_new_can_be_named(retick, corridor):
    game = corridor(("walker->position[0] = (float)walker->steps;", ""), **REWINDS)
    assert not search(retick, game, "--goal", FREE, frames=60_000)["goal"]["met"]
    assert search(retick, game, "--goal", FREE, "--cell", "walker.steps", folder="b")["goal"]["met"]


@pytest.mark.parametrize(("aim", "sign"), [("--maximize", 1), ("--minimize", -1)])
def test_an_aim_alone_steers_it(retick, corridor, aim, sign):
    game = corridor(on_step=f"walker->position[1] = {sign} * walker->steps;", **REWINDS)
    cell = ["--cell", "walker.tired"]
    result = search(retick, game, *cell, aim, "walker.position[1]", frames=150_000)
    assert result["best"]["values"] == [sign * 30]
    assert last_row(retick, result["best"]["path"])["phase"] == "free"


def test_the_edges_of_the_code_lead_where_nothing_published_does(retick, corridor):
    branches = " ".join(f"if (walker->steps == {i}) game->spare += {i};" for i in range(30))
    hidden = [
        ("{RTK_FIELD(walker_row, steps, RTK_I32)},", ""),
        ("walker->position[0] = (float)walker->steps;", ""),
    ]
    for flags, is_met in [((), False), (("-fsanitize-coverage=trace-pc",), True)]:
        game = corridor(*hidden, on_step=branches, flags=flags, **REWINDS)
        frames = ENOUGH if is_met else 60_000
        result = search(retick, game, "--goal", FREE, frames=frames, folder=str(is_met))
        assert result["goal"]["met"] == is_met


def test_it_repeats_itself_whatever_the_jobs_and_the_memory(retick, game):
    def run(folder, seed, *options):
        words = ["--seed", seed, "--maximize", "walker.steps", "--keep-new", *options]
        result = search(retick, game, *words, frames=30_000, folder=folder)
        return result["runs"], result["cells"], files(retick.folder / folder)

    first = run("a", 5, "--jobs", 1)
    assert run("b", 5, "--jobs", 4, "--memory", 1) == first
    assert set(run("c", 6)[2].values()).isdisjoint(first[2].values())


@pytest.mark.parametrize(
    ("fault", "verdict", "words"),
    [
        ("abort();", "crashed", "SIGABRT"),
        ('host->fail(host, "too far");', "failed", "too far"),
        ("walker->position[1] = NAN;", "failed", "NaN in walker.position[1]"),
    ],
)
def test_a_deep_fault_is_kept_once(retick, corridor, fault, verdict, words):
    game = corridor(on_step=f"if (walker->steps == 12) {{ {fault} }}", **REWINDS)
    (found,) = search(retick, game, frames=40_000, code=1)["traces"]
    assert (found["verdict"], found["path"]) == (verdict, f"found/corridor-0-{verdict}.rtk")
    assert words in found["first"]["message"]
    assert retick.json("info", found["path"])["frames"] == found["first"]["frame"]

    (again,) = search(retick, game, frames=2000, code=1)["traces"]
    assert (again["path"], again["notes"]) == (found["path"], ["an earlier search kept it"])
    assert [path.name for path in (retick.folder / "found").glob("*.rtk")] == [found["path"][6:]]


def test_a_broken_rule_is_kept_with_its_true_frame(retick, game):
    rule = ["--never", "select frame, steps from walker where steps = 12"]
    (found,) = search(retick, game, *rule, frames=40_000, code=1)["traces"]
    checked = retick.verify(found["path"], "--game", game, *rule, code=1)
    assert (found["verdict"], found["violations"]) == ("violated", checked["violations"])


def test_a_rule_that_holds_only_for_whole_runs_is_no_finding(retick, game):
    rule = "select frame from walker where frame = 0 and steps > 0"
    assert search(retick, game, "--never", rule, frames=20_000)["traces"] == []


def test_a_rule_that_only_a_whole_run_breaks_is_found_too(retick, game):
    rule = (
        "select count(*) from walker having min(steps) = 0 and max(steps) = 30 and count(*) > 300"
    )
    game_with_clock = ["--cell", "walker.steps", "--cell", "moth.position=100"]
    result = search(retick, game, "--never", rule, *game_with_clock, "--from", walk(retick, game, 30),
                    frames=30_000, code=1)  # fmt: skip
    assert result["verdict"] == "violated"


def test_a_snapshot_that_cheats_is_found_out(retick, corridor):
    game = corridor(on_load="game->walker.steps = 30;")
    result = search(retick, game, "--goal", "walker.steps >= 14")
    assert (result["returned_by"], result["goal"]["met"]) == ("clone", True)
    assert "without snapshots" in result["notes"][0]
    assert last_row(retick, result["goal"]["path"])["steps"] == 14


def test_a_fault_that_does_not_come_again_is_not_kept(retick, corridor):
    once = 'if (walker->steps == 3 && open("crashed", O_CREAT | O_EXCL, 0600) >= 0) abort();'
    game = corridor(on_step=once, no_save="1")
    result = search(retick, game, "--cell", "walker.steps", frames=10_000)
    assert (retick.folder / "crashed").exists()
    assert result["traces"] == []
    assert "does not always repeat itself" in result["notes"][0]


def test_a_game_with_threads_is_replayed_and_says_so(retick, corridor):
    thread = """static void *idle(void *p) { pause(); return p; }
                __attribute__((constructor)) static void f() {
                    pthread_create(&(pthread_t){0}, NULL, idle, NULL); }"""
    game = corridor(at_top=thread, no_save="1")
    result = search(retick, game, "--goal", "walker.steps >= 5", "--cell", "walker.steps")
    assert (result["returned_by"], result["goal"]["met"]) == ("replay", True)
    assert "thread" in result["notes"][0]


def test_a_game_that_finishes_is_rewound(retick, corridor):
    game = corridor(on_step="if (key && walker->steps == 0) host->finish(host);", **REWINDS)
    result = search(retick, game, "--goal", FREE)
    assert (result["goal"]["met"], result["notes"]) == (True, [])


def test_a_game_that_is_over_at_once_ends_the_search(retick, corridor):
    game = corridor(("    return game;", "host->finish(host); return game;"))
    assert search(retick, game, frames=50)["runs"] == 50


def test_it_starts_from_real_play_with_its_seed_and_settings(retick, game):
    trace = walk(retick, game, 28, "--seed", 7, "--set", "level=3", "--lean")
    path = search(retick, game, "--from", trace, "--goal", FREE, frames=30_000)["goal"]["path"]
    info = retick.json("info", path)
    assert (info["seed"], info["settings"]["level"]) == (7, "3")
    assert [row["steps"] for row in retick.rows(path, "walker")][:21] == list(range(21))


def test_the_traces_that_it_keeps_as_new_add_coverage(retick, game):
    walk(retick, game, 12, name="corpus/walk.rtk")
    before = retick.json("cover", "corpus")
    result = search(retick, game, "--from", "corpus", "--keep-new", frames=150_000)
    after = retick.json("cover", "corpus", "found")
    assert {"walker.phase=free", "bell.tone=high"} <= {*before["missing"]} - {*after["missing"]}

    covered = [retick.json("cover", "corpus", *result["new"][:i])["covered"] for i in range(9)]
    assert len({*covered}) == len(result["new"]) + 1
    assert search(retick, game, "--from", "corpus", "--keep-new", frames=10_000)["new"] == []


def test_it_goes_on_from_its_folder_and_from_what_other_seeds_left_there(retick, game):
    search(retick, game, "--goal", "walker.steps >= 27", "--seed", 1)
    (retick.folder / "found/corridor-1-goal.rtk").unlink()
    for seed in (1, 2):
        result = search(retick, game, "--goal", "walker.steps >= 26", "--seed", seed)
        assert (result["goal"]["met"], result["runs"]) == (True, 0)
        (retick.folder / result["goal"]["path"]).unlink()


def test_what_the_folder_has_of_other_settings_is_passed_over(retick, game):
    search(retick, game, "--goal", FREE, "--set", "level=2")
    result = search(retick, game, "--goal", FREE, "--seed", 1, frames=100)
    assert (result["goal"], result["taken_up"]) == ({"met": False, "path": None}, 0)


def test_searches_can_share_a_folder_at_the_same_time(retick, game):
    words = ["explore", game, "--guided", "--frames", 20_000, "--keep-new", "-o", "found"]
    searches = [retick.start(*words, "--seed", s, stdout=subprocess.DEVNULL) for s in range(3)]
    assert [each.wait(timeout=120) for each in searches] == [0, 0, 0]
    retick("verify", "found", "found/.archive", "--game", game)


def test_a_full_archive_is_told_of(retick, game):
    cells = ["--cell", "moth.position", "--cell", "walker.steps", "--cell", "controls.key"]
    result = search(retick, game, *cells, "--memory", 1, frames=40_000)
    assert "archive was full" in result["notes"][0]
    assert result["cells"] < 1024 * 1024 / 4 / 64


def test_snapshots_keep_to_the_memory_limit(retick, corridor, plain_build):
    game = corridor(("int32_t spare;", "char spare[1 << 20];"), **REWINDS)
    words = [retick.program, "explore", game, "--guided", "--frames", 40_000, "--memory", 16]
    words += ["--cell", "moth.position", "--jobs", 1, "--lean", "-o", retick.folder]
    measure = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True);"
    measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    output = subprocess.check_output([sys.executable, "-c", measure, *map(str, words)], text=True)
    assert int(output.split()[-1]) < 48 * 1024


def test_ctrl_c_ends_it_with_a_report(retick, corridor):
    game = corridor(on_step='if (frame == 200) fputs("far enough\\n", stderr);', **REWINDS)
    words = ["explore", game, "--guided", "--game-output", "--cell", "moth.position", "-o", "found"]
    process = retick.start(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stderr.readline() == "far enough\n"
    process.send_signal(signal.SIGINT)
    assert "0 went wrong" in process.communicate(timeout=120)[0]
    assert process.returncode == 0


def test_it_ends_when_its_time_is_up(retick, game):
    text = retick("explore", game, "--guided", "--seconds", 0.2, "--goal", "walker.tired == true",
                  "-o", "found").stdout  # fmt: skip
    assert "not met: walker.tired == true" in text


def test_the_pilot_can_drive(retick, toy):
    result = search(retick, toy(), "--pilot", "--goal", "bounce.strength >= 0", frames=5000)
    assert retick.json("info", result["goal"]["path"])["pilot"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--goal", "walker.phase == fre"], "--goal"),
        (["--cell", "walker"], "add a field"),
        (["--cell", "walker.steps=0"], "above 0"),
        (["--cell", "walker.tired=2"], "cannot have a size"),
        (["--maximize", "walker.position"], "add an index"),
        (["--minimize", "walker.step"], "steps"),
        (["--maximize", "walker.steps"] * 4, "3 times"),
        (["--never", "select * from walkers"], "walkers"),
        (["--set", "levle=2"], "level"),
        (["--from", "nowhere.rtk"], "nowhere.rtk"),
        (["--seeds", "1.."], "256 seeds"),
    ],
)
def test_a_mistake_is_named(retick, game, words, reason):
    assert reason in retick("explore", game, "--guided", "-o", "found", *words, code=2).stderr


def test_a_trace_of_another_game_is_no_start(retick, game, toy):
    trace = retick.record(toy(), "--frames", 5)
    result = retick("explore", game, "--guided", "--from", trace, "-o", "found", code=2)
    assert "no trace of corridor" in result.stderr


def test_its_options_need_it(retick, game):
    result = retick("explore", game, "--seeds", 1, "--goal", FREE, "-o", "found", code=2)
    assert "--goal needs --guided" in result.stderr


@pytest.mark.parametrize("name", ["race", "skate", "shooter"])
def test_the_bundled_games_rewind_truly(retick, name):
    result = search(retick, name, frames=20_000)
    assert (result["returned_by"], result["notes"]) == ("snapshot", [])
