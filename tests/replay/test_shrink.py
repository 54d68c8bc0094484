"""shrink: the fewest frames and input changes that still fail in the same way."""

import pytest


def inputs(retick, trace, channel, *fields):
    return [tuple(row[name] for name in fields) for row in retick.rows(trace, channel)]


def test_a_crash_that_needs_three_inputs_among_10000_frames_shrinks_to_those(retick, toy):
    trace = retick.record(toy(), "--random", "--seed", 1, "--frames", 10000)
    commands = [row for row in retick.rows(trace, "command") if row["action"] == "jump"]
    three = [commands[place] for place in (len(commands) // 4, len(commands) // 2, -1)]
    notes = ", ".join(f'"{row["note"]}"' for row in three)
    amounts = ", ".join(str(row["amount"]) for row in three)
    game = toy(
        on_step=f"""for (uint32_t i = 0; i < command_count; i++) {{
            static const char *notes[] = {{{notes}}}; static const int amounts[] = {{{amounts}}};
            game->spare += commands[i].amount == amounts[game->spare] &&
                           !strncmp(commands[i].note, notes[game->spare], 8);
            if (game->spare == 3) abort(); }}"""
    )

    result = retick.json("shrink", trace, "--game", game, "-o", "small.rtk")
    assert (result["frames"], result["changes"], result["complete"]) == (1, 3, True)
    assert result["original"]["changes"] > 1000
    assert inputs(retick, "small.rtk", "command", "amount", "note", "action", "packet") == [
        (row["amount"], row["note"], "none", "") for row in three
    ]
    assert retick.verify("small.rtk", "--game", game, code=1)["verdict"] == "crashed"


def test_held_values_and_a_needed_wait_stay(retick, toy):
    game = toy(
        on_step="""if (game->spare || controls->gear == 2) game->spare++;
                   if (game->spare >= 37 && controls->boost && pad_count) abort();"""
    )
    trace = retick.record(game, "--random", "--seed", 4, "--frames", 3000, code=1)
    result = retick.json("shrink", trace, "--game", game, "-o", "small.rtk")
    assert (result["frames"], result["changes"]) == (37, 3)
    assert inputs(retick, "small.rtk", "controls", "steer", "gear", "boost")[-1] == (
        0,
        "reverse",
        True,
    )
    assert inputs(retick, "small.rtk", "pad", "stick") == [([0, 0],)]


def test_another_crash_on_the_way_is_not_taken_for_the_same(retick, toy):
    game = toy(on_step="if (frame == 20) raise(controls->boost ? SIGUSR1 : SIGABRT);")
    script = retick.write("in.csv", "frame,steer,boost\n3,0.5,\n9,,1\n")
    trace = retick.record(game, "--inputs", script, code=1)
    result = retick.json("shrink", trace, "--game", game, "-o", "small.rtk")
    assert result["changes"] == 1 and "SIGUSR1" in result["first"]["message"]


def test_a_failure_may_name_another_frame(retick, toy):
    game = toy(
        on_step="""char text[40]; sprintf(text, "stuck in frame %d", (int)frame);
                   if (controls->boost) { puts("noise"); host->fail(host, text); }"""
    )
    script = retick.write("in.csv", "frame,boost\n250,1\n")
    trace = retick.record(game, "--inputs", script, "--pilot", code=1)
    result = retick("shrink", trace, "--game", game, "-o", "small.rtk")
    assert "stuck in frame 1\n" in result.stdout and result.stderr.count("noise") <= 1


def test_a_nan_from_explore_shrinks(retick, toy):
    game = toy(on_publish="if (frame > 0 && balls[0].state == 2) balls[1].speed = NAN;")
    retick("explore", game, "--seeds", 2, "-o", ".", code=1)
    assert retick.json("shrink", "toy-2.rtk", "--game", game, "-o", "small.rtk")["changes"] <= 1
    assert inputs(retick, "small.rtk", "ball[1].speed", "speed")[-1] == ("nan",)


@pytest.mark.parametrize("lean", [[], ["--lean"]])
def test_a_difference_from_a_baseline_shrinks_to_a_trace_that_shows_it(retick, toy, lean):
    trace = retick.record(toy(), "--random", "--frames", 2000, *lean)
    changed = toy(on_step="if (controls->boost && controls->gear == 2) game->balls[2].score++;")
    builds = ["--game", changed, "--baseline", toy()]
    result = retick.json("shrink", trace, *builds, "-o", "small.rtk")
    assert (result["frames"], result["changes"]) == (1, 2)
    assert result["first"] == {"frame": 1, "field": "ball[2].score", "expected": 0, "actual": 1}
    retick("verify", "small.rtk", "--game", toy())
    retick("verify", "small.rtk", "--game", changed, code=1)


def test_out_of_runs_it_writes_the_smallest_so_far(retick, toy):
    game = toy(on_step="if (frame > 500 && controls->boost && controls->gear == 2) abort();")
    trace = retick.record(game, "--random", code=1)
    assert not retick.json("shrink", trace, "--game", game, "--runs", 4, "-o", "s.rtk")["complete"]
    assert retick.verify("s.rtk", "--game", game, code=1)["verdict"] == "crashed"


def test_a_trace_that_does_not_fail_is_refused(retick, toy):
    trace = retick.record(toy(), "--frames", 9)
    assert "--baseline" in retick("shrink", trace, "--game", toy(), "-o", "s.rtk", code=2).stderr
    assert "--force" in retick("shrink", trace, "--game", toy(), "-o", trace, code=2).stderr
    assert [path.name for path in retick.folder.iterdir()] == ["run.rtk"]


def test_a_failure_that_does_not_repeat_is_not_shrunk(retick, toy):
    trace = retick.record(toy(), "--frames", 9)
    once = toy(on_step='if (frame == 5 && access("seen", F_OK) && fopen("seen", "w")) abort();')
    result = retick.json("shrink", trace, "--game", once, "-o", "s.rtk", code=1)
    assert result["verdict"] == "nondeterministic" and not (retick.folder / "s.rtk").exists()


def test_tries_begin_from_clones_unless_the_game_has_threads(retick, toy):
    """The failure needs every frame, so most tries share a long beginning."""
    hook = """
        if (frame == 1) { FILE *log = fopen("starts", "a"); fputc(46, log); fclose(log); }
        game->spare += controls->boost;
        if (frame == 1500 && game->spare == 3) abort();"""
    thread = "static void *rest(void *none) { pause(); return none; }"
    threaded = toy(
        at_top=thread, on_create="long id; pthread_create(&id, 0, rest, 0);", on_step=hook
    )
    retick.write("late.csv", "frame,boost\n1400,1\n1403,0\n")
    retick.record(toy(on_step=hook), "--inputs", "late.csv", "--frames", 1500, code=1)

    def shrink(game):
        retick.write("starts", "")
        result = retick("shrink", "run.rtk", "--game", game, "-o", "small.rtk", "--force")
        return result.stdout, len((retick.folder / "starts").read_text())

    (cloned, few), (replayed, many) = shrink(toy(on_step=hook)), shrink(threaded)
    assert "each run began at frame 0" in replayed and "frame 0" not in cloned
    assert cloned.splitlines()[-1] == replayed.splitlines()[-1]
    assert few < many
