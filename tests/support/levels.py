"""Writes small levels for the tests, as glTF and OBJ."""

import json
import math
import struct


def quad(a, b, c, d):
    return [(a, b, c), (a, c, d)]


def floor(x0, z0, x1, z1, y=0.0, down=False):
    corners = [(x0, y, z0), (x0, y, z1), (x1, y, z1), (x1, y, z0)]
    return quad(*(reversed(corners) if down else corners))


def walls(x0, z0, x1, z1, low, high):
    plan = [(x0, z0), (x0, z1), (x1, z1), (x1, z0)]
    return [
        triangle
        for (ax, az), (bx, bz) in zip(plan, plan[1:] + plan[:1])
        for triangle in quad((ax, low, az), (bx, low, bz), (bx, high, bz), (ax, high, az))
    ]


def box(x0, z0, x1, z1, low, high):
    sides = walls(x0, z0, x1, z1, low, high)
    return sides + floor(x0, z0, x1, z1, high) + floor(x0, z0, x1, z1, low, down=True)


def turned(degrees):
    """A glTF rotation about Y."""
    half = math.radians(degrees) / 2
    return [0, math.sin(half), 0, math.cos(half)]


def pack_glb(document, binary):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    if binary:
        chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def glb(*nodes, **scene):
    """A node is a glTF node, with `faces` (triangles or lines), nested `children`, and
    `instances`: for each attribute, a list of vectors. Integers are stored as normalized shorts."""
    document = {"nodes": [], "meshes": [], "accessors": [], "bufferViews": []}
    binary = bytearray()

    def add_mesh(faces):
        points = [point for face in faces for point in face]
        data = b"".join(struct.pack("<3f", *point) for point in points)
        index = len(document["accessors"])
        view = {"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)}
        accessor = {"bufferView": index, "componentType": 5126, "count": len(points)}
        primitive = {"attributes": {"POSITION": index}, "mode": 4 if len(faces[0]) == 3 else 1}
        document["bufferViews"].append(view)
        document["accessors"].append({**accessor, "type": "VEC3"})
        document["meshes"].append({"primitives": [primitive]})
        binary.extend(data)
        return len(document["meshes"]) - 1

    def add_vectors(vectors):
        short = all(isinstance(part, int) for vector in vectors for part in vector)
        form = f"<{len(vectors[0])}{'h' if short else 'f'}"
        data = b"".join(struct.pack(form, *vector).ljust(20) for vector in vectors)
        view = {"buffer": 0, "byteOffset": len(binary), "byteLength": len(data), "byteStride": 20}
        accessor = {"bufferView": len(document["bufferViews"]), "count": len(vectors)}
        accessor |= {"type": f"VEC{len(vectors[0])}", "componentType": 5122 if short else 5126}
        document["bufferViews"].append(view)
        document["accessors"].append({**accessor, "normalized": short})
        binary.extend(data)
        return len(document["accessors"]) - 1

    def add_node(node):
        node = dict(node)
        if "instances" in node:
            attributes = {name: add_vectors(each) for name, each in node.pop("instances").items()}
            node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
        if "faces" in node:
            node["mesh"] = add_mesh(node.pop("faces"))
        if "children" in node:
            node["children"] = [add_node(child) for child in node["children"]]
        document["nodes"].append(node)
        return len(document["nodes"]) - 1

    document["scenes"] = [{"nodes": [add_node(node) for node in nodes], **scene}]
    document["buffers"] = [{"byteLength": len(binary)}] if binary else []
    document = {key: value for key, value in document.items() if value}
    return pack_glb({"asset": {"version": "2.0"}, "scene": 0, **document}, bytes(binary))


def unpack_glb(content):
    """The document, and the binary chunk."""
    (size,) = struct.unpack_from("<I", content, 12)
    return json.loads(content[20 : 20 + size]), content[28 + size :]


def moved_glb(original, **placement):
    """The same level under a new root node."""
    document, binary = unpack_glb(original)
    scene = document["scenes"][0]
    document["nodes"].append({"name": "moved", "children": scene["nodes"], **placement})
    scene["nodes"] = [len(document["nodes"]) - 1]
    return pack_glb(document, binary)


def obj(**groups):
    lines = []
    for name, faces in groups.items():
        lines.append(f"o {name}")
        for face in faces:
            lines += ["v {} {} {}".format(*point) for point in face]
            indices = " ".join(str(index) for index in range(-len(face), 0))
            lines.append(f"{'f' if len(face) == 3 else 'l'} {indices}")
    return "\n".join(lines) + "\n"


def fbx(faces, centimeters, up, front):
    """As text. An axis is a signed number: 1 is +X, and -2 is -Y. To the right is always +X."""
    settings = {"UnitScaleFactor": centimeters}
    for name, axis in {"Up": up, "Front": front, "Coord": 1}.items():
        settings |= {f"{name}Axis": abs(axis) - 1, f"{name}AxisSign": axis // abs(axis)}
    properties = "\n".join(
        f'P: "{name}", "{"double" if "Unit" in name else "int"}", "", "",{value}'
        for name, value in settings.items()
    )
    numbers = [number for face in faces for point in face for number in point]
    corners = [~index if index % 3 == 2 else index for index in range(3 * len(faces))]
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}}
GlobalSettings: {{\nVersion: 1000\nProperties70: {{\n{properties}\n}}\n}}
Objects: {{
Geometry: 1, "Geometry::", "Mesh" {{
Vertices: *{len(numbers)} {{\na: {",".join(map(str, numbers))}\n}}
PolygonVertexIndex: *{len(corners)} {{\na: {",".join(map(str, corners))}\n}}
}}
Model: 2, "Model::floor", "Mesh" {{\nVersion: 232\n}}
}}
Connections: {{\nC: "OO",2,0\nC: "OO",1,2\n}}
"""


def random_park(random):
    """A fenced yard, wound at random, with blocks, wedges and rails at any angle."""
    half = random.uniform(20, 35)
    nodes = [{"faces": floor(-half, -half, half, half) + walls(-half, -half, half, half, 0, 8)}]
    for _ in range(14):
        width, length, height = (random.uniform(*span) for span in [(1, 5), (3, 8), (0.3, 0.6)])
        slope = quad((0, 0, 0), (0, 2 * height, length), (width, 2 * height, length), (width, 0, 0))
        ledge = [{"faces": box(0, 0, width, length, 0, height)}]
        ledge.append({"faces": [((0, height, 0), (0, height, length))]})
        nodes.append(
            {
                "children": random.choice([ledge, [{"faces": slope}]]),
                "translation": [random.uniform(-half, half), 0, random.uniform(-half, half)],
                "rotation": turned(random.uniform(0, 360)),
                "scale": [random.choice([-1, 1]), 1, 1],
            }
        )
    return glb(*nodes)
