"""The pages in headless Chromium. The `browser` fixture also fails a test for any message in the
console, and for any request."""

import csv
import io
import json

import pytest


@pytest.fixture
def view(retick, browser):
    def open_view(*arguments, fragment=""):
        retick("view", *arguments, "-o", "page.html")
        browser.open(retick.folder / "page.html", fragment)
        return browser

    return open_view


@pytest.fixture
def verified(retick, browser):
    def open_report(*arguments, code=1):
        retick("verify", *arguments, "--html", "page.html", code=code)
        browser.open(retick.folder / "page.html")
        return browser

    return open_report


def dumped(retick, trace, frame):
    """From each channel to its rows, with every value as the text that dump writes."""
    text = retick("dump", trace, "--frames", frame, "--format", "csv").stdout
    channels = {}
    for row in csv.DictReader(io.StringIO(text)):
        cells = {name: value for name, value in row.items() if value != ""}
        del cells["frame"]
        channels.setdefault(cells.pop("channel"), []).append(cells)
    return {name: rows for name, rows in channels.items() if rows != [{}]}


def shown(browser, run=0):
    """From each channel to the one row that the table shows of it."""
    browser.open_every_channel()
    channels = {}
    for path, values in browser.values().items():
        row, _, field = path.rpartition(".")
        if values[run] not in ("", "–"):  # noqa: RUF001
            channels.setdefault(row.partition("[")[0], {})[field] = values[run]
    return channels


def check_against_dump(retick, browser, trace, run=0):
    expected = dumped(retick, trace, browser.frame)
    assert shown(browser, run) == {name: rows[0] for name, rows in expected.items()}


@pytest.mark.parametrize(
    ("game", "flat", "followed", "others"),
    [
        ("race", True, "car[0]", ["kind-0"]),
        ("skate", False, "skater", ["kind-1", "kind-2"]),
        ("shooter", True, "ship", ["forecast"]),
    ],
)
def test_each_game_is_drawn_and_its_values_are_those_of_dump(
    retick, view, game, flat, followed, others
):
    trace = retick.record(game, "--pilot", "--frames", 600)
    page = view(trace)
    assert page.frame == 0 and page.find("#follow").text == f"Follow {followed}"
    assert (page.find(".scene").get_attribute("data-flat") is not None) == flat
    start = page.picture()

    page.drag("#scrubber", 0.1, 0.5)
    assert abs(page.frame - 300) <= 2 and page.picture() != start
    assert all(page.pixels_of(color) > 10 for color in ["accent", *others])
    check_against_dump(retick, page, trace)

    page.press(page.keys.END)
    assert page.frame == 600
    check_against_dump(retick, page, trace)


def test_every_row_can_be_chosen(retick, view):
    trace = retick.record("race", "--pilot", "--frames", 300)
    page = view(trace, fragment="#frame=250")
    page.find('[data-channel="car"][data-key="5"]').click()
    assert shown(page)["car"] == dumped(retick, trace, 250)["car"][5]


def test_a_game_without_roles_has_values_that_read_as_in_dump(retick, plain, view):
    trace = retick.record(plain(values=32), "--frames", 40)
    page = view(trace)
    assert page.texts(".scene") == []
    assert page.values()["noise.wide"] == ["18446744073709551615"]
    assert [page.values()[f"noise.single[{i}]"][0] for i in range(1, 5)] == [
        *("-0", "inf", "-inf", "nan")
    ]
    for _ in range(10):
        check_against_dump(retick, page, trace)
        page.press(page.keys.RIGHT)


def test_texts_and_bytes_read_as_in_dump(retick, toy, view):
    command = {"frame": 3, "channel": "command", "action": "jump", "note": "né", "packet": "00ff1a"}
    script = retick.write("moves.jsonl", json.dumps(command))
    trace = retick.record(toy(), "--frames", 5, "--inputs", script)
    page = view(trace, fragment="#frame=3")
    assert shown(page)["echo"] == {"packet": "00ff1a"}
    check_against_dump(retick, page, trace)


def test_a_long_array_opens_where_it_differs(retick, toy, verified):
    long = ("    int64_t score;", "    int64_t score;\n    uint8_t cells[5000];")
    field = "{RTK_FIELD(ball_row, score, RTK_I64)},"
    wide = [long, (field, field + "{RTK_FIELD(ball_row, cells, RTK_U8)},")]
    trace = retick.record(toy(*wide), "--frames", 3)
    page = verified(trace, "--game", toy(*wide, on_publish="balls[0].cells[4321] = frame;"))
    assert page.values("[data-differs]") == {"ball[0].cells[4321]": ["0", "1"]}
    assert len(page.values()) < 50


