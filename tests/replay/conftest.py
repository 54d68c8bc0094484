"""The fixture for commands that serve the live page."""

import pytest
from live_pages import Served


@pytest.fixture
def serve(retick, build):
    """serve("play", "race", "-o", "run.rtk"). Unless the test has ended it, it must end well."""
    if b"built without its web server" in (build / "retick").read_bytes():
        pytest.skip("retick was built without libwebsockets")
    started = []

    def start(*arguments, **options):
        started.append(Served(retick, *arguments, **options))
        return started[-1]

    yield start
    for served in started:
        served.close()
