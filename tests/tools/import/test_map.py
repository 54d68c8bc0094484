"""What retick-import makes of a level, and of a bad one."""

import base64
import json
import random

import pytest
from levels import box, fbx, floor, glb, obj, pack_glb, turned, unpack_glb

GROUND = floor(-20, -20, 20, 20)
RAIL = [((0, 1, 0), (0, 1, 2)), ((0, 1, 2), (1, 1, 4))]
Z_UP_GROUND = [[(100 * x, -100 * z, 100 * y + 50) for x, y, z in face] for face in GROUND]


def surfaces(importer, at):
    return [(round(row["y"], 3), row["category"]) for row in importer.check("--at", at)["surfaces"]]


def test_edges_come_from_lines_alone_whatever_is_collision(importer):
    level = obj(a_Col=GROUND, a_Mesh=box(0, 0, 1, 1, 0, 1), a_Rail=RAIL)
    result = importer.map(level, "--collision", "*_Col")
    assert (result["triangles"], result["edges"], result["rails"]) == (2, 2, 1)


def test_the_same_level_gives_the_same_bytes(importer):
    level = glb({"name": "a", "faces": GROUND + box(0, 0, 1, 1, 0, 1)}, {"faces": RAIL})
    importer.map(level)
    first = importer.output.read_bytes()
    importer.map(level, name="another name.glb")
    assert importer.output.read_bytes() == first


def test_a_surface_is_inherited_and_an_option_outranks_an_extra(importer):
    decks = [{"name": f"deck{y}", "faces": floor(0, 0, 9, 9, y)} for y in (3, 6, 9)]
    decks[1]["extras"] = decks[2]["extras"] = {"surface": 31}
    level = glb({"faces": GROUND}, {"name": "tower", "extras": {"surface": 0}, "children": decks})

    importer.map(level, "--surface", "deck9=2", "--surface", "*9=4")
    assert surfaces(importer, "1,2") == [(9, 4), (6, 31), (3, 0), (0, 1)]


@pytest.mark.parametrize("marks", [({"collision": True}, {}), ({}, {"collision": False})])
def test_extras_say_what_is_collision(importer, marks):
    nodes = [{"faces": GROUND, "extras": marks[0]}, {"faces": GROUND * 2, "extras": marks[1]}]
    assert importer.map(glb(*nodes))["triangles"] == 2


def test_a_play_area_is_not_solid(importer):
    area = {"name": "area", "faces": box(-5, -5, 5, 5, 0, 4)}
    places = [{"name": "start"}, {"name": "away", "translation": [9, 0, 0]}]
    result = importer.map(glb({"faces": GROUND}, area, *places), "--play-area", "are?")

    assert (result["triangles"], result["play_area"], result["warnings"]) == (2, True, [])
    assert importer.check()["warnings"] == ["the destination 'away' lies outside the play area"]


@pytest.mark.parametrize("said_by", ["options", "scene", "node"])
def test_the_scale_and_the_up_axis_are_undone(importer, said_by):
    extras = {"extras": {"scale": 0.01, "up": "Z"}}
    ground = {"faces": Z_UP_GROUND, **(extras if said_by == "node" else {})}
    start = {"name": "start", "translation": [100, -200, 50], "rotation": [0, 0, 0.5, 0.75**0.5]}
    level = glb(ground, start, **(extras if said_by == "scene" else {}))
    result = importer.map(level, *(["--scale", 0.01, "--up", "z"] * (said_by == "options")))

    assert result["start"]["position"] == pytest.approx([1, 0.5, 2])
    assert result["start"]["heading_degrees"] == pytest.approx(60, abs=1e-3)
    assert result["warnings"] == []


@pytest.mark.parametrize(
    ("faces", "advice"),
    [
        (box(0, 0, 4000, 4000, 0, 300), "--scale"),
        (box(0, 0, 0.4, 0.4, 0, 0.03), "--scale"),
        (box(0, 0, 40, 3, 0, 40), "--up z"),
    ],
)
def test_other_units_are_suspected(importer, faces, advice):
    assert any(advice in warning for warning in importer.map(obj(level=faces))["warnings"])