def test_keys_and_buttons_play_and_step(retick, toy, view):
    page = view(retick.record(toy(), "--frames", 6000))
    for keys, frame in [([page.keys.RIGHT] * 3, 3), ([page.keys.LEFT], 2), ("]]", 99), ("[", 49)]:
        page.press(*keys)
        assert page.frame == frame
    page.find('[aria-label^="Step forward"]').click()
    assert page.frame == 50

    page.press(" ")
    page.until(lambda: page.frame > 55)
    page.find("#play").click()
    assert page.find("#play").get_attribute("aria-pressed") == "false"


def test_a_link_keeps_the_frame_the_followed_row_and_the_plot(retick, toy, view):
    page = view(retick.record(toy(), "--frames", 200))
    before = page.picture("#plot")
    page.find('[data-channel="ball"][data-key="2"]').click()
    page.find('[data-follow="ball[2]"]').click()
    page.find('[data-plot="ball[2].position[1]"]').click()
    page.find("#frame").click()
    page.press("123", page.keys.ENTER)
    plot = page.picture("#plot")
    assert plot != before

    link = "#frame=123&follow=ball[2]&plot=ball[2].position[1]"
    page.until(lambda: page.driver.current_url.endswith(link))
    page.open(retick.folder / "page.html", link)
    assert page.frame == 123 and page.find("#follow").text == "Follow ball[2]"
    assert page.texts(".plotted b") == ["ball[2].position[1]"] and page.picture("#plot") == plot


def test_a_frame_outside_the_window_says_so(retick, toy, view):
    page = view(retick.record(toy(), "--frames", 900), "--frames", "100..200")
    assert page.frame == 100
    assert page.texts("#coverage") == [
        "Every frame from 100 to 200; elsewhere an overview of one in 2."
    ]
    page.run("location.hash = 'frame=601'")
    page.until(lambda: page.frame == 600)
    assert "Frame 601 is not in this page" in page.texts("#coverage")[0]


@pytest.mark.parametrize(("game", "still_follows"), [("race", "false"), ("skate", "true")])
def test_dragging_pans_a_flat_scene_and_orbits_a_deep_one(retick, view, game, still_follows):
    page = view(retick.record(game, "--frames", 5))
    pictures = [page.picture()]
    page.drag(".stage", 0.3, 0.4)
    pictures.append(page.picture())
    assert page.find("#follow").get_attribute("aria-pressed") == still_follows
    page.press("-")
    pictures.append(page.picture())
    assert len(set(pictures)) == 3


def test_a_diff_opens_at_the_first_difference_with_a_ghost(retick, toy, browser):
    first = retick.record(toy(), "--frames", 300, name="a.rtk")
    changed = toy(on_step="if (frame >= 120) game->balls[1].position[0] += 0.25f;")
    second = retick.record(changed, "--frames", 300, name="b.rtk")
    retick("diff", first, second, "--html", "page.html", code=1)
    browser.open(retick.folder / "page.html")

    assert browser.frame == 120 and browser.find("#follow").text == "Follow ball[1]"
    assert browser.values("[data-differs]") == {"ball[1].position[0]": ["0", "0.25"]}
    assert browser.texts("tr[data-differs] .mark") == ["≠"]
    lane = browser.find('[data-lane="ball"]').get_attribute("title")
    assert lane == "ball: differs in 181 frames, within frames 120 to 300"

    browser.drag("#scrubber", 0.9, 0.45)
    assert browser.pixels_of("ghost") > 10 and browser.pixels_of("ghost", "#plot") > 10
    browser.find('[data-channel="ball"][data-key="0"]').click()
    for run, trace in enumerate([first, second]):
        check_against_dump(retick, browser, trace, run)

    browser.press(browser.keys.HOME)
    assert browser.texts(".values .mark") == []
    browser.press("1")
    assert browser.frame == 120


def test_a_row_that_blows_up_is_followed_by_its_ghost(retick, toy, verified):
    trace = retick.record(toy(), "--frames", 50)
    blown = toy(
        on_publish="if (frame > 5) balls[1].position[0] = NAN, balls[2].position[1] = 1e38f;"
    )
    page = verified(trace, "--game", blown)
    assert page.find("#follow").text == "Follow ball[1]" and page.pixels_of("ghost") > 10
    assert page.values("[data-differs]") == {"ball[1].position[0]": ["0", "nan"]}


