"""Games that crash, hang, print, or break the rules of game.h."""

import json

import pytest

SCRIPT = "frame,amount\n300,13\n"
ON_13 = "if (command_count && commands[0].amount == 13)"


@pytest.mark.parametrize(
    ("fault", "verdict", "words"),
    [
        ("raise(SIGSEGV);", "crashed", "in step()"),
        ("abort();", "crashed", "SIGABRT"),
        ("exit(0);", "crashed", "exited with status 0"),
        ("for (;;) pause();", "hung", "hung in step()"),
        ('host->fail(host, "rule 7");', "failed", "rule 7"),
        (
            "if (fork()) abort(); else { close(2); close(1); sleep(5); _exit(0); }",
            "crashed",
            "SIGABRT",
        ),
    ],
    ids=["segv", "abort", "exit", "hang", "fail", "orphan"],
)
def test_a_fault_is_named_with_its_frame_and_reproduces(retick, toy, fault, verdict, words):
    game = toy(on_step=f"{ON_13} {{ {fault} }}")
    timeout = ("--timeout", 1.5 if verdict == "hung" else 0)
    arguments = ("-o", "run.rtk", "--inputs", retick.write("in.csv", SCRIPT), *timeout)
    recorded = retick.json("record", game, *arguments, code=1)
    assert (recorded["end"], recorded["frames"]) == (verdict, 300)
    assert retick.rows("run.rtk", "command.amount") == [
        {"frame": 300, "channel": "command", "amount": 13}
    ]

    result = retick.verify("run.rtk", "--game", game, *timeout, code=1)
    assert (result["verdict"], result["first"]["frame"]) == (verdict, 300)
    assert words in result["first"]["message"]

    fixed = retick.verify("run.rtk", "--game", toy())
    assert fixed["notes"] == [f"the game {verdict} in frame 300 when recorded, but not now"]


def test_the_pilots_inputs_of_a_crashed_frame_are_kept(retick, toy):
    game = toy(on_step="if (controls->steer < 0) abort();")
    trace = retick.record(game, "--pilot", code=1)
    assert retick.rows(trace, "controls.steer")[-1] == {
        "frame": 20,
        "channel": "controls",
        "steer": -0.5,
    }
    assert retick.verify(trace, "--game", game, code=1)["first"]["frame"] == 20


def test_a_crash_in_the_pilot_or_in_save_reproduces(retick, toy):
    in_pilot = toy(on_pilot="if (frame == 9) abort();")
    trace = retick.record(in_pilot, "--pilot", code=1)
    assert "in pilot()" in retick.verify(trace, "--game", in_pilot, code=1)["first"]["message"]

    in_save = toy(("if (capacity >= sizeof(toy))", "abort(); if (0)"))
    trace = retick.record(in_save, "--keyframes", 5, "--force", code=1)
    assert "in save()" in retick.verify(trace, "--game", in_save, code=1)["first"]["message"]


def test_a_difference_before_a_crash_comes_first(retick, toy):
    trace = retick.record(toy(), "--frames", 100)
    game = toy(on_step="if (frame == 60) game->balls[1].score++; if (frame == 70) abort();")
    result = retick.verify(trace, "--game", game, code=1)
    assert (result["verdict"], result["fault"]["frame"]) == ("crashed", 70)
    assert (result["first"]["frame"], result["first"]["field"]) == (60, "ball[1].score")


def test_a_game_that_does_not_start_leaves_no_trace(retick, toy):
    game = toy(on_create='host->fail(host, "level: line 3 is bad"); free(game); return NULL;')
    assert "line 3 is bad" in retick("record", game, "-o", "run.rtk", code=1).stderr
    assert (
        "in create()" in retick("record", toy(on_create="abort();"), "-o", "run.rtk", code=1).stderr
    )
    assert not list(retick.folder.iterdir())


