"""Motion files for the tests, and their joints' world positions worked out with matrices."""

import base64
import json
from pathlib import Path

import numpy as np

MOCAP = Path("/usr/share/assimp/models/BVH/01_01.bvh")


def about(axis, degrees):
    """Rodrigues' formula."""
    x, y, z = np.array(axis) / np.linalg.norm(axis)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angle = np.radians(degrees)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def matrix(translation, turn):
    result = np.eye(4)
    result[:3, :3] = turn
    result[:3, 3] = translation
    return result


class Bvh:
    def __init__(self, path):
        hierarchy, motion = path.read_text().split("MOTION")
        self.names, self.parents, self.offsets, self.channels = [], [], [], []
        self._read_hierarchy(iter(hierarchy.split()))

        words = motion.split()
        self.frame_time = float(words[4])
        self.frames = np.array(words[5:], float).reshape(int(words[1]), -1)

    def _read_hierarchy(self, words):
        open_joints = [-1]
        for word in words:
            if word in ("ROOT", "JOINT", "End"):
                name = next(words)
                self.names.append(f"EndSite_{self.names[-1]}" if word == "End" else name)
                self.parents.append(open_joints[-1])
                self.channels.append([])
                open_joints.append(len(self.names) - 1)
            elif word == "OFFSET":
                self.offsets.append([float(next(words)) for _ in range(3)])
            elif word == "CHANNELS":
                self.channels[-1] = [next(words) for _ in range(int(next(words)))]
            elif word == "}":
                open_joints.pop()

    def positions_in_frame(self, frame):
        values = iter(self.frames[frame])
        world = []
        for parent, offset, channels in zip(self.parents, self.offsets, self.channels, strict=True):
            translation, turn = np.array(offset), np.eye(3)
            for channel in channels:
                axis = "XYZ".index(channel[0])
                if channel.endswith("position"):
                    translation[axis] = next(values)
                else:
                    turn = turn @ about(np.eye(3)[axis], next(values))
            local = matrix(translation, turn)
            world.append(local if parent < 0 else world[parent] @ local)
        return np.array([joint[:3, 3] for joint in world])

    def positions(self, seconds):
        frame, share = divmod(seconds / self.frame_time, 1)
        before, after = (self.positions_in_frame(int(frame) + step) for step in (0, 1))
        return before + (after - before) * share


def quaternion(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.array(axis) / np.linalg.norm(axis) * np.sin(half)), np.cos(half)]


# As a modeling tool exports a rig: in centimeters under a turned and scaled holder, with every
# joint's frame turned at rest. Name, parent, translation, axis, degrees at rest, degrees after 2 s.
RIG = [
    ("Armature", -1, [0, 0.1, 0], [1, 0, 0], -90, None),
    ("hips", 0, [0, 0, 90], [1, 0, 0], 90, 120),
    ("thigh.L", 1, [10, 0, 0], [0, 0, 1], 170, 20),
    ("shin.L", 2, [0, 45, 0], [1, 1, 0], 30, -100),
    ("foot.L", 3, [0, 40, 5], [0, 1, 0], 15, None),
    ("thigh.R", 1, [-10, 0, 0], [0, 0, 1], -170, None),
    ("shin.R", 5, [0, 45, 0], [1, -1, 0], 30, 40),
    ("foot.R", 6, [0, 40, 5], [0, 1, 0], -15, None),
]
RIG_SCALE = 0.01
RIG_SECONDS = 2


def write_rig(path):
    nodes, channels, samplers = [], [], []
    numbers = [0, RIG_SECONDS]
    accessors = [{"type": "SCALAR", "min": [0], "max": [RIG_SECONDS]}]
    for index, (name, parent, translation, axis, rest, end) in enumerate(RIG):
        nodes.append({"name": name, "translation": translation, "rotation": quaternion(axis, rest)})
        if parent >= 0:
            nodes[parent].setdefault("children", []).append(index)
        if end is not None:
            target = {"node": index, "path": "rotation"}
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": 0, "output": len(accessors)})
            accessors.append({"type": "VEC4", "byteOffset": 4 * len(numbers)})
            numbers += quaternion(axis, rest) + [-part for part in quaternion(axis, end)]
    nodes[0]["scale"] = [RIG_SCALE] * 3

    data = np.array(numbers, "<f4").tobytes()
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    common = {"bufferView": 0, "componentType": 5126, "count": 2}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "animations": [{"name": "Armature|kick", "channels": channels, "samplers": samplers}],
        "accessors": [common | accessor for accessor in accessors],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"uri": uri, "byteLength": len(data)}],
    }
    path.write_text(json.dumps(document))
    return path


def rig_positions(seconds):
    """Of every joint but the holder."""
    world = []
    for _, parent, translation, axis, rest, end in RIG:
        degrees = rest if end is None else rest + (end - rest) * seconds / RIG_SECONDS
        local = matrix(translation, about(axis, degrees) * (RIG_SCALE if parent < 0 else 1))
        world.append(local if parent < 0 else world[parent] @ local)
    return np.array([joint[:3, 3] for joint in world[1:]])
