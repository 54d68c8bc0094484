"""What view, diff --html and verify --html write, read without a browser."""

import base64
import io
import json
import os
import re
import shlex
import struct
import zlib
from html.parser import HTMLParser

import pytest
from trace_reader import read_part, values_by_frame

LIMIT = 20_000_000
ABSENT, REPEATED, OF_TWIN, EMPTY, STORED = range(5)
CONTENT_BITS = 3


class Page(HTMLParser):
    """The elements of a page, and the JSON in those that hold data."""

    def __init__(self, path):
        super().__init__()
        self.size = path.stat().st_size
        self.tags, self.data, self.name = [], {}, None
        self.feed(path.read_text(encoding="utf-8"))
        self.verdicts = self.data["verdicts-0"]
        self.replay = self.data.get("replay-0")

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.name = dict(attributes).get("id")

    def handle_data(self, text):
        if self.name:
            self.data[self.name] = json.loads(text)
        self.name = None

    def channel(self, name, run=0):
        return next(c for c in self.replay["runs"][run]["channels"] if c["name"] == name)

    def blocks(self):
        """By replay/view/block.h: the frames of each, and each slot's words and columns."""
        counts = [len(run["channels"]) for run in self.replay["runs"]]
        slots = range(sum(counts) + counts[0] * self.replay["compared"])
        for text in self.replay["blocks"]:
            stream = io.BytesIO(zlib.decompress(base64.b64decode(text)))
            (length,) = take(stream, "I")
            frames = [int(frame) for frame in take(stream, f"{length}d")]
            words = [take(stream, f"{length}I") for _ in slots]
            yield frames, words, [stream.read(*take(stream, "I")) for _ in slots]

    def slots(self):
        """From each frame to the word of each slot."""
        entries = [pair for frames, words, _ in self.blocks() for pair in zip(frames, zip(*words))]
        assert len(dict(entries)) == len(entries)
        return dict(entries)

    def stored_rows(self, slot):
        """From a frame to the rows that are stored for it, of a channel of the first run."""
        channel = self.replay["runs"][0]["channels"][slot]
        fields = [{**field, "length": field["count"]} for field in channel["fields"]]
        layout = {"fields": fields, "input": channel["kind"] != "output"}
        return {
            frames[place]: rows
            for frames, words, columns in self.blocks()
            for place, rows in values_by_frame(
                layout, read_part(io.BytesIO(columns[slot]), layout, words[slot].count(STORED))
            ).items()
        }


def take(stream, layout):
    return struct.unpack(f"<{layout}", stream.read(struct.calcsize(f"<{layout}")))


@pytest.fixture
def write_page(retick):
    def write(command, *arguments, **options):
        flag = "-o" if command == "view" else "--html"
        result = retick(command, *arguments, flag, "page.html", **options)
        page = Page(retick.folder / "page.html")
        page.output = result.stdout + result.stderr
        assert page.size < LIMIT
        return page

    return write


def nudged(toy, when):
    return toy(on_publish=f"if ({when}) balls[1].speed += 0.5;")


def test_a_short_trace_is_embedded_whole(retick, plain, write_page):
    page = write_page("view", retick.record(plain(), "--frames", 300))
    assert sorted(page.slots()) == list(range(301))
    (row,) = page.stored_rows(0)[299]
    assert (row["wide"], row["low"]) == (2**64 - 1 - 299, -(2**63) + 299)
    assert "frames 0 to 300 (" in page.output


def test_held_rows_and_rows_that_both_runs_share_are_stored_once(retick, toy, write_page):
    trace = retick.record(toy(), "--frames", 400)
    page = write_page("view", trace, trace)
    names = [channel["name"] for channel in page.replay["runs"][0]["channels"]]
    slots = page.slots().values()
    assert list(page.stored_rows(names.index("wall"))) == [0, 300]
    assert all(STORED not in entry[len(names) :] for entry in slots)
    assert all(entry[len(names) + names.index("ball")] == OF_TWIN for entry in slots)


@pytest.mark.parametrize("game", ["race", "skate", "shooter"])
def test_frames_take_little_more_room_in_a_page_than_in_a_trace(retick, write_page, game):
    trace = retick.record(game, "--pilot", "--frames", 1000, "--keyframes", 0)
    page = write_page("view", trace)
    assert len(page.slots()) == 1001
    base64_growth = 4 / 3
    assert len("".join(page.replay["blocks"])) < 1.25 * base64_growth * trace.stat().st_size


