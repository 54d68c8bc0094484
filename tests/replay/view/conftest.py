"""Fixtures for the viewer: games that strain it, and a headless browser."""

import contextlib
import json
import os
import shutil

import pytest

# With no roles at all. `noise` is different in every frame, and has every kind of float.
PLAIN_GAME = r"""
#include <retick/game.h>
#include <stdlib.h>

#ifndef ROWS
#define ROWS 1
#endif
#ifndef VALUES
#define VALUES 16
#endif
#ifndef NUDGE
#define NUDGE 0
#endif

typedef struct { uint64_t wide; int64_t low; uint32_t single[VALUES]; uint64_t twice[VALUES]; } row;

static const rtk_field fields[] = {
    {RTK_FIELD(row, wide, RTK_U64)},
    {RTK_FIELD(row, low, RTK_I64)},
    {RTK_FIELD(row, single, RTK_F32)},
    {RTK_FIELD(row, twice, RTK_F64)},
};
static const rtk_channel channels[] = {{RTK_CHANNEL("noise", row, fields, ROWS)}};

static const union { float real; uint32_t bits; } singles[] = {
    {0}, {-0.0f}, {1.0f / 0}, {-1.0f / 0}, {0.0f / 0}, {0.72f}, {1e-5f}, {9.9e-6f}, {1e15f},
    {1e16f}, {1e-45f}, {3.4028235e38f}, {2097152.25f}, {2097152.75f}, {16777216}, {0x1p-96f},
};
static const union { double real; uint64_t bits; } doubles[] = {
    {0}, {-0.0}, {1.0 / 0}, {-1.0 / 0}, {0.0 / 0}, {0.72}, {1e-5}, {9.9e-6}, {1e15},
    {1e16}, {5e-324}, {1.7976931348623157e308}, {0.1 + 0.2}, {1e21}, {1e23}, {0x1p-1022},
};

static uint64_t mixed(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static void step(void *game, rtk_host *host)
{
    row *rows = game;
    uint64_t frame = host->frame;
    for (uint64_t r = 0; r < ROWS; r++) {
        rows[r].wide = UINT64_MAX - frame - (NUDGE);
        rows[r].low = INT64_MIN + frame;
        for (uint64_t i = 0; i < VALUES; i++) {
            uint64_t bits = mixed(frame << 40 | r << 20 | i);
            uint32_t ordinary = (bits & 0x8fffffff) | (bits & 1 ? 0x40000000 : 0x30000000);
            rows[r].single[i] = !frame ? singles[i % 16].bits : i % 2 ? bits : ordinary;
            rows[r].twice[i] = !frame ? doubles[i % 16].bits : bits;
        }
    }
    host->publish(host, 0, rows, ROWS);
}

static void *create(rtk_host *host)
{
    void *game = calloc(ROWS, sizeof(row));
    host->declare(host, 60, channels, 1);
    step(game, host);
    return game;
}

const rtk_game *retick_game(void)
{
    static const rtk_game game = {RTK_GAME("plain"), .create = create, .step = step, .destroy = free};
    return &game;
}
"""

MARKUP = "</script><img src=x onerror=alert(1)><!--&amp;"

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,900",
]

# Only there to end a hang: no test is about time.
PATIENCE = 60


@pytest.fixture(scope="session")
def plain(compile_game):
    """plain(rows=4, nudge="frame == 7") defines those macros of the game above."""
    return lambda **macros: compile_game(
        PLAIN_GAME, *(f"-D{name.upper()}={value}" for name, value in macros.items())
    )


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def marked_up_toy(toy):
    """Makes a toy with markup in a label, a unit and a text."""
    return lambda **hooks: toy(
        ('"rolling|', f'"{MARKUP}|'),
        ('"m/s"', '"<i>m/s</i>"'),
        on_create='strcpy(game->balls[0].name, "<b>x</b>\\xff");',
        **hooks,
    )


