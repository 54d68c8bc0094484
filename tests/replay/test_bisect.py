"""bisect, on generated repositories. To be quick, their game reads its rules from a file beside its
module, and building is copying. One test compiles for real."""

import json
import os
import shlex
import signal
import subprocess
import time

import pytest

READ_RULES = """#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
static int rule(const char *name)
{
    Dl_info module;
    char path[4096];
    dladdr((void *)rule, &module);
    snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(module.dli_fname, '/') - module.dli_fname),
             module.dli_fname, name);
    return access(path, F_OK) == 0;
}
#define ON_CREATE game->spare = rule("a") | rule("b") << 1 | rule("c") << 2 | rule("crash") << 3 \\
                                | (rule("flaky") ? getpid() << 4 : rule("clock") ? time(NULL) << 4 : 0)
#define ON_STEP if (game->spare & 8 && frame == 35) abort()
#define ON_PUBLISH balls[0].speed += (game->spare & 1) && frame == 30; \\
                   balls[1].score += (game->spare & 2) && frame == 20; \\
                   balls[2].position[0] += (game->spare & 4) && frame == 10; \\
                   balls[2].score += game->spare >> 4
"""
FIRST = {
    "a": {"frame": 30, "field": "ball[0].speed", "expected": 3.75, "actual": 4.75},
    "b": {"frame": 20, "field": "ball[1].score", "expected": 0, "actual": 1},
    "c": {"frame": 10, "field": "ball[2].position[0]", "expected": 0, "actual": 1},
}


class Repository:
    """Commits are described first, each by the files that it has, and then imported at once."""

    def __init__(self, retick, module):
        self.retick = retick
        self.module = module
        self.folder = retick.folder / "it's $(a) repo"
        self.build = f"test ! -e game/broken && cp {shlex.quote(str(module))} game/toy.so"
        self.commits = []
        self.folder.mkdir()
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments, **options):
        run = subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            **options,
        )
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout.strip()

    def commit(self, rules="", *parents):
        """Returns its number. Without parents, it follows the one before."""
        self.commits.append((rules.split(), parents or list(range(len(self.commits)))[-1:]))
        return len(self.commits) - 1

    def line(self, *all_rules):
        return [self.commit(rules) for rules in all_rules]

    def finish(self):
        stream = ""
        for number, (rules, parents) in enumerate(self.commits):
            stream += f"commit refs/heads/main\nmark :{number + 1}\n"
            stream += f"committer A <a@example.org> {1e9 + number:.0f} +0000\n"
            stream += f"data <<END\nStep {number} `x` \x1b[0m\nEND\n"
            stream += "".join(
                f"{'merge' if i else 'from'} :{p + 1}\n" for i, p in enumerate(parents)
            )
            stream += "deleteall\n"
            stream += "".join(f"M 644 inline game/{name}\ndata 0\n" for name in [*rules, "notes"])
        self.git("fast-import", "--quiet", "--export-marks=.git/marks", input=stream)
        self.git("reset", "-q", "--hard")
        marks = dict(line.split() for line in (self.folder / ".git/marks").read_text().splitlines())
        self.names = [marks[f":{number + 1}"] for number in range(len(self.commits))]

    def arguments(self, good=0, bad=-1, build=None):
        if not hasattr(self, "names"):
            self.finish()
        ends = ["--good", self.names[good], "--bad", self.names[bad]]
        recipe = ["--build", build or self.build, "--game", "game/toy.so", "--keep", "game"]
        return ["bisect", self.retick.folder / "run.rtk", *ends, *recipe]

    def bisect(self, *more, code=0, **ends):
        return self.retick.json(*self.arguments(**ends), *more, cwd=self.folder, code=code)

    def blamed(self, *more, **ends):
        """The numbers of each change's candidates."""
        changes = self.bisect(*more, **ends)["changes"]
        return [[self.names.index(name) for name in change["candidates"]] for change in changes]


@pytest.fixture
def repository(retick, compile_game, root):
    module = compile_game(READ_RULES + (root / "tests/support/toy.c").read_text())
    retick.record(module, "--frames", 40, "--lean")
    return Repository(retick, module)