def test_an_overview_keeps_the_frames_of_rare_events(retick, toy, write_page):
    page = write_page("view", retick.record(toy(), "--frames", 1000), "--frames", "0..9")
    bounces = set(range(49, 1000, 50))
    assert set(page.slots()) == set(range(10)) | set(range(0, 1001, 2)) | bounces


@pytest.mark.parametrize("command", ["view", "diff", "verify"])
def test_a_page_has_the_command_that_makes_it_with_other_frames(retick, toy, write_page, command):
    changed = nudged(toy, "frame > 40")
    first = retick.record(toy(), "--frames", 100, name="it's a $run.rtk").name
    second = retick.record(changed, "--frames", 100, name="b.rtk").name
    others = ["--game", changed, "--junit", "x.xml"] if command == "verify" else [second]
    code = int(command != "view")
    page = write_page(command, first, *others, "--only", "ball[1].*", "--frames", "0..9", code=code)
    assert 71 not in page.slots()

    program, *words = shlex.split(page.replay["command"])
    assert program == "retick" and "--junit" not in words
    retick(*words, "other.html", "--frames", "70..80", code=code)
    other = Page(retick.folder / "other.html")
    assert 71 in other.slots() and other.verdicts == page.verdicts


def test_an_option_that_has_no_effect_gets_a_note(retick, toy, write_page):
    full = retick.record(toy(), "--frames", 5)
    page = write_page("view", full, "--set", "balls=2", "--game", toy(), "--ignore", "ball")
    assert re.findall(r"--(\w+) has no effect", page.output) == ["game", "set", "ignore"]
    assert "has no effect without --html" in retick("diff", full, full, "--frames", "1..2").stderr

    lean = retick.record(toy(), "--frames", 5, "--lean", name="lean.rtk")
    assert "no effect" not in write_page("view", lean, "--game", toy(), "--ignore", "ball").output
    refused = retick("view", lean, "--game", toy(), "--set", "nothing=2", "-o", "x.html", code=2)
    assert "nothing" in refused.stderr


def test_a_long_diff_has_a_window_around_its_first_difference(retick, plain, write_page):
    first = retick.record(plain(rows=16), "--frames", 4500, name="a.rtk")
    second = retick.record(plain(rows=16, nudge="frame>=3000"), "--frames", 4500, name="b.rtk")
    page = write_page("diff", first, second, code=1)
    replay, frames = page.replay, set(page.slots())

    assert replay["focus"] == 3000
    assert 0 < replay["first_frame"] < 2900 and 3100 < replay["last_frame"] < 4500
    window = set(range(replay["first_frame"], replay["last_frame"] + 1))
    assert frames == window | set(range(0, 4500, replay["stride"])) | {4500}
    assert page.channel("noise")["differences"]["ends"] == [3000, 4500]


def test_frames_chooses_the_window(retick, plain, write_page):
    page = write_page("view", retick.record(plain(), "--frames", 100), "--frames", "31..40")
    assert set(page.slots()) == set(range(31, 41)) | set(range(0, 101, 2))
    assert "frames 31 to 40 in full, and one in 2 of the others" in page.output


def test_a_window_that_does_not_fit_is_cut_and_says_so(retick, plain, write_page):
    page = write_page("view", retick.record(plain(rows=500), "--frames", 200), "--frames", "10..")
    assert page.replay["window_cut"] and page.replay["first_frame"] == 10
    assert f"frames 10 to {page.replay['last_frame']} in full" in page.output


def test_a_frame_larger_than_the_page_loses_rows(retick, plain, write_page):
    page = write_page("view", retick.record(plain(rows=100_000), "--frames", 1))
    left_out, content = divmod(page.slots()[0][0], 2**CONTENT_BITS)
    assert content == STORED and 0 < left_out < 90_000


def test_a_window_past_the_end_is_refused(retick, toy):
    trace = retick.record(toy(), "--frames", 100)
    result = retick("view", trace, "-o", "page.html", "--frames", "101..200", code=2)
    assert "the last frame is 100" in result.stderr
    assert os.listdir(retick.folder) == ["run.rtk"]


