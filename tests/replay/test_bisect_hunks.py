"""bisect --hunks. To be quick, the game is an interpreter: its module adds up the numbers in a file
beside it, and a script stands for the compiler."""

import subprocess

import pytest

READ_SUM = """#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
static int number(const char *name)
{
    Dl_info module;
    char path[4096];
    int value = 0;
    dladdr((void *)number, &module);
    snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(module.dli_fname, '/') - module.dli_fname),
             module.dli_fname, name);
    FILE *file = fopen(path, "r");
    if (file && fscanf(file, "%d", &value))
        fclose(file);
    return value;
}
#define ON_CREATE game->spare = number("early") + 100 * number("late")
#define ON_PUBLISH balls[1].score += frame == 20 ? game->spare % 100 \
                                   : frame == 30 ? game->spare / 100 : 0
"""

# A name that is used must be defined, and one that is defined must be used.
COMPILER = """cat src/* | awk '
    $1 == "define" { defined[$2] }
    $1 == "use" { used[$2] }
    { sum[$1] += $2 }
    END {
        for (name in used) if (!(name in defined)) exit 1
        for (name in defined) if (!(name in used)) exit 1
        print sum["early"] + 0 >"out/early"
        print sum["late"] + 0 >"out/late"
    }'"""


def source(**lines):
    """Sixty lines of comment, but for those given as at7="early 1"."""
    return "".join(lines.get(f"at{line}", f"# {line}") + "\n" for line in range(1, 61))


class Project:
    def __init__(self, retick, module):
        self.retick = retick
        self.folder = retick.folder / "project"
        self.compile = f"{COMPILER} && cp {module} out/toy.so"
        self.build = f"mkdir -p out && {self.compile}"
        self.write(a=source(), b=source())
        self.git("init", "-q")
        self.commit()

    def git(self, *words):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.check_output(["git", *identity, *words], cwd=self.folder, text=True)

    def write(self, **files):
        for name, content in files.items():
            self.retick.write(f"project/src/{name}", content)

    def commit(self, **files):
        self.write(**files)
        self.git("add", "-A")
        self.git("commit", "-qm", "Edit")

    def arguments(self, good="HEAD", build=None):
        recipe = ["--build", build or self.build, "--game", "out/toy.so", "--keep", "out"]
        return ["bisect", self.retick.folder / "run.rtk", "--good", good, "--hunks", *recipe]

    def bisect(self, *more, code=0, **options):
        arguments = [*self.arguments(**options), *more]
        return self.retick.json(*arguments, cwd=self.folder / "src", code=code)

    def hunks(self, *more, **options):
        (change,) = self.bisect(*more, **options)["changes"]
        return [(hunk["file"], hunk["line"], hunk["text"]) for hunk in change["hunks"]]


@pytest.fixture
def project(retick, compile_game, root):
    module = compile_game(READ_SUM + (root / "tests/support/toy.c").read_text())
    retick.record(module, "--frames", 40)
    return Project(retick, module)


def test_one_line_is_found_among_twenty_harmless_edits_in_few_builds(project):
    harmless = {f"at{line}": "# edited" for line in range(2, 60, 6)}
    project.commit(a=source(**harmless), b="# new\n" + source(**harmless, at33="early 1"))
    project.commit(c="# later\n")
    result = project.bisect("--bad", "HEAD", good="HEAD~2")
    (change,) = result["changes"]
    assert change["commit"] == project.git("rev-parse", "HEAD~").strip()
    assert change["hunks"] == [{"file": "src/b", "line": 34, "text": "-# 33\n+early 1\n"}]
    assert result["builds"] <= 4 + 3 + 2 * 6


def test_only_the_hunks_of_the_first_difference_are_given_and_all_of_those(project):
    project.write(a=source(at5="late 1", at9="early 1"), b=source(at7="early 2", at20="# edited"))
    assert [hunk[:2] for hunk in project.hunks()] == [("src/a", 9), ("src/b", 7)]