def sixty_four_commits(repository):
    """Three merges, seven commits that do not build, and a change inside the first branch."""
    repository.line(*[""] * 10, "broken", *[""] * 4)
    fork = len(repository.commits) - 1
    branch = repository.line("", "", "", "a", "a", "a")
    repository.commit("", fork)
    main = repository.line("", "broken", "", "")
    repository.commit("a", main[-1], branch[-1])
    repository.line("a", "a", "a", "a", "a broken", "a broken", "a broken", "a", "a")
    fork = repository.commit("a")
    branch = repository.line("a", "a", "a b", "a b")
    repository.commit("a", fork)
    main = repository.line("a", "a broken", "a")
    fork = repository.commit("a b", main[-1], branch[-1])
    branch = repository.line("a b", "a b", "a b")
    repository.commit("a b", fork)
    main = repository.line("a b", "a b c", "a b c")
    repository.commit("a b c", main[-1], branch[-1])
    repository.line("a b c", "a b c broken", *["a b c"] * 8)
    assert len(repository.commits) == 64
    return [next(n for n, (rules, _) in enumerate(repository.commits) if r in rules) for r in "abc"]


@pytest.mark.usefixtures("plain_build")
def test_64_commits_take_at_most_10_builds_and_all_finds_three_changes(repository):
    culprits = sixty_four_commits(repository)
    result = repository.bisect()
    (change,) = result["changes"]
    assert (change["commit"], change["first"]) == (repository.names[culprits[0]], FIRST["a"])
    assert change["subject"].startswith(f"Step {culprits[0]} `x`")
    assert result["builds"] <= 10

    everything = repository.bisect("--all")
    assert [(change["commit"], change["first"]) for change in everything["changes"]] == [
        (repository.names[number], FIRST[rule]) for number, rule in zip(culprits, "abc")
    ]
    assert result["builds"] + everything["builds"] <= 64 + 1 + 2 * len(culprits)


def test_git_bisect_run_agrees(retick, repository):
    culprits = sixty_four_commits(repository)
    repository.finish()
    repository.git("bisect", "start", repository.names[-1], repository.names[0])
    script = (
        f'rm -f game/toy.so; {repository.build}; "$0" verify "$1" --game game/toy.so --git-bisect'
    )
    repository.git("bisect", "run", "sh", "-c", script, retick.program, retick.folder / "run.rtk")
    assert repository.git("rev-parse", "refs/bisect/bad") == repository.names[culprits[0]]


def test_broken_commits_beside_the_culprit_give_a_range(retick, repository):
    repository.line("", "", "broken", "a broken", "a", "a")
    assert repository.blamed() == repository.blamed("--all") == [[2, 3, 4]]
    assert repository.bisect()["changes"][0]["commit"] is None
    text = retick(*repository.arguments(), cwd=repository.folder)
    assert "one of 3 commits" in text.stdout and "\x1b" not in text.stdout + text.stderr


@pytest.mark.parametrize(
    "history, ends, complaint",
    [
        (["a", "a", "a b"], {}, "is not good"),
        (["", "a", ""], {}, "is not bad"),
        (["broken", "", "a"], {}, "cannot be tested: it does not build"),
        (["", "a"], {"good": 1, "bad": 0}, "swapped"),
        (["", "a"], {"build": "true"}, "does not make game/toy.so"),
    ],
)
def test_wrong_ends_stop_it(repository, history, ends, complaint):
    repository.line(*history)
    result = repository.bisect(code=2, **ends)
    assert complaint in result["message"] and result["changes"] == []


@pytest.mark.parametrize(
    "history, more",
    [
        (["flaky"] * 3, []),
        (["clock"] * 3, []),
        (["", "", "flaky"], []),
        (["", "flaky", "a"], []),
        (["", "flaky", "a"], ["--all"]),
    ],
)
def test_a_nondeterministic_game_blames_no_commit(repository, history, more):
    repository.line(*history)
    result = repository.bisect(*more, code=1)
    assert (result["verdict"], result["changes"]) == ("nondeterministic", [])


def test_all_lists_a_revert_a_crash_and_its_cure(repository):
    repository.line("", "a", "", "crash", "crash", "")
    assert repository.blamed("--all") == [[1], [2], [3], [5]]


def test_a_merge_is_blamed_only_for_what_neither_side_did(repository):
    repository.line("", "")
    merge = repository.commit("a", 1, repository.commit("", 0))
    assert repository.blamed() == repository.blamed("--all") == [[merge]]


def test_a_merge_of_two_changes_is_no_third(repository):
    repository.line("", "a")
    repository.commit("a b", 1, repository.commit("b", 0))
    assert repository.blamed("--all") == [[1], [2]]


