"""What lets a change of traces be reviewed: bless's summary, events, folders and Markdown."""

import pytest

HEAVIER = ('.fallback = "0.5"', '.fallback = "1"')


def test_bless_ends_with_a_summary_and_then_the_refusals(retick, toy):
    retick.record(toy(), "--frames", 200, name="suite/a.rtk")
    retick.record(toy(), "--frames", 20, name="suite/b.rtk")
    retick.record(toy(), "--frames", 0, name="suite/c.rtk")
    game = toy(HEAVIER, on_step="if (frame == 100) abort();")
    lines = retick("bless", "suite", "--game", game, code=1).stdout.splitlines()
    assert lines[-2] == "3 traces: 1 blessed, 1 unchanged, 1 refused"
    assert lines[-1].startswith("refused  suite/a.rtk: crashed at frame 100")


def test_bless_says_when_the_old_inputs_no_longer_fit_the_pilot(retick, toy):
    retick.record(toy(), "--frames", 100, "--pilot")
    game = toy(on_pilot="if (frame > 60) controls.steer = 0;")
    assert "from frame 61 on" in retick("bless", "run.rtk", "--game", game, "--dry-run").stdout
    assert "no longer fit" not in retick("bless", "run.rtk", "--game", game, "--repilot").stdout


@pytest.mark.parametrize("form", [[], ["--lean"]])
def test_bless_says_what_changed_outside_only(retick, toy, form):
    retick.record(toy(), "--frames", 100, *form)
    game = toy(HEAVIER, on_publish="balls[0].score = 9;")
    (result,) = retick.json("bless", "run.rtk", "--game", game, "--only", "ball.position")["traces"]
    assert "outside --only, these changed: ball.score from frame 0" in result["notes"]


def test_bless_against_a_baseline_has_the_values_of_a_lean_trace(retick, toy):
    retick.record(toy(), "--frames", 100, "--lean")
    game = toy(on_publish="if (frame == 42) balls[0].score = 9;")
    (result,) = retick.json("bless", "run.rtk", "--game", game, "--baseline", toy())["traces"]
    assert (result["action"], result["first"]["frame"], result["first"]["actual"]) == (
        "blessed",
        42,
        9,
    )
    retick("verify", "run.rtk", "--game", game)


def events(retick, trace, game):
    return retick("info", "--events", trace, "--game", game).stdout.splitlines()


def test_events_are_rare_rows_label_changes_and_the_end(retick, toy):
    settings = ["--set", "balls=1", "--set", "length=120"]
    told = events(retick, retick.record(toy(), *settings), toy())
    assert told[0] == "toy, seed 0, balls=1, length=120"
    assert told[-4:-2] == ["frame 49  bounce[0] strength=49", "frame 99  bounce[0] strength=99"]
    assert told[-2].startswith("frame 100  ball[0].state: ")
    assert told[-1] == "frame 120  finished"

    lean = retick.record(toy(at_top="int other_build;"), *settings, "--lean", name="lean.rtk")
    assert events(retick, lean, toy()) == told


def test_events_of_a_lean_trace_are_only_those_that_its_digests_confirm(retick, toy):
    trace = retick.record(toy(), "--frames", 600, "--lean")
    told = events(retick, trace, toy(("{(uint16_t)frame}", "{frame == 299 ? 0 : frame}")))
    assert [line for line in told if "bounce" in line][-2:] == [
        "frame 249  bounce[0] strength=249",
        "bounce: not known from frame 256 on, as the trace is lean",
    ]


def test_diff_pairs_the_traces_of_two_folders(retick, toy):
    for name, seed in ("a/same", 1), ("b/same", 1), ("a/deep/x", 1), ("b/deep/x", 2), ("b/new", 1):
        retick.record(toy(), "--frames", 5, "--seed", seed, name=f"{name}.rtk")
    traces = retick.json("diff", "a/", "b", code=1)["traces"]
    assert [(trace["path"], trace["first"] and trace["first"]["field"]) for trace in traces] == [
        ("a/deep/x.rtk", "ball[0].position[0]"),
        ("a/same.rtk", None),
        ("b/new.rtk", "trace"),
    ]
    assert "one of each" in retick("diff", "a", "b/new.rtk", code=2).stderr


def test_markdown_keeps_text_as_text(retick, toy):
    trace = retick.record(toy(), "--frames", 5, name="<b>|*x*.rtk")
    game = toy(on_publish='strcpy(balls[0].name, "```|<i>");')
    retick("verify", trace.name, "--game", game, "--markdown", "out/pr.md", code=1)
    text = (retick.folder / "out/pr.md").read_text()
    assert text.startswith("### retick verify: 1 trace: 1 diverged\n")
    assert "| &#60;b&#62;&#124;&#42;x&#42;.rtk | diverged | at frame 0 | ```` ball[0].name" in text
    assert "now ```\\|<i> ```` |\n" in text and text.endswith("\n````\n\n</details>\n")
