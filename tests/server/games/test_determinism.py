"""The bundled games keep the contract of docs/determinism.md."""

import re
import subprocess

import pytest

GAMES = ["race", "skate", "shooter"]

# All that a game may take from the C library. What is not here may differ between machines (sin,
# exp, pow, atan2, qsort) or between runs (rand, time, getenv): think before adding to it.
EXACT_MATH = (
    "(sqrt|fabs|floor|ceil|trunc|round|lround|fmod|copysign|ldexp|frexp|scalbn|remainder)f?"
)
MEMORY = "malloc|calloc|realloc|free|mem(chr|cmp|cpy|mem|move|set)|bcmp"
TEXT = "str(chr|rchr|cmp|ncmp|cpy|len|nlen|spn|cspn|pbrk|str|error)|stpcpy|v?snprintf"
# The kit's number reader gives strtod only digits and an exponent, so no locale matters.
# iconv only turns a file that is not UTF-8 into Unicode, by tables that standards fix.
READING = "strto[df]|fread|ferror|__errno_location|iconv(_open|_close)?"
TOOLCHAIN = r"__(asan|ubsan|gcov|cxa|stack_chk|assert|gmon)_\w+|_ITM_\w+"
ALLOWED = re.compile(f"(__)?({EXACT_MATH}|{MEMORY}|{TEXT}|{READING})(_chk)?|{TOOLCHAIN}")


def forbidden_imports(module):
    listing = subprocess.check_output(["nm", "-D", "--undefined-only", module], text=True)
    names = [line.split()[-1].partition("@")[0] for line in listing.splitlines()]
    return sorted(name for name in names if not ALLOWED.fullmatch(name))


@pytest.mark.parametrize("game", GAMES)
def test_a_module_imports_nothing_that_varies(build, game):
    assert forbidden_imports(build / f"games/{game}.so") == []


def test_imports_that_vary_are_noticed(toy):
    module = toy(on_step="game->spare = sin(frame) + pow(frame, 0.3) + rand() + time(NULL);")
    assert forbidden_imports(module) == ["pow", "rand", "sin", "time"]


@pytest.mark.parametrize("game", GAMES)
def test_check_finds_no_fault_and_no_frame_allocates(retick, game):
    trace = retick.record(game, "--frames", 400, "--pilot", "--random")
    result = retick.json("check", trace)
    assert len(result["cleared"]) == 7
    assert [note for note in result["notes"] if "allocates" in note] == []
