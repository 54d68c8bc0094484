"""Lean traces whose digests cover fewer than 256 frames."""

import pytest


def flickering(toy, frame):
    return toy(on_publish=f"if (frame == {frame}) balls[0].speed += 1;")


def span(result):
    first = result["first"]
    return first["field"], first["frame"], first.get("last_frame", first["frame"])


@pytest.mark.parametrize(
    ("interval", "frame", "first", "last"),
    [(1, 0, 0, 0), (1, 256, 256, 256), (1, 300, 300, 300), (10, 257, 256, 259), (64, 70, 64, 127)],
)
def test_a_difference_is_found_within_the_interval(retick, toy, interval, frame, first, last):
    options = ["--random", "--frames", 300, "--digests", interval]
    trace = retick.record(toy(), *options)
    retick.verify(trace, "--game", toy())
    assert retick.json("info", trace)["lean"]

    changed = flickering(toy, frame)
    assert span(retick.verify(trace, "--game", changed, code=1)) == ("ball.speed", first, last)
    other = retick.record(changed, *options, name="other.rtk")
    (result,) = retick.json("diff", trace, other, code=1)["traces"]
    assert span(result) == ("ball.speed", first, last)


def test_traces_of_other_intervals_still_compare(retick, toy):
    fine = retick.record(toy(), "--frames", 300, "--digests", 7)
    for name, options in {
        "lean.rtk": ["--lean"],
        "five.rtk": ["--digests", 5],
        "full.rtk": [],
    }.items():
        retick("diff", fine, retick.record(toy(), "--frames", 300, *options, name=name))
        changed = retick.record(
            flickering(toy, 70), "--frames", 300, *options, "--force", name=name
        )
        retick("diff", fine, changed, code=1)


def test_the_earliest_field_leads_whatever_its_place(retick, toy):
    trace = retick.record(toy(), "--frames", 99, "--digests", 1)
    changed = toy(on_publish="if (frame == 9) balls[0].score++; if (frame == 20) balls[0].speed++;")
    result = retick.verify(trace, "--game", changed, code=1)
    assert span(result) == ("ball.score", 9, 9)
    assert (result["channels"]["ball"]["frames"], result["channels"]["ball"]["last_frame"]) == (
        2,
        20,
    )


def test_bless_keeps_the_interval(retick, toy):
    trace = retick.record(toy(), "--frames", 99, "--digests", 1)
    retick("bless", trace, "--game", flickering(toy, 70))
    assert span(retick.verify(trace, "--game", toy(), code=1)) == ("ball.speed", 70, 70)