def test_a_level_far_from_the_origin_is_moved_back_without_loss(importer):
    level = glb({"faces": floor(0, 0, 9.25, 9.25), "translation": [2**23, 5, 100]})
    result = importer.map(level)

    assert result["shift"] == [-(2**23) - 5, 0, 0]
    assert result["start"]["position"] == pytest.approx([-0.375, 5, 104.625], abs=1e-3)
    assert "moved by" in result["warnings"][0]


def test_degenerate_and_non_finite_triangles_are_left_out(importer):
    flat = [((1, 1, 1), (1, 1, 1), (2, 2, 2)), ((0, 0, 0), (1, 0, 1), (2, 0, 2))]
    wild = [((float(bad), 0, 0), (0, 0, 1), (1, 0, 0)) for bad in ("nan", "inf", "-inf")]
    result = importer.map(glb({"faces": GROUND + flat + wild}))

    assert result["triangles"] == 2
    assert [warning[-1] for warning in result["warnings"]] == ["2", "3"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_obj_as_windows_saves_it_is_the_same(importer, encoding):
    text = "v 0 0 0\nv 0 0 9\nv 9 0 0\nv 9 1 9\nf 1 2 3\n"
    importer.map(text)
    plain = importer.output.read_bytes()
    importer.map(text.replace("\n", "\r\n").encode(encoding), name="LEVEL.OBJ")
    assert importer.output.read_bytes() == plain


@pytest.mark.parametrize(
    ("level", "arguments", "message"),
    [
        ("", [], "the file is empty"),
        ("version https://git-lfs.github.com/spec/v1\n", [], "git lfs pull"),
        (obj(rail=RAIL), [], "no triangles"),
        (obj(flat=[((0, 0, 0), (1, 0, 0), (2, 0, 0))]), [], "1 are degenerate"),
        ("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 7\n", [], "damaged"),
        (glb({"faces": GROUND})[:-9], [], "damaged"),
        (obj(wide=floor(0, 0, 45000, 45000)), [], "--scale"),
        (obj(ground=GROUND), ["--collision", "grund"], "did you mean ground"),
        (obj(ground=GROUND), ["--surface", "ground=32"], "0 to 31"),
        (obj(ground=GROUND), ["--scale", "0"], "--scale"),
        (obj(ground=GROUND), ["--up", "w"], "x, y or z"),
        (glb({"name": "a", "faces": GROUND, "extras": {"surface": 32}}), [], "node 'a'"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_level_is_refused_with_its_cause(importer, level, arguments, message):
    assert message in importer.refusal(level, *arguments)


def test_a_count_that_lies_is_refused_at_once(importer):
    if b"__asan_init" in importer.program.read_bytes():
        pytest.skip("AddressSanitizer ends the process when an allocation fails")
    message = importer.refusal("OFF\n900000000 1 0\n0 0 0\n", name="level.off")
    assert "more memory than a file of its size" in message


def test_no_changed_byte_crashes_the_importer(importer):
    level = glb({"faces": GROUND}, {"faces": RAIL}, {"name": "start", "translation": [1, 0, 1]})
    draw = random.Random(1)
    codes = set()
    for _ in range(25):
        damaged = bytearray(level)
        damaged[draw.randrange(len(level))] = draw.choice(b"0123456789\xff")
        codes.add(importer.attempt(bytes(damaged), code=None).returncode)
    assert codes == {0, 2}


def test_the_level_is_never_written_over(importer):
    importer.map(obj(ground=GROUND))
    assert "is an input" in importer("map", "level.obj", "-o", "./level.obj", code=2).stderr


def test_a_damaged_map_is_refused_by_check_and_by_the_game(importer, retick):
    importer.map(obj(ground=GROUND))
    damaged = bytearray(importer.output.read_bytes())
    damaged[70] ^= 1
    path = retick.write("damaged.rtmap", bytes(damaged))

    result = importer("check", path, importer.output, code=2)
    assert "damaged.rtmap: the map is damaged" in result.stderr
    assert "2 triangles" in result.stdout
    result = retick("record", "skate", "--set", f"map={path}", "-o", "run.rtk", code=None)
    assert result.returncode != 0
    assert "the map is damaged" in result.stdout + result.stderr


PLANK = floor(0, 0, 8, 1, 1)
INSTANCES = {
    "TRANSLATION": [(0.0, 1.0, 0.0), (-10.0, 2.0, 0.0)],
    "ROTATION": [(0, 0, 0, 32767), (0, 23170, 0, 23170)],
    "SCALE": [(1.0, 1.0, 1.0), (2.0, 3.0, 1.0)],
}


@pytest.mark.parametrize("form", ["glb", "embedded", "beside"])
@pytest.mark.parametrize("alone", [False, True])
def test_instances_are_scaled_turned_and_moved_within_their_node(importer, form, alone):
    """The second plank lies from z = 0 to -16, as its X has become -Z. Children are not repeated."""
    planks = {"faces": PLANK, "instances": INSTANCES, "translation": [0, 10, 0]}
    planks["children"] = [{"faces": floor(-20, -20, 20, 20, -10)}]
    level = glb({"children": [{}, planks]}) if alone else glb({"rotation": turned(9)}, planks)

    document, binary = unpack_glb(level)
    (importer.folder / "the data.bin").write_bytes(binary)
    embedded = "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
    document["buffers"][0]["uri"] = embedded if form == "embedded" else "the data.bin"
    arguments = {} if form == "glb" else {"name": "level.gltf"}
    result = importer.map(level if form == "glb" else json.dumps(document), **arguments)

    assert result["triangles"] == 6
    assert surfaces(importer, "7,0.5") == [(12, 1), (0, 1)]
    assert surfaces(importer, "-9.5,-15") == [(pytest.approx(15), 1), (0, 1)]
    assert surfaces(importer, "-8.5,-15") == [(0, 1)]
    if form == "beside":
        assert "is an input" in importer("map", "level.gltf", "-o", "the data.bin", code=2).stderr


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"count": 1}, "2 instances, but a ROTATION for 1"),
        ({"count": 2**31}, "within its buffer"),
        ({"byteOffset": 2**31}, "within its buffer"),
        ({"type": "VEC3"}, "accessor of 4"),
        ({"bufferView": 99}, "sparse or compressed"),
    ],
)
def test_instances_that_cannot_be_read_are_refused(importer, change, cause):
    document, binary = unpack_glb(glb({"name": "plank", "faces": PLANK, "instances": INSTANCES}))
    document["accessors"][1] |= change
    message = importer.refusal(pack_glb(document, binary))
    assert "node 'plank'" in message and cause in message


@pytest.mark.parametrize(
    "centimeters, up, front, options",
    [
        (1, 3, -2, []),
        (2.54, 3, -2, []),
        (100, 2, 3, []),
        (1, 3, -2, ["--scale", 0.01, "--up", "z"]),
        (1, 3, -2, ["--scale", 0.01]),
        (1, 3, -2, ["--up", "z"]),
    ],
)
def test_an_fbx_file_comes_in_meters_with_y_up(importer, centimeters, up, front, options):
    def stored(x, y, z):
        return [part * 100 / centimeters for part in ((x, -z, y) if up == 3 else (x, y, z))]

    faces = [[stored(*point) for point in face] for face in floor(0, 5, 30, 20, 2)]
    importer.map(fbx(faces, centimeters, up, front), *options, name="level.fbx")
    assert surfaces(importer, "29,19") == [(2, 1)]
    assert surfaces(importer, "29,4") == []