@pytest.mark.parametrize("command", [("view", "-o"), ("verify", "--html"), ("diff", "--html")])
def test_a_page_never_replaces_a_trace(retick, command):
    trace = retick.record("race", "--frames", 5)
    before = trace.read_bytes()
    result = retick(command[0], trace, trace, command[1], trace, code=2)
    assert "is a trace" in result.stderr and trace.read_bytes() == before


def test_markup_in_names_adds_no_element(retick, toy, marked_up_toy, markup, write_page):
    ordinary = write_page("view", retick.record(toy(), "--frames", 5))
    page = write_page("view", retick.record(marked_up_toy(), "--frames", 5, name="<b>.rtk"))
    assert page.tags == ordinary.tags
    assert page.channel("ball")["fields"][3]["labels"][0] == markup
    assert page.verdicts["traces"][0]["path"].endswith("<b>.rtk")


def test_the_page_refers_to_nothing_outside_itself(retick, toy, write_page):
    write_page("view", retick.record(toy(), "--frames", 5))
    text = (retick.folder / "page.html").read_text(encoding="utf-8")
    assert "default-src 'none'" in text
    assert re.findall(r"https?://[^\"]*", text) == ["http://www.w3.org/2000/svg"]


def test_events_are_rare_rows_and_changes_of_held_ones(retick, toy, write_page):
    page = write_page("view", retick.record(toy(), "--frames", 320))
    assert page.channel("bounce")["events"]["ends"][::2] == [49, 99, 149, 199, 249, 299]
    assert page.channel("wall")["events"]["ends"][::2] == [0, 300]
    assert page.channel("ball")["state"]


def test_very_many_ranges_are_joined_but_counted_exactly(retick, toy, write_page):
    trace = retick.record(toy(), "--frames", 6000)
    page = write_page("verify", trace, "--game", nudged(toy, "frame % 2"), code=1)
    assert page.channel("ball")["differences"] == {"frames": 3000, "bridged": 1, "ends": [1, 5999]}


@pytest.mark.parametrize(
    ("rules", "ends"),
    [
        ([], [10, 12, 50, 50]),
        (["--tolerance", "ball.speed=0.5"], [50, 50]),
        (["--ignore", "ball[2]"], [10, 12]),
    ],
)
def test_differences_follow_the_rules_of_the_report(retick, toy, write_page, rules, ends):
    changed = toy(
        on_publish="if (frame >= 10 && frame <= 12) balls[1].speed += 0.5; count -= frame == 50;"
    )
    trace = retick.record(toy(), "--frames", 60)
    page = write_page("verify", trace, "--game", changed, *rules, code=1)
    assert page.channel("ball")["differences"]["ends"] == ends
    assert page.replay["focus"] == ends[0]


@pytest.mark.parametrize("judging", [[], ["--rules"]])
def test_a_page_opens_at_a_violation(retick, toy, write_page, judging):
    trace = retick.record(toy(), "--frames", 60)
    rule = ("--never", "select frame from bounce")
    page = write_page("verify", trace, "--game", nudged(toy, "frame > 9"), *rule, *judging, code=1)
    assert [each["frame"] for each in page.verdicts["traces"][0]["violations"]] == [49]
    assert (page.replay["opening"], page.replay["focus"]) == (49, 10)
    assert page.replay["runs"][1]["frame_count"] == 61 and page.replay["notes"] == []


def test_a_lean_trace_is_replayed_or_explained(retick, toy, write_page):
    trace = retick.record(toy(), "--frames", 60, "--lean")
    page = write_page("view", trace, "--game", toy())
    assert page.channel("ball")["state"] and "a replay, which matches" in page.output

    page = write_page("view", trace)
    assert page.replay["runs"][0]["lean"] and "cannot be replayed" in page.replay["notes"][0]


def test_a_lean_trace_that_differs_shows_the_actual_run(retick, toy, write_page):
    trace = retick.record(toy(), "--frames", 600, "--lean")
    page = write_page("verify", trace, "--game", nudged(toy, "frame == 300"), code=1)
    assert [run["lean"] for run in page.replay["runs"]] == [True, False]
    assert page.channel("ball")["by_digest"]
    assert page.channel("ball")["differences"]["ends"] == [256, 511]
    assert "no recorded run to show" in page.replay["notes"][0]


