"""Arithmetic that gives the same bits on every machine, and the same as retick's C headers.

Python's own +, -, *, / and math.sqrt are exact already. Its math.sin and math.cos are not.
"""

from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass

MASK = 2**64 - 1
GOLDEN_GAMMA = 0x9E3779B97F4A7C15

# pi/2 in three parts. The first two have 33 bits, so small multiples of them are exact.
HALF_PI = [float.fromhex(it) for it in ("1.921fb544p0", "1.0b4611a6p-34", "1.3198a2e037073p-69")]
LARGEST_EXACT_ANGLE = 1e6
TERMS, TERMS_OF_SINGLE = 8, 5


def single(number: float) -> float:
    """The nearest 32-bit float. After each +, -, * or /, it gives what C's float would."""
    return ctypes.c_float(number).value


def _scramble(bits: int) -> int:
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
    return bits ^ bits >> 31


@dataclass
class Random:
    """The numbers of retick/random.h."""

    state: int

    @classmethod
    def seeded(cls, seed: int, stream: int = 0) -> Random:
        return cls(_scramble(_scramble(seed) + stream * GOLDEN_GAMMA & MASK))

    def bits(self) -> int:
        self.state = self.state + GOLDEN_GAMMA & MASK
        return _scramble(self.state)

    def below(self, bound: int) -> int:
        return self.bits() % bound if bound else 0

    def unit(self) -> float:
        return (self.bits() >> 11) * 2.0**-53

    def between(self, low: float, high: float) -> float:
        """In 32-bit floats."""
        return single(single(low) + (single(high) - single(low)) * self.unit())


def _series(first_factor: int, terms: int, square: float) -> float:
    total = 1.0
    for factor in reversed(range(first_factor, first_factor + 2 * terms, 2)):
        total = 1 - square * (1 / (factor * (factor + 1))) * total
    return total


def _sine_and_cosine(angle: float, terms: int) -> tuple[float, float]:
    if not math.isfinite(angle):
        return math.nan, math.nan
    if abs(angle) > LARGEST_EXACT_ANGLE:
        angle = math.fmod(angle, 2 * math.pi)

    quarters = round(angle * (2 / math.pi))
    x = angle - quarters * HALF_PI[0] - quarters * HALF_PI[1] - quarters * HALF_PI[2]
    sine, cosine = x * _series(2, terms, x * x), _series(1, terms, x * x)
    return [(sine, cosine), (cosine, -sine), (-sine, -cosine), (-cosine, sine)][quarters % 4]


def sin(angle: float) -> float:
    return _sine_and_cosine(angle, TERMS)[0]


def cos(angle: float) -> float:
    return _sine_and_cosine(angle, TERMS)[1]


def sinf(angle: float) -> float:
    return single(_sine_and_cosine(single(angle), TERMS_OF_SINGLE)[0])


def cosf(angle: float) -> float:
    return single(_sine_and_cosine(single(angle), TERMS_OF_SINGLE)[1])
