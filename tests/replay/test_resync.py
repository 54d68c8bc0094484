"""verify --resync: rounding or bug."""

import json
import subprocess

import pytest

SWING = "game->balls[0].speed = 0; game->gravity = {} + 0.1f * sinf(frame * 0.37f);"
OLD = SWING.format("game->gravity * 7 / 9")
ROUNDED = SWING.format("game->gravity * (7.0f / 9)")
TIMER = (
    "if (frame == 20) game->spare = {}; if (game->spare && !--game->spare) game->balls[1].score++;"
)
SPEED = ("game->balls[i].speed = (double)frame / 8", "game->balls[i].speed = (double)frame / 4")


@pytest.fixture
def resync(retick, toy):
    def run(new, old=None, code=0):
        old = old or toy(on_step=OLD)
        retick.record(old, "--frames", 120, "--lean", "--force")
        return retick.verify("run.rtk", "--game", new, "--baseline", old, "--resync", code=code)

    return run


def test_the_same_behavior_is_identical(resync, toy):
    assert resync(toy(on_step=OLD, at_top="int unused;"))["resync"] == "identical"


def test_rounding_alone_is_a_match(retick, resync, toy):
    result = resync(toy(on_step=ROUNDED))
    assert (result["verdict"], result["resync"], result["first"]) == ("match", "rounding", None)
    retick("verify", "run.rtk", "--game", toy(on_step=ROUNDED), code=1)


def test_the_first_real_change_shows_through_rounding(resync, toy):
    game = toy(on_step=ROUNDED, on_publish="if (frame == 90) balls[2].position[1] += 0.01f;")
    result = resync(game, code=1)
    assert (result["resync"], result["first"]["frame"]) == ("changed", 90)
    assert (result["first"]["field"], list(result["channels"])) == ("ball[2].position[1]", ["ball"])


def test_a_change_that_loading_would_wipe_out_is_found_in_the_snapshots(resync, toy):
    old = toy(on_step=OLD + TIMER.format(30))
    result = resync(toy(on_step=ROUNDED + TIMER.format(31)), old, code=1)
    assert (result["resync"], result["first"]["frame"]) == ("changed", 20)
    assert (result["first"]["expected"], result["first"]["actual"]) == (29, 30)


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("0.3f", "0.30000004f", "rounding"),
        ("0.3f", "0.3001f", "changed"),
        ("100000000", "100000001", "changed"),
    ],
)
def test_a_saved_float_that_was_exact_may_move_by_its_last_digit(resync, toy, old, new, verdict):
    keep = "__auto_type kept = {}; memcpy(&game->spare, &kept, sizeof kept);"
    before = toy(on_step=OLD + keep.format(old))
    result = resync(toy(on_step=ROUNDED + keep.format(new)), before, code=int(verdict == "changed"))
    assert result["resync"] == verdict


def test_a_crash_of_the_free_run_stays_a_crash(resync, toy):
    result = resync(toy(on_step=ROUNDED + "if (frame == 100) abort();"), code=1)
    assert (result["verdict"], result["fault"]["frame"]) == ("crashed", 100)


@pytest.mark.parametrize(
    ("change", "both", "reason"),
    [
        ((".save = save,\n        .load = load, ", ""), True, "no save()"),
        (("memcpy(state, buffer, size);", "((toy *)state)->gravity = 1;"), True, "repeat itself"),
        (("int64_t spare;", "int64_t spare, more;"), False, "refuses the baseline's snapshot"),
        (
            ("uint64_t length;\n    float gravity;", "float gravity;\n    uint64_t length;"),
            False,
            "snapshot",
        ),
        (
            ("float position[3];\n    float rotation[4];", "float rotation[4], position[3];"),
            False,
            "mean something else",
        ),
    ],
)
def test_without_usable_snapshots_it_says_why_and_runs_freely(resync, toy, change, both, reason):
    old = toy(change, on_step=OLD) if both else None
    result = resync(toy(change, on_step=ROUNDED), old, code=1)
    assert (result["verdict"], result["resync"]) == ("diverged", "unavailable")
    assert reason in result["notes"][-2]
    assert "drift apart gradually" in result["notes"][-1]


def test_free_runs_tell_a_jump_from_a_drift(resync, toy):
    grown = ("int64_t spare;", "int64_t spare, more;")
    result = resync(toy(grown, SPEED, on_step=ROUNDED), code=1)
    assert "a jump in ball.speed at frame 1" in result["notes"][-1]


def test_resync_needs_a_baseline(retick, toy):
    retick.record(toy(), "--frames", 1)
    assert "--baseline" in retick("verify", "run.rtk", "--game", toy(), "--resync", code=2).stderr


def test_a_tie_bug_on_top_of_a_rounding_change_is_told_apart_and_reviewed(retick, root, build):
    """The story of docs/rounding.md, with skate."""
    old, rounded, buggy = "skate", *(build / f"tools/variants/{n}.so" for n in ("rounded", "tie"))
    for name in "quarter-pipe", "rail-grind", "down-to-fallback":
        retick.write(f"traces/{name}.rtk", (root / f"traces/skate/{name}.rtk").read_bytes())

    free = retick.json("verify", "traces", "--game", rounded, code=1)
    assert [trace["verdict"] for trace in free["traces"]] == ["diverged"] * 3
    common = ["traces", "--baseline", old, "--resync", "--game"]
    assert "3 traces: 3 differ by rounding only\n" in retick("verify", *common, rounded).stdout

    report = retick("verify", *common, buggy, "--html", "page.html", code=1).stdout
    summary = report[report.index("traces: 3 traces: ") :].splitlines()
    assert summary[0].endswith("by rounding only, 1 changed")
    assert "down-to-fallback.rtk  frame" in summary[1] and "].checkpoint    before" in summary[1]
    assert '"resynced"' in (retick.folder / "page.html").read_text()

    def git(*words):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", *words]
        return subprocess.run(
            command, cwd=retick.folder, check=True, capture_output=True, text=True
        ).stdout

    retick.write(".gitattributes", "*.rtk diff=retick\n")
    git("init")
    git("add", "traces")
    git("commit", "-m", "Record")
    blessed = json.loads(retick("bless", *common, buggy, "--markdown", "pr.md", "--json").stdout)
    assert [trace["resync"] for trace in blessed["traces"]] == ["changed", "rounding", "rounding"]
    assert "2 differ by rounding only, 1 changed" in (retick.folder / "pr.md").read_text()

    textconv = f"diff.retick.textconv={build}/retick info --events --game {buggy}"
    added = [line for line in git("-c", textconv, "diff").splitlines() if line.startswith("+frame")]
    assert any(" recovery source=history checkpoint=" in line for line in added)
