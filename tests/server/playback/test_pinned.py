"""RTK_PINNED: a game changes behind a setting, and keeps its old traces."""

import pytest

LAST_SETTING = '{.name = "verbose"'


@pytest.fixture
def revised(toy):
    """The toy with a setting `revision`, whose value it adds to the score in each frame."""

    def make(declaration):
        setting = f'{{.name = "revision", .flags = RTK_PINNED, {declaration}}}, {LAST_SETTING}'
        hook = 'game->balls[0].score += (int)host->number(host, "revision");'
        return toy((LAST_SETTING, setting), on_step=hook)

    return make


@pytest.mark.parametrize(
    "declaration",
    [
        '.type = RTK_I32, .fallback = "2", .min = 0, .max = 2',
        '.type = RTK_BOOL, .fallback = "on"',
        '.type = RTK_TEXT, .fallback = "new", .labels = "old|new"',
    ],
)
def test_a_trace_older_than_the_setting_gets_its_lowest_value(retick, toy, revised, declaration):
    trace = retick.record(toy(), "--frames", 20)
    assert retick.verify(trace, "--game", revised(declaration))["verdict"] == "match"


def test_a_replay_keeps_the_default_that_it_was_recorded_with(retick, revised):
    trace = retick.record(revised('.type = RTK_I32, .fallback = "1", .max = 1'), "--frames", 20)
    newer = revised('.type = RTK_I32, .fallback = "2", .max = 2')
    assert retick.verify(trace, "--game", newer)["notes"] == []
    what_if = retick.verify(trace, "--game", newer, "--set", "revision=2", code=1)
    assert what_if["first"]["actual"] == 2


def test_a_file_cannot_be_pinned(retick, revised):
    result = retick("record", revised(".type = RTK_FILE"), "-o", "a.rtk", code=2)
    assert "revision is a file or RTK_LOCAL" in result.stderr
