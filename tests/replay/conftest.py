"""The fixture for commands that serve the live page."""

import pytest
from live_pages import Served


@pytest.fixture
def serve(retick, can_serve):
    """serve("play", "race", "-o", "run.rtk"). Unless the test has ended it, it must end well."""
    if not can_serve:
        pytest.skip("retick was built without libwebsockets")
    started = []

    def start(*arguments, **options):
        started.append(Served(retick, *arguments, **options))
        return started[-1]

    yield start
    for served in started:
        served.close()
