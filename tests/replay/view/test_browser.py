"""The static pages in a browser. The `browser` fixture also fails a test for any message in the
console, and for any request."""

import csv
import io
import json
import shlex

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
    assert page.frame == 51, "Space presses the button that has the focus"

    page.find(".time").click()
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
    page.until(lambda: link in page.driver.current_url)
    page.open(retick.folder / "page.html", link)
    assert page.frame == 123 and page.find("#follow").text == "Follow ball[2]"
    assert page.texts(".plotted b") == ["ball[2].position[1]"] and page.picture("#plot") == plot
    assert "ball[2].speed" in page.values()
    assert page.texts("[data-followed]") == ["2"]


def test_a_link_restores_all_that_its_sender_saw(retick, view):
    page = view(retick.record("race", "--pilot", "--frames", 600), fragment="#frame=400")
    page.find('[data-channel="car"][data-key="3"]').click()
    page.find('[data-toggle="driver"]').click()
    page.find('[data-layer="car_forecast"]').click()
    page.find('[title="Show fewer frames"]').click()
    page.press("a", "-")

    def seen():
        pressed = page.texts("[aria-pressed=true]")
        cursor = page.find(".cursor").location
        return page.frame, page.values(), pressed, page.writings(), cursor, page.pixels_of("kind-0")

    sent = seen()
    page.button("Copy link").click()
    link = page.driver.current_url.partition("#")[2]
    assert "&follow=&" in link
    page.open(retick.folder / "page.html", f"#{link}")
    assert seen()[:-1] == sent[:-1] and seen()[-1] == pytest.approx(sent[-1], abs=10)


def test_the_address_keeps_up_during_play(retick, toy, view):
    page = view(retick.record(toy(), "--frames", 20_000))
    page.until(lambda: "#frame=0&" in page.driver.current_url)
    page.press(" ")
    page.until(lambda: "#frame=0&" not in page.driver.current_url)
    assert page.find("#play").get_attribute("aria-pressed") == "true"


def test_the_frame_box_refuses_a_bad_number_and_esc_leaves_it(retick, toy, view):
    page = view(retick.record(toy(), "--frames", 50))
    page.find("#frame").click()
    for typed in ("x7", "51"):
        page.press(typed, page.keys.ENTER)
        assert page.texts("#complaint") == ["A frame is a whole number from 0 to 50."]
    page.press("7", page.keys.ESCAPE, page.keys.RIGHT)
    assert page.frame == 1 and page.texts("#complaint") == [""]


def test_what_differs_is_on_top_and_named_and_the_parting_is_offered(root, verified):
    page = verified(root / "traces/skate/ledge-bail.rtk", "--set", "newest_penalty=0")
    assert page.frame == 291
    assert "candidate[1] and recovery, recorded" in page.writings()
    assert "≠ candidate[1] and ≠ recovery, now: 1.56 m apart" in page.writings()
    page.button("Runs part at 293").click()
    assert page.frame == 293 and "skater, recorded" in page.writings()


def test_rows_are_ranked_and_the_widest_gap_has_its_frame_and_its_plot(retick, toy, verified):
    trace = retick.record(toy(), "--frames", 100)
    changed = toy(
        on_publish="""if (frame >= 20) balls[0].position[0] += 0.25f, balls[1].position[0] += 0.125f;
        if (frame >= 20) balls[2].position[0] += frame == 70 ? 3 : 0.5f;"""
    )
    page = verified(trace, "--game", changed)
    assert [text.split()[0] for text in page.texts(".ranking .name")] == ["2", "0", "1"]

    page.find(".gaps button").click()
    assert page.frame == 70 and page.texts(".plotted b") == ["ball[2].position[0]"]
    assert page.texts(".difference button")[0].endswith("3 m at 70")
    assert page.pixels_of("differs", "#difference") > 10
    recorded, now = page.values()["ball[2].position[0]"]
    assert page.texts(".readout") == [f"recorded {recorded}\nnow {now}", "3"]

    page.actions().move_to_element(page.find("#plot")).perform()
    assert page.texts(".readout")[0].startswith("frame 50\n") and page.frame == 70