def test_a_click_in_the_scene_follows_that_row(retick, view):
    page = view(retick.record("race", "--pilot", "--frames", 400), fragment="#follow=car[3]")
    page.press("f", "a")
    assert page.find("#follow").get_attribute("aria-pressed") == "false"
    page.actions().move_to_element_with_offset(page.find(".stage"), 40, 0).click().perform()
    assert page.find("#follow").get_attribute("aria-pressed") == "true"
    assert "car[3].speed" in page.values()


def test_marks_follow_tolerances_renames_and_missing_rows(retick, toy, verified):
    trace = retick.record(toy(), "--frames", 20)
    retick.write("retick.json", json.dumps({"rename": {"ball.score": "points"}}))
    changed = toy(
        ("RTK_FIELD(ball_row, score,", 'RTK_FIELD_AS("points", ball_row, score,'),
        on_publish="if (frame == 9) { balls[0].speed += 0.25; balls[0].score = 7; balls[2].id = 5; }",
    )
    page = verified(trace, "--game", changed, "--tolerance", "ball.speed=0.5")
    assert page.values("[data-differs]") == {"ball[0].points": ["0", "7"]}
    assert page.values()["ball[0].speed"] == ["1.125", "1.375"]
    assert page.texts('[data-channel="ball"]') == ["0≠", "1", "2≠", "5≠"]


def test_a_lean_trace_shows_the_actual_run(retick, toy, verified):
    trace = retick.record(toy(), "--frames", 400, "--lean")
    page = verified(
        trace, "--game", toy(on_publish="balls[0].speed = frame < 300 ? frame / 8.0 : 1;")
    )
    assert page.frame == 256 and page.values()["ball[0].speed"] == ["32"]
    assert "is lean" in page.texts(".note")[0]


def test_a_suite_opens_on_its_verdicts_grouped_by_field(retick, toy, verified):
    (retick.folder / "suite").mkdir()
    for seed in range(5):
        retick.record(toy(), "--frames", 50, "--seed", seed, name=f"suite/{seed}.rtk")
    changed = toy(
        on_publish="""if (host->seed == 1 && frame > 9) balls[0].score = 1;
        if (host->seed > 1 && frame > 30 - host->seed) balls[host->seed - 2].speed = 0;"""
    )
    page = verified("suite", "--game", changed)
    assert page.texts("h2") == ["ball.speed", "ball.score", "match"]
    assert page.texts(".path") == [f"suite/{seed}.rtk" for seed in (4, 3, 2, 1, 0)]

    page.find(".watch").click()
    page.until(lambda: page.texts("h1") == ["suite/4.rtk"])
    assert page.frame == 27 and list(page.values("[data-differs]")) == ["ball[2].speed"]
    page.driver.back()
    page.until(lambda: page.texts("h1") == ["5 traces"])


def test_markup_in_a_games_names_is_shown_as_text(retick, marked_up_toy, markup, verified):
    (retick.folder / "suite").mkdir()
    for name in ("suite/<u>a.rtk", "suite/b.rtk"):
        retick.record(marked_up_toy(), "--frames", 9, name=name)
    changed = marked_up_toy(on_publish="balls[0].state = frame > 4;")
    page = verified("suite", "--game", changed)
    assert markup in page.texts(".report code")[0] and page.texts("main img, main u") == []

    page.find(".watch").click()
    page.until(lambda: page.texts("h1") == ["suite/<u>a.rtk"])
    assert page.values()["ball[0].state"] == [markup, "flying"]
    assert page.values()["ball[0].name"] == ["<b>x</b>\ufffd"] * 2
    assert "<i>m/s</i>" in page.texts(".unit")
    assert page.texts("main img, main u, .values i, td b") == []


def contrast(a, b):
    """By WCAG 2, of two colors as #rrggbb."""

    def luminance(color):
        parts = [int(color[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted([luminance(a), luminance(b)])
    return (lighter + 0.05) / (darker + 0.05)


def test_text_is_legible_in_light_and_in_dark(retick, toy, view):
    page = view(retick.record(toy(), "--frames", 5))
    pairs = [
        (ink, paper) for ink in ("ink", "faint", "accent", "ghost") for paper in ("paper", "scene")
    ]
    pairs += [(name, f"{name}-wash") for name in ("accent", "differs", "good", "unsure")]
    read = "return getComputedStyle(document.body).getPropertyValue('--' + arguments[0]).trim()"
    papers = set()
    for _ in ("light", "dark"):
        papers.add(page.run(read, "paper"))
        for ink, paper in pairs:
            assert contrast(page.run(read, ink), page.run(read, paper)) >= 4.5, (ink, paper)
        assert page.pixels_of("accent") > 10
        page.find('[aria-label="Light or dark"]').click()
    assert len(papers) == 2