class Browser:
    """Drives a page as a reader does, and reads what it shows."""

    def __init__(self, driver):
        from selenium.webdriver import ActionChains, Keys
        from selenium.webdriver.support.ui import WebDriverWait

        self.driver = driver
        self.keys = Keys
        self.actions = lambda: ActionChains(driver, duration=0)
        self.until = lambda check: WebDriverWait(driver, PATIENCE, 0.05).until(lambda _: check())
        self.opened = set()

    def open(self, path, fragment=""):
        self.opened.add(path.as_uri())
        self.driver.get("about:blank")
        self.driver.get(path.as_uri() + fragment)
        self.until(lambda: self.texts("main"))

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def drag(self, selector, start, end):
        """Between two shares of an element's width."""
        target = self.find(selector)
        start, end = (round((share - 0.5) * target.size["width"]) for share in (start, end))
        actions = self.actions().move_to_element_with_offset(target, start, 0).click_and_hold()
        actions.move_to_element_with_offset(target, end, 0).release().perform()

    @property
    def frame(self):
        return int(self.find("#frame").get_property("value"))

    def values(self, only=""):
        """The lines of the table, from each path to its value in each run."""
        return self.run(
            """const lines = [...document.querySelectorAll("tr[data-path]" + arguments[0])];
            const cells = line => [...line.querySelectorAll("td")].map(cell => cell.textContent);
            return Object.fromEntries(lines.map(line => [line.dataset.path, cells(line)]));""",
            only,
        )

    @contextlib.contextmanager
    def narrowed(self, width):
        """A window cannot be as narrow as a phone, so this gives the page a screen of its own."""
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def button(self, start):
        return self.driver.find_element("xpath", f"//button[starts-with(., '{start}')]")

    def writings(self):
        """The texts in the scene, in a picture drawn anew."""
        return self.run(
            """const texts = [];
            const pen = document.querySelector(".stage").getContext("2d");
            pen.fillText = text => texts.push(text);
            document.dispatchEvent(new Event("themechange"));
            delete pen.fillText;
            return texts;"""
        )

    def open_every_channel(self):
        self.run(
            """let closed;
            while ((closed = document.querySelector("[aria-expanded=false]"))) closed.click();"""
        )

    def picture(self, selector=".stage"):
        self.until(lambda: not self.texts("[aria-busy=true]"))
        return self.run("return document.querySelector(arguments[0]).toDataURL()", selector)

    def pixels_of(self, color, selector=".stage"):
        """How many pixels of a canvas have about that color of theme.css."""
        return self.run(
            """const [name, selector] = arguments;
            const hex = getComputedStyle(document.body).getPropertyValue("--" + name).trim();
            const wanted = [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16));
            const canvas = document.querySelector(selector);
            const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            let count = 0;
            for (let at = 0; at < data.length; at += 4)
                count += data[at + 3] > 99 && wanted.every((v, i) => Math.abs(data[at + i] - v) < 12);
            return count;""",
            color,
            selector,
        )

    def complaints(self):
        """What reached the console, and each request for anything but the pages themselves."""
        console = [entry["message"] for entry in self.driver.get_log("browser")]
        events = [json.loads(e["message"])["message"] for e in self.driver.get_log("performance")]
        requests = [
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        ]
        assert self.opened <= set(requests), "the log of requests is not working"
        advice = "willReadFrequently"  # about pixels_of(), not about the page
        return [line for line in console if advice not in line] + [
            url for url in requests if url not in self.opened and not url.startswith("blob:")
        ]


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def driver(downloads):
    lacking = pytest.fail if os.environ.get("RETICK_NEED_BROWSER") else pytest.skip
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        chromium = None
    if not chromium or not chromedriver:
        lacking("Chromium, ChromeDriver or Selenium is not here; .ci/browser installs them")

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    for flag in CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(chromedriver), options=options) as started:
        yield started


@pytest.fixture
def browser(driver):
    """Every test that uses it also holds its pages to a silent console and to no requests."""
    driver.get("about:blank")
    for log in ("browser", "performance"):
        driver.get_log(log)
    made = Browser(driver)
    yield made
    assert made.complaints() == []