def test_what_a_game_prints_goes_to_stderr_and_its_locale_is_its_own(retick, game_with_commas):
    arguments = ("-o", "run.rtk", "--frames", 2, "--set", "gravity=0.25", "--json")
    result = retick("record", game_with_commas, *arguments)
    assert result.stderr == "{0,5\n" * 2
    assert json.loads(result.stdout)["frames"] == 2
    assert retick.rows("run.rtk", "ball[0]", frames=2)[0]["position"][1] == -0.5


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("RTK_FIELD(bounce_row, strength", "RTK_FIELD(wall_row, id", "bounce.id lies outside its row"),
        ("RTK_FIELD(ball_row, alive", 'RTK_FIELD_AS("speed", ball_row, alive', "ball.speed is declared twice"),
        ("RTK_FIELD(ball_row, alive", 'RTK_FIELD_AS("frame", ball_row, alive', "ball.frame has a name that is reserved"),
        ("RTK_FIELD(ball_row, alive", 'RTK_FIELD_AS("a b", ball_row, alive', "like a C identifier"),
        ("alive, RTK_BOOL", "alive, RTK_F32", "does not fit its type f32"),
        ('RTK_CHANNEL("echo"', 'RTK_CHANNEL("wall"', "channel wall is declared twice"),
        ('.forecasts = "ball"', '.forecasts = "bal"', "did you mean ball?"),
        ('.unit = "m/s"', ".role = RTK_KEY", "must be one integer"),
        ("rolling|flying", "rolling|rolling", "the label rolling twice"),
        ("host, 60,", "host, 0,", "frames_per_second"),
        ('.fallback = "3"', '.fallback = "30"', "balls is 30"),
        ('.name = "gravity"', '.name = "balls"', "setting balls is declared twice"),
        ('RTK_GAME("toy"),', 'RTK_GAME("toy"), .abi = 2,', "built for ABI 2"),
        ("*retick_game(void)", "*other_name(void)", "no entry point"),
        (".load = load,", "", "both save() and load()"),
    ],
)  # fmt: skip
def test_a_bad_declaration_is_named(retick, toy, old, new, words):
    assert words in retick("record", toy((old, new)), "-o", "run.rtk", code=2).stderr


@pytest.mark.parametrize(
    ("breach", "words"),
    [
        ("count = 9;", "too many rows in ball: 9"),
        ("balls[2].id = 0;", "the key ball[0] was published twice"),
        ("host->publish(host, 99, balls, 1);", "given channel 99"),
        ("host->publish(host, CONTROLS, balls, 1);", "only pilot() may publish"),
        ("host->publish(host, ECHO, &(echo_row){{balls, 17}}, 1);", "echo.packet has 17 bytes"),
        ('host->number(host, "nope");', "the setting nope"),
    ],
)
def test_a_broken_rule_of_the_interface_fails_the_game(retick, toy, breach, words):
    game = toy(on_publish=f"if (frame == 4) {{ {breach} }}")
    first = retick.json("record", game, "-o", "run.rtk", code=1)["first"]
    assert first["frame"] == 4
    assert words in first["message"]


def test_a_file_that_is_no_module_is_named(retick):
    module = retick.write("junk.so", "text")
    assert "junk.so" in retick("record", module, "-o", "run.rtk", code=2).stderr


def test_a_game_built_with_a_longer_header_still_runs(retick, toy, root, tmp_path):
    header = (root / "proto/include/retick/game.h").read_text()
    for name in ("rtk_field", "rtk_channel", "rtk_setting", "rtk_game"):
        header = header.replace(f"}} {name};", f"    double later[3];\n}} {name};")
    newer = retick.write("newer.h", header)
    game = toy(("#include <retick/game.h>", f'#include "{newer}"'))
    retick.verify(retick.record(toy(), "--frames", 10, "--random"), "--game", game)


def test_frames_larger_than_the_wire_pass_through_it(retick, toy):
    game = toy(
        (
            "packet, RTK_BYTES), .max = 16},\n};\n\nstatic const rtk_field forecast",
            "packet, RTK_BYTES)},\n};\n\nstatic const rtk_field forecast",
        ),
        on_step="static char big[3000000]; big[frame * 1000] = 1; host->publish(host, ECHO, &(echo_row){{big, sizeof big}}, 1);",
    )
    trace = retick.record(game, "--frames", 5)
    retick.verify(trace, "--game", game)
    assert retick.rows(trace, "echo", frames=5)[0]["packet"].count("1") == 5


def test_a_runner_wraps_the_worker_and_paths_stay_text(retick, toy):
    module = retick.write("a $(touch x); b.so", toy(on_create='puts(getenv("MARK"));').read_bytes())
    result = retick(
        "record", module, "-o", "run.rtk", "--frames", 1, "--runner", "env MARK=wrapped"
    )
    assert result.stderr == "wrapped\n"
    assert not (retick.folder / "x").exists()
    assert (
        "did not start"
        in retick("record", module, "-o", "b.rtk", "--runner", "false", code=2).stderr
    )


def test_harmless_liberties_with_the_interface_are_allowed(retick, toy):
    game = toy(
        (".destroy = free,", ""),
        (
            "    if (size == sizeof(toy))",
            "kept->publish(kept, WALL, NULL, 0); if (size == sizeof(toy))",
        ),
        at_top="static rtk_host *kept;",
        on_create="uint32_t count; kept = host; host->input(host, CONTROLS, &count); game->spare = count;",
    )
    original = retick.record(game, "--frames", 50, "--keyframes", 10)
    retick(
        "diff", original, retick.record(game, "--from", "run.rtk@25", "--frames", 50, name="on.rtk")
    )
