"""Seeded levels for the skate game, as OBJ. Neither kind has a start, and both lie at any angle."""

import math
from collections.abc import Callable
from itertools import pairwise
from random import Random

Point = tuple[float, float, float]
Face = list[Point]


def block(x: float, z: float, half_x: float, half_z: float, low: float, high: float) -> list[Face]:
    return taper(x, z, half_x, half_z, low, high, 0)


def taper(
    x: float, z: float, half_x: float, half_z: float, low: float, high: float, spread: float
) -> list[Face]:
    """A block whose base reaches further out than its top by `spread`."""
    signs = [(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]
    top = [(x + i * half_x, high, z + j * half_z) for i, j in signs]
    base = [(x + i * (half_x + spread), low, z + j * (half_z + spread)) for i, j in signs]
    sides = [[a, b, d, c] for (a, b), (c, d) in zip(pairwise(base), pairwise(top), strict=True)]
    return [top[:4], *sides]


def as_obj(faces: list[Face], random: Random) -> str:
    angle = random.uniform(0, math.tau)
    sine, cosine = math.sin(angle), math.cos(angle)
    lines = []
    for face in faces:
        lines += [
            f"v {x * cosine + z * sine:.4f} {y:.4f} {z * cosine - x * sine:.4f}" for x, y, z in face
        ]
        lines.append("f " + " ".join(str(index) for index in range(-len(face), 0)))
    return "\n".join(lines) + "\n"


def hills(random: Random) -> Callable[[float, float], float]:
    """Waves of 8 to 60 m. Their slopes add up to 10 to 45 degrees where they all agree."""
    slope = math.tan(math.radians(random.uniform(10, 45))) / 4
    waves = [
        (math.tau / random.uniform(8, 60), random.uniform(0, math.tau), random.uniform(0, math.tau))
        for _ in range(4)
    ]
    return lambda x, z: sum(
        slope / rate * math.sin(rate * (x * math.cos(way) + z * math.sin(way)) + phase)
        for rate, way, phase in waves
    )


def terrain(seed: int) -> str:
    """Rolling ground of 60 to 120 m with boulders, and nothing beyond its edge."""
    random = Random(seed)
    height = hills(random)
    half, cell = random.uniform(30, 60), random.uniform(1, 3)
    lines = [i * cell - half for i in range(int(2 * half / cell) + 1)]
    faces: list[Face] = []
    for x0, x1 in pairwise(lines):
        for z0, z1 in pairwise(lines):
            a, b, c, d = ((x, height(x, z), z) for x, z in [(x0, z0), (x0, z1), (x1, z1), (x1, z0)])
            faces += [[a, b, c], [a, c, d]]
    for _ in range(random.randrange(40)):
        x, z = random.uniform(-half, half - 5), random.uniform(-half, half - 5)
        size, y = random.uniform(0.2, 1.5), height(x, z)
        faces += taper(x, z, size, size, y - 1, y + random.uniform(0.1, 2), random.uniform(0, 1))
    return as_obj(faces, random)


def furniture(random: Random, x: float, z: float, half: float, ceiling: float) -> list[Face]:
    """For a room about a point: a dais with a bank or with stairs, or pillars and crates."""
    kind = random.randrange(4)
    if kind == 0:
        return taper(x, z, half / 4, half / 4, 0, random.uniform(0.2, 0.8), half / 4)
    if kind == 1:
        sizes = [half / 4 + 0.3 * step for step in range(4)]
        return [
            face
            for step, size in enumerate(sizes)
            for face in block(x, z, size, size, 0, 0.17 * (4 - step))
        ]
    faces = []
    for _ in range(random.randrange(5)):
        at_x, at_z = (middle + random.uniform(-0.6, 0.6) * half for middle in (x, z))
        top = ceiling if kind == 2 else random.uniform(0.1, 1.2)
        faces += block(at_x, at_z, random.uniform(0.1, 0.8), random.uniform(0.1, 0.8), 0, top)
    return faces


def interior(seed: int) -> str:
    """16 rooms of 9 to 15 m under one roof. Walls have sloped feet, and most have a door."""
    random = Random(seed)
    rooms, size, ceiling = 4, random.uniform(9, 15), random.uniform(3, 7)
    foot_height, foot_spread = random.uniform(0.2, 1), random.uniform(0.2, 0.9)

    def wall(along_x: bool, line: float, start: float, end: float) -> list[Face]:
        middle, half = (start + end) / 2, (end - start) / 2
        x, z, half_x, half_z = (middle, line, half, 0.15) if along_x else (line, middle, 0.15, half)
        foot = taper(x, z, half_x, half_z, 0, foot_height, foot_spread)
        return foot + block(x, z, half_x, half_z, 0, ceiling)

    half = rooms * size / 2
    faces = [block(half, half, half, half, 0, y)[0] for y in (0, ceiling)]
    for along_x in (True, False):
        for line in range(rooms + 1):
            for start in (room * size for room in range(rooms)):
                ends = [start, start + size]
                if 0 < line < rooms and random.random() < 0.85:
                    width = random.uniform(1.2, 3) + 2 * foot_spread
                    door = start + random.uniform(1.5, size - width - 1.5)
                    ends[1:1] = [door, door + width]
                for piece in zip(ends[::2], ends[1::2], strict=True):
                    faces += wall(along_x, line * size, *piece)
    for i in range(rooms):
        for j in range(rooms):
            faces += furniture(random, (i + 0.5) * size, (j + 0.5) * size, size / 2, ceiling)
    return as_obj(faces, random)