def test_a_branch_older_than_the_traces_is_not_blamed_for_being_old(repository):
    repository.line("c", "", "")
    repository.commit("c", 0)
    branch = repository.line("c", "c", "c", "c a", "c a")
    repository.commit("a", 2, branch[-1])
    assert repository.blamed(good=1) == repository.blamed("--all", good=1) == [[branch[3]]]
    assert repository.bisect(good=1)["changes"][0]["first"] == FIRST["a"]


def test_a_tolerance_on_a_lean_trace_is_settled_by_the_good_build(repository):
    repository.line("", "a", "a", "a b")
    assert repository.blamed("--tolerance", "ball.speed=2") == [[3]]


def test_the_checkout_is_untouched_and_a_rerun_builds_only_the_neighbors(retick, repository):
    repository.line("", "", "broken", "", "a", "a")
    repository.finish()
    (repository.folder / "game/notes").write_text("staged")
    repository.git("add", ".")
    (repository.folder / "game/b").write_text("untracked")

    def state():
        asked = ("status --porcelain", "worktree list", "reflog", "diff --cached")
        return [repository.git(*question.split()) for question in asked]

    before = state()
    as_in_a_hook = {**os.environ, "GIT_INDEX_FILE": str(repository.folder / ".git/index")}
    retick(*repository.arguments(), cwd=repository.folder / "game", env=as_in_a_hook)
    assert state() == before
    assert repository.bisect()["builds"] == 2
    assert repository.bisect("--rebuild")["builds"] > 2


def test_what_a_killed_bisection_left_is_cleared(retick, repository):
    repository.line("", "a")
    mark = retick.folder / "killed"
    build = f"test -e {mark} || {{ touch {mark} game/c; kill -9 $PPID; exit; }}; {repository.build}"
    retick(*repository.arguments(build=build), cwd=repository.folder, code=-signal.SIGKILL)
    assert repository.blamed(build=build) == [[1]]
    assert len(repository.git("worktree", "list").splitlines()) == 1


def test_ctrl_c_ends_the_build_and_a_rerun_reuses_the_finished_ones(retick, repository):
    repository.line("", "slow", "a")
    mark = retick.folder / "started"
    wait = f"if [ -e game/slow -a ! -e {mark} ]; then touch {mark}; sleep 600; fi"
    build = f"{wait}; {repository.build}"
    command = [retick.program, *repository.arguments(build=build)]
    process = subprocess.Popen(command, cwd=repository.folder, stderr=subprocess.PIPE)
    while not mark.exists() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)

    assert b"interrupted" in process.communicate(timeout=60)[1]
    assert len(repository.git("worktree", "list").splitlines()) == 1
    assert repository.bisect(build=build)["builds"] == 3  # the slow one, and the neighbors


@pytest.mark.parametrize("rpath", ["\\$ORIGIN/lib", "$PWD/lib"])
def test_a_kept_library_is_found_again(retick, toy, repository, root, rpath):
    retick.record(toy(), "--frames", 40, "--force")
    repository.line("", "a")
    library = "echo \"int extra(void) { return $(ls game | grep -c '^a$'); }\""
    build = f"""mkdir lib && {library} | cc -shared -fPIC -xc - -o lib/libextra.so.1 &&
        ln -s libextra.so.1 lib/libextra.so &&
        cc -w -shared -fPIC -I{root}/proto/include '-DON_STEP=game->balls[1].score += extra()' \\
            {root}/tests/support/toy.c -o toy.so -Llib -lextra -Wl,-rpath,"{rpath}" """
    arguments = [*repository.arguments(build=build)[:-4], "--game", "toy.so"]
    assert "--keep" in retick(*arguments, cwd=repository.folder, code=2).stderr
    result = retick.json(*arguments, "--keep", "lib/*.so", cwd=repository.folder)
    assert result["changes"][0]["first"]["field"] == "ball[1].score"


def test_a_worker_that_does_not_start_is_not_held_against_a_commit(repository):
    repository.line("", "a")
    assert repository.bisect("--worker", "./none", code=2)["message"].startswith(
        "cannot run ./none"
    )


