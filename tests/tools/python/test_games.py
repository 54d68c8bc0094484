"""Games that are written with retick.game."""

import ctypes
import random
import re
import shutil
import struct
import subprocess
import sys
import textwrap

import pytest

PREAMBLE = f"""#!{sys.executable}
from __future__ import annotations
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated
from retick.game import *
"""

COUNTER = """
@dataclass
class Count:
    value: i32

COUNT = Channel("count", Count)

class Counter(Game):
    name = "counter"

    def __init__(self, host):
        host.declare(1, [COUNT])
        self.value = 0

    def step(self, host):
        self.value += 1
        {}
        host.publish(COUNT, Count(self.value))

run(Counter)
"""


@pytest.fixture
def program(retick, root, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(root / "tools/python"))

    def write(source, name="game.py"):
        path = retick.write(name, PREAMBLE + textwrap.dedent(source))
        path.chmod(0o755)
        return path

    return write


def test_dataclasses_and_arrays_carry_every_kind_of_field(retick, program):
    game = program("""
        import numpy

        class Mood(IntEnum):
            CALM = 0
            VERY_WILD = 2

        @dataclass
        class Order:
            mood: Mood
            on: bool
            stick: Annotated[tuple[i8, i8], About(min=-5, max=5)]
            note: Annotated[str, About(length=6)]
            packet: bytes
            _private: object = None

        DOT = numpy.dtype([("id", "u1"), ("at", "f8", 2), ("name", "S3")], align=True)
        ORDER = Channel("order", Order, 2, input=True)
        PLACE = ArrayChannel("place", DOT, input=True)
        ECHO = Channel("echo", Order, 4, held=True)
        DOTS = ArrayChannel("dot", DOT, 9, about={"id": About(role="key"), "at": About(unit="m")})
        NAME, SONG = Setting("name", "Ada", choices=["Ada", "Bo"]), FileSetting("song")

        class Parrot(Game):
            name = "parrot"
            settings = (NAME, SONG)

            def __init__(self, host):
                host.declare(30, [ORDER, PLACE, ECHO, DOTS])
                host.publish(ECHO, Order(Mood.CALM, numpy.True_, numpy.array([1, 2]), host.setting(NAME), host.setting(SONG)))

            def step(self, host):
                for order in host.input(ORDER):
                    assert order.mood is Mood.VERY_WILD and order.stick == (-5, 0)
                    host.publish(ECHO, order)
                    order.on = True
                    host.publish(ECHO, [order])
                    host.finish()
                host.publish(DOTS, host.input(PLACE))
                host.publish(DOTS, numpy.array([(0, (host.seed, host.frame), "x")], DOT))

        run(Parrot)
    """)
    order = dict(mood="very_wild", on=False, stick=[-5, 0], note="hé", packet="00ff")
    script = """{"frame": 2, "channel": "order", "mood": "very_wild", "stick": [-5, 0], "note": "hé", "packet": "00ff"}
        {"frame": 2, "channel": "place", "id": 9, "at": [0.5, 1], "name": "abc"}"""
    options = ["--set", "name=Bo", "--set", f"song={retick.write('song', 'la')}", "--seed", 5]
    trace = retick.record(game, "--inputs", retick.write("in.jsonl", script), *options)

    assert retick.rows(trace, "echo") == [
        dict(frame=0, channel="echo", mood="calm", on=True, stick=[1, 2], note="Bo", packet="6c61"),
        dict(frame=2, channel="echo", **order),
        dict(frame=2, channel="echo", **{**order, "on": True}),
    ]
    assert retick.rows(trace, "dot", frames=2) == [
        dict(frame=2, channel="dot", id=0, at=[5, 2], name="x"),
        dict(frame=2, channel="dot", id=9, at=[0.5, 1], name="abc"),
    ]
    assert retick.json("info", trace)["end"] == "finished"
    retick.verify(trace, "--game", game)