def test_jumping_to_an_event_shows_its_rows_and_marks_it(retick, root, view):
    trace = root / "traces/race/crash-and-commands.rtk"
    page = view(trace)
    page.find('[title$="difference of contact"]').click()
    (key,) = page.texts('[data-channel="contact"][aria-pressed=true]')
    assert f"contact[{key}].speed" in page.values()
    assert any(text.startswith(f"◆ contact[{key}]") for text in page.writings())
    page.press(page.keys.RIGHT)
    assert not any("◆" in text for text in page.writings())


def test_a_row_that_is_gone_gets_a_notice_and_scenery_outlasts_a_run(retick, toy, view):
    first = retick.record(toy(on_publish="count -= frame > 20;"), "--frames", 90, name="a.rtk")
    page = view(first, fragment="#frame=30&follow=ball[2]")
    assert page.texts(".ended") == ["ball[2] is not in this frame; the camera stays where it was."]

    runs = [retick.record("race", "--frames", count, name=f"{count}.rtk") for count in (20, 10)]
    page = view(*runs, fragment="#frame=10")
    scenery = page.pixels_of("ink")
    page.press(page.keys.END)
    assert page.pixels_of("ink") > scenery / 2 > 50


def test_the_legend_has_the_colors_that_are_drawn(retick, view):
    page = view(retick.record("shooter", "--pilot", "--frames", 900), fragment="#frame=900")
    swatch = """const key = [...document.querySelectorAll(".layers > *")]
        .find(e => e.textContent == arguments[0]);
    const probe = document.body.appendChild(document.createElement("i"));
    return arguments[1].find(name => (probe.style.color = `var(--${name})`) &&
        getComputedStyle(probe).color == getComputedStyle(key.firstChild).color)"""
    names = ["accent", "wall", *(f"kind-{kind}" for kind in range(6))]
    assert [page.run(swatch, name, names) for name in ("ship", "scenery")] == ["accent", "wall"]
    kinds = page.texts(".layers .kind")
    assert kinds and all(page.pixels_of(page.run(swatch, kind, names)) > 0 for kind in kinds)


@pytest.mark.parametrize("width", [420, 800])
def test_numbers_neither_wrap_nor_overlap(retick, root, plain, view, verified, width):
    faults = """const boxes = e => { const r = document.createRange(); r.selectNodeContents(e);
        return [...r.getClientRects()]; };
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
    const edge = document.querySelector(".values").getBoundingClientRect();
    return [...document.querySelectorAll("td.number")].filter(cell => {
        const [own, ...more] = boxes(cell);
        const others = [...cell.parentNode.children].filter(e => e != cell).flatMap(boxes);
        return more.length || own.right > edge.right || own.left < edge.left || others.some(b => meet(own, b));
    }).map(cell => cell.parentNode.dataset.path);"""
    trace = retick.record(plain(), "--frames", 5)
    for open_page in (
        lambda: view(trace, trace),
        lambda: verified(root / "traces/skate/ledge-bail.rtk", "--set", "newest_penalty=0"),
    ):
        page = open_page()
        with page.narrowed(width):
            page.open_every_channel()
            assert len(page.texts("td.number")) > 50 and page.run(faults) == []


def test_a_clip_waits_for_a_slow_encoder_and_is_saved_as_a_video(retick, toy, view, downloads):
    page = view(retick.record(toy(), "--frames", 900), fragment="#frame=120&timeline=100,160")
    page.run(
        """const {start} = MediaRecorder.prototype;
        MediaRecorder.prototype.start = function () { window.startEncoder = start.bind(this); };"""
    )
    page.find("#clip").click()
    assert page.find("#play").get_attribute("aria-pressed") == "false" and page.frame == 100

    page.run("startEncoder()")
    video = downloads / "run-100-159.webm"
    page.until(lambda: video.exists() and video.stat().st_size)  # Firefox first reserves the name
    assert video.read_bytes().startswith(b"\x1a\x45\xdf\xa3") and video.stat().st_size > 2000
    assert page.frame == 120