def test_a_lean_trace_opens_at_the_first_event_that_may_differ(retick, toy, write_page):
    trace = retick.record(toy(), "--frames", 600, "--lean")
    changed = toy(("(uint16_t)frame}", "(uint16_t)frame + (frame == 349)}"))
    assert write_page("verify", trace, "--game", changed, code=1).replay["focus"] == 299


def test_a_baseline_stands_in_for_the_recording(retick, toy, write_page):
    trace = retick.record(toy(), "--frames", 600, "--lean")
    changed = nudged(toy, "frame == 300")
    page = write_page("verify", trace, "--game", changed, "--baseline", toy(), code=1)
    assert [run["label"] for run in page.replay["runs"]] == ["baseline", "now"]
    assert page.channel("ball")["differences"]["ends"] == [300, 300]
    assert page.replay["notes"] == []


def test_a_crash_opens_on_the_frame_before_it_and_leaves_no_file(retick, toy, write_page):
    trace = retick.record(toy(), "--frames", 60)
    crashing = toy(on_step="if (frame == 40) abort();")
    (retick.folder / "tmp").mkdir()
    environment = {**os.environ, "TMPDIR": str(retick.folder / "tmp")}
    page = write_page("verify", trace, "--game", crashing, code=1, env=environment)
    assert page.verdicts["traces"][0]["verdict"] == "crashed"
    assert page.replay["focus"] == 39 and page.replay["notes"] == []
    assert os.listdir(retick.folder / "tmp") == []


def test_a_game_that_does_not_repeat_itself_is_pointed_out(retick, toy, write_page):
    trace = retick.record(toy(), "--frames", 20)
    once = toy(on_publish='if (frame == 5 && unlink("flag") == 0) balls[0].speed = 9;')
    retick.write("flag", "")
    page = write_page("verify", trace, "--game", once, code=1)
    assert "did something else" in page.replay["notes"][0]


@pytest.mark.parametrize("harm", ["truncated", "damaged"])
def test_a_harmed_trace_is_shown_as_far_as_it_goes(retick, plain, write_page, harm):
    trace = retick.record(plain(), "--frames", 1000)
    data = trace.read_bytes()
    middle = len(data) * 6 // 10
    trace.write_bytes(
        data[:middle] + (b"" if harm == "truncated" else b"harm" + data[middle + 4 :])
    )
    page = write_page("view", trace, code=0 if harm == "truncated" else 2)
    assert sorted(page.slots()) == list(range(512))
    assert harm in " ".join(page.replay["notes"])


def test_traces_of_two_games_get_a_verdict_and_no_replay(retick, toy, plain, write_page):
    first = retick.record(toy(), "--frames", 5, name="a.rtk")
    second = retick.record(plain(), "--frames", 5, name="b.rtk")
    page = write_page("diff", first, second, code=2)
    assert page.verdicts["traces"][0]["verdict"] == "incompatible" and not page.replay
    assert "one of plain" in retick("view", first, second, "-o", "x.html", code=2).stderr


def test_a_suite_of_large_traces_shares_the_room(retick, plain, write_page):
    (retick.folder / "suite").mkdir()
    trace = retick.record(plain(rows=100), "--frames", 50, name="suite/0.rtk")
    for number in range(1, 14):
        os.link(trace, retick.folder / f"suite/{number}.rtk")
    page = write_page("verify", "suite", "--game", plain(rows=100, nudge="frame>=25"), code=1)

    replays = [data for name, data in page.data.items() if name.startswith("replay")]
    assert len(replays) == 12 and len(page.verdicts["traces"]) == 14
    assert all(replay["first_frame"] <= 25 <= replay["last_frame"] for replay in replays)


def test_verdicts_that_do_not_fit_are_still_counted(retick, write_page):
    folder = "/".join(["<" * 250] * 12)
    for number in range(300):
        retick.write(f"{folder}/{number}.rtk", "no trace")
    page = write_page("verify", folder, code=2)
    assert sum(entry["count"] for entry in page.verdicts["counts"]) == 300
    assert 0 < len(page.verdicts["traces"]) < 300