def test_a_pilot_drives(retick, program):
    source = COUNTER.format("self.value += host.input(PUSH)[0].value")
    source = source.replace("[COUNT]", "[PUSH, COUNT]").replace(
        "run(Counter)",
        "    def pilot(self, host): host.publish(PUSH, Count(10 * host.frame))\n"
        'PUSH = Channel("push", Count, input=True, held=True)\nrun(Counter)',
    )
    trace = retick.record(program(source), "--pilot", "--frames", 2)
    assert [row["value"] for row in retick.rows(trace, "count")] == [11, 32]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("1 / (3 - host.frame)", r"ZeroDivisionError: division by zero \(game\.py:23\)"),
        ("self.value <<= 14", "row 0 of count: value is 4398314962944, but must be"),
        ("if host.frame == 3: self.value = object()", "TypeError: <object .* cannot be published"),
        ("if host.frame == 3: host.input(COUNT)", r"count is no input here.* \(game\.py:23\)"),
    ],
)
def test_an_exception_fails_its_frame_with_its_message(retick, program, statement, message):
    game = program(COUNTER.format(statement))
    result = retick.verify(retick.record(game, code=1), "--game", game, code=1)
    assert (result["verdict"], result["fault"]["frame"]) == ("failed", 3)
    assert re.search(message, result["fault"]["message"])


def test_a_mistake_in_a_declaration_is_named(retick, program):
    game = program(COUNTER.format("").replace("i32", "str"))
    assert "Count.value: it needs a length" in retick("games", game, code=2).stderr
    alone = subprocess.run([program(COUNTER.format(""))], capture_output=True, text=True)
    assert "retick record" in alone.stderr


def test_the_build_id_covers_the_programs_own_sources_and_not_their_place(retick, program):
    def build(folder, rules):
        retick.write(f"{folder}/rules.py", rules)
        game = program(
            "import rules, random\n" + COUNTER.format("self.value *= rules.GAIN"),
            f"{folder}/game.py",
        )
        info = retick.json("record", game, "--frames", 1, "-o", "run.rtk", "--force")
        return info["build"], retick.rows("run.rtk")[0]["value"]

    first, changed, moved = build("a", "GAIN = 2"), build("a", "GAIN = 3"), build("b", "GAIN = 2")
    assert first == moved
    assert (changed[0] != first[0], changed[1]) == (True, 3)


def test_hash_order_is_fixed_when_recording_and_varied_by_check(retick, program, monkeypatch):
    game = program(COUNTER.format('self.value = len(next(iter({"a", "bb"})))'))
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    trace = retick.record(game, "--frames", 2)
    for copy in range(4):
        shutil.copy(trace, retick.folder / f"{copy}.rtk")
    retick("verify", ".", "--game", game)

    (cause,) = retick.json("check", trace, "--game", game, code=1)["causes"]
    assert "hash" in cause["condition"]


def test_check_finds_a_global_and_says_what_it_cannot_vary(retick, program):
    game = program("seen = []\n" + COUNTER.format("seen.append(0); self.value = len(seen)"))
    result = retick.json("check", retick.record(game, "--frames", 2), "--game", game, code=1)
    assert [cause["cause"] for cause in result["causes"]] == ["global"]
    assert not {"heap", "stack", "fp_mode"} & {*result["cleared"]}
    assert any("cannot" in note and "program" in note for note in result["notes"])


def test_exact_arithmetic_has_the_bits_of_c(package, root, compile_game):
    from retick.game import exact

    sources = [root / f"server/kit/math/{name}.c" for name in ("trigonometry", "random")]
    source = "".join(map(lambda path: path.read_text(), sources))
    library = ctypes.CDLL(compile_game(source, "-ffp-contract=off", "-lm"))

    def call(name, result, *arguments):
        function = getattr(library, f"rtk_{name}")
        function.restype = result
        return function(*arguments)

    chance = random.Random(1)
    angles = [
        0.0,
        -0.0,
        *(chance.uniform(-1, 1) * 10 ** chance.randint(-3, 8) for _ in range(2000)),
    ]
    for name in ("sin", "cos", "sinf", "cosf"):
        kind = ctypes.c_float if name.endswith("f") else ctypes.c_double
        ours = [struct.pack("d", getattr(exact, name)(angle)) for angle in angles]
        assert ours == [struct.pack("d", call(name, kind, kind(angle))) for angle in angles]

    word, single = ctypes.c_uint64, ctypes.c_float
    ours = exact.Random.seeded(2**64 - 1, 3)
    state = ctypes.byref(word(call("random_seed", word, word(2**64 - 1), word(3))))
    for _ in range(100):
        assert ours.below(1000) == call("random_below", ctypes.c_uint32, state, 1000)
        assert ours.between(-0.1, 7) == call(
            "random_between", single, state, single(-0.1), single(7)
        )
