"""Headless browsers, driven by Selenium."""

import contextlib
import json
import os
import shutil

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",  # WebGL in software, for the one test that asks for it
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,900",
]

FIREFOX_PREFERENCES = {
    "browser.download.folderList": 2,
    "devtools.console.stdout.content": True,
    "dom.abort_script_on_child_shutdown": False,  # it would warn of that, on leaving a busy page
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # so it reaches nothing by name
}

# Only there to end a hang: no test is about time.
PATIENCE = 60


class Missing(Exception):
    pass


def program(name):
    path = shutil.which(name)
    if not path:
        raise Missing(name)
    return path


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
        self.visit(path.as_uri() + fragment)

    def visit(self, address):
        self.opened.add(address.partition("#")[0])
        self.driver.get("about:blank")
        self.driver.get(address)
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


class Chromium(Browser):
    def __init__(self, folder):
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service

        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        options.add_experimental_option("prefs", {"download.default_directory": str(folder)})
        for flag in CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        super().__init__(
            webdriver.Chrome(service=Service(program("chromedriver")), options=options)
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
        requests = [
            url for url in set(requests) - self.opened if not url.startswith(("blob:", "data:"))
        ]
        self.opened.clear()

        advice = ("willReadFrequently", "GPU stall")  # on reading pixels back, as tests do
        return [line for line in console if not any(word in line for word in advice)] + requests


class Firefox(Browser):
    def __init__(self, folder):
        from selenium import webdriver
        from selenium.webdriver.firefox.service import Service

        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr")
        options.add_argument("--headless")
        for name, value in {**FIREFOX_PREFERENCES, "browser.download.dir": str(folder)}.items():
            options.set_preference(name, value)
        self.log, self.read = folder / "firefox.log", 0
        service = Service(program("geckodriver"), log_path=str(self.log))
        super().__init__(webdriver.Firefox(service=service, options=options))
        self.driver.set_window_size(1280, 900)

    @contextlib.contextmanager
    def narrowed(self, width):
        """It may stay a little wider than that."""
        self.driver.set_window_size(width, 900)
        try:
            yield
        finally:
            self.driver.set_window_size(1280, 900)

    def complaints(self):
        """What the pages wrote to the console, and their errors."""
        lines = self.log.read_text(errors="replace").splitlines()
        new, self.read = lines[self.read :], len(lines)
        pages, self.opened = self.opened, set()
        ours = [line for line in new if "JavaScript" in line and any(p in line for p in pages)]
        return [
            line for line in ours if "Failed to create WebGL" not in line
        ]  # a machine may have none
