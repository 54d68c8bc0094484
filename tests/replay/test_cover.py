"""cover: what a corpus reaches, and what it never does."""

import itertools
import json
import random
import re
import subprocess

import pytest

KEYS = ["red", "green", "blue", "gold"]


def walk(retick, game, keys, name, *arguments):
    script = "frame,controls.key\n" + "".join(f"{i + 1},{key}\n" for i, key in enumerate(keys))
    inputs = retick.write("keys.csv", script)
    return retick.record(game, "--inputs", inputs, "--frames", len(keys), *arguments, name=name)


def forward(steps):
    return [KEYS[i % 4] for i in range(steps)]


def test_it_lists_each_label_change_and_event_that_is_missing(retick, corridor):
    result = retick.json("cover", walk(retick, corridor(), ["red", "green"], "a.rtk"))
    assert result["missing"] == [
        "controls.key=none",
        "controls.key=blue",
        "controls.key=gold",
        "walker.phase=free",
        "walker.phase=start->free",
        "walker.phase=inside->start",
        "walker.phase=inside->free",
        "walker.phase=free->start",
        "walker.phase=free->inside",
        "walker.tired=true",
        "bell",
        "bell.tone=low",
        "bell.tone=high",
    ]
    assert (result["covered"], result["total"]) == (8, 21)


def test_the_text_groups_them_by_field(retick, corridor):
    assert retick("cover", walk(retick, corridor(), forward(10), "a.rtk")).stdout == (
        "corridor: 12 of 21 reached, by 1 trace\n"
        "  events: 3 of 3\n"
        "  labels: 8 of 12. Never:\n"
        "    controls.key: none\n"
        "    walker.phase: free\n"
        "    walker.tired: true\n"
        "    bell.tone: high\n"
        "  changes: 1 of 6. Never:\n"
        "    walker.phase: start->free, inside->start, inside->free, free->start, free->inside\n"
    )


def test_a_change_is_of_one_row_and_not_between_two(retick, toy):
    states = """for (int i = 0; i < count; i++) balls[i].state = balls[i].id == 0 ? 0 : frame < 5 ? 1 : 2;
                if (frame >= 3) { memmove(balls, balls + 1, --count * sizeof *balls); }"""
    trace = retick.record(toy(on_publish=states), "--frames", 9)
    missing = retick.json("cover", trace)["missing"]
    changes = {f"ball.state={a}->{b}" for a, b in itertools.permutations(["rolling", "flying", "resting"], 2)}  # fmt: skip
    assert changes - {*missing} == {"ball.state=flying->resting"}


def test_a_lean_trace_is_replayed_and_so_is_any_on_another_build(retick, corridor):
    full = walk(retick, corridor(), forward(30), "full.rtk")
    lean = walk(retick, corridor(), forward(30), "lean.rtk", "--lean")
    stored = retick.json("cover", full)["missing"]
    assert retick.json("cover", lean, "--game", corridor())["missing"] == stored
    assert "corridor" in retick("cover", lean, code=2).stdout

    tired = corridor(on_step="walker->tired = frame > 5;")
    now = retick.json("cover", full, "--game", tired)["missing"]
    assert {*stored} - {*now} == {"walker.tired=true"}


def test_a_trace_counts_up_to_its_crash(retick, corridor):
    trace = walk(retick, corridor(), forward(30), "a.rtk")
    result = retick.json("cover", trace, "--game", corridor(on_step="if (frame == 20) abort();"))
    assert ("bell.tone=low" in result["missing"], "bell.tone=high" in result["missing"]) == (0, 1)
    assert "up to frame 20" in result["traces"][0]["notes"][0]


def test_several_games_are_told_apart(retick, corridor, toy):
    walk(retick, corridor(), ["red"], "all/a.rtk")
    retick.record(toy(), "--frames", 1, name="all/b.rtk")
    result = retick.json("cover", "all")
    assert "corridor: walker.phase=free" in result["missing"]
    assert "walker.phase=free" in result["games"][0]["missing"]
    assert result["total"] == sum(game["total"] for game in result["games"])


def test_minimize_finds_the_fewest_and_deletes_nothing(retick, corridor):
    """Each frame of a trace rings a tone that its seed names. Brute force gives the answer."""
    tones = "|".join(f"t{i}" for i in range(12))
    game = corridor(
        ('"low|high"', f'"{tones}"'),
        on_step="""if (frame <= 12 && host->seed >> (frame - 1) & 1)
                       host->publish(host, BELL, &(bell_row){frame - 1}, 1);""",
    )
    chance = random.Random(1)
    masks = {sum(1 << i for i in chance.sample(range(12), chance.randint(2, 6))) for _ in range(14)}
    for mask in masks:
        retick.record(game, "--seed", mask, "--frames", 12, name=f"all/{mask}.rtk")

    def union(chosen):
        return {i for mask in chosen for i in range(12) if mask >> i & 1}

    for _ in range(25):
        some = chance.sample(sorted(masks), 10)
        result = retick.json("cover", *(f"all/{mask}.rtk" for mask in some), "--minimize")
        kept = [int(re.search(r"\d+", path)[0]) for path in result["keep"]]
        assert (union(kept), result["fewest"]) == (union(some), True)
        assert all(union(fewer) != union(some) for fewer in itertools.combinations(some, len(kept) - 1))  # fmt: skip
    assert len(list((retick.folder / "all").iterdir())) == len(masks)


def test_minimize_lists_nothing_if_a_trace_cannot_be_read(retick, corridor):
    walk(retick, corridor(), ["red"], "all/a.rtk")
    retick.write("all/b.rtk", "no trace")
    result = retick("cover", "all", "--minimize", "--json", code=2)
    assert "keep" not in json.loads(result.stdout)
    assert "needs every trace" in result.stderr


@pytest.mark.parametrize("command", ["verify", "cover"])
def test_a_module_with_coverage_gives_gcov_the_whole_suite(retick, root, corridor, command):
    for name, keys in [("a", forward(10)), ("b", ["none"] * 7), ("c", ["red"] * 3)]:
        walk(retick, corridor(), keys, f"all/{name}.rtk", "--lean")
    source = retick.write("corridor.c", (root / "tests/support/corridor.c").read_text())
    for words in (
        ["-c", "-fPIC", f"-I{root}/proto/include", source.name],
        ["-shared", "corridor.o", "-o", "corridor.so"],
    ):
        subprocess.run(["gcc", "--coverage", *words], cwd=retick.folder, check=True)

    retick(command, "all", "--game", "./corridor.so")
    report = subprocess.check_output(["gcov", "-t", "corridor.o"], cwd=retick.folder, text=True)
    assert re.search(r"^ +20: +\d+:    game->held = controls->key;", report, re.MULTILINE)
    assert re.search(r"^ +#####: +\d+:    return size == sizeof", report, re.MULTILINE)
