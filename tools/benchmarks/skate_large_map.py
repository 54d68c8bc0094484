#!/usr/bin/env python3
"""Imports rolling ground of 5 million triangles, and compares the pilot's frame rate on it with
that in the built-in park. Loading is timed apart."""

import argparse
import json
import math
import struct
import subprocess
import tempfile
import time
from array import array
from pathlib import Path

CELLS = 1582  # along each side, of two triangles each
FRAMES = 200_000


def terrain(cell: float) -> bytes:
    """As a binary glTF."""
    side = CELLS + 1
    places = [(i - CELLS / 2) * cell for i in range(side)]
    points = array("f")
    for z in places:
        for x in places:
            points.extend((x, 0.6 * math.sin(x / 7) * math.cos(z / 9), z))
    corners = array("I")
    for row in range(CELLS):
        for i in range(row * side, row * side + CELLS):
            corners.extend((i, i + side, i + 1, i + 1, i + side, i + side + 1))

    binary = points.tobytes() + corners.tobytes()
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "buffers": [{"byteLength": len(binary)}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 4 * len(points)},
            {"buffer": 0, "byteOffset": 4 * len(points), "byteLength": 4 * len(corners)},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": side * side, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5125, "count": len(corners), "type": "SCALAR"},
        ],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary


def seconds(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def ride(build: Path, trace: Path, *settings: str) -> tuple[float, float]:
    """The time to load, and the frames a second after that."""
    record = [build / "retick", "record", "skate", "--pilot", "--lean", "-o", trace, "--force"]
    loading = seconds(*record, *settings, "--frames", 1)
    return loading, FRAMES / (seconds(*record, *settings, "--frames", FRAMES) - loading)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--cell", type=float, default=0.25, help="a triangle's size, in meters")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        level, ground, trace = (Path(folder, name) for name in ("a.glb", "a.rtmap", "a.rtk"))
        level.write_bytes(terrain(arguments.cell))
        importing = seconds(arguments.build / "retick-import", "map", level, "-o", ground)
        _, in_park = ride(arguments.build, trace)
        loading, on_map = ride(arguments.build, trace, "--set", f"map={ground}")

    print(f"{2 * CELLS**2} triangles: imported in {importing:.1f} s, loaded in {loading:.1f} s")
    print(f"{on_map:.0f} frames a second, {on_map / in_park:.2f} of the park's {in_park:.0f}")


if __name__ == "__main__":
    main()