def test_a_frame_outside_the_window_says_so(retick, toy, view):
    page = view(retick.record(toy(), "--frames", 900), "--frames", "100..200")
    assert page.frame == 100
    assert page.texts("#coverage") == [
        "Every frame from 100 to 200; elsewhere events, and one in 2."
    ]
    page.run("location.hash = 'frame=601'")
    page.until(lambda: page.frame == 600)
    assert "Frame 601 is not in this page" in page.texts("#coverage")[0]

    program, *words = shlex.split(page.find("#advice code").text)
    assert program == "retick" and "frames 301 to 900 in full" in retick(*words).stdout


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


def test_webgl_draws_the_picture_that_software_does(retick, view):
    trace = retick.record("skate", "--frames", 1)
    grays = """const small = new OffscreenCanvas(40, 20).getContext("2d");
    small.imageSmoothingQuality = "high";
    small.fillRect(0, 0, 40, 20);
    small.drawImage(document.querySelector(".stage"), 0, 0, 40, 20);
    return [...small.getImageData(0, 0, 40, 20).data].filter((_, at) => at % 4 == 1);"""
    pictures = []
    for renderer in ("software", "webgl"):
        page = view(trace, fragment=f"?renderer={renderer}")
        if not page.run("return !!document.createElement('canvas').getContext('webgl2')"):
            pytest.skip("this browser has no WebGL here")
        page.picture()
        assert page.find(".scene").get_attribute("data-renderer") == renderer
        pictures.append(page.run(grays))

    gaps = [abs(a - b) for a, b in zip(*pictures)]
    assert max(pictures[0]) - min(pictures[0]) > 100 and sum(gaps) / len(gaps) < 3


def test_the_camera_stays_above_the_ground(retick, view):
    trace = retick.record("skate", "--frames", 1)
    pictures = set()
    for pitch in (-0.6, -1.2):
        page = view(trace, fragment=f"#camera=5,0,{pitch},0,0,0,0")
        pictures.add(page.picture())
    assert len(pictures) == 1 and page.pixels_of("accent") > 10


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


def test_a_broken_rule_gets_a_replay_that_opens_at_it_and_an_unmet_one_a_note(
    retick, toy, verified
):
    (retick.folder / "suite").mkdir()
    for name, frames in [("short", 20), ("long", 120)]:
        retick.record(toy(), "--frames", frames, name=f"suite/{name}.rtk")
    rules = {
        "never": {"a bounce": "select frame from bounce"},
        "sometimes": {"a ninth ball": "select frame from ball where id = 9"},
    }
    retick.write("suite/retick.json", json.dumps(rules))
    page = verified("suite", "--game", toy())
    assert page.texts("h2") == ['never "a bounce"', "match"]
    assert '"a ninth ball" must hold sometimes' in page.texts(".note")[0]

    page.find(".watch").click()
    page.until(lambda: page.texts("h1") == ["suite/long.rtk"])
    assert page.frame == 49
    page.press(page.keys.END)
    page.button("✕ a bounce at 49").click()
    assert page.frame == 49


def test_the_list_keeps_its_place_and_outlives_a_quick_back(retick, toy, verified):
    trace = retick.record(toy(), "--frames", 20)
    for number in range(30):
        retick.write(f"suite/{number}.rtk", trace.read_bytes())
    page = verified("suite", "--game", toy(on_publish="balls[0].score = frame;"))
    page.run("document.querySelectorAll('.report')[9].open = true; scrollTo(0, 300)")
    listed = page.driver.current_url

    # The replay's pending write of the address falls between Back and the news of it.
    page.run("window.timers = []; window.setTimeout = action => timers.push(action)")
    page.run("addEventListener('popstate', () => timers.splice(0).forEach(action => action()))")
    page.run("document.querySelectorAll('.watch')[9].click()")
    page.until(lambda: page.texts("#frame"))
    page.driver.back()
    page.until(lambda: page.texts("h1") == ["30 traces"])
    assert page.driver.current_url == listed
    assert page.run("return scrollY") == 300 and len(page.texts(".report[open]")) == 1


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


def test_the_theme_survives_a_reload(retick, toy, view):
    page = view(retick.record(toy(), "--frames", 5))
    for _ in ("light", "dark"):
        page.find('[aria-label="Light or dark"]').click()
        chosen = page.find("html").get_attribute("data-theme")
        page.open(retick.folder / "page.html")
        assert page.find("html").get_attribute("data-theme") == chosen