def test_hunks_that_only_build_together_stay_together_and_go_together(project):
    lines = {"at3": "define x", "at6": "define y", "at30": "use y"}
    project.write(a=source(**lines), b=source(at5="use y", at9="use x\nearly 1", at40="use y"))
    assert [hunk[:2] for hunk in project.hunks()] == [("src/a", 3), ("src/b", 9)]


def test_new_binary_moved_and_removed_files_are_hunks(project):
    project.commit(plus="early 5\n", minus="early -5\n", gone="# nothing\n")
    project.git("mv", "src/a", 'src/moved "é"')
    project.git("rm", "-q", "src/minus", "src/gone")
    project.write(**{'moved "é"': source(at4="early 1")}, data=b"early 3\n#\0\n", new="early 9")
    assert project.hunks() == [
        ("src/data", 1, "(the file is added)\n"),
        ("src/minus", 1, "-early -5\n"),
        ('src/moved "é"', 4, "-# 4\n+early 1\n"),
        ("src/new", 1, "+early 9\n\\ No newline at end of file\n"),
    ]


@pytest.mark.parametrize(
    "build",
    [
        "mkdir out && {}",
        "test -e out/toy.so || {{ mkdir out && {}; }}",
        "mkdir -p out; cmp -s src/a out/a || {{ cp src/a out; {}; }}",
    ],
)
def test_a_command_that_cannot_build_incrementally_gives_the_same_hunk(project, build):
    project.write(a=source(at5="# edited", at9="# edited"), b=source(at7="early 1", at9="# edited"))
    assert [hunk[:2] for hunk in project.hunks(build=build.format(project.compile))] == [
        ("src/b", 7)
    ]


def test_the_working_tree_is_searched_and_left_alone(retick, project):
    project.write(a=source(at5="# staged"))
    project.git("add", "-A")
    project.write(b=source(at7="early 1\t# \x1b[2J"), notes="# untracked\n")
    subprocess.run(project.build, shell=True, cwd=project.folder, check=True)

    def state():
        asked = ("status --porcelain", "worktree list", "reflog", "diff --cached", "diff")
        return [project.git(*question.split()) for question in asked]

    before = state()
    result = retick(*project.arguments(), cwd=project.folder)
    assert state() == before
    assert "out/ is left out" in result.stderr
    assert result.stdout.startswith("changed by your uncommitted changes\n")
    diff = "--- a/src/b\n+++ b/src/b\n@@ -7,1 +7,1 @@\n-# 7\n+early 1\t# "
    assert f"1 of 3 hunks makes that difference:\n{diff}" in result.stdout
    assert "\x1b" not in result.stdout


def test_a_clean_working_tree_stands_for_head(project):
    project.commit(a=source(at1="early 1"))
    assert not project.bisect(good="HEAD~")["changes"][0]["uncommitted"]
    assert "working tree" in project.bisect(code=2)["message"]


@pytest.mark.parametrize("flags", ["-g", ""])
def test_it_ends_with_why_if_the_builds_have_debug_information(retick, project, toy, root, flags):
    retick.record(toy(), "--frames", 40, "--force")
    original = (root / "tests/support/toy.c").read_text()
    project.commit(**{"toy.c": original})
    project.write(**{"toy.c": original.replace("-= gravity;", "-= 2 * gravity;")})
    build = (
        f"mkdir -p out; cc -w -shared -fPIC {flags} -I{root}/proto/include src/toy.c -o out/toy.so"
    )
    if not flags:
        assert "origins" not in project.bisect(build=build)["changes"][0]
        return

    (change,) = project.bisect(build=build)["changes"]
    write = change["origins"][0]["writes"][0]
    assert (write["function"], write["line"]) == ("move", change["hunks"][0]["line"])
    text = retick(*project.arguments(build=build), cwd=project.folder).stdout
    assert f"{write['line']} | ball->position[1] -= 2 * gravity;" in text
