"""Each game, played in the browser. New frames are made by stepping, so no test is about time."""

import os
from pathlib import Path

import pytest


@pytest.fixture
def play(serve, browser):
    def start(game, *arguments, query=""):
        served = serve("play", game, "-o", "run.rtk", *arguments)
        browser.visit(served.address + query)
        step(browser, 1)  # after which a game's key no longer starts the clock
        return served

    return start


def step(page, count, *held):
    wanted = page.frame + count
    actions = page.actions()
    for key in held:
        actions.key_down(key)
    actions.send_keys("." * count)
    for key in held:
        actions.key_up(key)
    actions.perform()
    page.until(lambda: page.frame == wanted)


def number(page, path):
    return float(page.values()[path][0])


def rewind_and_finish(retick, page, served, *options):
    """Goes back five frames, and plays on from there at the game's own pace."""
    last = page.frame
    page.press("," * 5)
    page.until(lambda: page.frame == last - 5)
    page.press(page.keys.ESCAPE)
    page.until(lambda: page.texts("h1") == ["run-2.rtk"] and page.frame > last)
    page.button("Finish").click()

    first, second = served.wait()
    assert (first["frames"], second["first_frame"]) == (last, last - 4)
    assert "2 traces: 2 match" in retick("verify", "run.rtk", "run-2.rtk", *options).stdout
    page.until(lambda: page.texts("#closed"))


def test_race(retick, browser, play):
    started = retick.record("race", "--until", "race.phase == racing", name="start.rtk")
    served = play("race", "--from", started)
    assert "↑Wthrottle" in browser.texts(".control")
    heading = number(browser, "car[0].heading")
    step(browser, 20, browser.keys.UP, browser.keys.LEFT)
    assert number(browser, "car[0].speed") > 0.5 and number(browser, "car[0].heading") > heading
    assert browser.pixels_of("accent") > 150, "a car has a body, which a marker has not"
    rewind_and_finish(retick, browser, served)


def test_skate(retick, browser, play):
    served = play("skate")
    step(browser, 30, "w")
    assert number(browser, "skater.speed") > 0.2
    step(browser, 2, " ")
    step(browser, 6)
    assert browser.values()["skater.state"] == ["air"]
    rewind_and_finish(retick, browser, served)


def test_shooter(retick, browser, play):
    served = play("shooter")
    x, y = (number(browser, f"ship.position[{axis}]") for axis in (0, 1))
    step(browser, 10, browser.keys.LEFT, browser.keys.UP, " ")
    assert number(browser, "ship.position[0]") < x and number(browser, "ship.position[1]") < y - 10
    assert browser.texts("[data-name=bolt] .count") != [""]
    rewind_and_finish(retick, browser, served)


def test_doom(retick, root, browser, play):
    if "RETICK_DOOM" not in os.environ:
        pytest.skip("Doom is not built; .ci/doom builds it")
    module = root / Path(os.environ["RETICK_DOOM"], "doom.so")
    served = play(module)
    row = browser.find("#follow").text.split()[1]
    assert browser.values()[f"{row}.type"] == ["MT_PLAYER"]

    before = {name: number(browser, f"{row}.{name}") for name in ("x", "angle")}
    bullets = number(browser, "player.ammo[0]")
    step(browser, 25, "w", browser.keys.LEFT, " ")
    assert all(number(browser, f"{row}.{name}") != value for name, value in before.items())
    assert number(browser, "player.ammo[0]") < bullets
    rewind_and_finish(retick, browser, served, "--game", module)


def test_a_key_takes_over_from_the_pilot_and_a_button_hands_back(browser, play):
    play("shooter", "--pilot")
    assert browser.find("#pilot").text == "Take over"
    step(browser, 1, browser.keys.RIGHT)
    assert browser.values()["controls.x"] == ["1"]
    browser.button("Hand back").click()
    browser.until(lambda: browser.find("#pilot").text == "Take over")


def test_a_gamepad_steers_by_degrees(browser, play):
    play("race")
    browser.run(
        """const buttons = Array.from({length: 17}, (_, n) => ({value: {7: 0.25, 0: 1}[n] ?? 0}));
        navigator.getGamepads = () => [null, {axes: [-0.575, 0], buttons}];"""
    )
    browser.until(lambda: len(browser.texts(".control.down")) == 3)
    step(browser, 1)
    controls = [browser.values()[f"controls.{name}"] for name in ("steer", "throttle", "reverse")]
    assert controls == [["0.5"], ["0.25"], ["true"]]


def test_the_timeline_scrubs_and_a_reload_loses_nothing(retick, browser, toy, play):
    served = play(toy(), "--from", retick.record(toy(), "--frames", 899, name="old.rtk"))
    browser.drag("#scrubber", 0.3, 0.1)
    browser.until(lambda: 0 < browser.frame < 250)
    frame = browser.frame
    (row,) = retick.rows("old.rtk", "ball[0]", frames=frame)
    assert number(browser, "ball[0].speed") == row["speed"]

    browser.visit(served.address)
    assert browser.frame == frame and "of 900" in browser.texts(".time")[0]


def test_a_daemons_session_is_watched_in_the_same_page(serve, browser, daemon, peer):
    session = peer.create()
    browser.visit(serve("view", "--live", session, "--socket", daemon.socket).address)
    peer("step", session=session, frames=30)
    browser.until(lambda: browser.frame == 30)
    assert browser.texts(".control") == [] and browser.texts("#state") == ["watching toy"]
    browser.until(lambda: number(browser, "ball[0].speed") == peer.value(session, "ball[0].speed"))