def test_what_cannot_be_bisected_is_explained(retick, repository):
    repository.line("", "a")
    arguments = repository.arguments()
    for place, word, complaint in [
        (3, "--output=x", "is no commit"),
        (9, "../toy.so", "from the top of the repository"),
    ]:
        changed = [*arguments[:place], word, *arguments[place + 1 :]]
        assert complaint in retick(*changed, cwd=repository.folder, code=2).stderr
    outside = {**os.environ, "GIT_CEILING_DIRECTORIES": str(retick.folder.parent)}
    assert "in the game's git repository" in retick(*arguments, code=2, env=outside).stderr


@pytest.mark.parametrize(
    "more, complaint",
    [
        (["missing.rtk"], "missing.rtk"),
        (["../cut.rtk"], "cut.rtk"),
        (["--only", "bal.speed"], "matches nothing"),
        (["--tolerance", "ball.sped=1"], "matches nothing"),
        (["--set", "gravity"], "NAME=VALUE"),
        (["--overlay", "nowhere"], "nowhere"),
        (["--worker", "./none"], "cannot run"),
    ],
)
def test_a_wrong_argument_is_found_before_any_build(retick, repository, more, complaint):
    repository.line("", "a")
    retick.write("cut.rtk", (retick.folder / "run.rtk").read_bytes()[:-30])
    result = repository.bisect(*more, code=2)
    assert complaint in result["message"] and result["builds"] == 0


@pytest.mark.parametrize("depth, more, blamed", [(2, [], None), (4, [], 3), (4, ["--all"], None)])
def test_a_shallow_clone_blames_only_a_commit_whose_parent_it_has(repository, depth, more, blamed):
    repository.line("", "", "", "a", "a", "a")
    repository.finish()
    origin = repository.folder.as_uri()
    repository.git("tag", "v1", repository.names[0])
    repository.git("clone", "-q", f"--depth={depth}", origin, "../shallow")
    repository.folder = repository.folder.parent / "shallow"
    repository.git("fetch", "-q", "--depth=1", "origin", "tag", "v1")
    if blamed:
        assert repository.blamed(*more) == [[blamed]]
    else:
        assert "git fetch --unshallow" in repository.bisect(*more, code=2)["message"]


@pytest.mark.parametrize("more", [[], ["--all"], ["--against-good"]])
def test_a_stale_build_gets_no_commit_blamed(retick, repository, more):
    repository.line("", "", "", "")
    outside = retick.write("outside/notes", "").parent
    build = f"cp {outside}/* game; {repository.build}"
    repository.bisect(*more, build=build, bad=1, code=2)
    retick.write("outside/a", "")
    result = repository.bisect(*more, build=build, code=2)
    assert ("is not bad" if "--against-good" in more else "is not good") in result["message"]


def test_the_true_culprit_is_found_in_spite_of_a_stale_build(retick, repository):
    repository.line("", "", "", "a", "a")
    outside = retick.write("outside/b", "").parent
    build = f"cp {outside}/* game; {repository.build}"
    repository.bisect("--against-good", build=build, good=1, bad=2, code=2)
    (outside / "b").unlink()
    assert repository.blamed(build=build) == [[3]]


def test_a_change_outside_the_tree_during_the_search_gets_no_commit_blamed(retick, repository):
    repository.line("", "")
    mark = retick.folder / "built"
    build = f"test ! -e {mark} || touch game/a; touch {mark}; {repository.build}"
    assert "is not good" in repository.bisect(build=build, code=2)["message"]


def test_a_trace_that_changes_during_the_search_gets_no_commit_blamed(retick, repository):
    repository.line("", "", "swap", "a", "a")
    retick.record(repository.module, "--frames", 20, name="other.rtk")
    swap = f"test ! -e game/swap || cp {retick.folder}/other.rtk {retick.folder}/run.rtk"
    result = repository.bisect(build=f"{swap}; {repository.build}", code=2)
    assert "run.rtk changed during the bisection" in result["message"]


def test_a_commit_is_not_blamed_for_what_its_parent_did_and_a_sibling_undid(repository):
    repository.line("", "a", "", "")
    repository.commit("a", 3, repository.commit("a", 1))
    assert repository.blamed() == [[1]]


def test_a_git_dir_that_is_set_on_purpose_is_used(retick, repository):
    repository.line("", "", "a")
    repository.finish()
    before = repository.git("reflog")
    arguments = repository.arguments(build=f"git reset --hard; {repository.build}")
    elsewhere = {**os.environ, "GIT_DIR": f"{repository.folder.name}/.git"}
    assert retick.json(*arguments, env=elsewhere)["changes"][0]["commit"] == repository.names[2]
    assert repository.git("reflog") == before


def test_a_shard_says_when_git_refuses_to_tell_its_commit(retick, repository):
    repository.line("")
    repository.finish()
    shard = ["verify", retick.folder / "run.rtk", "--game", repository.module, "--shard", "1/2"]
    refusing = {
        **os.environ,
        "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    assert "commit is unknown" in retick(*shard, cwd=repository.folder, env=refusing).stderr
    assert "commit is unknown" not in retick(*shard, cwd=repository.folder).stderr


def test_against_good_needs_no_commit_that_matches_the_recording(repository):
    repository.line("c", "c", "c a", "c a")
    (change,) = repository.bisect("--against-good")["changes"]
    assert (change["commit"], change["first"]) == (repository.names[2], FIRST["a"])


def test_an_overlay_is_in_each_checkout_and_in_the_key_of_the_cache(retick, repository):
    repository.line("", "", "", "", "a")
    script = retick.write("wrapper/tools/make", repository.build)
    retick.write("wrapper/.git/HEAD", "")
    overlay = ["--overlay", retick.folder / "wrapper"]
    assert repository.blamed(*overlay, build="sh tools/make") == [[4]]
    assert repository.bisect(*overlay, build="sh tools/make")["builds"] == 2
    script.write_text(f"{repository.build} # edited")
    assert repository.bisect(*overlay, build="sh tools/make")["builds"] > 2


@pytest.fixture
def compiled(retick, toy, repository):
    """For commits whose files name edits of the toy's source. Returns the command that builds them."""
    edits = {
        "round": ("-= gravity;", "= ball->position[1] - gravity * 0.3f - gravity * 0.7f;"),
        "grow": ("int64_t spare;", "int64_t spare, more;"),
        "bug": ("0.25f * (float)ball->id", "0.26f * (float)ball->id"),
    }

    def prepare(*history):
        repository.line(*history)
        for names in {tuple(sorted(commit.split())) for commit in history}:
            module = toy(*(edits[name] for name in names), flags=["-g"])
            retick.write(f"modules/{''.join(names)}.so", module.read_bytes())
        retick.record(toy(), "--frames", 40, "--set", "gravity=0.1", "--force")
        return f"cp {retick.folder}/modules/$(ls game | grep -v notes | tr -d '\\n').so game/toy.so"

    return prepare


def test_resync_passes_over_rounding_and_a_new_form_of_snapshot(repository, compiled):
    build = compiled("", "round", "round", "round grow", "round grow", "round grow bug")
    assert repository.blamed(build=build) == [[1]]
    assert repository.blamed("--resync", build=build) == [[5]]
    assert repository.blamed("--resync", "--all", build=build) == [[5]]
    assert "is not bad" in repository.bisect("--resync", build=build, bad=2, code=2)["message"]
    assert "rounding" in repository.bisect("--resync", build=build, bad=3, code=2)["message"]


@pytest.mark.parametrize("more", [[], ["--all"], ["--hunks"]])
def test_rules_find_the_commit_that_broke_one_and_pass_over_other_changes(retick, repository, more):
    repository.line("c", "c a", "c a", "a b", "a b c")
    never = {"scored": "select frame from ball where score > 0"}
    retick.write("retick.json", json.dumps({"never": never}))
    (change,) = repository.bisect("--rules", *more)["changes"]
    assert (change["commit"], change["verdict"]) == (repository.names[3], "violated")
    assert [(each["rule"], each["frame"]) for each in change["violations"]] == [("scored", 20)]
    assert "--hunks" not in more or [hunk["file"] for hunk in change["hunks"]] == ["game/b"]


def test_a_sometimes_is_lost_only_when_no_trace_has_it(retick, repository):
    repository.line("b", "a b", "a", "a")
    short = retick.record(repository.module, "--frames", 9, name="a-short.rtk")
    arguments = [*repository.arguments(), short, "--sometimes", "select 1 from ball where score"]
    text = retick(*arguments, "--hunks", cwd=repository.folder).stdout
    assert f"changed by {repository.names[2][:10]}" in text and "holds in no trace" in text
    assert "--- a/game/b" in text


def test_rules_that_are_not_there_are_missed_before_any_build(repository):
    repository.line("", "a")
    result = repository.bisect("--rules", code=2)
    assert "no rule" in result["message"] and result["builds"] == 0
